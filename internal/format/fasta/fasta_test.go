package fasta_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"github.com/variantry/variantry/internal/format/fasta"
	"github.com/variantry/variantry/internal/platform/property"
)

type record struct {
	fasta.Name
	bases string
	ended bool
}

type collector []record

func (c *collector) Begin(name fasta.Name) error { *c = append(*c, record{Name: name}); return nil }
func (c *collector) Bases(bases []byte) error    { (*c)[len(*c)-1].bases += string(bases); return nil }
func (c *collector) End() error                  { (*c)[len(*c)-1].ended = true; return nil }

func TestRecordsReadTheSameAtAnyLineLength(t *testing.T) {
	property.Check(t, func(t *rapid.T) {
		width := rapid.SampledFrom([]int{1, 60, 300_000}).Draw(t, "width")
		bases := strings.Repeat(property.Bases(1, 100).Draw(t, "bases"), 1+width/50)
		var text strings.Builder
		for line := range slices.Chunk([]byte(bases), width) {
			text.WriteString(string(line) + "\r\n")
		}
		var read collector
		require.NoError(t, fasta.Walk(strings.NewReader(">chr1 a remark\n"+text.String()+">2:101-104\nacgt"), &read))
		require.Equal(t, collector{{fasta.Name{Contig: "chr1", Start: 1}, bases, true}, {fasta.Name{Contig: "2", Start: 101, End: 104}, "acgt", true}}, read)
	})
}

func FuzzWalk(f *testing.F) {
	f.Add(">1:1-4\nACGT\n>2\nNN\n")
	f.Add("ACGT")
	f.Fuzz(func(t *testing.T, text string) {
		var read collector
		if err := fasta.Walk(strings.NewReader(text), &read); err != nil {
			require.ErrorIs(t, err, fasta.ErrNotFASTA)
		} else {
			require.True(t, read[len(read)-1].ended)
		}
	})
}
