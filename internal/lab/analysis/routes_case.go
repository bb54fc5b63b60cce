package analysis

import (
	"context"

	"github.com/variantry/variantry/internal/lab/person"
	"github.com/variantry/variantry/internal/lab/site"
	"github.com/variantry/variantry/internal/platform/api"
	"github.com/variantry/variantry/internal/platform/database"
	"github.com/variantry/variantry/internal/platform/identity"
)

func (s *Service) caseRoutes(a *api.API) {
	const path = " analyses/{hash}/patientinfo/"
	edit := func(ctx context.Context, caller identity.Caller, found *Analysis, edit person.Edit) (person.Details, error) {
		if err := s.DB.InTx(ctx, func(tx *database.Tx) error { return person.EditCase(ctx, tx, caller, found.CaseID, edit) }); err != nil {
			return person.Details{}, err
		}
		return person.CaseDetails(ctx, s.DB.Conn, caller, found.CaseID)
	}
	Handle(s, a, api.Route{ID: "getPatientInfo", Pattern: "GET" + path, Needs: identity.Read, Summary: "The details of the analysis's case"},
		func(ctx context.Context, caller identity.Caller, found *Analysis, _ *Path) (person.Details, error) {
			return person.CaseDetails(ctx, s.DB.Conn, caller, found.CaseID)
		})
	Handle(s, a, api.Route{ID: "updatePatientInfo", Pattern: "POST" + path, Needs: identity.Edit, Summary: "Change the details of the analysis's case"},
		func(ctx context.Context, caller identity.Caller, found *Analysis, in *WithBody[person.Edit]) (person.Details, error) {
			return edit(ctx, caller, found, in.Body)
		})
	Handle(s, a, api.Route{ID: "clearPatientInfo", Pattern: "DELETE" + path, Needs: identity.Edit, Summary: "Empty some details of the analysis's case"},
		func(ctx context.Context, caller identity.Caller, found *Analysis, in *WithBody[person.Clearing]) (person.Details, error) {
			return edit(ctx, caller, found, person.Edit{Changes: in.Body.Changes()})
		})
	api.Handle(a, api.Route{ID: "listCaseTags", Pattern: "GET case_tags/", Needs: identity.Read, Summary: "The tags that the site's cases have"},
		func(ctx context.Context, caller identity.Caller, _ *api.None) (*api.Body[[]person.TagUse], error) {
			return api.Reply(person.Tags(ctx, s.DB.Conn, caller))
		})
}

func (s *Service) inspectionRoutes(a *api.API) {
	Handle(s, a, api.Route{ID: "getInspectionState", Pattern: "GET analyses/{hash}/inspection_state/", Needs: identity.Read, Summary: "Who has the case, and how far it has come"},
		func(ctx context.Context, _ identity.Caller, found *Analysis, _ *Path) (*InspectionState, error) {
			return s.InspectionState(ctx, found)
		})
	api.Handle(a, api.Route{ID: "assignInspection", Pattern: "POST inspection_assignment/", Needs: identity.Edit, Summary: "Assign a case, or set its due date"},
		func(ctx context.Context, caller identity.Caller, in *api.Body[Assignment]) (*api.Body[*InspectionState], error) {
			return api.Reply(s.Assign(ctx, caller, in.Body))
		})
	api.Handle(a, api.Route{ID: "resolveInspection", Pattern: "POST inspection_resolution/", Needs: identity.Edit, Summary: "Move a case to another state"},
		func(ctx context.Context, caller identity.Caller, in *api.Body[Resolution]) (*api.Body[*InspectionState], error) {
			return api.Reply(s.Resolve(ctx, caller, in.Body))
		})
	api.Handle(a, api.Route{ID: "listAssignees", Pattern: "GET assignees/", Needs: identity.Read, Summary: "The users who can be given cases"},
		func(ctx context.Context, caller identity.Caller, in *assigneeQuery) (*api.Body[[]Assignee], error) {
			caller, err := site.Narrow(ctx, s.DB.Conn, caller, in.SiteSlug)
			if err != nil {
				return nil, err
			}
			return api.Reply(s.Assignees(ctx, caller.SiteID))
		})
}

type assigneeQuery struct {
	SiteSlug string `query:"site_slug" doc:"For the cases of this sub-site"`
}
