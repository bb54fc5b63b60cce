package report

import (
	"cmp"
	"context"

	"github.com/variantry/variantry/internal/engine/variantstore"
	"github.com/variantry/variantry/internal/lab/analysis"
	"github.com/variantry/variantry/internal/lab/report/content"
)

// From so many calls, a sample without an indel was not called for them: by chance that would happen less than once in
// 10,000 samples, even if only 2% of germline calls were indels, or 0.5% of a tumour's, as where ultraviolet light caused it.
const manyGermlineCalls, manyTumourCalls = 500, 2000

// addUncalled notes the small variants that the sample's file lacks, if any.
func (s *Service) addUncalled(ctx context.Context, a *analysis.Analysis, d *Data) error {
	if a.Type().FromReads() { // our own calling looks for all, and coverage says where
		return nil
	}
	count := func(filter variantstore.Filter) (map[string]int, error) {
		return s.Review.ChangeTypes(ctx, a, filter)
	}
	kind, kindErr := uncalledKind(d, count)
	place, placeErr := uncalledPlace(a, d, count)
	if d.Scope.Uncalled = cmp.Or(kind, place); kind != "" {
		d.Scope.Also = place
	}
	return cmp.Or(kindErr, placeErr)
}

// counter counts the calls that a filter keeps, by their type of change.
type counter func(variantstore.Filter) (map[string]int, error)

func uncalledKind(d *Data, count counter) (string, error) {
	for _, warning := range d.ImportSummary.Warnings {
		if kind := map[string]string{"only_snvs": content.NoIndels, "only_indels": content.NoSNVs, "only_targeted": content.OnlyTargeted}[warning.Code]; kind != "" {
			return kind, nil
		}
	}
	if d.ImportSummary.Variants < map[bool]int{false: manyGermlineCalls, true: manyTumourCalls}[d.IsSomatic()] {
		return "", nil
	}
	switch counts, err := count(variantstore.Filter{}); {
	case err != nil:
		return "", err
	case counts["insertion"]+counts["deletion"] == 0:
		return content.NoIndels, nil
	case counts["snv"] == 0:
		return content.NoSNVs, nil
	}
	return "", nil
}

func uncalledPlace(a *analysis.Analysis, d *Data, count counter) (string, error) {
	if a.Type().NeedsGVCF() { // whose blocks say what was sequenced
		return "", nil
	} else if d.ImportSummary.Variants == 0 {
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
	return "", nil
}
