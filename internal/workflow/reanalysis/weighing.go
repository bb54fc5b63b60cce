package reanalysis

import (
	"context"
	"fmt"
	"slices"

	"github.com/variantry/variantry/internal/lab/analysis"
	"github.com/variantry/variantry/internal/lab/report/content"
	"github.com/variantry/variantry/internal/lab/review"
	"github.com/variantry/variantry/internal/platform/database"
)

// withinVUS reports whether all that changes is a step that a report does not tell apart.
func withinVUS(c review.Shift) bool {
	step := func(kind string) bool {
		return kind == review.OtherClass || kind == review.NewCandidate || kind == review.LostCandidate
	}
	return slices.Contains(c.Kinds, review.OtherClass) && !slices.ContainsFunc(c.Kinds, func(kind string) bool { return !step(kind) }) &&
		content.GuidelineClass(c.Before.Class) == content.GuidelineClass(c.After.Class)
}

// stance is what a person weighs of a changed variant.
func stance(v *review.Snapshot) string {
	if v == nil {
		return ""
	}
	return fmt.Sprint(v.Hash, v.Name(), v.Transcript, v.HGVSp, content.GuidelineClass(v.Class), v.ClinVar, v.Actionability)
}

// stances returns those in a case's tasks of some statuses. A person has found the closed ones to need no amendment, so
// the next release does not bring them up again.
func (s *Service) stances(ctx context.Context, a *analysis.Analysis, statuses ...string) (map[string]bool, error) {
	var tasks []database.JSON[[]review.Shift]
	err := s.DB.Select(ctx, &tasks, `SELECT changes FROM review_tasks WHERE analysis_id = ? AND cause = ? AND status IN (?)`, a.ID, byRelease, statuses)
	stances := map[string]bool{}
	for _, changes := range tasks {
		for _, c := range changes.V {
			stances[stance(c.After)] = c.After != nil
		}
	}
	return stances, err
}

// unheeded returns the changes of a reanalysis that bear on a watched case's result, and that no task has yet.
func (s *Service) unheeded(ctx context.Context, r *Reanalysis, a *analysis.Analysis, changes []review.Shift) ([]review.Shift, error) {
	var watched bool
	err := s.DB.Get(ctx, &watched, `SELECT EXISTS (SELECT 1 FROM analyses a JOIN cases c ON c.id = a.case_id WHERE a.id = ? AND`+isWatched+`)`, a.ID)
	if err != nil || !watched {
		return nil, err
	}
	heeded, err := s.stances(ctx, a, "open", "closed")
	return slices.DeleteFunc(slices.Clone(changes), func(c review.Shift) bool {
		joinsGeneSet := slices.Contains(c.Kinds, review.NewCandidate) && review.Pathogenic(c.After.Shown())
		return c.Reported == "" && !c.Raises() && !joinsGeneSet || withinVUS(c) || heeded[stance(c.After)] || c.Secondary && r.Refuses
	}), err
}
