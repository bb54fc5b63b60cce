package reanalysis

import (
	"cmp"
	"context"
	"errors"

	"github.com/variantry/variantry/internal/lab/analysis"
	"github.com/variantry/variantry/internal/lab/report"
	"github.com/variantry/variantry/internal/platform/api"
	"github.com/variantry/variantry/internal/platform/audit"
	"github.com/variantry/variantry/internal/platform/database"
	"github.com/variantry/variantry/internal/platform/identity"
	"github.com/variantry/variantry/internal/platform/jobs"
	"github.com/variantry/variantry/internal/platform/problem"
)

// Preview says which of a site's signed reports and undiagnosed cases a release would affect.
type Preview struct {
	ID        int64            `json:"id"`
	Release   string           `json:"release" db:"release_id"`
	Status    string           `json:"status" enum:"running,done,failed"`
	Failure   *problem.Problem `json:"failure,omitempty" db:"-"`
	Total     int              `json:"total" doc:"The number of cases to look at"`
	Done      int              `json:"done"`
	CreatedBy string           `json:"created_by" db:"created_by"`
	Created   database.Time    `json:"creation_timestamp" db:"created_at"`

	SiteID        int64                           `json:"-" db:"site_id"`
	Reached       int64                           `json:"-"`
	StoredFailure database.JSON[*problem.Problem] `json:"-" db:"failure"`
}

func (s *Service) previews(ctx context.Context, condition string, args ...any) ([]Preview, error) {
	found := []Preview{}
	err := s.DB.Select(ctx, &found, `
		SELECT p.id, p.site_id, p.release_id, p.status, p.failure, p.total, p.done, p.reached, p.created_at, u.username AS created_by
		FROM release_previews p JOIN users u ON u.id = p.created_by WHERE `+condition+` ORDER BY p.id DESC`, args...)
	for i := range found {
		found[i].Failure = found[i].StoredFailure.V
	}
	return found, err
}

// Preview returns one of the caller's site's.
func (s *Service) Preview(ctx context.Context, caller identity.Caller, id int64) (*Preview, error) {
	found, err := s.previews(ctx, `p.id = ? AND p.site_id = ?`, id, caller.SiteID)
	if err != nil || len(found) == 0 {
		return nil, cmp.Or(err, error(problem.NotFound("preview")))
	}
	return &found[0], nil
}

// isWatched is the condition on an analysis a and its case c that a change of knowledge must reach.
const isWatched = ` a.status = '` + string(analysis.Completed) + `' AND (c.inspection_state = 'undiagnosed'
	OR EXISTS (SELECT 1` + report.FromInForce + `) OR EXISTS (SELECT 1` + report.FromApproved + `))`

// fromPreviewed takes the sites, the release's assemblies and whether it is synthetic.
const fromPreviewed = ` FROM analyses a JOIN cases c ON c.id = a.case_id WHERE a.site_id IN (?) AND a.assembly IN (?) AND a.invented = ? AND` + isWatched

// PreviewRequest names an installed release.
type PreviewRequest struct {
	Release string `json:"release" maxLength:"100"`
}

// StartPreview replaces the site's earlier preview of the release. Its tasks stay.
func (s *Service) StartPreview(ctx context.Context, caller identity.Caller, request PreviewRequest) (*Preview, error) {
	release, err := s.Analyses.Sites.Catalog.Get(request.Release)
	if err != nil {
		return nil, err
	}
	var id int64
	err = s.DB.InTx(ctx, func(tx *database.Tx) (err error) {
		var total int
		err = errors.Join(
			tx.Exec(ctx, `DELETE FROM release_previews WHERE site_id = ? AND release_id = ?`, caller.SiteID, release.ID),
			tx.Get(ctx, &total, `SELECT count(*)`+fromPreviewed, caller.Sites(), release.Assemblies(), release.Synthetic))
		if err == nil {
			id, err = tx.Insert(ctx, `INSERT INTO release_previews (site_id, release_id, status, total, created_by, created_at) VALUES (?, ?, 'running', ?, ?, ?)`,
				caller.SiteID, release.ID, total, caller.UserID, database.Now())
		}
		if err != nil {
			return err
		}
		return errors.Join(s.Jobs.Add(ctx, tx, jobs.Preview{PreviewID: id}), audit.Record(ctx, tx, caller, audit.Event{Kind: "release_preview", ID: id, Action: "created"}))
	})
	if database.IsDuplicate(err) { // a colleague started it at the same moment
		err = s.DB.Get(ctx, &id, `SELECT id FROM release_previews WHERE site_id = ? AND release_id = ?`, caller.SiteID, release.ID)
	}
	if err != nil {
		return nil, err
	}
	return s.Preview(ctx, caller, id)
}

// Item is a case that a release would affect, or that could not be looked at.
type Item struct {
	analysis.Brief `json:"analysis"`
	VersionID      *int64 `json:"report_version_id" db:"version_id" doc:"The report in force; null for a case that has none, and is undiagnosed or awaits its report"`
	VersionNumber  *int   `json:"report_version" db:"number"`
	TaskID         *int64 `json:"task_id" db:"task_id" doc:"Set once the item is accepted"`
	Findings
}

func (s *Service) items(ctx context.Context, caller identity.Caller, p *Preview, hash string, paging api.Paging) (api.List[Item], error) {
	list := api.List[Item]{Results: []Item{}}
	from := ` FROM preview_items x JOIN release_previews p ON p.id = x.preview_id` + analysis.JoinBrief + ` LEFT JOIN report_versions v ON v.id = x.version_id` +
		whereVisible + ` AND p.id = ? AND (x.failure IS NOT NULL OR` + hasChanges + `) AND ? IN ('', a.hash)`
	args := []any{caller.Sites(), caller.UserID, p.ID, hash}
	err := errors.Join(s.DB.Get(ctx, &list.Count, `SELECT count(*)`+from, args...), s.DB.Select(ctx, &list.Results, `
		SELECT x.version_id, v.number, x.changes, x.failure,`+analysis.SelectBrief+`,
			(SELECT max(t.id) FROM review_tasks t WHERE t.analysis_id = a.id AND t.subject = p.release_id AND (t.status = 'open' OR t.closed_at > p.created_at)) AS task_id`+
		from+` ORDER BY x.failure IS NULL, x.version_id IS NULL, a.id LIMIT ? OFFSET ?`, append(args, paging.PageSize, paging.Offset())...))
	for i := range list.Results {
		list.Results[i].read(list.Results[i].Brief)
	}
	return list, err
}

// Acceptance names the case of an item.
type Acceptance struct {
	Hash string `json:"analysis_hash" minLength:"1" pattern:"^[\\w-]*$"`
}

// Accept opens the task of an item, or returns it if it is open.
func (s *Service) Accept(ctx context.Context, caller identity.Caller, p *Preview, acceptance Acceptance) (*Task, error) {
	list, err := s.items(ctx, caller, p, acceptance.Hash, api.Paging{Page: 1, PageSize: 1})
	if err != nil || list.Count == 0 || list.Results[0].Failure != nil {
		return nil, cmp.Or(err, error(problem.NotFound("item of this preview")))
	}
	item := &list.Results[0]
	a, err := s.Analyses.Get(ctx, caller, item.Hash)
	if err != nil {
		return nil, err
	}
	issued, err := s.Reports.InForce(ctx, a) // it may have been issued since the preview
	if err != nil {
		return nil, err
	}
	noteReported(item.Changes, issued)
	id, err := s.open(ctx, caller, a, byRelease, p.Release, issued.VersionID(), item.Changes)
	if err != nil {
		return nil, err
	}
	return s.Task(ctx, caller, id)
}
