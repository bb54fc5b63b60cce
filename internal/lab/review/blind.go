package review

import (
	"cmp"
	"context"
	"errors"

	"github.com/variantry/variantry/internal/lab/analysis"
	"github.com/variantry/variantry/internal/platform/audit"
	"github.com/variantry/variantry/internal/platform/database"
	"github.com/variantry/variantry/internal/platform/identity"
	"github.com/variantry/variantry/internal/platform/problem"
)

// During a blind review the second analyst has verdicts and marks of their own, and every other ledger is empty.

// judgedAt returns the site whose judgements an analysis shows, which is none during a blind review.
func judgedAt(a *analysis.Analysis) int64 {
	if a.Blind != 0 {
		return 0
	}
	return a.SiteID
}

func secondLedger(a *analysis.Analysis, table, column string) ledger {
	return ledger{table, column, `j.review_id = ?`, []any{a.Blind}}
}

func (s *Service) secondVerdicts(ctx context.Context, a *analysis.Analysis, hashes []string) (rows []verdictRow, err error) {
	err = s.DB.Select(ctx, &rows, `
		SELECT j.id, j.variant_hash AS shown_on, j.pathogenicity, j.condition_name, j.evidence, j.rationale, j.created_at, u.username AS created_by
		FROM second_verdicts j JOIN users u ON u.id = j.created_by WHERE j.review_id = ? AND j.variant_hash IN (?) ORDER BY j.id DESC`, a.Blind, hashes)
	return rows, err
}

// recordSecond is record for a row whose last columns are review_id, created_by and created_at.
func recordSecond(ctx context.Context, tx *database.Tx, caller identity.Caller, a *analysis.Analysis, insert string, args ...any) error {
	if a.Blind == analysis.NoReview {
		return analysis.ErrBlind
	}
	open, err := tx.Change(ctx, `UPDATE second_reviews SET status = status WHERE id = ? AND status = 'open'`, a.Blind)
	if err != nil || !open {
		return cmp.Or(err, error(ErrReviewEnded))
	}
	return errors.Join(
		tx.Exec(ctx, insert, append(args, a.Blind, caller.UserID, database.Now())...),
		audit.Record(ctx, tx, caller, audit.Event{Kind: "second_review", ID: a.Blind, Action: "changed", CaseID: a.CaseID}),
	)
}

// ErrReviewEnded refuses a step that the state of a second review does not allow.
var ErrReviewEnded = problem.Conflict("second_review_state_error", "This second review has moved on. Look at it again.")

// blindTo selects the hashes that the user who is its parameter must not see the site's word on.
const blindTo = `
	SELECT v.variant_hash FROM second_reviews r JOIN analyses a ON a.id = r.analysis_id JOIN verdicts v ON v.made_in_case_id = a.case_id
	WHERE r.reviewer_id = ? AND r.status = 'open'`

// isBlindTo reports whether the caller has a variant to classify in a blind review.
func (s *Service) isBlindTo(ctx context.Context, caller identity.Caller, hash string) (blind bool, err error) {
	err = s.DB.Get(ctx, &blind, `SELECT EXISTS (SELECT 1 FROM second_reviews WHERE reviewer_id = ? AND status = 'open' AND checklist LIKE ?)`,
		caller.UserID, "%"+hash+"%")
	return blind, err
}
