package reanalysis

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"strings"

	"github.com/variantry/variantry/internal/lab/analysis"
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
	Status         string         `json:"status" enum:"open,amended,closed,withdrawn" doc:"amended also if a first report has answered it; withdrawn if the verdict has gone back to what it was"`
	Reanalysed     bool           `json:"reanalysed" doc:"The case has what caused the task, so that it can be reviewed and amended"`
	Reanalysing    bool           `json:"reanalysing"`
	VersionID      *int64         `json:"report_version_id" db:"version_id" doc:"The report that was in force; null if there was none"`
	VersionNumber  *int           `json:"report_version" db:"number"`
	AmendmentID    *int64         `json:"amendment_id" db:"amendment_id" doc:"The version that amends it"`
	Remark         string         `json:"remark" doc:"Why it was closed without an amendment"`
	CreatedBy      *string        `json:"created_by" db:"created_by" doc:"null if a verdict or a reanalysis opened it"`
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

func (s *Service) open(ctx context.Context, caller identity.Caller, a *analysis.Analysis, cause, subject string, versionID *int64, changes []review.Shift) (id int64, err error) {
	err = s.DB.InTx(ctx, func(tx *database.Tx) (err error) {
		id, err = openTask(ctx, tx, caller, a, cause, subject, versionID, changes)
		return err
	})
	return id, err
}

// openTask opens a task, or brings the open one on the same subject up to date.
func openTask(
	ctx context.Context, tx *database.Tx, caller identity.Caller, a *analysis.Analysis, cause, subject string, versionID *int64, changes []review.Shift,
) (int64, error) {
	var opener *int64
	if caller.UserID != 0 {
		opener = &caller.UserID
	}
	id, err := tx.Insert(ctx, `
		INSERT INTO review_tasks (changes, change_count, plain_count, analysis_id, cause, subject, version_id, status, created_by, created_at)
		VALUES (?, ?, ?, ?, ?, ?, ?, 'open', ?, ?) ON CONFLICT (analysis_id, subject) WHERE status = 'open' DO UPDATE
		SET changes = excluded.changes, change_count = excluded.change_count, plain_count = excluded.plain_count, version_id = excluded.version_id`,
		append(stored(changes), a.ID, cause, subject, versionID, opener, database.Now())...)
	if err != nil {
		return 0, err
	}
	return id, audit.Record(ctx, tx, caller, audit.Event{Kind: "task", ID: id, Action: "created", CaseID: a.CaseID})
}

// addToTask puts changes into a case's open task on a release, which it opens if need be.
func addToTask(ctx context.Context, tx *database.Tx, a *analysis.Analysis, release string, versionID *int64, changes []review.Shift) error {
	var open []database.JSON[[]review.Shift]
	if err := tx.Select(ctx, &open, `SELECT changes FROM review_tasks WHERE analysis_id = ? AND subject = ? AND status = 'open'`, a.ID, release); err != nil || len(changes) == 0 {
		return err
	}
	for _, earlier := range open {
		changes = slices.Concat(changes, slices.DeleteFunc(earlier.V, func(old review.Shift) bool {
			return slices.ContainsFunc(changes, func(c review.Shift) bool { return c.Variant().Hash == old.Variant().Hash })
		}))
	}
	_, err := openTask(ctx, tx, identity.System(a.SiteID), a, byRelease, release, versionID, changes)
	return err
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
