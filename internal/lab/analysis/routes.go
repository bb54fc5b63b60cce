package analysis

import (
	"context"
	"net/http"

	"github.com/variantry/variantry/internal/genome"
	"github.com/variantry/variantry/internal/lab/upload"
	"github.com/variantry/variantry/internal/platform/api"
	"github.com/variantry/variantry/internal/platform/identity"
)

// Path is the input of a route below analyses/{hash}/.
type Path struct {
	Hash string `path:"hash"`
}

// WithBody is the input of such a route with a JSON body.
type WithBody[T any] struct {
	Path
	Body T
}

func (p Path) hash() string { return p.Hash }

// Handle adds a route below analyses/{hash}/. Its handler runs only for an analysis that the caller may see.
func Handle[In interface{ hash() string }, Out any](
	s *Service, a *api.API, route api.Route, handler func(context.Context, identity.Caller, *Analysis, *In) (Out, error),
) {
	api.Handle(a, route, func(ctx context.Context, caller identity.Caller, in *In) (*api.Body[Out], error) {
		found, err := s.Get(ctx, caller, (*in).hash())
		if err != nil {
			return nil, err
		}
		return api.Reply(handler(ctx, caller, found, in))
	})
}

// HandleQuery adds a route that only reads. It is a POST because a filter does not fit in an address.
func HandleQuery[In, Out any](s *Service, a *api.API, id, path, summary string, read func(context.Context, *Analysis, In) (Out, error)) {
	Handle(s, a, api.Route{ID: id, Pattern: "POST analyses/{hash}/" + path + "/", Needs: identity.Read, Summary: summary},
		func(ctx context.Context, _ identity.Caller, found *Analysis, in *WithBody[In]) (Out, error) {
			return read(ctx, found, in.Body)
		})
}

// HandleChange adds a route for those who may edit.
func HandleChange[In, Out any](
	s *Service, a *api.API, id, path, summary string, write func(context.Context, identity.Caller, *Analysis, In) (Out, error),
) {
	Handle(s, a, api.Route{ID: id, Pattern: "POST analyses/{hash}/" + path + "/", Needs: identity.Edit, Summary: summary},
		func(ctx context.Context, caller identity.Caller, found *Analysis, in *WithBody[In]) (Out, error) {
			return write(ctx, caller, found, in.Body)
		})
}

type request struct {
	SequenceID int64 `json:"sequence_id"`
}

type taggedPath struct {
	Path
	Tag string `query:"annotation_tag" doc:"The analysis's current one if it is left out"`
}

type runPath struct {
	ID string `path:"run_id" doc:"The run's id or hash"`
}

type runAnalysesQuery struct {
	ID string `path:"run_id" doc:"The run's id or hash"`
	ListQuery
}

type runRenaming struct {
	ID   string `path:"run_id" doc:"The run's id or hash"`
	Body struct {
		Name string `json:"name" doc:"5 to 100 characters"`
	}
}

type renaming struct {
	SampleName string `json:"sample_name" doc:"3 to 49 characters"`
}

type uploadPath struct {
	ID int64 `path:"id"`
}

type submissionInput struct {
	ID   int64 `path:"id"`
	Body Submission
}

type identifiers struct {
	Identifiers []string `json:"identifiers" maxItems:"500" pattern:"^[\\w-]*$" doc:"Hashes or ids"`
}

type caseIDs struct {
	CaseIDs []string `json:"case_ids" maxItems:"10000" pattern:"^[^\\x00]*$"`
}

// Routes adds the routes of analyses, runs and case details.
func (s *Service) Routes(a *api.API) {
	api.Handle(a, api.Route{ID: "createAnalysis", Pattern: "POST sma/", Needs: identity.Upload, Status: http.StatusCreated, Summary: "Start the analysis of a sequence"},
		func(ctx context.Context, caller identity.Caller, in *api.Body[request]) (*api.Body[*Analysis], error) {
			return api.Reply(s.Create(ctx, caller, in.Body.SequenceID))
		})
	api.Handle(a, api.Route{ID: "listAnalyses", Pattern: "GET analyses/", Needs: identity.Read, Summary: "The site's analyses"},
		func(ctx context.Context, caller identity.Caller, in *ListQuery) (*api.Body[api.List[Analysis]], error) {
			return api.Reply(s.List(ctx, caller, 0, *in))
		})
	Handle(s, a, api.Route{ID: "getAnalysis", Pattern: "GET analyses/{hash}/", Needs: identity.Read, Summary: "An analysis and its state"},
		func(_ context.Context, _ identity.Caller, found *Analysis, _ *Path) (*Analysis, error) {
			return found, nil
		})
	Handle(s, a, api.Route{ID: "getAnalysisMetadata", Pattern: "GET analyses/{hash}/metadata/", Needs: identity.Read, Summary: "The file, the steps, the import summary and the sources"},
		func(ctx context.Context, caller identity.Caller, found *Analysis, in *taggedPath) (*Metadata, error) {
			return s.Metadata(ctx, caller, found, in.Tag)
		})
	api.Handle(a, api.Route{ID: "listMinimalAnalyses", Pattern: "GET analyses/minimal_list/", Needs: identity.Read, Summary: "The site's analyses, in short"},
		func(ctx context.Context, caller identity.Caller, in *ListQuery) (*api.Body[api.List[Minimal]], error) {
			list, err := s.List(ctx, caller, 0, *in)
			return api.Reply(shortened(list, Analysis.minimal), err)
		})
	Handle(s, a, api.Route{ID: "renameAnalysis", Pattern: "PATCH analyses/{hash}/", Needs: identity.Edit, Summary: "Rename an analysis's sample"},
		func(ctx context.Context, caller identity.Caller, found *Analysis, in *WithBody[renaming]) (*Analysis, error) {
			return s.Rename(ctx, caller, found, in.Body.SampleName)
		})
	Handle(s, a, api.Route{ID: "listAnalysisOutputs", Pattern: "GET analyses/{hash}/custom_analysis/", Needs: identity.Read, Summary: "The files of an analysis that can be downloaded"},
		func(ctx context.Context, caller identity.Caller, found *Analysis, in *taggedPath) ([]Output, error) {
			return s.Outputs(ctx, caller, found, in.Tag)
		})
	api.Handle(a, api.Route{
		ID: "downloadAnalysisFile", Pattern: "GET analyses/{hash}/download_analysis_file/", Needs: identity.Read, Gives: "application/octet-stream", Summary: "One of those files",
	}, s.Download)
	s.archiveRoutes(a)
	s.uploadRoutes(a)
	s.pipelineRoutes(a)
	s.inspectionRoutes(a)
	s.caseRoutes(a)
	s.runRoutes(a)
}

func (s *Service) uploadRoutes(a *api.API) {
	api.Handle(a, api.Route{
		ID: "submitUpload", Pattern: "POST upload/{id}/analyses/", Needs: identity.Upload, Status: http.StatusCreated, MaxBody: 16 << 20,
		Summary: "Sort an upload's files into samples, and start the analysis of each",
	}, func(ctx context.Context, caller identity.Caller, in *submissionInput) (*api.Body[[]Analysis], error) {
		return api.Reply(s.Submit(ctx, caller, in.ID, in.Body))
	})
	api.Handle(a, api.Route{ID: "listUploadAnalyses", Pattern: "GET upload/{id}/analyses/", Needs: identity.Upload, Summary: "An upload's analyses"},
		func(ctx context.Context, caller identity.Caller, in *uploadPath) (*api.Body[[]Analysis], error) {
			return api.Reply(s.OfUpload(ctx, caller, in.ID))
		})
	api.Handle(a, api.Route{ID: "findAnalyses", Pattern: "POST analyses/by_identifiers/", Needs: identity.Read, Summary: "Several analyses by their hashes or ids"},
		func(ctx context.Context, caller identity.Caller, in *api.Body[identifiers]) (*api.Body[[]Analysis], error) {
			return api.Reply(s.ByIdentifiers(ctx, caller, in.Body.Identifiers))
		})
	api.Handle(a, api.Route{ID: "findTakenCaseIDs", Pattern: "POST taken_case_ids/", Needs: identity.Upload, Summary: "Which of some case ids the site has"},
		func(ctx context.Context, caller identity.Caller, in *api.Body[caseIDs]) (*api.Body[[]string], error) {
			return api.Reply(s.TakenCaseIDs(ctx, caller, in.Body.CaseIDs))
		})
	api.Handle(a, api.Route{ID: "listAnalysisVersions", Pattern: "GET analyses_versions/", Needs: identity.Read, Summary: "Each type of analysis on each assembly"},
		func(context.Context, identity.Caller, *api.None) (*api.Body[[]Version], error) {
			var versions []Version
			for _, t := range upload.Types {
				for _, assembly := range genome.Assemblies {
					versions = append(versions, versionOf(t, assembly))
				}
			}
			return api.Reply(versions, nil)
		})
	Handle(s, a, api.Route{ID: "retryAnalysis", Pattern: "POST analyses/{hash}/retry/", Needs: identity.Edit, Summary: "Queue a failed analysis again"},
		func(ctx context.Context, caller identity.Caller, found *Analysis, _ *Path) (*Analysis, error) {
			return s.Retry(ctx, caller, found)
		})
}

func (s *Service) runRoutes(a *api.API) {
	api.Handle(a, api.Route{ID: "listRuns", Pattern: "GET runs/", Needs: identity.Read, Summary: "The site's runs"},
		func(ctx context.Context, caller identity.Caller, in *RunQuery) (*api.Body[api.List[Run]], error) {
			return api.Reply(s.Runs(ctx, caller, *in))
		})
	api.Handle(a, api.Route{ID: "listMinimalRuns", Pattern: "GET runs/minimal_list/", Needs: identity.Read, Summary: "The site's runs, in short"},
		func(ctx context.Context, caller identity.Caller, in *RunQuery) (*api.Body[api.List[RunName]], error) {
			list, err := s.Runs(ctx, caller, *in)
			return api.Reply(shortened(list, func(run Run) RunName { return run.RunName }), err)
		})
	api.Handle(a, api.Route{ID: "renameRun", Pattern: "PATCH runs/{run_id}/", Needs: identity.Edit, Summary: "Rename a run"},
		func(ctx context.Context, caller identity.Caller, in *runRenaming) (*api.Body[Run], error) {
			return api.Reply(s.RenameRun(ctx, caller, in.ID, in.Body.Name))
		})
	api.Handle(a, api.Route{ID: "getRun", Pattern: "GET runs/{run_id}/", Needs: identity.Read, Summary: "A run"},
		func(ctx context.Context, caller identity.Caller, in *runPath) (*api.Body[Run], error) {
			return api.Reply(s.Run(ctx, caller, in.ID))
		})
	api.Handle(a, api.Route{ID: "listRunFiles", Pattern: "GET runs/{run_id}/files/", Needs: identity.Read, Summary: "The files of each of a run's samples"},
		func(ctx context.Context, caller identity.Caller, in *runPath) (*api.Body[[]upload.File], error) {
			run, err := s.Run(ctx, caller, in.ID)
			if err != nil {
				return nil, err
			}
			return api.Reply(upload.Files(ctx, s.DB.Conn, run.UploadID))
		})
	api.Handle(a, api.Route{ID: "listRunAnalyses", Pattern: "GET runs/{run_id}/analyses/", Needs: identity.Read, Summary: "A run's analyses"},
		func(ctx context.Context, caller identity.Caller, in *runAnalysesQuery) (*api.Body[api.List[Analysis]], error) {
			run, err := s.Run(ctx, caller, in.ID)
			if err != nil {
				return nil, err
			}
			return api.Reply(s.List(ctx, caller, run.ID, in.ListQuery))
		})
}
