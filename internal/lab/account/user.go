// Package account holds users, their passwords, their sessions and their settings.
package account

import (
	"cmp"
	"context"
	"regexp"
	"time"
	_ "time/tzdata" // so that time zones work on a machine without its own

	"github.com/variantry/variantry/internal/lab/site"
	"github.com/variantry/variantry/internal/platform/audit"
	"github.com/variantry/variantry/internal/platform/database"
	"github.com/variantry/variantry/internal/platform/identity"
	"github.com/variantry/variantry/internal/platform/problem"
	"github.com/variantry/variantry/internal/platform/settings"
)

// Service reads and changes accounts.
type Service struct{ DB *database.DB }

// NewUser describes an account to make. SiteName is used only if the site is new, and defaults to the slug.
type NewUser struct {
	Username, Password string
	Role               identity.Role
	SiteSlug, SiteName string
}

var validUsername = regexp.MustCompile(`^[\p{L}\p{M}\p{N}@.+_-]{1,150}$`)

// Add makes an account, and its site if that is new.
func (s *Service) Add(ctx context.Context, user NewUser) (identity.Caller, error) {
	added := identity.Caller{Username: user.Username, Role: user.Role}
	if !validUsername.MatchString(user.Username) {
		return added, problem.Invalid("invalid_username_error", "A username is 1 to 150 letters, digits or the signs @ . + - _")
	}
	if err := checkPassword(user.Password); err != nil {
		return added, err
	}
	hash := hashPassword(user.Password)
	err := s.DB.InTx(ctx, func(tx *database.Tx) error {
		home, err := site.Ensure(ctx, tx, user.SiteSlug, cmp.Or(user.SiteName, user.SiteSlug))
		if err != nil {
			return err
		}
		added.SiteID = home.ID
		added.UserID, err = tx.Insert(ctx, `
			INSERT INTO users (site_id, username, username_key, password_hash, role, created_at) VALUES (?, ?, ?, ?, ?, ?)`,
			home.ID, user.Username, database.Fold(user.Username), hash, user.Role, database.Now())
		if database.IsDuplicate(err) {
			return problem.Invalid("username_exists_error", "There is already a user named %s.", user.Username)
		} else if err != nil {
			return err
		}
		return audit.Record(ctx, tx, identity.System(home.ID), audit.Event{Kind: "user", ID: added.UserID, Action: "created"})
	})
	return added, err
}

// SetPassword replaces a user's password and ends their sessions.
func (s *Service) SetPassword(ctx context.Context, username, password string) error {
	if err := checkPassword(password); err != nil {
		return err
	}
	hash := hashPassword(password)
	return s.DB.InTx(ctx, func(tx *database.Tx) error {
		var user userRow
		err := tx.Find(ctx, "user", &user, `UPDATE users SET password_hash = ? WHERE username_key = ? RETURNING id, site_id`, hash, database.Fold(username))
		if err != nil {
			return err
		}
		if err := tx.Exec(ctx, `DELETE FROM sessions WHERE user_id = ?`, user.ID); err != nil {
			return err
		}
		return audit.Record(ctx, tx, identity.System(user.SiteID), audit.Event{Kind: "user", ID: user.ID, Action: "password_set"})
	})
}

type userRow struct {
	ID           int64
	SiteID       int64 `db:"site_id"`
	Username     string
	Role         identity.Role
	PasswordHash string `db:"password_hash"`
}

func (u userRow) caller() identity.Caller {
	return identity.Caller{UserID: u.ID, Username: u.Username, SiteID: u.SiteID, Role: u.Role}
}

// Settings are a user's choices.
type Settings struct {
	PreferredLanguage string `json:"preferred_language" doc:"The language of the panel"`
	Timezone          string `json:"timezone" doc:"An IANA name. If empty, the panel uses the browser's and reports use UTC"`
	IGVApp            bool   `json:"igv_app" doc:"Reads open in desktop IGV, and not in the panel"`
	TableSettings
}

// Changes holds the settings to change. What it omits stays as it is.
type Changes struct {
	PreferredLanguage *string `json:"preferred_language,omitempty" enum:"en,tr,de,vi,it,es"`
	Timezone          *string `json:"timezone,omitempty" maxLength:"64"`
	IGVApp            *bool   `json:"igv_app,omitempty"`
	TableChanges
}

func owner(caller identity.Caller) settings.Owner {
	return settings.Owner{Kind: "user", ID: caller.UserID}
}

// Settings returns the caller's settings.
func (s *Service) Settings(ctx context.Context, caller identity.Caller) (Settings, error) {
	loaded := Settings{PreferredLanguage: "en", TableSettings: defaultTableSettings()}
	err := settings.Load(ctx, s.DB.Conn, owner(caller), &loaded)
	return loaded, err
}

// Update changes the caller's settings.
func (s *Service) Update(ctx context.Context, caller identity.Caller, changes Changes) error {
	if zone := changes.Timezone; zone != nil {
		if _, err := time.LoadLocation(*zone); err != nil || *zone == "Local" {
			return problem.Invalid("invalid_timezone_error", "There is no time zone %q.", *zone)
		}
	}
	return s.DB.InTx(ctx, func(tx *database.Tx) error {
		if err := changes.merge(ctx, tx.Conn, caller); err != nil {
			return err
		}
		if err := settings.Save(ctx, tx, owner(caller), changes); err != nil {
			return err
		}
		return audit.Record(ctx, tx, caller, audit.Event{Kind: "user", ID: caller.UserID, Action: "changed"})
	})
}
