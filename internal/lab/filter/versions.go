// Package filter holds a site's filter sets and gene sets. A change to either adds a version and replaces none.
package filter

import (
	"context"
	"regexp"
	"strings"

	"github.com/variantry/variantry/internal/lab/site"
	"github.com/variantry/variantry/internal/platform/audit"
	"github.com/variantry/variantry/internal/platform/database"
	"github.com/variantry/variantry/internal/platform/identity"
	"github.com/variantry/variantry/internal/platform/problem"
)

// Service reads and changes sets, and looks up genes.
type Service struct {
	DB    *database.DB
	Sites *site.Service
}

// kind is what filter sets and gene sets have in common. Its name is that of its tables and its audit events.
type kind struct {
	name, noun string
	// visible is the condition on a set s that a user may see, whose value is the user's id.
	visible string
}

var (
	geneSets   = kind{"geneset", "gene set", `? >= 0`} // all of the site's
	filterSets = kind{"filterset", "filter set", `s.owner_id IN (0, ?)`}
)

const (
	fromUser   = "user"
	fromSystem = "system"
)

// Head is what every set has.
type Head struct {
	ID        int64          `json:"id" doc:"Below 0 for a built-in set"`
	Name      string         `json:"name"`
	Source    string         `json:"source" db:"-" enum:"user,system"`
	Version   int            `json:"version" doc:"The newest"`
	CreatedBy string         `json:"created_by,omitempty" db:"created_by"`
	Created   *database.Time `json:"created,omitempty" db:"created_at"`
	Modified  *database.Time `json:"last_modified,omitempty" db:"modified_at"`
	Locked    *database.Time `json:"locked_at,omitempty" db:"locked_at" doc:"Set while the site has the newest version locked as validated"`
	Deleted   *database.Time `json:"deleted_at,omitempty" db:"deleted_at" doc:"A deleted set is in no list, and can still be read"`
}

const selectHead = `SELECT s.id, s.name, s.version, u.username AS created_by, s.created_at, s.modified_at, s.locked_at, s.deleted_at`

// from joins the sets that a caller sees with their newest version v. It takes the caller's sites and id.
func (k kind) from() string {
	return ` FROM ` + k.name + `s s JOIN users u ON u.id = s.created_by JOIN ` + k.name + `_versions v ON v.set_id = s.id AND v.version = s.version
		WHERE s.site_id IN (?) AND ` + k.visible
}

// Stamp says who made a version, and who locked it as validated.
type Stamp struct {
	Version     int            `json:"version"`
	CreatedBy   string         `json:"created_by" db:"created_by"`
	Created     database.Time  `json:"created" db:"created_at"`
	ValidatedBy *string        `json:"validated_by,omitempty" db:"validated_by"`
	Validated   *database.Time `json:"validated_at,omitempty" db:"validated_at"`
}

type storedVersion[T any] struct {
	Stamp
	Content database.JSON[T]
}

// history returns a set's versions, the newest first: all of them, or only one if it is not 0.
func history[T any](ctx context.Context, conn database.Conn, k kind, id int64, only int) (versions []storedVersion[T], err error) {
	err = conn.Select(ctx, &versions, `
		SELECT v.version, v.content, v.created_at, v.validated_at, author.username AS created_by, validator.username AS validated_by
		FROM `+k.name+`_versions v JOIN users author ON author.id = v.created_by LEFT JOIN users validator ON validator.id = v.validated_by
		WHERE v.set_id = ? AND (? OR v.version = ?) ORDER BY v.version DESC`, id, only == 0, only)
	if err == nil && len(versions) == 0 {
		err = problem.NotFound("version of the " + k.noun)
	}
	return versions, err
}

var (
	errBuiltIn = problem.Conflict("set_built_in_error", "A built-in set cannot be changed. Save a copy under another name.")
	errLocked  = problem.Conflict("set_locked_error", "This set is locked as validated. A site administrator can unlock it.")
)

// hold makes other changes to a set wait until the transaction ends. seen, unless it is 0, is the version that the caller has.
func (k kind) hold(ctx context.Context, tx *database.Tx, caller identity.Caller, id int64, seen int) (head Head, err error) {
	if id < 0 {
		return head, errBuiltIn
	}
	caller = caller.Own()
	if err := tx.Exec(ctx, `UPDATE `+k.name+`s SET version = version WHERE id = ? AND site_id IN (?)`, id, caller.Sites()); err != nil {
		return head, err
	}
	err = tx.Find(ctx, k.noun, &head, selectHead+k.from()+` AND s.id = ? AND s.deleted_at IS NULL`, caller.Sites(), caller.UserID, id)
	if err == nil && seen != 0 && seen != head.Version {
		err = problem.Conflict("set_changed_error", "Someone has saved version %d of this set meanwhile. Look at it before you save.", head.Version).
			With("version", head.Version)
	}
	return head, err
}

// open is hold for a set that must not be locked.
func (k kind) open(ctx context.Context, tx *database.Tx, caller identity.Caller, id int64, seen int) (Head, error) {
	head, err := k.hold(ctx, tx, caller, id, seen)
	if err == nil && head.Locked != nil {
		err = errLocked
	}
	return head, err
}

func (k kind) record(ctx context.Context, tx *database.Tx, caller identity.Caller, id int64, action string) error {
	return audit.Record(ctx, tx, caller, audit.Event{Kind: k.name, ID: id, Action: action})
}

func (k kind) remove(ctx context.Context, tx *database.Tx, caller identity.Caller, id int64) error {
	if err := tx.Exec(ctx, `UPDATE `+k.name+`s SET deleted_at = ?, name_key = NULL WHERE id = ?`, database.Now(), id); err != nil {
		return err
	}
	return k.record(ctx, tx, caller, id, "deleted")
}

// Lock names the version to lock.
type Lock struct {
	Version int `json:"version,omitempty" minimum:"0" maximum:"1000000" doc:"The one that was validated. It must be the newest"`
}

// lock locks a set's newest version as validated, or unlocks the set. The version keeps who validated it.
func (s *Service) lock(ctx context.Context, caller identity.Caller, k kind, id int64, seen int, locked bool) error {
	return s.DB.InTx(ctx, func(tx *database.Tx) error {
		head, err := k.hold(ctx, tx, caller, id, seen)
		if err != nil || locked == (head.Locked != nil) {
			return err
		}
		var at any
		action := "unlocked"
		if locked {
			at, action = database.Now(), "locked"
			err = tx.Exec(ctx, `UPDATE `+k.name+`_versions SET validated_by = ?, validated_at = ? WHERE set_id = ? AND version = ?`, caller.UserID, at, id, head.Version)
		}
		if err == nil {
			err = tx.Exec(ctx, `UPDATE `+k.name+`s SET locked_at = ? WHERE id = ?`, at, id)
		}
		if err != nil {
			return err
		}
		return k.record(ctx, tx, caller, id, action)
	})
}

var blanks = regexp.MustCompile(`[\s\p{Cc}]+`)

func tidy(name string) string { return strings.TrimSpace(blanks.ReplaceAllString(name, " ")) }
