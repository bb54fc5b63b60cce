package site

import (
	"cmp"
	"context"

	"github.com/variantry/variantry/internal/platform/api"
	"github.com/variantry/variantry/internal/platform/identity"
)

// Info is a site with its settings.
type Info struct {
	Site
	Settings
	SignInRules
	Machines map[string]MachineSettings `json:"machine_settings" doc:"By the kind of machine"`
}

// Routes adds the site's routes.
func (s *Service) Routes(a *api.API) {
	s.classificationRoutes(a)
	s.uploadRoutes(a)
	s.directoryRoutes(a)
	s.installationRoutes(a)
	api.Handle(a, api.Route{ID: "getSite", Pattern: "GET site/info/", Needs: identity.Read, Summary: "The caller's site and its settings"},
		func(ctx context.Context, caller identity.Caller, _ *api.None) (*api.Body[Info], error) {
			return api.Reply(s.info(ctx, caller))
		})
	api.Handle(a, api.Route{ID: "updateSite", Pattern: "PATCH site/info/", Needs: identity.ManageSite, Summary: "Change the site's name or settings"},
		func(ctx context.Context, caller identity.Caller, in *api.Body[Changes]) (*api.Body[Info], error) {
			if err := s.Update(ctx, caller, in.Body); err != nil {
				return nil, err
			}
			return api.Reply(s.info(ctx, caller))
		})
	api.Handle(a, api.Route{ID: "listReleases", Pattern: "GET reference_releases/", Needs: identity.Read, Summary: "The installed reference releases"},
		func(ctx context.Context, caller identity.Caller, _ *api.None) (*api.Body[[]Release], error) {
			return api.Reply(s.Releases(ctx, caller.SiteID))
		})
}

func (s *Service) uploadRoutes(a *api.API) {
	api.Handle(a, api.Route{ID: "listMachines", Pattern: "GET machines/", Needs: identity.Read, Summary: "The kinds of machine, with the site's parameters for each"},
		func(ctx context.Context, caller identity.Caller, _ *api.None) (*api.Body[[]Machine], error) {
			return api.Reply(s.Machines(ctx, caller.SiteID))
		})
	api.Handle(a, api.Route{ID: "listProviders", Pattern: "GET providers/", Needs: identity.Read, Summary: "The site's commercial providers"},
		func(ctx context.Context, caller identity.Caller, _ *api.None) (*api.Body[[]Provider], error) {
			return api.Reply(Providers(ctx, s.DB.Conn, caller.SiteID))
		})
	api.Handle(a, api.Route{ID: "getUploadAccess", Pattern: "GET upload_access/", Needs: identity.ManageInstallation, Summary: "Who may upload, in the whole installation"},
		func(ctx context.Context, _ identity.Caller, _ *api.None) (*api.Body[Access], error) {
			return api.Reply(s.Access(ctx))
		})
	api.Handle(a, api.Route{ID: "updateUploadAccess", Pattern: "PATCH upload_access/", Needs: identity.ManageInstallation, Summary: "Open or close uploads, add providers and link sites to them"},
		func(ctx context.Context, caller identity.Caller, in *api.Body[AccessChanges]) (*api.Body[Access], error) {
			if err := s.ChangeAccess(ctx, caller, in.Body); err != nil {
				return nil, err
			}
			return api.Reply(s.Access(ctx))
		})
}

func (s *Service) info(ctx context.Context, caller identity.Caller) (info Info, err error) {
	if info.Site, err = Get(ctx, s.DB.Conn, caller.SiteID); err == nil {
		info.Settings, err = s.Settings(ctx, caller.SiteID)
	}
	machines, machinesErr := s.Machines(ctx, caller.SiteID)
	info.Machines = map[string]MachineSettings{}
	for _, machine := range machines {
		info.Machines[machine.Slug] = machine.Settings
	}
	err = cmp.Or(err, machinesErr,
		s.DB.Get(ctx, &info.SignInRules, `SELECT idle_minutes, require_two_factor, require_agreement FROM sites WHERE id = ?`, caller.SiteID))
	return info, err
}
