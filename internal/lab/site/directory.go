package site

import (
	"cmp"
	"context"
	"errors"
	"net/http"
	"slices"
	"strings"

	"github.com/variantry/variantry/internal/platform/api"
	"github.com/variantry/variantry/internal/platform/audit"
	"github.com/variantry/variantry/internal/platform/database"
	"github.com/variantry/variantry/internal/platform/identity"
	"github.com/variantry/variantry/internal/platform/problem"
)

// ClosedToAccess is the SQL for whether the site t is closed: itself, by its parent, or because all its providers are.
const ClosedToAccess = `(t.access_closed OR EXISTS (SELECT 1 FROM sites p WHERE p.id = t.parent_id AND p.access_closed) OR (
	EXISTS (SELECT 1 FROM site_providers l WHERE l.site_id = t.id) AND
	NOT EXISTS (SELECT 1 FROM site_providers l JOIN providers p ON p.id = l.provider_id WHERE l.site_id = t.id AND NOT p.access_closed)))`

// Entry is a site in the list of those that a caller has to do with.
type Entry struct {
	Site
	Customer      bool            `json:"customer" doc:"It is a customer of any site"`
	OurCustomer   bool            `json:"our_customer" db:"our_customer"`
	Users         int             `json:"users"`
	UploadsClosed bool            `json:"uploads_closed" db:"uploads_closed"`
	AccessClosed  bool            `json:"access_closed" db:"access_closed"`
	Roles         []identity.Role `json:"assignable_roles" db:"-" enum:"viewer,analyst,reviewer,site_admin,support,system_admin" doc:"The roles that the caller may give there; empty if they do not administer it"`
	OnlyViewers   bool            `json:"-" db:"only_viewers"`
}

// Entries returns the caller's site with its sub-sites and customers or, for a system administrator, every site.
func Entries(ctx context.Context, conn database.Conn, caller identity.Caller) ([]Entry, error) {
	entries, all := []Entry{}, caller.Can(identity.ManageInstallation)
	err := conn.Select(ctx, &entries, `
		SELECT t.id, t.slug, t.name, t.parent_id, t.uploads_closed, t.access_closed,
			EXISTS (SELECT 1 FROM site_customers c WHERE c.customer_id = t.id) AS customer,
			EXISTS (SELECT 1 FROM site_customers c WHERE c.customer_id = t.id AND c.site_id IN (?)) AS our_customer,
			(SELECT count(*) FROM users u WHERE u.site_id = t.id AND u.active) AS users,
			NOT EXISTS (SELECT 1 FROM users u WHERE u.site_id = t.id AND u.role <> 'viewer') AND NOT EXISTS (SELECT 1 FROM uploads WHERE site_id = t.id) AS only_viewers
		FROM sites t WHERE ? OR t.id IN (?) OR t.id IN (SELECT customer_id FROM site_customers WHERE site_id IN (?))
		ORDER BY coalesce(t.parent_id, t.id), t.parent_id IS NOT NULL, t.id`, caller.Sites(), all, caller.Sites(), caller.Sites())
	for i := range entries {
		entries[i].Roles = entries[i].rolesFor(caller)
	}
	return entries, err
}

// rolesFor keeps support and system administrators, who reach beyond one site, in the gift of the latter. A laboratory looks
// after a customer's accounts only while that is no laboratory itself.
func (e Entry) rolesFor(caller identity.Caller) []identity.Role {
	switch {
	case caller.Can(identity.ManageInstallation):
		return identity.Roles
	case !caller.Can(identity.ManageSite):
	case slices.Contains(caller.Sites(), e.ID):
		return []identity.Role{identity.Viewer, identity.Analyst, identity.Reviewer, identity.SiteAdmin}
	case e.OnlyViewers:
		return []identity.Role{identity.Viewer}
	}
	return []identity.Role{}
}

// EntryOf returns one of the caller's Entries.
func EntryOf(ctx context.Context, conn database.Conn, caller identity.Caller, id int64) (Entry, error) {
	entries, err := Entries(ctx, conn, caller)
	if i := slices.IndexFunc(entries, func(e Entry) bool { return e.ID == id }); i >= 0 {
		return entries[i], err
	}
	return Entry{}, cmp.Or[error](err, problem.NotFound("site"))
}

// NewSite describes a site to add.
type NewSite struct {
	Slug     string `json:"slug" maxLength:"50"`
	Name     string `json:"name" maxLength:"120" pattern:"^[^\\x00-\\x1f]*[^\\x00-\\x20][^\\x00-\\x1f]*$"`
	ParentID int64  `json:"parent_id,omitempty" doc:"A site administrator's new site is always a sub-site of their own"`
}

var errDepth = problem.Invalid("sub_site_depth_error", "A sub-site cannot have sub-sites, and no site is its own.")

func (s *Service) add(ctx context.Context, caller identity.Caller, asked NewSite) (Entry, error) {
	if !caller.Can(identity.ManageInstallation) {
		asked.ParentID = cmp.Or(asked.ParentID, caller.SiteID)
	}
	var added Site
	err := s.DB.InTx(ctx, func(tx *database.Tx) (err error) {
		if added, err = insert(ctx, tx, caller, asked.Slug, strings.TrimSpace(asked.Name)); err != nil || asked.ParentID == 0 {
			return err
		}
		if err := setParent(ctx, tx, caller, added.ID, asked.ParentID); err != nil {
			return err
		}
		return inherit(ctx, tx, added.ID, asked.ParentID)
	})
	if caller.SubSites = append(slices.Clip(caller.SubSites), added.ID); err != nil {
		return Entry{}, err
	}
	return EntryOf(ctx, s.DB.Conn, caller, added.ID)
}

func setParent(ctx context.Context, tx *database.Tx, caller identity.Caller, id, parentID int64) error {
	if parentID == 0 {
		return tx.Exec(ctx, `UPDATE sites SET parent_id = NULL WHERE id = ?`, id)
	}
	// The update takes both rows' locks, so that two changes at once cannot make a chain.
	err := tx.Exec(ctx, `UPDATE sites SET name = name WHERE id IN (?)`, []int64{id, parentID})
	parent, parentErr := EntryOf(ctx, tx.Conn, caller, parentID)
	below, belowErr := SubSites(ctx, tx.Conn, id)
	switch err = cmp.Or(err, parentErr, belowErr); {
	case err != nil:
		return err
	case !slices.Contains(parent.Roles, identity.SiteAdmin):
		return api.ErrForbidden
	case parent.ParentID != nil || len(below) > 0 || id == parentID:
		return errDepth
	}
	return tx.Exec(ctx, `UPDATE sites SET parent_id = ? WHERE id = ?`, parentID, id)
}

// inherit starts a new sub-site with its parent's settings and standing, so that adding one escapes nothing.
func inherit(ctx context.Context, tx *database.Tx, id, parentID int64) error {
	const columns = `idle_minutes, require_two_factor, require_agreement, community_allowed`
	return errors.Join(
		tx.Exec(ctx, `UPDATE sites SET (`+columns+`) = (SELECT `+columns+` FROM sites WHERE id = ?) WHERE id = ?`, parentID, id),
		tx.Exec(ctx, `DELETE FROM site_providers WHERE site_id = ?`, id),
		tx.Exec(ctx, `INSERT INTO site_providers (site_id, provider_id) SELECT CAST(? AS BIGINT), provider_id FROM site_providers WHERE site_id = ?`, id, parentID),
		tx.Exec(ctx, `
			INSERT INTO settings (owner_kind, owner_id, name, value)
			SELECT owner_kind, CAST(? AS BIGINT), name, value FROM settings WHERE owner_kind LIKE 'site%' AND owner_id = ?`, id, parentID))
}

// EntryChanges holds what to change of a site. Only a system administrator changes more than the name.
type EntryChanges struct {
	Name          *string `json:"name,omitempty" maxLength:"120" pattern:"^[^\\x00-\\x1f]*[^\\x00-\\x20][^\\x00-\\x1f]*$"`
	ParentID      *int64  `json:"parent_id,omitempty" doc:"0 for none"`
	UploadsClosed *bool   `json:"uploads_closed,omitempty" doc:"It holds for the sub-sites too"`
	AccessClosed  *bool   `json:"access_closed,omitempty" doc:"The same. System administrators can still sign in"`
}

func (s *Service) change(ctx context.Context, caller identity.Caller, id int64, changes EntryChanges) (Entry, error) {
	entry, err := EntryOf(ctx, s.DB.Conn, caller, id)
	if err != nil || len(entry.Roles) == 0 || !caller.Can(identity.ManageInstallation) && changes != (EntryChanges{Name: changes.Name}) {
		return entry, cmp.Or[error](err, api.ErrForbidden)
	}
	err = s.DB.InTx(ctx, func(tx *database.Tx) error {
		if changes.ParentID != nil {
			if err := setParent(ctx, tx, caller, id, *changes.ParentID); err != nil {
				return err
			}
		}
		by := caller
		by.SiteID = id
		return cmp.Or(
			tx.Exec(ctx, `UPDATE sites SET name = ?, uploads_closed = coalesce(?, uploads_closed), access_closed = coalesce(?, access_closed) WHERE id = ?`,
				strings.TrimSpace(*cmp.Or(changes.Name, &entry.Name)), changes.UploadsClosed, changes.AccessClosed, id),
			audit.Record(ctx, tx, by, audit.Event{Kind: "site", ID: id, Action: "changed"}))
	})
	if err != nil {
		return entry, err
	}
	return EntryOf(ctx, s.DB.Conn, caller, id)
}

// Path names a site.
type Path struct {
	ID int64 `path:"site_id"`
}

type entryChange struct {
	Path
	Body EntryChanges
}

func (s *Service) directoryRoutes(a *api.API) {
	api.Handle(a, api.Route{ID: "listSites", Pattern: "GET sites/", Needs: identity.Read, Summary: "The caller's site with its sub-sites and customers; for a system administrator, every site"},
		func(ctx context.Context, caller identity.Caller, _ *api.None) (*api.Body[[]Entry], error) {
			return api.Reply(Entries(ctx, s.DB.Conn, caller))
		})
	api.Handle(a, api.Route{ID: "getSiteEntry", Pattern: "GET sites/{site_id}/", Needs: identity.Read, Summary: "One of them"},
		func(ctx context.Context, caller identity.Caller, in *Path) (*api.Body[Entry], error) {
			return api.Reply(EntryOf(ctx, s.DB.Conn, caller, in.ID))
		})
	api.Handle(a, api.Route{ID: "addSite", Pattern: "POST sites/", Needs: identity.ManageSite, Status: http.StatusCreated, Summary: "Add a site or a sub-site"},
		func(ctx context.Context, caller identity.Caller, in *api.Body[NewSite]) (*api.Body[Entry], error) {
			return api.Reply(s.add(ctx, caller, in.Body))
		})
	api.Handle(a, api.Route{ID: "updateSiteEntry", Pattern: "PATCH sites/{site_id}/", Needs: identity.ManageSite, Summary: "Rename, move, close or open a site"},
		func(ctx context.Context, caller identity.Caller, in *entryChange) (*api.Body[Entry], error) {
			return api.Reply(s.change(ctx, caller, in.ID, in.Body))
		})
}
