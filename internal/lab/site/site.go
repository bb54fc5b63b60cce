// Package site holds the laboratories that share an installation, and their settings.
package site

import (
	"context"
	"database/sql"
	"errors"
	"regexp"

	"github.com/variantry/variantry/internal/platform/audit"
	"github.com/variantry/variantry/internal/platform/database"
	"github.com/variantry/variantry/internal/platform/identity"
	"github.com/variantry/variantry/internal/platform/problem"
)

// Site is one laboratory.
type Site struct {
	ID   int64  `json:"id"`
	Slug string `json:"slug"`
	Name string `json:"name"`
	// ParentID is set for a sub-site, which has none of its own.
	ParentID *int64 `json:"parent_id,omitempty" db:"parent_id"`
}

const selectSite = `SELECT id, slug, name, parent_id FROM sites`

var validSlug = regexp.MustCompile(`^[a-z0-9][a-z0-9_-]{0,49}$`)

// Ensure returns the site with a slug, and makes it under the given name if it is new.
func Ensure(ctx context.Context, tx *database.Tx, slug, name string) (site Site, err error) {
	if err := tx.Get(ctx, &site, selectSite+` WHERE slug = ?`, slug); !errors.Is(err, sql.ErrNoRows) {
		return site, err
	}
	return insert(ctx, tx, identity.Caller{}, slug, name)
}

func insert(ctx context.Context, tx *database.Tx, by identity.Caller, slug, name string) (site Site, err error) {
	if !validSlug.MatchString(slug) {
		return site, problem.Invalid("invalid_slug_error", "A site's slug is 1 to 50 lower-case letters, digits, hyphens or underscores.")
	}
	site = Site{Slug: slug, Name: name}
	site.ID, err = tx.Insert(ctx, `INSERT INTO sites (slug, name, created_at) VALUES (?, ?, ?)`, slug, name, database.Now())
	if database.IsDuplicate(err) {
		return site, problem.Invalid("slug_exists_error", "Another site has this slug.")
	} else if err != nil {
		return site, err
	}
	if err := linkProvider(ctx, tx, site.ID, builtInProvider); err != nil {
		return site, err
	}
	by.SiteID = site.ID
	return site, audit.Record(ctx, tx, by, audit.Event{Kind: "site", ID: site.ID, Action: "created"})
}

// Get returns a site.
func Get(ctx context.Context, conn database.Conn, id int64) (site Site, err error) {
	err = conn.Find(ctx, "site", &site, selectSite+` WHERE id = ?`, id)
	return site, err
}

// SubSites returns the ids of a site's sub-sites.
func SubSites(ctx context.Context, conn database.Conn, id int64) (ids []int64, err error) {
	err = conn.Select(ctx, &ids, `SELECT id FROM sites WHERE parent_id = ? ORDER BY id`, id)
	return ids, err
}

// Narrow returns the caller at one site alone: their own or, if slug is not empty, that one among those they see.
func Narrow(ctx context.Context, conn database.Conn, caller identity.Caller, slug string) (narrowed identity.Caller, err error) {
	if narrowed = caller.Own(); slug != "" {
		err = conn.Find(ctx, "site", &narrowed.SiteID, `SELECT id FROM sites WHERE slug = ? AND id IN (?)`, slug, caller.Sites())
	}
	return narrowed, err
}

// Any reports whether the installation has a site.
func Any(ctx context.Context, conn database.Conn) (found bool, err error) {
	err = conn.Get(ctx, &found, `SELECT EXISTS (SELECT 1 FROM sites)`)
	return found, err
}
