// Package reanalysis keeps results true as knowledge changes. It annotates finished analyses again, previews what a release
// would change, and holds the tasks that lead from a change to an amended report.
package reanalysis

import (
	"cmp"
	"context"
	"errors"
	"log/slog"
	"slices"

	"github.com/variantry/variantry/internal/lab/analysis"
	"github.com/variantry/variantry/internal/lab/occurrence"
	"github.com/variantry/variantry/internal/lab/report"
	"github.com/variantry/variantry/internal/lab/review"
	"github.com/variantry/variantry/internal/lab/upload"
	"github.com/variantry/variantry/internal/platform/api"
	"github.com/variantry/variantry/internal/platform/audit"
	"github.com/variantry/variantry/internal/platform/database"
	"github.com/variantry/variantry/internal/platform/identity"
	"github.com/variantry/variantry/internal/platform/jobs"
	"github.com/variantry/variantry/internal/platform/problem"
	"github.com/variantry/variantry/internal/workflow/intake"
)

// Service serves the routes, and does the work of their jobs.
type Service struct {
	DB          *database.DB
	Jobs        *jobs.Queue
	Analyses    *analysis.Service
	Review      *review.Service
	Reports     *report.Service
	Occurrences *occurrence.Service
	Intake      *intake.Worker
	Logger      *slog.Logger
	// Doom has files removed if the transaction commits.
	Doom func(context.Context, *database.Tx, []string) error

	sights sights
}

// Reanalysis is one further annotation of an analysis.
type Reanalysis struct {
	ID             int64 `json:"id"`
	analysis.Brief `json:"analysis"`
	FromTag        string        `json:"from_annotation_tag" db:"from_tag"`
	Tag            string        `json:"annotation_tag"`
	Release        string        `json:"release" db:"release_id"`
	Rules          string        `json:"rules" enum:"standard,clingen"`
	GeneSet        string        `json:"geneset"`
	Status         string        `json:"status" enum:"queued,done,failed"`
	CreatedBy      string        `json:"created_by" db:"created_by"`
	Created        database.Time `json:"creation_timestamp" db:"created_at"`
	Findings
}

// Findings is what was found to have changed in one case, or why nothing could be.
type Findings struct {
	Changes []review.Shift   `json:"changes" db:"-" doc:"Without secondary findings, if the case refuses them"`
	Failure *problem.Problem `json:"failure,omitempty" db:"-"`

	StoredChanges database.JSON[[]review.Shift]   `json:"-" db:"changes"`
	StoredFailure database.JSON[*problem.Problem] `json:"-" db:"failure"`
}

// read follows the case's consent as it is now.
func (f *Findings) read(of analysis.Brief) {
	f.Changes, f.Failure = append([]review.Shift{}, f.StoredChanges.V...), f.StoredFailure.V
	if of.Refuses {
		f.Changes = slices.DeleteFunc(f.Changes, isSecondary)
	}
}

func isSecondary(c review.Shift) bool { return c.Secondary }

// stored returns the values of the columns changes, change_count and plain_count.
func stored(changes []review.Shift) []any {
	return []any{database.AsJSON(changes), len(changes), len(slices.DeleteFunc(slices.Clone(changes), isSecondary))}
}

const (
	// hasChanges is the condition on a row x that its case is shown some change.
	hasChanges = ` CASE WHEN c.secondary_consent = 'refused' THEN x.plain_count ELSE x.change_count END > 0`
	// whereVisible takes the caller's sites and id.
	whereVisible = ` WHERE a.site_id IN (?) AND` + analysis.NotBlind

	selectReanalyses = `SELECT x.id, x.from_tag, x.tag, x.release_id, x.rules, x.geneset, x.status, x.failure, x.changes, x.created_at,
		u.username AS created_by,` + analysis.SelectBrief
	fromReanalyses = ` FROM reanalyses x` + analysis.JoinBrief + ` JOIN users u ON u.id = x.created_by`
)

// ListQuery chooses a page of reanalyses.
type ListQuery struct {
	api.Paging
	Changed bool `query:"changed" doc:"Only those that changed something, or failed"`
}

// List returns a page of reanalyses, the newest first: an analysis's, or all if analysisID is 0.
func (s *Service) List(ctx context.Context, caller identity.Caller, analysisID int64, query ListQuery) (api.List[Reanalysis], error) {
	list := api.List[Reanalysis]{Results: []Reanalysis{}}
	from, args := fromReanalyses+whereVisible, []any{caller.Sites(), caller.UserID}
	if analysisID != 0 {
		from, args = from+` AND a.id = ?`, append(args, analysisID)
	}
	if query.Changed {
		from += ` AND (x.status = 'failed' OR` + hasChanges + `)`
	}
	err := errors.Join(
		s.DB.Get(ctx, &list.Count, `SELECT count(*)`+from, args...),
		s.DB.Select(ctx, &list.Results, selectReanalyses+from+` ORDER BY x.id DESC LIMIT ? OFFSET ?`, append(args, query.PageSize, query.Offset())...),
	)
	for i := range list.Results {
		list.Results[i].read(list.Results[i].Brief)
	}
	return list, err
}

// History is an analysis's reanalyses, and why it could do with another.
type History struct {
	Outdated   []string     `json:"outdated" enum:"software,release,rules,settings,geneset" doc:"What a reanalysis with the site's present choices would bring up to date"`
	Reanalyses []Reanalysis `json:"reanalyses" doc:"The newest 20, the newest first"`
}

// History returns that of an analysis.
func (s *Service) History(ctx context.Context, caller identity.Caller, a *analysis.Analysis) (*History, error) {
	plan, err := s.Analyses.Planner(analysis.Recipe{}).Plan(ctx, a)
	if err != nil && problem.CodeOf(err) == "" {
		return nil, err
	}
	list, err := s.List(ctx, caller, a.ID, ListQuery{Paging: api.Paging{Page: 1, PageSize: 20}})
	return &History{append([]string{}, plan.Differs...), list.Results}, err
}

var (
	errUnchanged = problem.Conflict("reanalysis_unchanged_error", "The case already has this release, gene set and rule set.")
	errQueued    = problem.Conflict("reanalysis_queued_error", "A reanalysis of this case is under way.")
)

// Start queues the reanalysis of one case, ahead of those of all cases.
func (s *Service) Start(ctx context.Context, caller identity.Caller, a *analysis.Analysis, recipe analysis.Recipe) (*History, error) {
	plan, err := s.Analyses.Planner(recipe).Plan(ctx, a)
	switch {
	case err != nil:
		return nil, err
	case a.Blind != 0:
		return nil, analysis.ErrBlind
	case len(plan.Differs) == 0:
		return nil, errUnchanged
	}
	err = s.DB.InTx(ctx, func(tx *database.Tx) error { return s.queue(ctx, tx, caller, a, plan, 0) })
	if err != nil {
		return nil, err
	}
	return s.History(ctx, caller, a)
}

func (s *Service) queue(ctx context.Context, tx *database.Tx, caller identity.Caller, a *analysis.Analysis, plan analysis.Plan, waiting int) error {
	// The update changes nothing, but makes two who start at once take turns.
	free, err := tx.Change(ctx, `UPDATE analyses SET annotation_tag = annotation_tag WHERE id = ? AND annotation_tag = ?`, a.ID, a.AnnotationTag)
	if err == nil && free {
		err = tx.Get(ctx, &free, `SELECT NOT EXISTS (SELECT 1 FROM reanalyses WHERE analysis_id = ? AND status = 'queued')`, a.ID)
	}
	if err != nil || !free {
		return cmp.Or(err, error(errQueued))
	}
	tag, err := plan.FreeTag(ctx, tx.Conn, a)
	if err != nil {
		return err
	}
	set := upload.Choices{GeneSet: plan.GeneSet.Name, GeneSetID: plan.GeneSet.ID, GeneSetVersion: plan.GeneSet.Version}
	id, err := tx.Insert(ctx, `
		INSERT INTO reanalyses (analysis_id, from_tag, tag, release_id, rules, geneset, status, created_by, created_at) VALUES (?, ?, ?, ?, ?, ?, 'queued', ?, ?)`,
		a.ID, a.AnnotationTag, tag, plan.Release.ID, plan.Options.RuleSet(), set.GeneSetLabel(), caller.UserID, database.Now())
	if err != nil {
		return err
	}
	return errors.Join(
		plan.Add(ctx, tx, a, tag),
		s.Jobs.AddBehind(ctx, tx, jobs.Reanalyse{ReanalysisID: id}, waiting),
		audit.Record(ctx, tx, caller, audit.Event{Kind: "reanalysis", ID: id, Action: "created", CaseID: a.CaseID}),
	)
}
