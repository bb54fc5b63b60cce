package somatic_test

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"github.com/variantry/variantry/internal/genetics/somatic"
	"github.com/variantry/variantry/internal/platform/opt"
	"github.com/variantry/variantry/internal/platform/property"
)

// The bounds are those of the published tables of exact Poisson limits.
func TestBurdenHasTheExactInterval(t *testing.T) {
	for count, bounds := range map[int][2]float64{0: {0, 3.689}, 1: {0.0253, 5.572}, 10: {4.795, 18.390}, 100: {81.364, 121.627}} {
		b := somatic.BurdenOf(count, 2_000_000)
		assert.InDeltaSlice(t, []float64{float64(count) / 2, bounds[0] / 2, bounds[1] / 2}, []float64{b.Value, b.Low, b.High}, 0.001)
	}
	assert.Nil(t, somatic.BurdenOf(50, somatic.LeastTerritory-1))
	for count, level := range map[int]string{3: "low", 4: "indeterminate", 17: "indeterminate", 18: "high"} {
		assert.Equal(t, level, somatic.BurdenOf(count, 1_000_000).Level(), count)
	}
}

func TestTheIntervalHoldsTheBurdenAndRisesWithIt(t *testing.T) {
	property.Check(t, func(t *rapid.T) {
		count := rapid.IntRange(1, 3000).Draw(t, "count")
		b, less := somatic.BurdenOf(count, 30e6), somatic.BurdenOf(count-1, 30e6)
		require.True(t, less.Low < b.Low && b.Low < b.Value && b.Value < b.High && less.High < b.High)
	})
}

func TestPDL1Bands(t *testing.T) {
	for level, band := range map[string]string{
		"0": "below_1", "<1%": "below_1", "0,5 %": "below_1", "1%": "from_1", "≥1%": "from_1", "9.9": "from_1", "10%": "from_10", "TPS 49%": "from_10",
		"50%": "from_50", "> 50 %": "from_50", "<50%": "", "CPS 10": "", "120%": "", "positive": "", "1-49%": "",
	} {
		assert.Equal(t, band, somatic.PDL1Band(level), level)
	}
	assert.Equal(t, []string{"PD-L1", "HER2", ""}, []string{somatic.MarkerNamed("pd l1 (TPS)"), somatic.MarkerNamed("Her-2/neu"), somatic.MarkerNamed("PD-L1 CPS")})
}

func TestAShareLiesBetweenNoneAndAll(t *testing.T) {
	for level, impossible := range map[string]bool{
		"40%": false, "0,65": false, "100": false, "30-40 %": false, ">20%": false, "low": false, "140%": true, "-5": true, "60–400%": true, "100,5": true,
		"TPS 600%": true, "TPS ≥50%": false, "22C3 positive": false,
	} {
		assert.Equal(t, impossible, somatic.ImpossibleShare("Tumour content", level), level)
		assert.Equal(t, impossible, somatic.ImpossibleShare("PD-L1", level), level)
	}
	assert.False(t, somatic.ImpossibleShare("H-score", "250"))
}

func TestSigns(t *testing.T) {
	normal := func(c *somatic.Call, alt, depth int) { c.NormalAltDepth, c.NormalDepth = opt.Of(alt), opt.Of(depth) }
	for _, c := range []struct {
		expected string
		change   func(*somatic.Call)
	}{
		{"likely_somatic", func(*somatic.Call) {}},
		{"likely_somatic", func(c *somatic.Call) { *c = somatic.Call{Ref: "C", Alt: "T"} }},
		{"likely_germline in_normal", func(c *somatic.Call) { normal(c, 14, 30) }},
		{"likely_germline in_population", func(c *somatic.Call) { c.Frequency = opt.Of(0.01) }},
		{"likely_somatic", func(c *somatic.Call) { c.Frequency, c.Hereditary = opt.Of(0.01), true; normal(c, 0, 30) }},
		{"likely_germline in_population", func(c *somatic.Call) { c.Frequency = opt.Of(0.01); normal(c, 0, 4) }},
		{"likely_germline called_germline", func(c *somatic.Call) { c.Filter = "germline" }},
		{"possibly_germline rare_at_germline_fraction", func(c *somatic.Call) { c.Frequency = opt.Of(0.00001) }},
		{"possibly_germline hereditary_gene", func(c *somatic.Call) { c.Hereditary = true }},
		{"likely_somatic", func(c *somatic.Call) { c.Hereditary, c.Fraction = true, opt.Of(0.25) }},
		{"likely_somatic", func(c *somatic.Call) { normal(c, 3, 100) }},
		{"likely_artefact noise_in_normal", func(c *somatic.Call) { c.Fraction = opt.Of(0.06); normal(c, 3, 100) }},
		{"likely_artefact filtered", func(c *somatic.Call) { c.Filter = "panel_of_normals" }},
		{"likely_artefact few_reads one_sided", func(c *somatic.Call) { c.AltDepth, c.Biased = opt.Of(3), true }},
		{"likely_artefact deamination", func(c *somatic.Call) { c.AltDepth, c.Fraction = opt.Of(6), opt.Of(0.03) }},
		{"likely_somatic", func(c *somatic.Call) { c.Fraction = opt.Of(0.03) }},
		{"likely_artefact slippage", func(c *somatic.Call) { c.Alt, c.Run, c.Fraction = "GT", 9, opt.Of(0.06) }},
	} {
		call := somatic.Call{Ref: "G", Alt: "A", Filter: "PASS", AltDepth: opt.Of(45), Fraction: opt.Of(0.45)}
		c.change(&call)
		assert.Equal(t, c.expected, strings.Join(append([]string{call.Signs().Source()}, call.Signs().Names()...), " "), call)
	}
}
