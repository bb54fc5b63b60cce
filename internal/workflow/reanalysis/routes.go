package reanalysis

import (
	"context"
	"net/http"

	"github.com/variantry/variantry/internal/lab/analysis"
	"github.com/variantry/variantry/internal/platform/api"
	"github.com/variantry/variantry/internal/platform/identity"
)

type withID[T any] struct {
	ID   int64 `path:"id"`
	Body T
}

type itemsQuery struct {
	ID int64 `path:"id"`
	api.Paging
}

// below adds a route that changes the object which find gives for the id in its path.
func below[Object, In, Out any](
	a *api.API, route api.Route, find func(context.Context, identity.Caller, int64) (Object, error), change func(context.Context, identity.Caller, Object, In) (Out, error),
) {
	api.Handle(a, route, func(ctx context.Context, caller identity.Caller, in *withID[In]) (*api.Body[Out], error) {
		found, err := find(ctx, caller, in.ID)
		if err != nil {
			return nil, err
		}
		return api.Reply(change(ctx, caller, found, in.Body))
	})
}

// Routes adds the routes of reanalyses, previews and tasks.
func (s *Service) Routes(a *api.API) {
	analysis.Handle(s.Analyses, a, api.Route{ID: "getReanalyses", Pattern: "GET analyses/{hash}/reanalysis/", Needs: identity.Read, Summary: "A case's reanalyses, with what each changed"},
		func(ctx context.Context, caller identity.Caller, found *analysis.Analysis, _ *analysis.Path) (*History, error) {
			return s.History(ctx, caller, found)
		})
	analysis.Handle(s.Analyses, a, api.Route{
		ID: "reanalyse", Pattern: "POST analyses/{hash}/reanalysis/", Needs: identity.Edit, Status: http.StatusAccepted, Summary: "Annotate a case again, under a further tag",
	}, func(ctx context.Context, caller identity.Caller, found *analysis.Analysis, in *analysis.WithBody[analysis.Recipe]) (*History, error) {
		return s.Start(ctx, caller, found, in.Body)
	})
	api.Handle(a, api.Route{ID: "listReanalyses", Pattern: "GET reanalysis/", Needs: identity.Read, Summary: "The site's reanalyses"},
		func(ctx context.Context, caller identity.Caller, in *ListQuery) (*api.Body[api.List[Reanalysis]], error) {
			return api.Reply(s.List(ctx, caller, 0, *in))
		})
	api.Handle(a, api.Route{ID: "reanalyseAll", Pattern: "POST reanalysis/", Needs: identity.ManageSite, Summary: "Reanalyse every case that is not up to date"},
		func(ctx context.Context, caller identity.Caller, in *api.Body[AllRequest]) (*api.Body[Tally], error) {
			return api.Reply(s.StartAll(ctx, caller, in.Body))
		})
	api.Handle(a, api.Route{ID: "getReanalysisOverview", Pattern: "GET reanalysis/overview/", Needs: identity.Read, Summary: "The numbers of queued reanalyses and of open tasks"},
		func(ctx context.Context, caller identity.Caller, _ *api.None) (*api.Body[Overview], error) {
			return api.Reply(s.Overview(ctx, caller))
		})
	s.previewRoutes(a)
	s.taskRoutes(a)
}

func (s *Service) previewRoutes(a *api.API) {
	api.Handle(a, api.Route{ID: "listReleasePreviews", Pattern: "GET release_previews/", Needs: identity.Read, Summary: "The site's last preview of each release"},
		func(ctx context.Context, caller identity.Caller, _ *api.None) (*api.Body[[]Preview], error) {
			return api.Reply(s.previews(ctx, `p.site_id = ?`, caller.SiteID))
		})
	api.Handle(a, api.Route{
		ID: "previewRelease", Pattern: "POST release_previews/", Needs: identity.Edit, Status: http.StatusAccepted, Summary: "Find the signed reports and undiagnosed cases that a release would affect",
	}, func(ctx context.Context, caller identity.Caller, in *api.Body[PreviewRequest]) (*api.Body[*Preview], error) {
		return api.Reply(s.StartPreview(ctx, caller, in.Body))
	})
	api.Handle(a, api.Route{ID: "listPreviewItems", Pattern: "GET release_previews/{id}/items/", Needs: identity.Read, Summary: "The affected cases, and why"},
		func(ctx context.Context, caller identity.Caller, in *itemsQuery) (*api.Body[api.List[Item]], error) {
			p, err := s.Preview(ctx, caller, in.ID)
			if err != nil {
				return nil, err
			}
			return api.Reply(s.items(ctx, caller, p, "", in.Paging))
		})
	below(a, api.Route{ID: "acceptPreviewItem", Pattern: "POST release_previews/{id}/acceptance/", Needs: identity.Edit, Summary: "Open the task of an affected case"}, s.Preview, s.Accept)
}

func (s *Service) taskRoutes(a *api.API) {
	api.Handle(a, api.Route{ID: "listTasks", Pattern: "GET reanalysis/tasks/", Needs: identity.Read, Summary: "The cases to look at again"},
		func(ctx context.Context, caller identity.Caller, in *TasksQuery) (*api.Body[api.List[Task]], error) {
			return api.Reply(s.Tasks(ctx, caller, *in))
		})
	below(a, api.Route{ID: "amendForTask", Pattern: "POST reanalysis/tasks/{id}/amendment/", Needs: identity.Edit, Summary: "Start the amendment that will end a task"}, s.Task, s.Amend)
	below(a, api.Route{ID: "closeTask", Pattern: "POST reanalysis/tasks/{id}/closure/", Needs: identity.Edit, Summary: "End a task without an amendment"}, s.Task, s.Close)
}
