package content_test

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/variantry/variantry/internal/genetics/repeat"
	"github.com/variantry/variantry/internal/lab/report/content"
	"github.com/variantry/variantry/internal/lab/report/example"
	"github.com/variantry/variantry/internal/lab/report/words"
)

func TestATumourNamesOnlyWhatWasAssessed(t *testing.T) {
	d, w := example.Data("somatic", "en"), words.In("en")
	assert.Equal(t, "Analysed: 100 variants, 2 fusions, 1 CNV and 3 biomarkers.", d.AnalysedNote(w))
	assert.Contains(t, d.Covered(w), "Fusions in RNA were assessed.")
	assert.NotRegexp(t, "RNA|MSI|TMB|epeat", d.NotCovered(w))

	d.Scope.RNAFusions, d.CNVsAssessed, d.Biomarkers, d.Analysed = false, false, nil, &content.Analysed{Variants: 5}
	assert.Equal(t, "Analysed: 5 variants.", d.AnalysedNote(w))
	assert.Regexp(t, "Copy-number.*variants in DNA.*Fusions in RNA.*MSI.*TMB", d.NotCovered(w))
	d.StructuralAssessed = true
	assert.Equal(t, "Analysed: 5 variants and 0 fusions in DNA.", d.AnalysedNote(w))
	assert.NotContains(t, d.NotCovered(w), "DNA")
}

func TestWhatBearsOnTheWholeResultIsWarnedOfFirst(t *testing.T) {
	d := example.Data("germline", "en")
	d.Quality.Figures = []content.QualityFigure{{Metric: "q30", Value: "90%"}, {Metric: "coverage_c1x", Value: "61%", Limit: "≥ 95%", Failed: true}}
	d.Analysis.PartialSequence, d.Scope.Uncalled = true, content.OnlyTargeted
	assert.Equal(t, []string{"quality_limits_failed", "aligned_to_part", "untargeted_uncalled", "finding_doubtful"}, codes(d.Warnings()))
	assert.Contains(t, d.Warnings()[0].Detail, "limits: Target at ≥\u00a020×: 61% (limit\u00a0≥ 95%).")
}

func TestOneOfAKindIsNoPlural(t *testing.T) {
	plurals := map[string]string{
		"en": "calls|records|small variants|have|repeats", "de": "Varianten|Datensätze|kleinen|und|Wiederholungen",
		"it": "varianti|piccole|hanno|ripetizioni", "es": "variante[s]|registros|tienen|repeticiones",
	}
	for language, nouns := range plurals {
		d, w := example.Data("germline", language), words.In(language)
		d.ImportSummary.RecordsRead, d.ImportSummary.RecordsKept, d.ImportSummary.Variants = 1, 1, 1
		d.MorbidGeneCoverage = d.CoverageParameters.Describe(w, "morbid", 1, 1, 1)
		d.DraftMethod(w)
		sized := content.Judged{Alleles: []repeat.Allele{{Count: 1, Status: repeat.Normal}}}
		assert.NotRegexp(t, `\b1 (`+nouns+`)`, words.Join(" ", d.Covered(w), d.Method.Fixed[0], sized.Facts(w)[0]), language)
	}
}
