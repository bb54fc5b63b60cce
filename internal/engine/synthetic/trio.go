package synthetic

import (
	"io"
	"maps"
	"math/rand/v2"
	"slices"
	"strings"

	"github.com/variantry/variantry/internal/genome"
)

// Trio describes an invented child and its parents.
type Trio struct {
	Child, Mother, Father string
	Seed                  uint64
	// RecessiveGene has a frameshift from each parent, and DeNovoGene a missense change from neither.
	RecessiveGene, DeNovoGene int
}

// secondFrameshift is in no source.
func (l *locus) secondFrameshift() genome.Allele {
	return Deletion(l, l.model.Contig, l.model.Exons[1].Start+51, l.model.Exons[1].Start+51)
}

// AppendBases gives bases within the locus.
func (l *locus) AppendBases(dst []byte, _ genome.Contig, start, end int) []byte {
	return append(dst, l.bases[start-l.start:end-l.start+1]...)
}

// WriteTrio writes a trio as one jointly called VCF.
func (w *World) WriteTrio(out io.Writer, trio Trio) error {
	type shared struct {
		genome.Allele
		copies [3]int // the child's, the mother's and the father's
	}
	random := rand.New(rand.NewPCG(w.seed, trio.Seed))
	var records []string
	for _, l := range w.loci {
		calls := map[int]shared{}
		for _, known := range l.known[1:] {
			c := shared{Allele: known.Allele}
			for chromosome := range 4 {
				if random.Float64() < known.frequency {
					c.copies[1+chromosome/2]++
					c.copies[0] += chromosome % 2
				}
			}
			if c.copies != [3]int{} {
				calls[c.Position] = c
			}
		}
		plant := func(allele genome.Allele, copies ...int) { calls[allele.Position] = shared{allele, [3]int(copies)} }
		switch l.number {
		case trio.RecessiveGene:
			plant(l.known[0].Allele, 1, 1, 0)
			plant(l.secondFrameshift(), 1, 0, 1)
		case trio.DeNovoGene:
			allele, _, _ := l.missense()
			plant(allele, 1, 0, 0)
		}
		for _, position := range slices.Sorted(maps.Keys(calls)) {
			columns := []string{site(calls[position].Allele), "900\tPASS\t.\tGT:AD:DP:GQ"}
			for _, copies := range calls[position].copies {
				genotype, _ := sequenced(random, copies)
				columns = append(columns, genotype)
			}
			records = append(records, strings.Join(columns, "\t"))
		}
	}
	return w.writeVCF(out, haplotypeCaller, trio.Child+"\t"+trio.Mother+"\t"+trio.Father, records)
}
