package transcript

import (
	"slices"
	"sort"

	"github.com/variantry/variantry/internal/genome"
)

// Layout is a transcript as it is read, from 5' to 3'. It works in strand positions, which are genome positions on the
// plus strand and their negatives on the minus strand, so that "downstream" is always "greater". It is not safe for
// concurrent use.
type Layout struct {
	*Transcript
	// Parts are the exons in reading order, in strand positions.
	Parts []Span
	// Translated is the coding sequence in strand positions, and CodingBases the same in transcript bases.
	Translated, CodingBases Span
	Length                  int

	before   []int // the number of transcript bases in front of each exon
	sequence genome.Sequence
	product  *Product
}

// NewLayout prepares a transcript for use. It reads the sequence only when Product is called.
func NewLayout(t *Transcript, sequence genome.Sequence) *Layout {
	l := &Layout{Transcript: t, sequence: sequence, Parts: slices.Clone(t.Exons), Translated: t.CDS}
	if t.Minus {
		slices.Reverse(l.Parts)
		for i, exon := range l.Parts {
			l.Parts[i] = Span{-exon.End, -exon.Start}
		}
		l.Translated = Span{-t.CDS.End, -t.CDS.Start}
	}
	l.before = make([]int, len(l.Parts))
	for i, exon := range l.Parts {
		l.before[i] = l.Length
		l.Length += exon.Len()
	}
	if t.Coding() {
		l.CodingBases = Span{l.Locate(l.Translated.Start).Base, l.Locate(l.Translated.End).Base}
	}
	return l
}

// Place is a position as a transcript sees it.
type Place struct {
	Base   int // the nearest transcript base, from 1; beyond the transcript's ends the count runs on
	Offset int // in an intron, the distance from that base; positive after an exon and negative before one
}

// Locate converts a strand position.
func (l *Layout) Locate(position int) Place {
	i := min(l.ExonFrom(position), len(l.Parts)-1)
	exon := l.Parts[i]
	if position >= exon.Start || i == 0 {
		return Place{Base: l.before[i] + position - exon.Start + 1}
	}
	// The middle base of an intron counts from the exon before it.
	if after := position - l.Parts[i-1].End; after <= exon.Start-position {
		return Place{l.before[i], after}
	}
	return Place{l.before[i] + 1, position - exon.Start}
}

// ExonFrom returns the index of the first exon that ends at or after a strand position, or len(Parts).
func (l *Layout) ExonFrom(position int) int {
	return sort.Search(len(l.Parts), func(i int) bool { return l.Parts[i].End >= position })
}

// shortestIntron separates introns from the gaps that an aligner leaves where the genome has bases that the transcript
// lacks. Ensembl draws the same line.
const shortestIntron = 13

// Intron returns the intron after an exon, and false if it is only an alignment gap.
func (l *Layout) Intron(after int) (Span, bool) {
	intron := Span{l.Parts[after].End + 1, l.Parts[after+1].Start - 1}
	return intron, intron.Len() >= shortestIntron
}

// Doubtful reports whether positions counted along the genome may differ from the transcript's own.
func (l *Layout) Doubtful() bool {
	if l.Misaligned || (l.Coding() && l.Contig != genome.Mitochondrion && l.CodingBases.Len()%3 != 0) {
		return true
	}
	for i := range len(l.Parts) - 1 {
		if _, isIntron := l.Intron(i); !isIntron {
			return true
		}
	}
	return false
}
