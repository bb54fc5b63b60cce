package revalidation

import (
	"cmp"
	"context"
	"errors"
	"slices"

	"github.com/variantry/variantry/internal/lab/analysis"
	"github.com/variantry/variantry/internal/lab/review"
	"github.com/variantry/variantry/internal/platform/api"
	"github.com/variantry/variantry/internal/platform/audit"
	"github.com/variantry/variantry/internal/platform/database"
	"github.com/variantry/variantry/internal/platform/identity"
	"github.com/variantry/variantry/internal/platform/jobs"
	"github.com/variantry/variantry/internal/platform/problem"
)

// Revalidation is one rerun of all known cases.
type Revalidation struct {
	ID        int64         `json:"id"`
	Total     int           `json:"total" doc:"The number of cases, with those that have been erased since"`
	Waiting   int           `json:"waiting" db:"-"`
	Agreeing  int           `json:"agreeing" db:"-"`
	Differing int           `json:"differing" db:"-" doc:"With those that could not be rerun"`
	Cases     []Rerun       `json:"cases" db:"-"`
	Site      string        `json:"-"`
	CreatedBy string        `json:"created_by" db:"created_by"`
	Created   database.Time `json:"creation_timestamp" db:"created_at"`
}

// Rerun is one known case in a revalidation.
type Rerun struct {
	analysis.Brief `json:"analysis"`
	Outcome        *Outcome `json:"outcome,omitempty" db:"-" doc:"Absent while the case waits"`

	Tag      string                    `json:"-"`
	Expected database.JSON[[]Expected] `json:"-"`
	Stored   database.JSON[*Outcome]   `json:"-" db:"outcome"`
}

// Outcome is what a rerun gave, and what it was made with. It is stored.
type Outcome struct {
	Software   string           `json:"software"`
	Release    string           `json:"release"`
	Sources    []string         `json:"sources" doc:"The release's, each with its version"`
	Rules      string           `json:"rules"`
	Baseline   string           `json:"baseline_release" doc:"The release behind the expected findings"`
	Superseded bool             `json:"report_superseded,omitempty" doc:"The expected findings are those of a report that had been amended"`
	FromReads  bool             `json:"from_reads,omitempty" doc:"The case came as reads, whose alignment and calling were not repeated"`
	Findings   []Finding        `json:"findings"`
	Unexpected []review.Shift   `json:"unexpected" doc:"The other variants in the gene set that have become pathogenic"`
	Failure    *problem.Problem `json:"failure,omitempty"`
	Agrees     bool             `json:"agrees"`
}

// Finding compares one expected finding with the rerun.
type Finding struct {
	Expected    Expected         `json:"expected"`
	Found       *review.Snapshot `json:"found,omitempty"`
	Differences []string         `json:"differences" enum:"missing,genotype,filter,name,computed,class,tier" doc:"computed is the program's class, and class the one that a report would now print"`
}

const selectReruns = `SELECT x.tag, x.expected, x.outcome,` + analysis.SelectBrief + ` FROM revalidation_cases x` + analysis.JoinBrief

func (s *Service) read(ctx context.Context, caller identity.Caller, rest string, args ...any) ([]Revalidation, error) {
	all := []Revalidation{}
	err := s.DB.Select(ctx, &all, `
		SELECT r.id, r.total, r.created_at, u.username AS created_by, site.name AS site
		FROM revalidations r JOIN users u ON u.id = r.created_by JOIN sites site ON site.id = r.site_id WHERE r.site_id = ?`+rest, append([]any{caller.SiteID}, args...)...)
	for i := 0; i < len(all) && err == nil; i++ {
		r := &all[i]
		r.Cases = []Rerun{}
		err = s.DB.Select(ctx, &r.Cases, selectReruns+` WHERE x.revalidation_id = ? AND`+analysis.NotBlind+` ORDER BY a.id`, r.ID, caller.UserID)
		for j := range r.Cases {
			r.count(&r.Cases[j])
		}
	}
	return all, err
}

// count follows the case's consent as it is now.
func (r *Revalidation) count(c *Rerun) {
	o := c.Stored.V
	if c.Outcome = o; o == nil {
		r.Waiting++
		return
	}
	o.Unexpected = slices.DeleteFunc(o.Unexpected, func(shift review.Shift) bool { return shift.Secondary && c.Refuses })
	o.Agrees = o.Failure == nil && len(o.Unexpected) == 0 && !slices.ContainsFunc(o.Findings, func(f Finding) bool { return len(f.Differences) > 0 })
	if o.Agrees {
		r.Agreeing++
	} else {
		r.Differing++
	}
}

// List returns a page of the site's revalidations, the newest first.
func (s *Service) List(ctx context.Context, caller identity.Caller, paging api.Paging) (list api.List[Revalidation], err error) {
	if err = s.DB.Get(ctx, &list.Count, `SELECT count(*) FROM revalidations WHERE site_id = ?`, caller.SiteID); err == nil {
		list.Results, err = s.read(ctx, caller, ` ORDER BY r.id DESC LIMIT ? OFFSET ?`, paging.PageSize, paging.Offset())
	}
	return list, err
}

// Get returns one of them.
func (s *Service) Get(ctx context.Context, caller identity.Caller, id int64) (*Revalidation, error) {
	found, err := s.read(ctx, caller, ` AND r.id = ?`, id)
	if err != nil || len(found) == 0 {
		return nil, cmp.Or(err, error(problem.NotFound("revalidation")))
	}
	return &found[0], nil
}

var errRunning = problem.Conflict("revalidation_running_error", "The revalidation has not finished.")

// Start queues a rerun of each known case of the caller's sites.
func (s *Service) Start(ctx context.Context, caller identity.Caller) (*Revalidation, error) {
	var id int64
	err := s.DB.InTx(ctx, func(tx *database.Tx) error {
		var ids []int64
		var running bool
		err := errors.Join(
			tx.Select(ctx, &ids, `SELECT a.id FROM known_cases x JOIN analyses a ON a.id = x.analysis_id WHERE a.site_id IN (?) ORDER BY a.id`, caller.Sites()),
			tx.Get(ctx, &running, `
				SELECT EXISTS (SELECT 1 FROM revalidations r JOIN revalidation_cases x ON x.revalidation_id = r.id WHERE r.site_id = ? AND x.outcome IS NULL)`, caller.SiteID))
		switch {
		case err != nil:
			return err
		case running:
			return errRunning
		case len(ids) == 0:
			return problem.Conflict("no_known_cases_error", "The site has no known cases.")
		}
		id, err = tx.Insert(ctx, `INSERT INTO revalidations (site_id, total, created_by, created_at) VALUES (?, ?, ?, ?)`, caller.SiteID, len(ids), caller.UserID, database.Now())
		if err != nil {
			return err
		}
		err = tx.Exec(ctx, `
			INSERT INTO revalidation_cases (revalidation_id, analysis_id, tag, expected) SELECT CAST(? AS BIGINT), analysis_id, tag, expected FROM known_cases WHERE analysis_id IN (?)`, id, ids)
		for i := 0; i < len(ids) && err == nil; i++ {
			err = s.Jobs.AddBehind(ctx, tx, jobs.Revalidate{RevalidationID: id, AnalysisID: ids[i]}, 2)
		}
		return errors.Join(err, audit.Record(ctx, tx, caller, audit.Event{Kind: "revalidation", ID: id, Action: "created"}))
	})
	if err != nil {
		return nil, err
	}
	return s.Get(ctx, caller, id)
}
