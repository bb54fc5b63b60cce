// Package synthetic invents a small reference and samples to go with it, from a seed. They pass through the same
// importers and the same analysis as real data, and serve the demo, hermetic tests and benchmarks. Nothing in them is
// real, and every name says so.
package synthetic

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"

	"github.com/variantry/variantry/internal/genetics/transcript"
	"github.com/variantry/variantry/internal/genome"
)

// Assembly lends its contig names and lengths to the invented genome.
const Assembly = genome.GRCh38

// World is an invented genome with its genes and known variants.
type World struct {
	seed uint64
	loci []*locus
	// further are sources beyond those of every world.
	further []source
}

// locus is one gene with its flanks.
type locus struct {
	number int
	start  int
	bases  []byte
	model  transcript.Transcript
	known  []knownVariant
}

// knownVariant is in the frequency source, and in the clinical source if it has a significance.
type knownVariant struct {
	genome.Allele
	frequency    float64
	significance string
}

// Demo returns the world of the demo.
func Demo() *World { return New(1, 120) }

// FullDemo returns the same world, with knowledge on cancer, dosage and repeats.
func FullDemo() *World {
	w := Demo()
	w.further = slices.Concat(w.cancerSources(), w.eventSources())
	return w
}

// New invents a world with up to 20,000 genes. The same arguments give the same world.
func New(seed uint64, genes int) *World {
	const spacing = 40_000
	w := &World{seed: seed}
	random := rand.New(rand.NewPCG(seed, 0))
	for i := range genes {
		l := &locus{number: i + 1, start: 1_000_001 + i/22*spacing}
		l.inventGene(random, genome.Contig(i%22+1))
		l.inventVariants(random)
		w.loci = append(w.loci, l)
	}
	slices.SortStableFunc(w.loci, func(a, b *locus) int { return int(a.model.Contig) - int(b.model.Contig) })
	return w
}

func randomBases(random *rand.Rand, n int) []byte {
	bases := make([]byte, n)
	for i := range bases {
		bases[i] = "ACGT"[random.IntN(4)]
	}
	return bases
}

func (l *locus) inventGene(random *rand.Rand, contig genome.Contig) {
	const flank, utr = 400, 60
	rna := append(randomBases(random, utr), "ATG"...)
	for codons := 150 + random.IntN(450); codons > 0; {
		if codon := randomBases(random, 3); transcript.StandardCode.Residue(codon) != transcript.Stop {
			rna, codons = append(rna, codon...), codons-1
		}
	}
	rna = append(append(rna, "TAA"...), randomBases(random, utr)...)

	l.bases = randomBases(random, flank)
	var exons []transcript.Span // counted from 0 along the gene's own strand
	for len(rna) > 0 {
		if len(exons) > 0 {
			l.bases = append(append(append(l.bases, "GTAAGT"...), randomBases(random, 150+random.IntN(500))...), "TTTCTTTCAG"...)
		}
		size := 90 + random.IntN(160)
		if len(rna) < size+90 {
			size = len(rna)
		}
		exons = append(exons, transcript.Span{Start: len(l.bases), End: len(l.bases) + size - 1})
		l.bases, rna = append(l.bases, rna[:size]...), rna[size:]
	}
	cds := transcript.Span{Start: flank + utr, End: len(l.bases) - 1 - utr}
	l.bases = append(l.bases, randomBases(random, flank)...)

	minus := random.IntN(2) == 1
	place := func(s transcript.Span) transcript.Span {
		if minus {
			s = transcript.Span{Start: len(l.bases) - 1 - s.End, End: len(l.bases) - 1 - s.Start}
		}
		return transcript.Span{Start: l.start + s.Start, End: l.start + s.End}
	}
	if minus {
		genome.ReverseComplement(l.bases)
		slices.Reverse(exons)
	}
	l.model = transcript.Transcript{
		ID: fmt.Sprintf("SYNTH_%06d.1", l.number), Gene: transcript.Gene{Symbol: fmt.Sprintf("DEMO%d", l.number)},
		Contig: contig, Minus: minus, CDS: place(cds),
	}
	for _, exon := range exons {
		l.model.Exons = append(l.model.Exons, place(exon))
	}
}

// change invents a substitution or, now and then, a short insertion or deletion.
func (l *locus) change(random *rand.Rand, position int) genome.Allele {
	at := position - l.start
	allele := genome.Allele{Contig: l.model.Contig, Position: position, Ref: string(l.bases[at : at+1])}
	switch kind := random.IntN(20); kind {
	case 0:
		allele.Alt, allele.Ref = allele.Ref, string(l.bases[at:at+4])
	case 1:
		allele.Alt = allele.Ref + string(randomBases(random, 3))
	default:
		for allele.Alt = allele.Ref; allele.Alt == allele.Ref; {
			allele.Alt = string(randomBases(random, 1))
		}
		if position%9 < 5 { // so that there are 2.4 transitions to a transversion, as in a person
			allele.Alt = string("GTAC"[strings.Index("ACGT", allele.Ref)])
		}
	}
	return allele
}

// nearExon picks a position that an exome would cover.
func (l *locus) nearExon(random *rand.Rand) int {
	exon := l.model.Exons[random.IntN(len(l.model.Exons))]
	return exon.Start - captureFlank + random.IntN(exon.Len()+2*captureFlank)
}

const captureFlank = 60

func (l *locus) inventVariants(random *rand.Rand) {
	// The first is the gene's disease allele: a frameshift in its second exon.
	position := l.model.Exons[1].Start + 20
	ref := string(l.bases[position-l.start:][:3])
	l.known = []knownVariant{{genome.Allele{Contig: l.model.Contig, Position: position, Ref: ref, Alt: ref[:1]}, 0.00002, "Pathogenic"}}
	for range 40 {
		variant := knownVariant{Allele: l.change(random, l.nearExon(random)), frequency: random.Float64()}
		variant.frequency *= variant.frequency * variant.frequency * 0.7
		switch {
		case random.IntN(3) > 0:
		case variant.frequency > 0.05:
			variant.significance = "Benign"
		case variant.frequency > 0.01:
			variant.significance = "Likely_benign"
		default:
			variant.significance = "Uncertain_significance"
		}
		l.known = append(l.known, variant)
	}
}
