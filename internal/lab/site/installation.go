package site

import (
	"cmp"
	"context"
	"strings"
	"time"

	"github.com/variantry/variantry/internal/platform/api"
	"github.com/variantry/variantry/internal/platform/audit"
	"github.com/variantry/variantry/internal/platform/database"
	"github.com/variantry/variantry/internal/platform/identity"
	"github.com/variantry/variantry/internal/platform/settings"
)

// VerdictSources is the SQL for the sites whose verdicts hold at the site that is its one parameter: itself and its parent
// or, if the installation shares verdicts, all.
const VerdictSources = `
	SELECT source.id FROM sites here JOIN sites source ON source.id = here.id OR source.id = here.parent_id
		OR EXISTS (SELECT 1 FROM settings WHERE owner_kind = 'installation' AND name = 'shared_verdicts' AND value = 'true')
	WHERE here.id = ?`

// Warning is shown to everyone who is signed in.
type Warning struct {
	Message string     `json:"message" maxLength:"1000" pattern:"^[^\\x00]*$" doc:"Empty if there is no warning"`
	Until   *time.Time `json:"until,omitempty" doc:"When it goes away by itself"`
}

// Installation is what holds for all sites.
type Installation struct {
	Warning        Warning `json:"global_warning"`
	SharedVerdicts bool    `json:"shared_verdicts" doc:"Every site's verdicts hold for every site's samples"`
}

// InstallationChanges holds what to change. What it omits stays as it is.
type InstallationChanges struct {
	Warning        *Warning `json:"global_warning,omitempty"`
	SharedVerdicts *bool    `json:"shared_verdicts,omitempty"`
}

func (s *Service) installation(ctx context.Context) (chosen Installation, err error) {
	err = settings.Load(ctx, s.DB.Conn, installation, &chosen)
	if w := &chosen.Warning; strings.TrimSpace(w.Message) == "" || w.Until != nil && w.Until.Before(time.Now()) {
		*w = Warning{}
	}
	return chosen, err
}

func (s *Service) installationRoutes(a *api.API) {
	api.Handle(a, api.Route{ID: "getGlobalWarning", Pattern: "GET get_global_warning/", Needs: identity.Read, Summary: "The warning that is shown to everyone"},
		func(ctx context.Context, _ identity.Caller, _ *api.None) (*api.Body[Warning], error) {
			chosen, err := s.installation(ctx)
			return api.Reply(chosen.Warning, err)
		})
	api.Handle(a, api.Route{ID: "getInstallation", Pattern: "GET installation/", Needs: identity.ManageInstallation, Summary: "What holds for all sites"},
		func(ctx context.Context, _ identity.Caller, _ *api.None) (*api.Body[Installation], error) {
			return api.Reply(s.installation(ctx))
		})
	api.Handle(a, api.Route{ID: "updateInstallation", Pattern: "PATCH installation/", Needs: identity.ManageInstallation, Summary: "Set the warning, or make verdicts hold across sites"},
		func(ctx context.Context, caller identity.Caller, in *api.Body[InstallationChanges]) (*api.Body[Installation], error) {
			err := s.DB.InTx(ctx, func(tx *database.Tx) error {
				return cmp.Or(settings.Save(ctx, tx, installation, in.Body), audit.Record(ctx, tx, caller, audit.Event{Kind: "installation", Action: "changed"}))
			})
			if err != nil {
				return nil, err
			}
			return api.Reply(s.installation(ctx))
		})
}
