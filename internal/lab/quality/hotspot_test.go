package quality

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/variantry/variantry/internal/engine/coverage"
	"github.com/variantry/variantry/internal/engine/readstats"
	"github.com/variantry/variantry/internal/lab/analysis"
)

func TestADetectionLimitCountsFragments(t *testing.T) {
	limit := func(ref string, insert *int) float64 {
		m := Measuring{analysis: &analysis.Analysis{}, measured: Measured{Alignment: &readstats.Alignment{MedianInsert: insert}}}
		row := Hotspot{Ref: ref, Depth: new(630)}
		m.settle(&row, coverage.Depths{})
		return *row.Limit
	}
	assert.InDelta(t, 0.01, limit("A", new(150)), 1e-9, "an allele's depth is in fragments")
	assert.InDelta(t, 0.01, limit("", nil), 1e-9, "single reads")
	assert.InDelta(t, 0.02, limit("", new(150)), 1e-9, "a range's depth counts both mates")
}
