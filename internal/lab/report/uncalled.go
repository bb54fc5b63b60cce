package report

import (
	"context"

	"github.com/variantry/variantry/internal/engine/variantstore"
	"github.com/variantry/variantry/internal/lab/analysis"
	"github.com/variantry/variantry/internal/lab/report/content"
	"github.com/variantry/variantry/internal/lab/review"
)

// From so many calls, a sample without an indel was not called for them: by chance that would happen less than once in
// 10,000 samples, even if only 2% of germline calls were indels, or 0.5% of a tumour's, as where ultraviolet light caused it.
const manyGermlineCalls, manyTumourCalls = 500, 2000

// uncalled returns the small variants that the sample's file lacks, if any.
func (s *Service) uncalled(ctx context.Context, a *analysis.Analysis, d *Data) (string, error) {
	for _, warning := range d.ImportSummary.Warnings {
		if kind := map[string]string{"only_snvs": content.NoIndels, "only_indels": content.NoSNVs, "only_targeted": content.OnlyTargeted}[warning.Code]; kind != "" {
			return kind, nil
		}
	}
	if a.Type().FromReads() { // our own calling looks for all, and coverage says where
		return "", nil
	}
	count := func(filter variantstore.Filter) (map[string]int, error) {
		return s.Review.Counts(ctx, a, review.CountRequest{AnnotationTag: d.Analysis.AnnotationTag, Field: "change_type", Filter: filter})
	}
	if !a.Type().NeedsGVCF() { // whose blocks say what was sequenced
		if d.ImportSummary.Variants == 0 {
			return content.NoCalls, nil
		}
		if nuclear, err := count(variantstore.Filter{Not: &variantstore.Filter{Field: "chrom", In: []string{"MT"}}}); err != nil || len(nuclear) == 0 {
			return content.OnlyMitochondrial, err
		}
		if a.GeneSetID != 0 {
			if inSet, err := count(variantstore.Filter{Field: "genes", GeneSet: a.GeneSetID, Version: a.GeneSetVersion, DropUnknown: true}); err != nil || len(inSet) == 0 {
				return content.NoneInSet, err
			}
		}
	}
	if d.ImportSummary.Variants < map[bool]int{false: manyGermlineCalls, true: manyTumourCalls}[d.IsSomatic()] {
		return "", nil
	}
	counts, err := count(variantstore.Filter{})
	switch {
	case err != nil:
		return "", err
	case counts["insertion"]+counts["deletion"] == 0:
		return content.NoIndels, nil
	case counts["snv"] == 0:
		return content.NoSNVs, nil
	}
	return "", nil
}
