package upkeep

import (
	"context"
	"errors"

	"github.com/variantry/variantry/internal/lab/analysis"
	"github.com/variantry/variantry/internal/platform/api"
	"github.com/variantry/variantry/internal/platform/audit"
	"github.com/variantry/variantry/internal/platform/database"
	"github.com/variantry/variantry/internal/platform/identity"
	"github.com/variantry/variantry/internal/platform/jobs"
	"github.com/variantry/variantry/internal/platform/problem"
	"github.com/variantry/variantry/internal/workflow/privacy"
)

// Service is the upkeep of a running installation.
type Service struct {
	Installation
	Jobs     *jobs.Queue
	Analyses *analysis.Service
	Privacy  *privacy.Service
	// Reserve is the free bytes below which new uploads are refused.
	Reserve int64
}

// Work is every site's background work. It names no patient.
type Work struct {
	Counts map[string]int `json:"counts" doc:"The jobs in each state"`
	Jobs   []jobs.Job     `json:"jobs" doc:"The newest 50 of each state"`
	Failed []Failure      `json:"failed_analyses" doc:"The newest 50"`
}

// Failure is an analysis that has failed.
type Failure struct {
	ID      int64         `json:"id"`
	Site    string        `json:"site"`
	Type    string        `json:"sample_type"`
	Created database.Time `json:"creation_timestamp" db:"created_at"`
	Code    string        `json:"code" db:"-" doc:"That of the cause, whose details may name a sample"`

	Cause database.JSON[problem.Problem] `json:"-" db:"failure"`
}

func (s *Service) work(ctx context.Context) (w Work, err error) {
	var listing error
	w.Failed = []Failure{}
	w.Counts, err = s.Jobs.Counts(ctx)
	w.Jobs, listing = s.Jobs.Unfinished(ctx)
	err = errors.Join(err, listing, s.DB.Select(ctx, &w.Failed, `
		SELECT a.id, s.name AS site, a.type, a.created_at, a.failure FROM analyses a JOIN sites s ON s.id = a.site_id
		WHERE a.status = ? ORDER BY a.id DESC LIMIT 50`, analysis.Failed))
	for i := range w.Failed {
		w.Failed[i].Code = w.Failed[i].Cause.V.Code
	}
	return w, err
}

func (s *Service) retryAnalysis(ctx context.Context, caller identity.Caller, id int64) error {
	var found aged
	if err := s.DB.Find(ctx, "analysis", &found, `SELECT site_id AS site, hash AS key FROM analyses WHERE id = ?`, id); err != nil {
		return err
	}
	operator := identity.System(found.Site)
	a, err := s.Analyses.Get(ctx, operator, found.Key)
	if err == nil {
		operator.UserID = caller.UserID
		_, err = s.Analyses.Retry(ctx, operator, a)
	}
	return err
}

func (s *Service) retryJob(ctx context.Context, caller identity.Caller, id int64) error {
	if err := s.Jobs.Retry(ctx, id); err != nil {
		return err
	}
	return s.DB.InTx(ctx, func(tx *database.Tx) error {
		return audit.Record(ctx, tx, caller, audit.Event{Kind: "job", ID: id, Action: "retried"})
	})
}

type numbered struct {
	ID int64 `path:"id"`
}

// Routes adds the operator's routes.
func (s *Service) Routes(a *api.API) {
	route := func(id, pattern, summary string) api.Route {
		return api.Route{ID: id, Pattern: pattern, Needs: identity.ManageInstallation, Summary: summary}
	}
	api.Handle(a, route("listJobs", "GET jobs/", "The jobs that have not succeeded yet, and the analyses that failed"),
		func(ctx context.Context, _ identity.Caller, _ *api.None) (*api.Body[Work], error) {
			return api.Reply(s.work(ctx))
		})
	api.Handle(a, route("retryJob", "POST jobs/{id}/retry/", "Run a job now"),
		func(ctx context.Context, caller identity.Caller, in *numbered) (*api.None, error) {
			return nil, s.retryJob(ctx, caller, in.ID)
		})
	api.Handle(a, route("retryFailedAnalysis", "POST failed_analyses/{id}/retry/", "Queue any site's failed analysis again"),
		func(ctx context.Context, caller identity.Caller, in *numbered) (*api.None, error) {
			return nil, s.retryAnalysis(ctx, caller, in.ID)
		})
	api.Handle(a, route("getStorageUse", "GET storage_use/", "What the records and each site's files take"),
		func(ctx context.Context, _ identity.Caller, _ *api.None) (*api.Body[Storage], error) {
			return api.Reply(s.Storage(ctx))
		})
	api.Handle(a, route("getRetention", "GET retention/", "The retention rules"),
		func(ctx context.Context, _ identity.Caller, _ *api.None) (*api.Body[Retention], error) {
			return api.Reply(s.Retention(ctx))
		})
	api.Handle(a, route("setRetention", "PUT retention/", "Change them"),
		func(ctx context.Context, caller identity.Caller, in *api.Body[Retention]) (*api.Body[Retention], error) {
			return api.Reply(s.SetRetention(ctx, caller, in.Body))
		})
}
