package reanalysis

import (
	"context"
	"errors"
	"net/http"
	"strings"

	"github.com/riverqueue/river"

	"github.com/variantry/variantry/internal/lab/analysis"
	"github.com/variantry/variantry/internal/lab/report"
	"github.com/variantry/variantry/internal/lab/review"
	"github.com/variantry/variantry/internal/platform/audit"
	"github.com/variantry/variantry/internal/platform/database"
	"github.com/variantry/variantry/internal/platform/identity"
	"github.com/variantry/variantry/internal/platform/jobs"
	"github.com/variantry/variantry/internal/platform/problem"
)

var errFailed = problem.New(http.StatusInternalServerError, "reanalysis_failed_error", "This failed on the server, and the case is as it was. The server's log has the cause.")

// AddWorkers adds the workers of the package's jobs.
func (s *Service) AddWorkers(workers *river.Workers) {
	river.AddWorker(workers, river.WorkFunc(s.reanalyse))
	river.AddWorker(workers, river.WorkFunc(s.preview))
	river.AddWorker(workers, river.WorkFunc(s.followVerdicts))
}

// reanalyse leaves the case on its old annotation until the last transaction.
func (s *Service) reanalyse(ctx context.Context, job *river.Job[jobs.Reanalyse]) error {
	var found []Reanalysis
	err := s.DB.Select(ctx, &found, selectReanalyses+fromReanalyses+` WHERE x.id = ? AND x.status = 'queued'`, job.Args.ReanalysisID)
	if err != nil || len(found) == 0 {
		return err
	}
	r := &found[0]
	a, err := s.Analyses.Get(ctx, identity.System(r.SiteID), r.Hash)
	if err != nil {
		return err
	}
	return jobs.Attempt(ctx, job.JobRow, s.Logger, errFailed, func() error { return s.run(ctx, r, a) }, func(ctx context.Context, reason *problem.Problem) error {
		return s.end(ctx, r, a, "failed", func(tx *database.Tx) error {
			files, err := analysis.DropAnnotation(ctx, tx, a, r.Tag)
			return errors.Join(err, s.Doom(ctx, tx, files), tx.Exec(ctx, `UPDATE reanalyses SET failure = ? WHERE id = ?`, database.AsJSON(reason), r.ID))
		})
	})
}

func (s *Service) run(ctx context.Context, r *Reanalysis, before *analysis.Analysis) error {
	after, err := s.Intake.Again(ctx, before, r.Tag)
	if err != nil {
		return err
	}
	was, is, err := s.Review.Lenses(ctx, before, after)
	if err != nil {
		return err
	}
	changes, err := review.Compare(ctx, was, is)
	if err != nil {
		return err
	}
	issued, err := s.Reports.InForce(ctx, before)
	if err != nil {
		return err
	}
	noteReported(changes, issued)
	unheeded, err := s.unheeded(ctx, r, before, changes)
	if err != nil {
		return err
	}
	carryOver, err := s.Review.CarryOver(ctx, was, is)
	if err != nil {
		return err
	}
	defer s.Occurrences.Wake()
	return s.end(ctx, r, before, "done", func(tx *database.Tx) error {
		return errors.Join(
			carryOver(tx),
			addToTask(ctx, tx, before, r.Release, issued.VersionID(), unheeded),
			tx.Exec(ctx, `UPDATE analyses SET annotation_tag = ? WHERE id = ?`, r.Tag, before.ID),
			report.MoveDraft(ctx, tx, before.ID, r.Tag),
			tx.Exec(ctx, `UPDATE reanalyses SET changes = ?, change_count = ?, plain_count = ? WHERE id = ?`, append(stored(changes), r.ID)...),
		)
	})
}

// noteReported gives the changes the classes that a report printed, and sorts them. The report may be nil.
func noteReported(changes []review.Shift, issued *report.Issued) {
	for i := range changes {
		if c := &changes[i]; issued != nil && c.Before != nil {
			c.Reported = issued.Classes[c.Before.Hash]
			c.Secondary = c.Secondary && c.Reported == ""
		}
	}
	review.SortShifts(changes)
}

// end counts only the first time.
func (s *Service) end(ctx context.Context, r *Reanalysis, a *analysis.Analysis, status string, record func(*database.Tx) error) error {
	return s.DB.InTx(ctx, func(tx *database.Tx) error {
		if first, err := tx.Change(ctx, `UPDATE reanalyses SET status = ? WHERE id = ? AND status = 'queued'`, status, r.ID); err != nil || !first {
			return err
		}
		action := strings.Replace(status, "done", "completed", 1)
		return errors.Join(record(tx), audit.Record(ctx, tx, identity.System(a.SiteID), audit.Event{Kind: "reanalysis", ID: r.ID, Action: action, CaseID: a.CaseID}))
	})
}
