package genome_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"github.com/variantry/variantry/internal/genome"
	"github.com/variantry/variantry/internal/genome/genometest"
	"github.com/variantry/variantry/internal/platform/property"
)

func TestContigSpellings(t *testing.T) {
	for spelling, name := range map[string]string{
		"17": "17", "chr17": "17", "Chr1": "1", "NC_000017.11": "17", "NC_000001.10": "1", "NC_000023.11": "X", "chrY": "Y",
		"M": "MT", "chrM": "MT", "chrMT": "MT", "NC_012920.1": "MT",
	} {
		contig, kept := genome.ParseContig(spelling)
		require.True(t, kept, spelling)
		assert.Equal(t, name, contig.String())
	}
	for _, other := range []string{"", "0", "26", "chr1_KI270706v1_random", "GL000192.1", "hs37d5", "chrUn", "NC_007605", "HLA-A*01:01"} {
		_, kept := genome.ParseContig(other)
		assert.False(t, kept, other)
	}
}

// Judgements are stored under the hash. The expected value is that of: printf GRCh38:17-43045712-T-C | sha256sum
func TestHashNeverChanges(t *testing.T) {
	allele := genome.Allele{Contig: 17, Position: 43045712, Ref: "T", Alt: "C"}
	assert.Equal(t, "aef79eb219a10f6c9f06f782e0b08c5a", allele.Hash(genome.GRCh38))
	assert.NotEqual(t, allele.Hash(genome.GRCh38), allele.Hash(genome.GRCh37))
	allele.Contig = genome.Mitochondrion
	assert.Equal(t, allele.Hash(genome.GRCh38), allele.Hash(genome.GRCh37))
}

func TestNormalise(t *testing.T) {
	const sequence = genometest.Sequence("AAGTCACACAGGT")
	for from, to := range map[genome.Allele]string{
		{Contig: 1, Position: 8, Ref: "ACA", Alt: "A"}:     "1-4-TCA-T",
		{Contig: 1, Position: 10, Ref: "A", Alt: "ACA"}:    "1-4-T-TCA",
		{Contig: 1, Position: 3, Ref: "GTC", Alt: "GAC"}:   "1-4-T-A",
		{Contig: 1, Position: 3, Ref: "GTCA", Alt: "GAAA"}: "1-4-TC-AA",
		{Contig: 1, Position: 2, Ref: "AG", Alt: "G"}:      "1-1-AA-A",
	} {
		normal, aligned := genome.Normalise(from, sequence)
		assert.Equal(t, to, normal.String())
		assert.True(t, aligned)
	}
	_, aligned := genome.Normalise(genome.Allele{Contig: 1, Position: 500, Ref: "ACA", Alt: "A"}, sequence)
	assert.False(t, aligned, "a repeat may go on where the sequence is unknown")
}

func TestEverySpellingOfAChangeHasOneNormalForm(t *testing.T) {
	property.Check(t, func(t *rapid.T) {
		sequence := genometest.Sequence("G" + property.Bases(30, 30).Draw(t, "sequence") + "C")
		start := rapid.IntRange(5, 20).Draw(t, "start")
		allele := genome.Allele{Contig: 1, Position: start, Ref: string(sequence[start-1:][:rapid.IntRange(1, 5).Draw(t, "length")])}
		allele.Alt = rapid.OneOf(property.Bases(1, 5), rapid.Just(allele.Ref[:1]), rapid.Just(allele.Ref+allele.Ref)).Draw(t, "alt")
		if allele.Alt == allele.Ref {
			t.Skip()
		}
		left, right := string(sequence[rapid.IntRange(0, start-1).Draw(t, "left"):start-1]), string(sequence[allele.End():][:rapid.IntRange(0, 6).Draw(t, "right")])
		padded := genome.Allele{Contig: 1, Position: start - len(left), Ref: left + allele.Ref + right, Alt: left + allele.Alt + right}

		normal, _ := genome.Normalise(allele, sequence)
		require.Equal(t, sequence.With(allele), sequence.With(normal))
		for _, spelling := range []genome.Allele{padded, normal} {
			again, _ := genome.Normalise(spelling, sequence)
			require.Equal(t, normal, again)
		}
		require.Equal(t, normal, genome.AlleleOfKey(normal.AppendKey(nil)))
	})
}
