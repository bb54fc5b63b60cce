package reanalysis

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"strings"

	"github.com/variantry/variantry/internal/lab/analysis"
	"github.com/variantry/variantry/internal/lab/report"
	"github.com/variantry/variantry/internal/lab/review"
	"github.com/variantry/variantry/internal/platform/api"
	"github.com/variantry/variantry/internal/platform/audit"
	"github.com/variantry/variantry/internal/platform/database"
	"github.com/variantry/variantry/internal/platform/identity"
	"github.com/variantry/variantry/internal/platform/problem"
)

// The causes of a task.
const (
	byRelease = "release"
	byVerdict = "verdict"
)

// Task asks someone to look at a case again, and to amend its report or say why not.
type Task struct {
	ID             int64 `json:"id"`
	analysis.Brief `json:"analysis"`
	Cause          string         `json:"cause" enum:"release,verdict"`
	Subject        string         `json:"subject" doc:"The release's id, or the variant's hash"`
	Status         string         `json:"status" enum:"open,amended,closed,withdrawn" doc:"withdrawn if the verdict has gone back to what it was"`
	Reanalysed     bool           `json:"reanalysed" doc:"The case has what caused the task, so that it can be reviewed and amended"`
	Reanalysing    bool           `json:"reanalysing"`
	VersionID      *int64         `json:"report_version_id" db:"version_id" doc:"The report that was in force; null if there was none"`
	VersionNumber  *int           `json:"report_version" db:"number"`
	AmendmentID    *int64         `json:"amendment_id" db:"amendment_id" doc:"The version that amends it"`
	Remark         string         `json:"remark" doc:"Why it was closed without an amendment"`
	CreatedBy      *string        `json:"created_by" db:"created_by" doc:"null if a verdict opened it"`
	Created        database.Time  `json:"creation_timestamp" db:"created_at"`
	ClosedBy       *string        `json:"closed_by" db:"closed_by"`
	Closed         *database.Time `json:"closed_timestamp,omitempty" db:"closed_at"`
	Findings
}

// answers is the condition on an annotation n that it has a task x's release, or one that came after it was opened.
// Release ids start with their date.
const answers = ` (x.cause = 'verdict' OR n.release_id = x.subject OR n.created_at >= x.created_at AND n.release_id > x.subject)`

const (
	selectTasks = `SELECT x.id, x.cause, x.subject, x.status, x.version_id, v.number, x.amendment_id, x.remark, x.changes, x.created_at, x.closed_at,
		opener.username AS created_by, closer.username AS closed_by,` + answers + ` AS reanalysed,
		EXISTS (SELECT 1 FROM reanalyses WHERE analysis_id = a.id AND status = 'queued') AS reanalysing,` + analysis.SelectBrief
	fromTasks = ` FROM review_tasks x` + analysis.JoinBrief + ` JOIN annotations n ON n.analysis_id = a.id AND n.tag = a.annotation_tag
		LEFT JOIN report_versions v ON v.id = x.version_id
		LEFT JOIN users opener ON opener.id = x.created_by LEFT JOIN users closer ON closer.id = x.closed_by` + whereVisible + ` AND` + hasChanges
)

// TasksQuery chooses a page of tasks.
type TasksQuery struct {
	api.Paging
	Closed bool   `query:"closed" doc:"Those that have ended, in the place of the open ones"`
	Hash   string `query:"analysis_hash" pattern:"^[\\w-]*$" doc:"Only this analysis's"`
}

// Tasks returns a page of tasks, the newest first.
func (s *Service) Tasks(ctx context.Context, caller identity.Caller, query TasksQuery) (api.List[Task], error) {
	return s.tasks(ctx, caller, query.Paging, `(x.status <> 'open') = ? AND ? IN ('', a.hash)`, query.Closed, query.Hash)
}

func (s *Service) tasks(ctx context.Context, caller identity.Caller, paging api.Paging, condition string, values ...any) (api.List[Task], error) {
	list, from := api.List[Task]{Results: []Task{}}, fromTasks+` AND `+condition
	args := append([]any{caller.Sites(), caller.UserID}, values...)
	err := errors.Join(
		s.DB.Get(ctx, &list.Count, `SELECT count(*)`+from, args...),
		s.DB.Select(ctx, &list.Results, selectTasks+from+` ORDER BY x.id DESC LIMIT ? OFFSET ?`, append(args, paging.PageSize, paging.Offset())...),
	)
	for i := range list.Results {
		list.Results[i].read(list.Results[i].Brief)
	}
	return list, err
}

// Task returns one task.
func (s *Service) Task(ctx context.Context, caller identity.Caller, id int64) (*Task, error) {
	list, err := s.tasks(ctx, caller, api.Paging{Page: 1, PageSize: 1}, `x.id = ?`, id)
	if err != nil || len(list.Results) == 0 {
		return nil, cmp.Or(err, error(problem.NotFound("task")))
	}
	return &list.Results[0], nil
}

// open opens a task, or brings the open one on the same subject up to date.
func (s *Service) open(ctx context.Context, caller identity.Caller, a *analysis.Analysis, cause, subject string, versionID *int64, changes []review.Shift) (id int64, err error) {
	var opener *int64
	if caller.UserID != 0 {
		opener = &caller.UserID
	}
	err = s.DB.InTx(ctx, func(tx *database.Tx) (err error) {
		id, err = tx.Insert(ctx, `
			INSERT INTO review_tasks (changes, change_count, plain_count, analysis_id, cause, subject, version_id, status, created_by, created_at)
			VALUES (?, ?, ?, ?, ?, ?, ?, 'open', ?, ?) ON CONFLICT (analysis_id, subject) WHERE status = 'open' DO UPDATE
			SET changes = excluded.changes, change_count = excluded.change_count, plain_count = excluded.plain_count, version_id = excluded.version_id`,
			append(stored(changes), a.ID, cause, subject, versionID, opener, database.Now())...)
		if err != nil {
			return err
		}
		return audit.Record(ctx, tx, caller, audit.Event{Kind: "task", ID: id, Action: "created", CaseID: a.CaseID})
	})
	return id, err
}

var errClosed = problem.Conflict("task_closed_error", "This task has been closed meanwhile.")

// endTask reports whether the task was still open.
func endTask(ctx context.Context, tx *database.Tx, caller identity.Caller, caseID, id int64, status, remark string) (bool, error) {
	open, err := tx.Change(ctx, `UPDATE review_tasks SET status = ?, remark = ?, closed_by = (SELECT id FROM users WHERE id = ?), closed_at = ? WHERE id = ? AND status = 'open'`,
		status, remark, caller.UserID, database.Now(), id)
	if err != nil || !open {
		return false, err
	}
	return true, audit.Record(ctx, tx, caller, audit.Event{Kind: "task", ID: id, Action: status, CaseID: caseID})
}

// Closure ends a task without an amendment.
type Closure struct {
	Remark string `json:"remark" maxLength:"4000" pattern:"^[^\\x00]*[^\\x00\\s][^\\x00]*$" doc:"Why the result stands, or what was done"`
}

// Close ends a task with a person's reason.
func (s *Service) Close(ctx context.Context, caller identity.Caller, t *Task, closure Closure) (*Task, error) {
	a, err := s.Analyses.Get(ctx, caller, t.Hash)
	if err != nil {
		return nil, err
	}
	err = s.DB.InTx(ctx, func(tx *database.Tx) error {
		if open, err := endTask(ctx, tx, caller, a.CaseID, t.ID, "closed", strings.TrimSpace(closure.Remark)); err != nil || !open {
			return cmp.Or(err, error(errClosed))
		}
		return nil
	})
	if err != nil {
		return nil, err
	}
	return s.Task(ctx, caller, t.ID)
}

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

// Frozen ends the tasks that a version answers, in the transaction that freezes it: those that it was started from, and
// those that are only about variants of the report that it amends.
func (s *Service) Frozen(ctx context.Context, tx *database.Tx, v *report.Version) error {
	var open []struct {
		ID, By  int64
		Started bool
		Changes database.JSON[[]review.Shift]
	}
	err := tx.Select(ctx, &open, `
		SELECT x.id, v.frozen_by AS "by", coalesce(x.amendment_id, 0) = v.id AS started, x.changes
		FROM report_versions v JOIN reports r ON r.id = v.report_id JOIN review_tasks x ON x.analysis_id = r.analysis_id
		JOIN annotations n ON n.analysis_id = r.analysis_id AND n.tag = v.annotation_tag
		WHERE v.id = ? AND v.reason <> '' AND x.status = 'open' AND`+answers, v.ID)
	for _, t := range open {
		if err == nil && (t.Started || !slices.ContainsFunc(t.Changes.V, func(c review.Shift) bool { return c.Reported == "" })) {
			_, err = endTask(ctx, tx, identity.Caller{SiteID: v.SiteID, UserID: t.By}, v.CaseID, t.ID, "amended", "")
			err = errors.Join(err, tx.Exec(ctx, `UPDATE review_tasks SET amendment_id = ? WHERE id = ?`, v.ID, t.ID))
		}
	}
	return err
}
