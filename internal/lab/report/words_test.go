package report

import (
	"maps"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/variantry/variantry/internal/engine/annotate"
	"github.com/variantry/variantry/internal/engine/field"
	"github.com/variantry/variantry/internal/genetics/clinvar"
	"github.com/variantry/variantry/internal/genetics/consequence"
)

// A term with no text would be printed as its key.
func TestEveryTermHasAText(t *testing.T) {
	english := wordsIn("en")
	for prefix, terms := range map[string][]string{
		"consequence.": consequence.AllTerms.Names(), "clinvar.": clinvar.Terms, "flag.": annotate.AllFlags,
		"genotype.": slices.Collect(maps.Values(shortGenotypes)),
	} {
		for _, term := range terms {
			assert.Contains(t, english, prefix+term)
		}
	}
	for _, class := range append([]string{""}, field.Classes...) {
		assert.Contains(t, english, "class."+printedClass(class))
	}
	assert.Equal(t, "Issued {{user}} by x", english.say("issued", "date", "{{user}}", "user", "x"), "a value is never a template")
}

func TestZeroAndUnknownFrequenciesDiffer(t *testing.T) {
	p := page{words: wordsIn("en")}
	for text, value := range map[string]*float64{"Unknown": nil, "Absent": new(0.0), "9.90e-4": new(0.00099), "0.0010": new(0.001)} {
		assert.Equal(t, text, p.frequency(value))
	}
}
