// Package secondreview has a second analyst classify a case without seeing the first one's work, and then compares the two.
// While a review is open, package review gives its reviewer verdicts and marks of their own.
package secondreview

import (
	"cmp"
	"context"
	"errors"
	"slices"

	"github.com/variantry/variantry/internal/engine/field"
	"github.com/variantry/variantry/internal/engine/variantstore"
	"github.com/variantry/variantry/internal/lab/analysis"
	"github.com/variantry/variantry/internal/lab/review"
	"github.com/variantry/variantry/internal/platform/audit"
	"github.com/variantry/variantry/internal/platform/database"
	"github.com/variantry/variantry/internal/platform/identity"
	"github.com/variantry/variantry/internal/platform/problem"
)

// Service starts, compares and ends second reviews.
type Service struct {
	DB       *database.DB
	Analyses *analysis.Service
	Review   *review.Service
}

// SecondReview is one blind review of a case.
type SecondReview struct {
	ID             int64 `json:"id"`
	analysis.Brief `json:"analysis"`
	Status         string         `json:"status" enum:"open,compared,agreed,settled,cancelled" doc:"compared while its disagreements wait to be settled"`
	Reviewer       string         `json:"reviewer"`
	Comparison     *Comparison    `json:"comparison,omitempty" db:"-" doc:"Present once it is handed in"`
	Remark         string         `json:"remark" doc:"How the disagreements were settled"`
	CreatedBy      string         `json:"created_by" db:"created_by"`
	Created        database.Time  `json:"creation_timestamp" db:"created_at"`
	ClosedBy       *string        `json:"closed_by" db:"closed_by"`
	Closed         *database.Time `json:"closed_timestamp,omitempty" db:"closed_at"`

	Hashes database.JSON[[]string]    `json:"-" db:"checklist"`
	Stored database.JSON[*Comparison] `json:"-" db:"comparison"`
}

func (s *Service) read(ctx context.Context, caller identity.Caller, condition string, args ...any) ([]SecondReview, error) {
	found := []SecondReview{}
	err := s.DB.Select(ctx, &found, `
		SELECT x.id, x.status, x.checklist, x.comparison, x.remark, x.created_at, x.closed_at, reviewer.username AS reviewer,
			asker.username AS created_by, closer.username AS closed_by,`+analysis.SelectBrief+` FROM second_reviews x`+analysis.JoinBrief+`
		JOIN users reviewer ON reviewer.id = x.reviewer_id JOIN users asker ON asker.id = x.created_by LEFT JOIN users closer ON closer.id = x.closed_by
		WHERE a.site_id IN (?) AND (x.status = 'open' OR`+analysis.NotBlind+`) AND `+condition+` ORDER BY x.id DESC`, append([]any{caller.Sites(), caller.UserID}, args...)...)
	for i := range found {
		r := &found[i]
		if r.Comparison = r.Stored.V; r.Comparison != nil && r.Refuses {
			r.Comparison.Disagreements = slices.DeleteFunc(r.Comparison.Disagreements, func(d Disagreement) bool { return d.Secondary })
		}
	}
	return found, err
}

// State is a case's second reviews as the caller may see them.
type State struct {
	Reviews   []SecondReview      `json:"reviews" doc:"The newest first"`
	Checklist []review.Snapshot   `json:"checklist" doc:"For the reviewer of an open review: the variants to classify, by name, with the reviewer's own class and mark"`
	Eligible  []analysis.Assignee `json:"eligible" doc:"Who can be asked: those who may judge variants and have worked on neither this case nor its report"`
}

// State returns that of an analysis.
func (s *Service) State(ctx context.Context, caller identity.Caller, a *analysis.Analysis) (state State, err error) {
	state.Checklist = []review.Snapshot{}
	state.Reviews, err = s.read(ctx, caller, `a.id = ?`, a.ID)
	if err != nil {
		return state, err
	}
	state.Eligible, err = s.eligible(ctx, caller, a)
	if err != nil || a.Blind <= 0 || len(state.Reviews) == 0 {
		return state, err
	}
	state.Checklist, err = s.checklist(ctx, a, &state.Reviews[0])
	return state, err
}

// checklist leaves out what the case's refusal of secondary findings keeps from the reviewer's table.
func (s *Service) checklist(ctx context.Context, blind *analysis.Analysis, r *SecondReview) ([]review.Snapshot, error) {
	found, err := s.Review.Snapshots(ctx, blind, r.Hashes.V)
	list := []review.Snapshot{}
	for _, v := range found {
		if !r.Refuses || !review.ShiftOf(v, v).Secondary {
			list = append(list, *v)
		}
	}
	slices.SortFunc(list, func(a, b review.Snapshot) int {
		return cmp.Or(cmp.Compare(a.Name(), b.Name()), cmp.Compare(a.Hash, b.Hash))
	})
	return list, err
}

func (s *Service) eligible(ctx context.Context, caller identity.Caller, a *analysis.Analysis) ([]analysis.Assignee, error) {
	involved := []int64{}
	users, err := s.Analyses.Assignees(ctx, a.SiteID)
	err = errors.Join(err, s.DB.Select(ctx, &involved, `
		SELECT actor_id FROM audit_events WHERE case_id = ? AND actor_id IS NOT NULL
			AND object_kind IN ('verdict', 'report_mark', 'dismissal', 'case_evidence', 'dosage_evidence', 'oncogenicity_evidence', 'report_version')
		UNION SELECT reviewer_id FROM second_reviews WHERE analysis_id = ?`, a.CaseID, a.ID))
	return slices.DeleteFunc(users, func(u analysis.Assignee) bool { return u.ID == caller.UserID || slices.Contains(involved, u.ID) }), err
}

// Request names the second analyst.
type Request struct {
	ReviewerID int64 `json:"reviewer_id" doc:"One of those who are eligible"`
}

// decoys is how many of the best-ranked variants join the checklist, so that it does not tell which the first analyst chose.
const decoys = 5

// Start asks a colleague. From now on they see the case without anyone's judgements.
func (s *Service) Start(ctx context.Context, caller identity.Caller, a *analysis.Analysis, request Request) error {
	eligible, err := s.eligible(ctx, caller, a)
	if err != nil {
		return err
	} else if !slices.ContainsFunc(eligible, func(u analysis.Assignee) bool { return u.ID == request.ReviewerID }) {
		return problem.Invalid("second_reviewer_error", "The second analyst must be a colleague who may judge variants, and has not worked on this case.")
	}
	unjudged := *a
	unjudged.Blind = analysis.NoReview
	best, err := s.Review.Page(ctx, &unjudged, review.PageRequest{Ordering: []string{field.Rank}, Fields: []string{field.Hash}, Filter: inGeneSet(a), Page: 1, PageSize: decoys})
	if err != nil {
		return err
	}
	hashes, err := s.firstWork(ctx, a)
	if err != nil {
		return err
	}
	for _, v := range best.Results {
		hashes = append(hashes, v[field.Hash].(string))
	}
	err = s.DB.InTx(ctx, func(tx *database.Tx) error {
		id, err := tx.Insert(ctx, `INSERT INTO second_reviews (analysis_id, reviewer_id, status, checklist, created_by, created_at) VALUES (?, ?, 'open', ?, ?, ?)`,
			a.ID, request.ReviewerID, database.AsJSON(slices.Compact(slices.Sorted(slices.Values(hashes)))), caller.UserID, database.Now())
		if err != nil {
			return err
		}
		return audit.Record(ctx, tx, caller, audit.Event{Kind: "second_review", ID: id, Action: "created", CaseID: a.CaseID})
	})
	if database.IsDuplicate(err) {
		return review.ErrReviewEnded
	}
	return err
}

func inGeneSet(a *analysis.Analysis) variantstore.Filter {
	if a.GeneSetID == 0 {
		return variantstore.Filter{}
	}
	return variantstore.Filter{Field: "genes", GeneSet: a.GeneSetID, Version: a.GeneSetVersion}
}

// firstWork returns the variants that are marked in a case, or were classified in it.
func (s *Service) firstWork(ctx context.Context, a *analysis.Analysis) (hashes []string, err error) {
	marks, err := s.Review.Marks(ctx, a)
	err = errors.Join(err, s.DB.Select(ctx, &hashes, `SELECT DISTINCT variant_hash FROM verdicts WHERE site_id = ? AND made_in_case_id = ?`, a.SiteID, a.CaseID))
	for _, mark := range marks {
		hashes = append(hashes, mark.VariantHash)
	}
	return hashes, err
}

// move takes the analysis's review from one status to another.
func (s *Service) move(ctx context.Context, caller identity.Caller, a *analysis.Analysis, from, to, action, column string, value any) error {
	return s.DB.InTx(ctx, func(tx *database.Tx) error {
		var ids []int64
		err := tx.Select(ctx, &ids, `UPDATE second_reviews SET status = ?, `+column+` = ?, closed_by = ?, closed_at = ? WHERE analysis_id = ? AND status = ? RETURNING id`,
			to, value, caller.UserID, database.Now(), a.ID, from)
		if err != nil || len(ids) == 0 {
			return cmp.Or(err, error(review.ErrReviewEnded))
		}
		return audit.Record(ctx, tx, caller, audit.Event{Kind: "second_review", ID: ids[0], Action: action, CaseID: a.CaseID})
	})
}
