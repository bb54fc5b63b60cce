package account

import (
	"context"
	"net/http"

	"github.com/variantry/variantry/internal/platform/api"
	"github.com/variantry/variantry/internal/platform/identity"
)

// Me is the signed-in user.
type Me struct {
	ID          int64                 `json:"id"`
	Username    string                `json:"username"`
	Role        identity.Role         `json:"role" enum:"viewer,analyst,reviewer,site_admin,support,system_admin"`
	Permissions []identity.Permission `json:"permissions" enum:"read,edit,manage_site,manage_reference,upload,manage_installation,sign,archive,work_tickets"`
	Settings
}

type credentials struct {
	Username string `json:"username" maxLength:"1024"`
	Password string `json:"password" maxLength:"1024"`
}

type signedIn struct {
	Cookies []http.Cookie `header:"Set-Cookie"`
	Body    Me
}

type signOut struct {
	Token string `cookie:"variantry_session" hidden:"true"`
}

type signedOut struct {
	Cookie http.Cookie `header:"Set-Cookie"`
}

type loginState struct {
	LoggedIn bool `json:"logged_in"`
}

// Routes adds the routes of sessions and of the caller's account.
func (s *Service) Routes(a *api.API) {
	s.tokenRoutes(a)
	api.Handle(a, api.Route{ID: "loggedIn", Pattern: "GET logged_in/", Needs: api.Public, Summary: "Whether the caller is signed in. It also sets the CSRF cookie"},
		func(_ context.Context, caller identity.Caller, _ *api.None) (*api.Body[loginState], error) {
			return api.Reply(loginState{caller.UserID != 0}, nil)
		})
	api.Handle(a, api.Route{ID: "login", Pattern: "POST login/", Needs: api.Public, SessionOnly: true, Summary: "Sign in"}, s.login)
	api.Handle(a, api.Route{ID: "logout", Pattern: "POST logout/", Needs: identity.Read, SessionOnly: true, Summary: "Sign out"},
		func(ctx context.Context, caller identity.Caller, in *signOut) (*signedOut, error) {
			return &signedOut{api.Cookie(ctx, api.SessionCookie, "")}, s.SignOut(ctx, caller, in.Token)
		})
	for id, pattern := range map[string]string{"getMe": "GET me/", "getUsersMe": "GET users/me/"} {
		api.Handle(a, api.Route{ID: id, Pattern: pattern, Needs: identity.Read, Summary: "The caller and their settings"},
			func(ctx context.Context, caller identity.Caller, _ *api.None) (*api.Body[Me], error) {
				return api.Reply(s.me(ctx, caller))
			})
	}
	api.Handle(a, api.Route{ID: "updateMe", Pattern: "PATCH users/me/", Needs: identity.Read, SessionOnly: true, Summary: "Change the caller's settings"},
		func(ctx context.Context, caller identity.Caller, in *api.Body[Changes]) (*api.Body[Me], error) {
			if err := s.Update(ctx, caller, in.Body); err != nil {
				return nil, err
			}
			return api.Reply(s.me(ctx, caller))
		})
}

func (s *Service) login(ctx context.Context, _ identity.Caller, in *api.Body[credentials]) (*signedIn, error) {
	session, err := s.SignIn(ctx, in.Body.Username, in.Body.Password)
	if err != nil {
		return nil, err
	}
	me, err := s.me(ctx, session.Caller)
	return &signedIn{[]http.Cookie{api.Cookie(ctx, api.SessionCookie, session.Token), api.Cookie(ctx, api.CSRFCookie, session.CSRFToken)}, me}, err
}

func (s *Service) me(ctx context.Context, caller identity.Caller) (Me, error) {
	chosen, err := s.Settings(ctx, caller)
	return Me{caller.UserID, caller.Username, caller.Role, caller.Role.Permissions(), chosen}, err
}
