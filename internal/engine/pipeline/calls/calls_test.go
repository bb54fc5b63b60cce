package calls

import (
	"fmt"
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"pgregory.net/rapid"

	"github.com/variantry/variantry/internal/genome"
)

// bases is the start of every contig.
type bases string

func (b bases) AppendBases(dst []byte, _ genome.Contig, start, end int) []byte {
	for position := start; position <= end; position++ {
		if dst = append(dst, genome.Unknown); position >= 1 && position <= len(b) {
			dst[len(dst)-1] = b[position-1]
		}
	}
	return dst
}

const sequence bases = "CATCGGGTGCATTAAAAAAAAAAGCTCA"

func TestEvidenceIsTheBinomialTail(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		reads, rate := rapid.IntRange(1, 60).Draw(t, "reads"), rapid.Float64Range(0.001, 0.35).Draw(t, "rate")
		seen := rapid.IntRange(int(rate*float64(reads))+1, reads).Draw(t, "seen")
		tail, ways := 0.0, 1.0
		for k := reads; k >= seen; k-- {
			tail += ways * math.Pow(rate, float64(k)) * math.Pow(1-rate, float64(reads-k))
			ways *= float64(k) / float64(reads-k+1)
		}
		assert.InDelta(t, -10*math.Log10(tail), evidence(seen, reads, rate), 0.01)
	})
}

func spell(records []Site) (all []string) {
	for _, s := range records {
		all = append(all, fmt.Sprint(s.Position, " ", strings.Join(s.Alleles, ">"), " ", joined(s.Genotype, "/"), " ", s.reads(1), " ", s.Filter))
	}
	return all
}

func TestTheSameReadsCountForLessInARepeat(t *testing.T) {
	rules := Rules{Sequence: sequence, Errors: Errors{0.001, 0.0005, 0.15}, Counted: true, FloorPercent: 2}
	judge := func(position int, ref, alt string, reads int) []string {
		return spell(rules.Judge(Site{Contig: 1, Position: position, Alleles: []string{ref, alt}, Forward: []int{200 - reads, reads}, Reverse: []int{0, 0}, Depth: 200}))
	}
	assert.Equal(t, []string{"7 GT>G 0/1 12 PASS"}, judge(7, "GT", "G", 12))
	assert.Empty(t, judge(13, "TA", "T", 12))
	assert.Equal(t, []string{"13 TA>T 0/1 26 weak_evidence"}, judge(13, "TA", "T", 26))
	assert.Equal(t, []string{"8 T>C 0/1 4 weak_evidence"}, judge(8, "T", "C", 4))
	assert.Empty(t, judge(8, "T", "C", 3))
	assert.Equal(t, []string{"8 T>C 1/1 199 PASS"}, judge(8, "T", "C", 199))
}

func TestMatesThatOverlapAreOneWitness(t *testing.T) {
	rules := Rules{Sequence: sequence, Errors: Errors{0.001, 0.0005, 0.15}, Counted: true, FloorPercent: 2}
	weigh := func(names string, listed ...genome.Allele) []string {
		reads := len(names)
		called := rules.Judge(Site{Contig: 1, Position: 8, Alleles: []string{"T", "C"}, Forward: []int{120 - reads, reads}, Reverse: []int{0, 0}, Depth: 120})
		counter := rules.NewCounter(nil, listed, called)
		for _, name := range names {
			counter.add(1, 1, &[12][]byte{0: {byte(name)}, 1: []byte("0"), 5: []byte("14M"), 9: []byte("CATCGGGCGCATTA"), 10: []byte("IIIIIIIIIIIIII")})
		}
		counter.Reweigh(called)
		return spell(append(called, counter.Sites(called)...))
	}
	known := genome.Allele{Contig: 1, Position: 8, Ref: "T", Alt: "C"}
	assert.Equal(t, []string{"8 T>C 0/1 4 PASS"}, weigh("abcd"))
	assert.Equal(t, []string{"8 T>C 0/1 4 weak_evidence"}, weigh("aabb"))
	assert.Equal(t, []string{"8 T>C 0/1 4 weak_evidence"}, weigh("aabb", known))
	assert.Equal(t, []string{"8 T>C 0/1 6 weak_evidence"}, weigh("aabbcc"))
	assert.Equal(t, []string{"8 T>C 0/1 6 PASS"}, weigh("aabbcc", known))
	assert.Equal(t, []string{"8 T>C 0/1 8 PASS"}, weigh("aabbccdd"))
}

func TestHaplotypesAreSplitAsTheyWereAligned(t *testing.T) {
	site := Site{Contig: 1, Position: 5, Alleles: []string{"GGGTG", "GCAGGG"}, Cigars: []string{"1M2I2M1D1M"}, Genotype: []int{1, 1}, Forward: []int{0, 9}, Reverse: []int{0, 0}}
	assert.Equal(t, []string{"5 G>GCA 1/1 9 ", "7 GT>G 1/1 9 "}, spell(site.Decompose(sequence)))
	site.Alleles, site.Cigars, site.Genotype = []string{"GGGTG", "AGGTC", "AGGTG", "GGTTG"}, nil, []int{1, 2}
	site.Forward, site.Reverse = []int{0, 9, 8, 2}, slices.Repeat([]int{0}, 4)
	assert.Equal(t, []string{"5 G>A 1/1 17 ", "9 G>C 0/1 9 "}, spell(site.Decompose(sequence)))
}
