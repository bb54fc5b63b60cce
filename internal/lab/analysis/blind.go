package analysis

import (
	"context"
	"slices"

	"github.com/variantry/variantry/internal/platform/identity"
	"github.com/variantry/variantry/internal/platform/problem"
)

// NoReview is the Blind of an analysis that is shown with no judgements at all.
const NoReview = -1

// A review r also blinds to the samples that are joined with its own: they share its alleles, and so its verdicts.
const (
	blinded     = `coalesce(kin.analysis_id, r.analysis_id)`
	fromBlinded = ` FROM second_reviews r LEFT JOIN multisample_members own ON own.analysis_id = r.analysis_id
		LEFT JOIN multisample_members kin ON kin.multisample_id = own.multisample_id WHERE r.reviewer_id = ? AND r.status = 'open'`
)

// NotBlind is the condition on an analysis a that the user who is its parameter is not blind to it.
const NotBlind = ` a.id NOT IN (SELECT ` + blinded + fromBlinded + `)`

// ErrBlind refuses what would show the first analyst's work to the second, or change it.
var ErrBlind = problem.Conflict("blind_review_error", "This is not possible until you hand in your blind review.")

// noteBlind marks the analyses to which the caller is blind.
func (s *Service) noteBlind(ctx context.Context, caller identity.Caller, analyses []Analysis) error {
	if caller.UserID == 0 {
		return nil
	}
	var reviews []struct{ ID, Reviewed, Analysis int64 }
	err := s.DB.Select(ctx, &reviews, `SELECT r.id, r.analysis_id AS reviewed, `+blinded+` AS analysis`+fromBlinded, caller.UserID)
	for _, r := range reviews {
		if i := slices.IndexFunc(analyses, func(a Analysis) bool { return a.ID == r.Analysis }); i >= 0 && r.Reviewed == r.Analysis {
			analyses[i].Blind = r.ID
		} else if i >= 0 && analyses[i].Blind == 0 {
			analyses[i].Blind = NoReview
		}
	}
	return err
}
