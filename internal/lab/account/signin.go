package account

import (
	"cmp"
	"context"
	"errors"
	"net/http"
	"time"

	"github.com/variantry/variantry/internal/platform/api"
	"github.com/variantry/variantry/internal/platform/database"
	"github.com/variantry/variantry/internal/platform/identity"
	"github.com/variantry/variantry/internal/platform/jobs"
	"github.com/variantry/variantry/internal/platform/problem"
	"github.com/variantry/variantry/internal/platform/ratelimit"
)

// SignIn starts a session. Without the right password, its refusal says nothing about the account.
func (s *Service) SignIn(ctx context.Context, username, password string) (Session, error) {
	user, err := s.authenticate(ctx, username, password)
	if err != nil {
		return Session{}, err
	}
	return s.admit(ctx, user)
}

// authenticate counts attempts by the name that was typed, so that the limits treat known and unknown users alike.
func (s *Service) authenticate(ctx context.Context, username, password string) (userRow, error) {
	started, name, address := time.Now(), database.Fold(username), api.BrowserOf(ctx).Address
	pair := name + " " + address
	err := s.DB.InTx(ctx, func(tx *database.Tx) error {
		return cmp.Or(signInsOfAddress.Take(ctx, tx.Conn, address), signInsOfPair.Take(ctx, tx.Conn, pair), signInsOfName.Take(ctx, tx.Conn, name))
	})
	if err != nil {
		return userRow{}, err
	}
	user, err := userNamed(ctx, s.DB.Conn, username)
	if err != nil {
		return userRow{}, err
	}
	if !passwordMatches(password, user.PasswordHash) {
		defer takeAlike(ctx, started)
		return userRow{}, s.refuse(ctx, user, problem.New(http.StatusUnauthorized, "wrong_credentials_error", "The username or the password is wrong."))
	}
	return user, s.DB.InTx(ctx, func(tx *database.Tx) error {
		return errors.Join(signInsOfAddress.Refund(ctx, tx.Conn, address), signInsOfPair.Clear(ctx, tx.Conn, pair), signInsOfName.Refund(ctx, tx.Conn, name))
	})
}

// refuse audits a failed sign-in of a known user, even if the client does not wait for the answer.
func (s *Service) refuse(ctx context.Context, user userRow, reason error) error {
	if user.ID == 0 {
		return reason
	}
	ctx = context.WithoutCancel(ctx)
	return cmp.Or(s.DB.InTx(ctx, func(tx *database.Tx) error {
		return record(ctx, tx, identity.System(user.SiteID), user.ID, "sign_in_failed")
	}), reason)
}

// admit starts the session of someone who has shown who they are.
func (s *Service) admit(ctx context.Context, user userRow) (session Session, err error) {
	if !user.Active {
		return session, s.refuse(ctx, user, problem.New(http.StatusForbidden, "account_deactivated_error", "Your account is deactivated."))
	} else if !user.admitted() {
		return session, s.refuse(ctx, user, problem.New(http.StatusForbidden, "access_closed_error", "Your site is closed to access."))
	}
	err = s.DB.InTx(ctx, func(tx *database.Tx) (err error) {
		session, err = start(ctx, tx, user, user.OTPSecret != "")
		return err
	})
	return session, err
}

// askActivation tells the administrators of a deactivated user's site. The user gets their letter when one of them agrees.
func (s *Service) askActivation(ctx context.Context, username, password string) error {
	user, err := s.authenticate(ctx, username, password)
	if err != nil {
		return err
	}
	return s.DB.InTx(ctx, func(tx *database.Tx) error {
		asked, err := tx.Change(ctx, `UPDATE users SET activation_asked = TRUE WHERE id = ? AND NOT active AND NOT activation_asked`, user.ID)
		if err != nil || !asked {
			return err
		}
		var administrators []int64
		err = tx.Select(ctx, &administrators, `
			SELECT id FROM users WHERE active AND role IN (?) AND (site_id = ? OR site_id = (SELECT parent_id FROM sites WHERE id = ?))`,
			[]identity.Role{identity.SiteAdmin, identity.SystemAdmin}, user.SiteID, user.SiteID)
		for _, id := range administrators {
			err = errors.Join(err, s.Mail.Send(ctx, tx, jobs.Mail{Letter: "activation_asked", UserID: id, ObjectID: user.ID}))
		}
		return cmp.Or(err, record(ctx, tx, user.caller(), user.ID, "activation_asked"))
	})
}

// limited tells a limit's refusal from a fault.
func limited(err error) bool { return problem.CodeOf(err) == ratelimit.Code }

type credentials struct {
	Username string `json:"username" maxLength:"1024"`
	Password string `json:"password" maxLength:"1024"`
}

// withCookies is an answer that may start a session.
type withCookies[T any] struct {
	Cookies []http.Cookie `header:"Set-Cookie"`
	Body    T
}

func (s Session) cookies(ctx context.Context) []http.Cookie {
	return []http.Cookie{api.Cookie(ctx, api.SessionCookie, s.Token), api.Cookie(ctx, api.CSRFCookie, s.CSRFToken)}
}

type signedOut struct {
	Cookie http.Cookie `header:"Set-Cookie"`
}

type loginState struct {
	LoggedIn  bool     `json:"logged_in"`
	Step      api.Step `json:"step,omitempty" enum:"code,two_factor_setup,agreement" doc:"What is left of signing in"`
	ExpiresIn int      `json:"expires_in" doc:"The seconds until the session ends, if nothing is done"`
	Final     bool     `json:"final,omitempty" doc:"The session then has lasted 12 hours, and cannot be extended"`
	Mail      bool     `json:"mail" doc:"The installation sends mail"`
	Provider  string   `json:"oidc_name,omitempty" doc:"The identity provider with which one can sign in"`
}

func (s *Service) state(caller identity.Caller, session Session) loginState {
	state := loginState{LoggedIn: caller.UserID != 0, Step: session.Step, Mail: s.Mail.On(), Provider: s.OIDC.name()}
	if session.hash != "" {
		state.ExpiresIn, state.Final = int(time.Until(session.ends).Seconds()), session.ends.Sub(session.started) >= sessionLifetime
	}
	return state
}

func (s *Service) login(ctx context.Context, _ identity.Caller, in *api.Body[credentials]) (*withCookies[Me], error) {
	session, err := s.SignIn(ctx, in.Body.Username, in.Body.Password)
	if err != nil {
		return nil, err
	}
	me := Me{Username: session.Caller.Username, Step: session.Step, Permissions: []identity.Permission{}, Settings: Settings{TableSettings: defaultTableSettings()}}
	if session.Step == "" {
		me, err = s.me(ctx, session.Caller)
	}
	return &withCookies[Me]{session.cookies(ctx), me}, err
}

func (s *Service) signInRoutes(a *api.API) {
	anyStep := []api.Step{api.StepCode, api.StepTwoFactor, api.StepAgreement}
	api.Handle(a, api.Route{ID: "loggedIn", Pattern: "GET logged_in/", Needs: api.Public, Summary: "Whether the caller is signed in, and for how long. It also sets the CSRF cookie, and is no activity"},
		func(ctx context.Context, caller identity.Caller, _ *api.None) (*api.Body[loginState], error) {
			return api.Reply(s.state(caller, sessionOf(ctx)), nil)
		})
	api.Handle(a, api.Route{ID: "extendSession", Pattern: "GET extend_session/", Needs: identity.Read, SessionOnly: true, Summary: "Start the idle time anew"},
		func(ctx context.Context, caller identity.Caller, _ *api.None) (*api.Body[loginState], error) {
			session := sessionOf(ctx)
			err := s.extend(ctx, &session)
			return api.Reply(s.state(caller, session), err)
		})
	api.Handle(a, api.Route{ID: "login", Pattern: "POST login/", Needs: api.Public, SessionOnly: true, Summary: "Sign in. If a step is left, the answer holds only that and the username"}, s.login)
	api.Handle(a, api.Route{ID: "logout", Pattern: "POST logout/", Needs: identity.Read, SessionOnly: true, During: anyStep, Summary: "Sign out"},
		func(ctx context.Context, caller identity.Caller, _ *api.None) (*signedOut, error) {
			return &signedOut{api.Cookie(ctx, api.SessionCookie, "")}, s.signOut(ctx, caller)
		})
	api.Handle(a, api.Route{ID: "askActivation", Pattern: "POST activation_email/", Needs: api.Public, SessionOnly: true, Summary: "Ask the administrators to activate a deactivated account"},
		func(ctx context.Context, _ identity.Caller, in *api.Body[credentials]) (*api.None, error) {
			return nil, s.askActivation(ctx, in.Body.Username, in.Body.Password)
		})
}
