package account

import (
	"cmp"
	"context"
	"slices"

	"github.com/variantry/variantry/internal/lab/site"
	"github.com/variantry/variantry/internal/platform/api"
	"github.com/variantry/variantry/internal/platform/database"
	"github.com/variantry/variantry/internal/platform/identity"
)

// Me is the signed-in user.
type Me struct {
	ID          int64                 `json:"id"`
	Username    string                `json:"username"`
	Role        identity.Role         `json:"role" enum:"viewer,analyst,reviewer,site_admin,support,system_admin"`
	Permissions []identity.Permission `json:"permissions" enum:"read,edit,manage_site,manage_reference,upload,manage_installation,sign,archive,work_tickets"`
	Profile
	Site         HomeSite       `json:"site" db:"-"`
	LastLogin    *database.Time `json:"last_login" db:"last_login"`
	HasPassword  bool           `json:"has_password" db:"has_password"`
	Agreed       bool           `json:"is_accepted_agreement"`
	Impersonator string         `json:"impersonator,omitempty" doc:"The system administrator who acts as this user"`
	Step         api.Step       `json:"step,omitempty" enum:"code,two_factor_setup,agreement" doc:"What is left of signing in"`
	Settings
}

// HomeSite is the site that a user belongs to.
type HomeSite struct {
	site.Site
	IGVApp bool `json:"igv_app"`
}

type agreement struct {
	Accepted bool `json:"is_accepted_agreement"`
}

// Routes adds the routes of sessions and of accounts.
func (s *Service) Routes(a *api.API) {
	for _, add := range []func(*api.API){
		s.signInRoutes, s.signInsRoutes, s.passwordRoutes, s.twoFactorRoutes, s.oidcRoutes, s.tokenRoutes, s.impersonationRoutes, s.userRoutes,
	} {
		add(a)
	}
	for id, pattern := range map[string]string{"getMe": "GET me/", "getUsersMe": "GET users/me/"} {
		api.Handle(a, api.Route{ID: id, Pattern: pattern, Needs: identity.Read, Summary: "The caller and their settings"},
			func(ctx context.Context, caller identity.Caller, _ *api.None) (*api.Body[Me], error) {
				return api.Reply(s.me(ctx, caller))
			})
	}
	api.Handle(a, api.Route{ID: "updateMe", Pattern: "PATCH users/me/", Needs: identity.Read, SessionOnly: true, Summary: "Change the caller's settings, name or address"},
		func(ctx context.Context, caller identity.Caller, in *api.Body[Changes]) (*api.Body[Me], error) {
			if err := s.Update(ctx, caller, in.Body); err != nil {
				return nil, err
			}
			return api.Reply(s.me(ctx, caller))
		})
	api.Handle(a, api.Route{
		ID: "agreePolicy", Pattern: "POST users/agree_policy/", Needs: identity.Read, Credentials: true, During: []api.Step{api.StepAgreement},
		Summary: "Accept the privacy notice and the cookie policy, or take that back",
	}, func(ctx context.Context, caller identity.Caller, in *api.Body[agreement]) (*api.Body[agreement], error) {
		return api.Reply(in.Body, s.agree(ctx, caller, in.Body.Accepted))
	})
}

func (s *Service) me(ctx context.Context, caller identity.Caller) (me Me, err error) {
	err = s.DB.Get(ctx, &me, `
		SELECT id, username, role, email, first_name, last_name, last_login, password_hash <> '' AS has_password, agreed_at IS NOT NULL AS agreed,
			coalesce((SELECT username FROM users WHERE id = ?), '') AS impersonator
		FROM users WHERE id = ?`, caller.ImpersonatorID, caller.UserID)
	home, homeErr := site.Get(ctx, s.DB.Conn, caller.SiteID)
	ofSite, siteErr := (&site.Service{DB: s.DB}).Settings(ctx, caller.SiteID)
	chosen, settingsErr := s.Settings(ctx, caller)
	me.Site, me.Settings = HomeSite{home, ofSite.IGVApp}, chosen
	me.Permissions = slices.DeleteFunc(caller.Role.Permissions(), func(p identity.Permission) bool { return !caller.Can(p) })
	return me, cmp.Or(err, homeErr, siteErr, settingsErr)
}
