package report

import (
	"context"
	"maps"
	"slices"
	"strings"

	"github.com/variantry/variantry/internal/genetics/somatic"
	"github.com/variantry/variantry/internal/lab/analysis"
	"github.com/variantry/variantry/internal/lab/report/content"
	"github.com/variantry/variantry/internal/lab/review"
	"github.com/variantry/variantry/internal/platform/problem"
)

// oversights warns of what the case holds and the report does not show. They are no part of its data, so seeing to one
// voids no signature.
func (s *Service) oversights(ctx context.Context, a *analysis.Analysis, d *Data) (found []*problem.Problem, err error) {
	if d.Kind == content.KindFailed {
		return nil, nil
	}
	if d.IsSomatic() {
		return s.tumourOversights(ctx, a, d)
	}
	names, total, err := s.Review.Undecided(ctx, a, d.Analysis.AnnotationTag)
	if err != nil {
		return nil, err
	}
	large, err := s.Review.UndecidedEvents(ctx, a, d.Analysis.AnnotationTag)
	if err != nil {
		return nil, err
	}
	if found = undecided(append(names, large[:min(len(large), 3)]...), total+len(large)); d.ConsentGiven() {
		return found, nil
	}
	unordered, err := s.Review.MarkedSecondary(ctx, a, d.Analysis.AnnotationTag)
	for _, f := range d.Findings() {
		if slices.Contains(unordered, f.Hash) {
			found = append(found, problem.Conflict("possibly_secondary",
				"%s is on the list of secondary findings, to which the case records no consent, and in no gene of its gene set or diseases. Report it only if it answers the reason for the test.",
				f.Name()).With("variant", f.Name()))
		}
	}
	return found, err
}

func (s *Service) tumourOversights(ctx context.Context, a *analysis.Analysis, d *Data) ([]*problem.Problem, error) {
	names, err := s.Review.UndecidedAlterations(ctx, a, d.Analysis.AnnotationTag, d.Kind == content.KindNegative)
	found := undecided(names, len(names))
	if err != nil {
		return nil, err
	}
	reported, err := s.Review.TumourEvidence(ctx, a, review.Subjects{AnnotationTag: d.Analysis.AnnotationTag, Identifiers: slices.Collect(maps.Keys(d.TierSlots()))})
	if err != nil {
		return nil, err
	}
	for _, w := range reported.Alterations {
		if name := w.Symbol() + " " + w.Name; w.Alone && w.Resistance != "" {
			found = append(found, problem.Conflict("resistance_unweighed",
				"%s predicts resistance, but its call failed, so it outweighs no therapy in this report. Confirm it by an evaluation, and it will.", name).With("variant", name))
		}
	}
	if d.Kind != content.KindNegative {
		return found, nil
	}
	markers, err := s.Review.Biomarkers(ctx, a, review.BiomarkerRequest{AnnotationTag: d.Analysis.AnnotationTag})
	if err != nil {
		return nil, err
	}
	for _, name := range []string{somatic.MSI, somatic.TMB} {
		if slices.ContainsFunc(markers.Results, func(b review.Biomarker) bool { return b.Known == name && b.Level == "high" }) {
			found = append(found, problem.Conflict("negative_with_biomarker", "The result is negative, but %s is high, which can bear on therapy. Say so in the summary.", name).With("marker", name))
		}
	}
	return found, nil
}

// unknownGenes warns of a mistyped symbol among the genes that a report says were studied.
func (s *Service) unknownGenes(ctx context.Context, a *analysis.Analysis, d *Data) ([]*problem.Problem, error) {
	if len(d.GeneSet.Genes) == 0 || d.Kind == content.KindFailed {
		return nil, nil
	}
	release, err := s.Analyses.Release(ctx, a, d.Analysis.AnnotationTag)
	if err != nil {
		return nil, err
	}
	unknown := slices.DeleteFunc(slices.Clone(d.GeneSet.Genes), func(symbol string) bool {
		_, known := release.FindGene(symbol)
		return known
	})
	if len(unknown) == 0 {
		return nil, nil
	}
	listed := strings.Join(unknown[:min(len(unknown), mostListed)], ", ")
	return []*problem.Problem{
		problem.Conflict("genes_unknown", "Genes that are listed as studied, but that the release does not know: %d, such as %s.", len(unknown), listed).With("number", len(unknown)).With("genes", listed),
	}, nil
}

// mostListed is how many names a warning gives.
const mostListed = 20

func undecided(names []string, total int) []*problem.Problem {
	if total == 0 {
		return nil
	}
	listed := strings.Join(names[:min(len(names), mostListed)], ", ")
	return []*problem.Problem{
		problem.Conflict("candidates_undecided", "Strong candidates that are neither reported nor dismissed: %d, led by %s.", total, listed).With("number", total).With("variants", listed),
	}
}
