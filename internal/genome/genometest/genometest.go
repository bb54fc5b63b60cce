// Package genometest gives tests a sequence that they can spell out.
package genometest

import "github.com/variantry/variantry/internal/genome"

// Sequence holds the first bases of every contig.
type Sequence string

// AppendBases implements genome.Sequence.
func (s Sequence) AppendBases(dst []byte, _ genome.Contig, start, end int) []byte {
	for position := start; position <= end; position++ {
		if position < 1 || position > len(s) {
			dst = append(dst, genome.Unknown)
		} else {
			dst = append(dst, s[position-1])
		}
	}
	return dst
}

// With returns the sequence as a carrier of an allele has it.
func (s Sequence) With(a genome.Allele) string {
	return string(s[:a.Position-1]) + a.Alt + string(s[a.End():])
}
