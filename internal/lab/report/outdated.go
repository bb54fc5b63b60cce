package report

import (
	"context"

	"github.com/variantry/variantry/internal/lab/analysis"
	"github.com/variantry/variantry/internal/platform/problem"
)

// outdated warns of a result from another release than a reanalysis would take.
func (s *Service) outdated(ctx context.Context, a *analysis.Analysis, d *Data) ([]*problem.Problem, error) {
	plan, err := s.Analyses.Planner(analysis.Recipe{}).Plan(ctx, a)
	if problem.CodeOf(err) != "" { // it has not finished, or no release suits it
		return nil, nil
	} else if err != nil || plan.Release.ID == d.Release {
		return nil, err
	}
	return []*problem.Problem{
		problem.Conflict("release_outdated", "This result is from reference release %s, but the site now uses %s. A reanalysis may change it.", d.Release, plan.Release.ID).
			With("release", d.Release).With("current", plan.Release.ID),
	}, nil
}
