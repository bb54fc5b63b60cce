package clinvar_test

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"github.com/variantry/variantry/internal/genetics/clinvar"
	"github.com/variantry/variantry/internal/platform/property"
)

func TestWholeTermsAreCompared(t *testing.T) {
	for text, expected := range map[string]string{
		"Pathogenic/Likely_pathogenic":                    "pathogenic likely_pathogenic",
		"Conflicting_classifications_of_pathogenicity":    "conflicting",
		"Conflicting_interpretations_of_pathogenicity":    "conflicting",
		"Likely_pathogenic,_low_penetrance|drug_response": "likely_pathogenic drug_response low_penetrance",
		"Benign/Likely_benign":                            "likely_benign benign",
		"Probably_pathogenic":                             "other",
		"":                                                "not_provided",
	} {
		terms, _ := clinvar.ParseSignificance(text)
		assert.Equal(t, strings.Fields(expected), terms)
		assert.Equal(t, strings.Contains(expected, "pathogenic"), (&clinvar.Record{Terms: terms}).Pathogenic(), text)
	}
}

func TestTheOrderOfTermsDoesNotMatter(t *testing.T) {
	property.Check(t, func(t *rapid.T) {
		words := rapid.SliceOfN(rapid.OneOf(rapid.SampledFrom(clinvar.Terms), rapid.String()), 1, 4).Draw(t, "words")
		terms, _ := clinvar.ParseSignificance(strings.Join(words, "|"))
		shuffled, _ := clinvar.ParseSignificance(strings.Join(rapid.Permutation(words).Draw(t, "order"), "/"))
		require.Equal(t, terms, shuffled)
		require.Subset(t, clinvar.Terms, terms)
	})
}

func TestStars(t *testing.T) {
	for stars, status := range []string{
		"no_assertion_criteria_provided", "criteria_provided,_conflicting_classifications",
		"criteria_provided,_multiple_submitters,_no_conflicts", "reviewed_by_expert_panel", "practice_guideline",
	} {
		assert.Equal(t, stars, clinvar.Stars(status))
	}
}
