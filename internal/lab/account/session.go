package account

import (
	"context"
	"crypto/rand"
	"crypto/sha256"
	"database/sql"
	"encoding/hex"
	"errors"
	"net/http"
	"time"

	"github.com/variantry/variantry/internal/lab/site"
	"github.com/variantry/variantry/internal/platform/audit"
	"github.com/variantry/variantry/internal/platform/database"
	"github.com/variantry/variantry/internal/platform/identity"
	"github.com/variantry/variantry/internal/platform/problem"
)

const sessionLifetime = 12 * time.Hour

// Session is one sign-in.
type Session struct {
	Caller           identity.Caller
	Token, CSRFToken string
}

// HashToken returns what is stored of a secret that a client holds.
func HashToken(token string) string {
	sum := sha256.Sum256([]byte(token))
	return hex.EncodeToString(sum[:])
}

// SignIn starts a session. Its refusal does not say whether the user exists.
func (s *Service) SignIn(ctx context.Context, username, password string) (Session, error) {
	var user userRow
	if validUsername.MatchString(database.Fold(username)) {
		err := s.DB.Get(ctx, &user, `SELECT id, site_id, username, role, password_hash FROM users WHERE username_key = ?`, database.Fold(username))
		if err != nil && !errors.Is(err, sql.ErrNoRows) {
			return Session{}, err
		}
	}
	if !passwordMatches(password, user.PasswordHash) {
		return Session{}, problem.New(http.StatusUnauthorized, "wrong_credentials_error", "The username or the password is wrong.")
	}
	session, now := Session{user.caller(), rand.Text(), rand.Text()}, database.Now()
	return session, s.DB.InTx(ctx, func(tx *database.Tx) error {
		return errors.Join(
			tx.Exec(ctx, `DELETE FROM sessions WHERE user_id = ? AND expires_at <= ?`, user.ID, now),
			tx.Exec(ctx, `INSERT INTO sessions (token_hash, user_id, csrf_token, created_at, expires_at) VALUES (?, ?, ?, ?, ?)`,
				HashToken(session.Token), user.ID, session.CSRFToken, now, database.Time{Time: now.Add(sessionLifetime)}),
			tx.Exec(ctx, `UPDATE users SET last_login = ? WHERE id = ?`, now, user.ID),
			audit.Record(ctx, tx, session.Caller, audit.Event{Kind: "user", ID: user.ID, Action: "signed_in"}),
		)
	})
}

// Resume returns the session behind a cookie's value. Its caller is nobody if there is none, or it has ended.
func (s *Service) Resume(ctx context.Context, token string) (Session, error) {
	session, err := s.find(ctx, HashToken(token))
	session.Token = token
	return session, err
}

// CallerOf returns the user of a session that is known by its hash, or nobody if it has ended.
func (s *Service) CallerOf(ctx context.Context, hash string) (identity.Caller, error) {
	session, err := s.find(ctx, hash)
	return session.Caller, err
}

func (s *Service) find(ctx context.Context, hash string) (Session, error) {
	var row struct {
		userRow
		CSRFToken string `db:"csrf_token"`
	}
	err := s.DB.Get(ctx, &row, `
		SELECT u.id, u.site_id, u.username, u.role, s.csrf_token
		FROM sessions s JOIN users u ON u.id = s.user_id
		WHERE s.token_hash = ? AND s.expires_at > ?`, hash, database.Now())
	if errors.Is(err, sql.ErrNoRows) {
		return Session{}, nil
	}
	session := Session{Caller: row.caller(), CSRFToken: row.CSRFToken}
	if err == nil {
		session.Caller.SubSites, err = site.SubSites(ctx, s.DB.Conn, row.SiteID)
	}
	return session, err
}

// SignOut ends a session.
func (s *Service) SignOut(ctx context.Context, caller identity.Caller, token string) error {
	return s.DB.InTx(ctx, func(tx *database.Tx) error {
		if err := tx.Exec(ctx, `DELETE FROM sessions WHERE token_hash = ?`, HashToken(token)); err != nil {
			return err
		}
		return audit.Record(ctx, tx, caller, audit.Event{Kind: "user", ID: caller.UserID, Action: "signed_out"})
	})
}
