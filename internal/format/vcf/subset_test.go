package vcf

import (
	"io"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

const family = `##fileformat=VCFv4.2
##command=call Ann.bam Bob.bam
#CHROM POS ID REF ALT QUAL FILTER INFO FORMAT Ann Bob
1 1 . A C . . AC=1 GT:DP 0/1:9 0/0:12
1 2 . A C . . AC=3;DP=20 GT:DP 0/1:9 1/1:11
1 3 . A C . . AF=0.25 GT ./. 0/1
1 4 . A C . . . DP 5 6
`

func tabbed(text string) string {
	start := strings.Index(text, "#CHROM")
	return text[:start] + strings.ReplaceAll(text[start:], " ", "\t")
}

func TestASubsetTellsNothingOfTheOthers(t *testing.T) {
	var out strings.Builder
	require.NoError(t, Subset(&out, strings.NewReader(tabbed(family)), func(name string) bool { return name == "Bob" }))
	assert.Equal(t, tabbed(`##fileformat=VCFv4.2
##command=call removed.bam Bob.bam
##variantry_subset=1
#CHROM POS ID REF ALT QUAL FILTER INFO FORMAT Bob
1 2 . A C . . DP=20 GT:DP 1/1:11
1 3 . A C . . . GT 0/1
1 4 . A C . . . DP 6
`), out.String())
	assert.ErrorIs(t, Subset(&out, strings.NewReader("sample,start\nAnn,1\n"), nil), ErrNotVCF)
}

func FuzzSubset(f *testing.F) {
	f.Add(tabbed(family))
	f.Fuzz(func(_ *testing.T, text string) {
		_ = Subset(io.Discard, strings.NewReader(text), func(name string) bool { return name == "Bob" })
	})
}
