package bed_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"github.com/variantry/variantry/internal/format/bed"
	"github.com/variantry/variantry/internal/platform/property"
)

func read(text string) (regions []bed.Region, err error) {
	err = bed.Each(strings.NewReader(text), func(region bed.Region) error { regions = append(regions, region); return nil })
	return regions, err
}

func TestRegionsCountFromOne(t *testing.T) {
	property.Check(t, func(t *rapid.T) {
		start, length := rapid.IntRange(0, 1<<29).Draw(t, "start"), rapid.IntRange(1, 1000).Draw(t, "length")
		regions, err := read(fmt.Sprintf("track name=x\n# remark\nchr1\t%d\t%d\tname\r\n", start, start+length))
		require.NoError(t, err)
		require.Equal(t, []bed.Region{{Contig: "chr1", Start: start + 1, End: start + length}}, regions)
	})
	_, err := read("1\t0\t5\n1\t9\t5\n")
	assert.ErrorContains(t, err, "line 2")
}

func FuzzEach(f *testing.F) {
	f.Add("browser x\n1 0 5\n")
	f.Fuzz(func(t *testing.T, text string) {
		regions, _ := read(text)
		for _, region := range regions {
			require.True(t, region.Start >= 1 && region.End >= region.Start-1)
		}
	})
}
