// Package account holds users, their credentials, their sessions and their settings.
package account

import (
	"cmp"
	"context"
	"database/sql"
	"errors"
	"regexp"

	"github.com/variantry/variantry/internal/lab/site"
	"github.com/variantry/variantry/internal/platform/audit"
	"github.com/variantry/variantry/internal/platform/database"
	"github.com/variantry/variantry/internal/platform/identity"
	"github.com/variantry/variantry/internal/platform/mail"
	"github.com/variantry/variantry/internal/platform/problem"
	"github.com/variantry/variantry/internal/platform/secret"
)

// Service reads and changes accounts. The operator's commands need only DB.
type Service struct {
	DB      *database.DB
	Mail    *mail.Service
	Secrets secret.Box
	OIDC    OIDC
	// Refused holds the passwords that nobody may choose.
	Refused PasswordList

	discovery discovery
}

// NewUser describes an account to make. SiteName is used only if the site is new, and defaults to the slug.
type NewUser struct {
	Username, Password string
	Email              string
	Role               identity.Role
	SiteSlug, SiteName string
}

var validUsername = regexp.MustCompile(`^[\p{L}\p{M}\p{N}@.+_-]{1,150}$`)

// Add makes an account, and its site if that is new.
func (s *Service) Add(ctx context.Context, user NewUser) (identity.Caller, error) {
	added := identity.Caller{Username: user.Username, Role: user.Role}
	if err := s.Refused.check(user.Password); err != nil {
		return added, err
	}
	hash := hashPassword(user.Password)
	err := s.DB.InTx(ctx, func(tx *database.Tx) error {
		home, err := site.Ensure(ctx, tx, user.SiteSlug, cmp.Or(user.SiteName, user.SiteSlug))
		if added.SiteID = home.ID; err != nil {
			return err
		}
		if added.UserID, err = insertUser(ctx, tx, added, hash); err != nil {
			return err
		}
		if err := s.changeProfile(ctx, tx, added.UserID, ProfileChanges{Email: &user.Email}, true); err != nil {
			return err
		}
		return record(ctx, tx, identity.System(home.ID), added.UserID, "created")
	})
	return added, err
}

func insertUser(ctx context.Context, tx *database.Tx, user identity.Caller, passwordHash string) (int64, error) {
	if !validUsername.MatchString(user.Username) {
		return 0, problem.Invalid("invalid_username_error", "A username is 1 to 150 letters, digits or the signs @ . + - _")
	}
	id, err := tx.Insert(ctx, `INSERT INTO users (site_id, username, username_key, password_hash, role, created_at) VALUES (?, ?, ?, ?, ?, ?)`,
		user.SiteID, user.Username, database.Fold(user.Username), passwordHash, user.Role, database.Now())
	if database.IsDuplicate(err) {
		return 0, problem.Invalid("username_exists_error", "There is already a user named %s.", user.Username).With("name", user.Username)
	}
	return id, err
}

// Named returns a user as a caller, for the operator's commands.
func (s *Service) Named(ctx context.Context, username string) (identity.Caller, error) {
	user, err := userNamed(ctx, s.DB.Conn, username)
	if err == nil && user.ID == 0 {
		err = problem.NotFound("user")
	}
	return user.caller(), err
}

// userRow is a user with their site's rules for signing in.
type userRow struct {
	site.SignInRules
	ID           int64
	SiteID       int64 `db:"site_id"`
	ParentID     int64 `db:"parent_id"`
	Username     string
	Role         identity.Role
	Email        string
	PasswordHash string `db:"password_hash"`
	OTPSecret    string `db:"otp_secret"`
	OTPOffered   string `db:"otp_offered"`
	Active       bool
	Agreed       bool
	SiteClosed   bool `db:"site_closed"`
}

// twoFactorRequired is the SQL for whether the site t requires two-factor codes, or its parent does, or a site whose customer it is.
const twoFactorRequired = `EXISTS (
	SELECT 1 FROM sites r WHERE r.require_two_factor AND (r.id IN (t.id, t.parent_id) OR r.id IN (SELECT site_id FROM site_customers WHERE customer_id = t.id)))`

// userWhere returns a user whose ID is 0 if there is none.
func userWhere(ctx context.Context, conn database.Conn, condition string, args ...any) (user userRow, err error) {
	err = conn.Get(ctx, &user, `
		SELECT u.id, u.site_id, u.username, u.role, u.email, u.password_hash, u.otp_secret, u.otp_offered, u.active, u.agreed_at IS NOT NULL AS agreed,
			coalesce(t.parent_id, 0) AS parent_id, t.idle_minutes, t.require_agreement,
			`+twoFactorRequired+` AS require_two_factor, `+site.ClosedToAccess+` AS site_closed
		FROM users u JOIN sites t ON t.id = u.site_id WHERE `+condition, args...)
	return user, unlessNoRows(err)
}

func userNamed(ctx context.Context, conn database.Conn, username string) (userRow, error) {
	if key := database.Fold(username); validUsername.MatchString(key) {
		return userWhere(ctx, conn, `u.username_key = ?`, key)
	}
	return userRow{}, nil
}

func unlessNoRows(err error) error {
	if errors.Is(err, sql.ErrNoRows) {
		return nil
	}
	return err
}

// admitted reports whether a user may be signed in. A closed site keeps out no system administrator, who alone can open it.
func (u userRow) admitted() bool {
	return u.Active && (!u.SiteClosed || u.Role == identity.SystemAdmin)
}

func (u userRow) caller() identity.Caller {
	return identity.Caller{UserID: u.ID, Username: u.Username, SiteID: u.SiteID, ParentID: u.ParentID, Role: u.Role}
}

func (s *Service) withSubSites(ctx context.Context, user userRow) (caller identity.Caller, err error) {
	caller = user.caller()
	caller.SubSites, err = site.SubSites(ctx, s.DB.Conn, user.SiteID)
	return caller, err
}

// record audits what a caller did to an account.
func record(ctx context.Context, tx *database.Tx, caller identity.Caller, userID int64, action string) error {
	return audit.Record(ctx, tx, caller, audit.Event{Kind: "user", ID: userID, Action: action})
}
