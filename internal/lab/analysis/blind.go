package analysis

import (
	"context"
	"slices"

	"github.com/variantry/variantry/internal/platform/identity"
	"github.com/variantry/variantry/internal/platform/problem"
)

// NotBlind is the condition on an analysis a that the user who is its parameter is not reviewing blind.
const NotBlind = ` a.id NOT IN (SELECT analysis_id FROM second_reviews WHERE reviewer_id = ? AND status = 'open')`

// ErrBlind refuses what would show the first analyst's work to the second, or change it.
var ErrBlind = problem.Conflict("blind_review_error", "During your blind review of this case you can only classify and mark its variants.")

// noteBlind marks the analyses that the caller is reviewing blind.
func (s *Service) noteBlind(ctx context.Context, caller identity.Caller, analyses []Analysis) error {
	if caller.UserID == 0 {
		return nil
	}
	var reviews []struct{ ID, Analysis int64 }
	err := s.DB.Select(ctx, &reviews, `SELECT id, analysis_id AS analysis FROM second_reviews WHERE reviewer_id = ? AND status = 'open'`, caller.UserID)
	for _, r := range reviews {
		if i := slices.IndexFunc(analyses, func(a Analysis) bool { return a.ID == r.Analysis }); i >= 0 {
			analyses[i].Blind = r.ID
		}
	}
	return err
}
