package account

import (
	"cmp"
	"context"
	"crypto/rand"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"time"

	"github.com/riverqueue/river"

	"github.com/variantry/variantry/internal/platform/api"
	"github.com/variantry/variantry/internal/platform/database"
	"github.com/variantry/variantry/internal/platform/identity"
	"github.com/variantry/variantry/internal/platform/jobs"
	"github.com/variantry/variantry/internal/platform/ratelimit"
)

const (
	// sessionLifetime ends a session however busy it is.
	sessionLifetime = 12 * time.Hour
	// touchEvery keeps a burst of requests from writing a row each.
	touchEvery = 10 * time.Second
	// stepTime is the least that a step of signing in may take. No data is on the screen then.
	stepTime = 10 * time.Minute
)

// Session is one sign-in.
type Session struct {
	// Caller is the user, or the one whom they impersonate. They are signed in only if Step is empty.
	Caller           identity.Caller
	Step             api.Step
	Token, CSRFToken string

	hash                string
	started, seen, ends time.Time
	idle                time.Duration
}

type sessionKey struct{}

// WithSession returns a context that carries a request's session.
func WithSession(ctx context.Context, session Session) context.Context {
	return context.WithValue(ctx, sessionKey{}, session)
}

func sessionOf(ctx context.Context) Session {
	session, _ := ctx.Value(sessionKey{}).(Session)
	return session
}

// HashToken returns what is stored of a secret that a client holds.
func HashToken(token string) string {
	sum := sha256.Sum256([]byte(token))
	return hex.EncodeToString(sum[:])
}

// session returns what a user has yet to do, and how long they may be idle.
func (u userRow) session(awaitsCode bool) Session {
	session := Session{Caller: u.caller(), idle: time.Duration(u.IdleMinutes) * time.Minute}
	switch {
	case awaitsCode:
		session.Step = api.StepCode
	case u.RequireTwoFactor && u.OTPSecret == "":
		session.Step = api.StepTwoFactor
	case u.RequireAgreement && !u.Agreed:
		session.Step = api.StepAgreement
	default:
		return session
	}
	session.idle = max(session.idle, stepTime)
	return session
}

// start replaces the browser's session, if it has one, so that no cookie from before a sign-in is worth anything after it.
func start(ctx context.Context, tx *database.Tx, user userRow, awaitsCode bool) (Session, error) {
	session, now, browser := user.session(awaitsCode), database.Now(), api.BrowserOf(ctx)
	session.Token, session.CSRFToken = rand.Text(), rand.Text()
	err := errors.Join(
		tx.Exec(ctx, `DELETE FROM sessions WHERE token_hash = ?`, sessionOf(ctx).hash),
		tx.Exec(ctx, `
			INSERT INTO sessions (token_hash, user_id, csrf_token, created_at, seen_at, expires_at, address, agent, awaits_code) VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?)`,
			HashToken(session.Token), user.ID, session.CSRFToken, now, now, database.Time{Time: now.Add(session.idle)}, browser.Address, browser.Agent, awaitsCode))
	if err != nil || awaitsCode {
		return session, err
	}
	return session, errors.Join(tx.Exec(ctx, `UPDATE users SET last_login = ? WHERE id = ?`, now, user.ID), record(ctx, tx, session.Caller, user.ID, "signed_in"))
}

// Resume returns the session behind a cookie's value. Its caller is nobody if there is none, or it has ended.
func (s *Service) Resume(ctx context.Context, token string) (Session, error) {
	session, err := s.find(ctx, HashToken(token))
	session.Token = token
	return session, err
}

// CallerOf returns the user of a session that is known by its hash, or nobody if they are not signed in.
func (s *Service) CallerOf(ctx context.Context, hash string) (identity.Caller, error) {
	session, err := s.find(ctx, hash)
	if session.Step != "" {
		return identity.Caller{}, err
	}
	return session.Caller, err
}

// find reads the user anew for every request, so that a change of role, state or rules holds at once.
func (s *Service) find(ctx context.Context, hash string) (Session, error) {
	var row struct {
		User, Acting        int64
		CSRF                string
		Started, Seen, Ends database.Time
		Awaits              bool
	}
	err := s.DB.Get(ctx, &row, `
		SELECT user_id AS "user", coalesce(acting_as, 0) AS acting, csrf_token AS csrf, created_at AS started, seen_at AS seen, expires_at AS ends, awaits_code AS awaits
		FROM sessions WHERE token_hash = ? AND expires_at > ?`, hash, database.Now())
	if err != nil {
		return Session{}, unlessNoRows(err)
	}
	user, err := userWhere(ctx, s.DB.Conn, `u.id = ?`, row.User)
	if err != nil || !user.admitted() {
		return Session{}, err
	}
	session, acted := user.session(row.Awaits), user
	if row.Acting != 0 {
		if acted, err = userWhere(ctx, s.DB.Conn, `u.id = ?`, row.Acting); err != nil || session.Step != "" || !user.mayImpersonate(acted) {
			return Session{}, err
		}
	}
	if session.Caller, err = s.withSubSites(ctx, acted); row.Acting != 0 {
		session.Caller.ImpersonatorID = user.ID
	}
	session.hash, session.CSRFToken, session.started, session.seen, session.ends = hash, row.CSRF, row.Started.Time, row.Seen.Time, row.Ends.Time
	return session, err
}

// extend starts a session's idle time anew, unless it has ended.
func (s *Service) extend(ctx context.Context, session *Session) error {
	now := database.Now()
	session.ends = now.Add(min(session.idle, session.started.Add(sessionLifetime).Sub(now.Time)))
	return s.DB.Exec(ctx, `UPDATE sessions SET seen_at = ?, expires_at = ? WHERE token_hash = ? AND expires_at > ?`, now, database.Time{Time: session.ends}, session.hash, now)
}

// KeepAlive counts a request as activity from now until it ends, which is when ctx does. A long download or the check of a
// large file thus never outlasts its own session.
func (s *Service) KeepAlive(ctx context.Context, session Session) error {
	go func(session Session) {
		for ticks := time.Tick(time.Minute); ; {
			select {
			case <-ctx.Done():
				return
			case <-ticks:
				_ = s.extend(ctx, &session) // the next tick tries again
			}
		}
	}(session)
	if time.Since(session.seen) < touchEvery {
		return nil
	}
	return s.extend(ctx, &session)
}

// signOut ends the request's session.
func (s *Service) signOut(ctx context.Context, caller identity.Caller) error {
	return s.DB.InTx(ctx, func(tx *database.Tx) error {
		return cmp.Or(
			tx.Exec(ctx, `DELETE FROM sessions WHERE token_hash = ?`, sessionOf(ctx).hash),
			record(ctx, tx, caller, cmp.Or(caller.ImpersonatorID, caller.UserID), "signed_out"))
	})
}

// endSessions signs a user out everywhere but in the session with the hash kept.
func endSessions(ctx context.Context, tx *database.Tx, userID int64, kept string) error {
	return tx.Exec(ctx, `DELETE FROM sessions WHERE user_id = ? AND token_hash <> ?`, userID, kept)
}

// Sweeper returns the worker that removes what has expired.
func (s *Service) Sweeper() river.Worker[jobs.SweepAccess] {
	return river.WorkFunc(func(ctx context.Context, _ *river.Job[jobs.SweepAccess]) error {
		err := ratelimit.Sweep(ctx, s.DB.Conn)
		for _, table := range []string{"sessions", "password_links", "oidc_attempts"} {
			err = errors.Join(err, s.DB.Exec(ctx, `DELETE FROM `+table+` WHERE expires_at <= ?`, database.Now()))
		}
		return err
	})
}
