package account

import (
	"cmp"
	"context"
	"crypto/rand"
	"regexp"
	"strings"

	"github.com/variantry/variantry/internal/platform/api"
	"github.com/variantry/variantry/internal/platform/database"
	"github.com/variantry/variantry/internal/platform/identity"
	"github.com/variantry/variantry/internal/platform/problem"
)

var panelRoute = regexp.MustCompile(`^/([^/\\\x00-\x20][^\x00-\x20]*)?$`)

// safeNext returns a route of the panel: the one given, or else its home.
func safeNext(next string) string {
	if route := strings.TrimPrefix(strings.TrimPrefix(next, "/panel/"), "#"); panelRoute.MatchString(route) && !strings.HasPrefix(route, "/login") {
		return route
	}
	return "/"
}

func (u userRow) mayImpersonate(other userRow) bool {
	return u.Role == identity.SystemAdmin && other.Active && other.Role != identity.SystemAdmin
}

type hijack struct {
	UserID int64  `json:"user_pk"`
	Next   string `json:"next,omitempty" maxLength:"8000"`
}

type hijacked struct {
	Next string `json:"next" doc:"The route of the panel to go to"`
}

// actAs keeps the administrator's own session, under a new cookie, and sets or clears whom it acts as. The event is
// recorded under both users, in the trail of the one who is impersonated.
func (s *Service) actAs(ctx context.Context, acted identity.Caller, actingAs *int64, action, next string) (*withCookies[hijacked], error) {
	session := sessionOf(ctx)
	session.Token, session.CSRFToken = rand.Text(), rand.Text()
	return &withCookies[hijacked]{session.cookies(ctx), hijacked{safeNext(next)}}, s.DB.InTx(ctx, func(tx *database.Tx) error {
		return cmp.Or(
			tx.Exec(ctx, `UPDATE sessions SET acting_as = ?, token_hash = ?, csrf_token = ? WHERE token_hash = ?`, actingAs, HashToken(session.Token), session.CSRFToken, session.hash),
			record(ctx, tx, acted, acted.UserID, action))
	})
}

func (s *Service) impersonationRoutes(a *api.API) {
	api.Handle(a, api.Route{ID: "impersonate", Pattern: "POST hijack/acquire/", Needs: identity.ManageInstallation, Credentials: true, Summary: "Act as another user, without signing or changing credentials"},
		func(ctx context.Context, caller identity.Caller, in *api.Body[hijack]) (*withCookies[hijacked], error) {
			user, err := userWhere(ctx, s.DB.Conn, `u.id = ?`, in.Body.UserID)
			if err != nil || user.ID == 0 {
				return nil, cmp.Or[error](err, problem.NotFound("user"))
			} else if !(userRow{Role: caller.Role}).mayImpersonate(user) {
				return nil, problem.Invalid("impersonation_target_error", "A system administrator or a deactivated user cannot be impersonated.")
			}
			acted := user.caller()
			acted.ImpersonatorID = caller.UserID
			return s.actAs(ctx, acted, &user.ID, "impersonation_started", in.Body.Next)
		})
	api.Handle(a, api.Route{ID: "stopImpersonating", Pattern: "POST hijack/release/", Needs: identity.Read, SessionOnly: true, Summary: "Be oneself again"},
		func(ctx context.Context, caller identity.Caller, _ *api.None) (*withCookies[hijacked], error) {
			if caller.ImpersonatorID == 0 {
				return &withCookies[hijacked]{Body: hijacked{"/"}}, nil
			}
			return s.actAs(ctx, caller, nil, "impersonation_ended", "/administration")
		})
}
