package reanalysis

import (
	"context"
	"errors"
	"slices"

	"github.com/variantry/variantry/internal/lab/report"
	"github.com/variantry/variantry/internal/lab/report/content"
	"github.com/variantry/variantry/internal/lab/review"
	"github.com/variantry/variantry/internal/platform/database"
	"github.com/variantry/variantry/internal/platform/identity"
	"github.com/variantry/variantry/internal/platform/problem"
)

// Amend starts the amendment of the case's report in force, or takes the draft that is there. Freezing it ends the task.
func (s *Service) Amend(ctx context.Context, caller identity.Caller, t *Task, amendment report.NewAmendment) (*Task, error) {
	a, err := s.Analyses.Get(ctx, caller, t.Hash)
	if err != nil {
		return nil, err
	}
	issued, err := s.Reports.InForce(ctx, a)
	switch {
	case err != nil:
		return nil, err
	case t.Status != "open":
		return nil, errClosed
	case issued == nil:
		return nil, problem.Conflict("task_no_report_error", "The case has no report to amend.")
	case !t.Reanalysed:
		return nil, problem.Conflict("task_not_reanalysed_error", "Reanalyse the case with the release first.")
	}
	v, err := s.Reports.Version(ctx, caller, issued.ID)
	if err != nil {
		return nil, err
	}
	if _, err := s.Reports.Amend(ctx, caller, v, amendment); err != nil && problem.CodeOf(err) != "draft_exists_error" {
		return nil, err
	}
	err = s.DB.Exec(ctx, `UPDATE review_tasks SET amendment_id = (SELECT id FROM report_versions WHERE report_id = ? AND frozen_at IS NULL) WHERE id = ?`, v.ReportID, t.ID)
	if err != nil {
		return nil, err
	}
	return s.Task(ctx, caller, t.ID)
}

// Frozen ends the tasks that an amendment or a first report answers, in the transaction that freezes it: those that it was started
// from, and those that are only about variants of it or of the report that it amends. The others are from then on about this version.
func (s *Service) Frozen(ctx context.Context, tx *database.Tx, v *report.Version) error {
	var open []struct {
		ID, By           int64
		Started, Answers bool
		Changes          database.JSON[[]review.Shift]
		Data             database.JSON[*report.Data]
	}
	err := tx.Select(ctx, &open, `
		SELECT x.id, v.frozen_by AS "by", coalesce(x.amendment_id, 0) = v.id AS started, x.changes, v.data,
			(v.reason <> '' OR x.version_id IS NULL) AND`+answers+` AS answers
		FROM report_versions v JOIN reports r ON r.id = v.report_id JOIN review_tasks x ON x.analysis_id = r.analysis_id
		JOIN annotations n ON n.analysis_id = r.analysis_id AND n.tag = v.annotation_tag
		WHERE v.id = ? AND x.status = 'open'`, v.ID)
	for _, t := range open {
		printed := report.ClassesIn(t.Data.V)
		unanswered := func(c review.Shift) bool { return c.Reported == "" && printed[c.Variant().Hash] == "" }
		switch {
		case err != nil:
		case t.Answers && (t.Started || !slices.ContainsFunc(t.Changes.V, unanswered)):
			_, err = endTask(ctx, tx, identity.Caller{SiteID: v.SiteID, UserID: t.By}, v.CaseID, t.ID, "amended", "")
			err = errors.Join(err, tx.Exec(ctx, `UPDATE review_tasks SET amendment_id = ? WHERE id = ?`, v.ID, t.ID))
		case v.Kind != content.KindFailed:
			noteReported(t.Changes.V, &report.Issued{Classes: printed})
			err = tx.Exec(ctx, `UPDATE review_tasks SET changes = ?, change_count = ?, plain_count = ?, version_id = ?, amendment_id = NULL WHERE id = ?`,
				append(stored(t.Changes.V), v.ID, t.ID)...)
		}
	}
	return err
}
