package segregation

import (
	"cmp"
	"slices"

	"github.com/variantry/variantry/internal/engine/coverage"
	"github.com/variantry/variantry/internal/engine/ingest"
	"github.com/variantry/variantry/internal/genetics/inheritance"
	"github.com/variantry/variantry/internal/genome"
	"github.com/variantry/variantry/internal/platform/opt"
)

func isSNV(a genome.Allele) bool { return len(a.Ref) == 1 && len(a.Alt) == 1 }

// fill looks for a member's genotypes that no record gave: in the gVCF's blocks, and then in the reads.
func (j *Join) fill(s *stretch, member int) error {
	sample := j.Samples[member]
	if sample.Coverage != "" {
		if err := s.fillFromBlocks(member, sample.Coverage, j.MixedSequences); err != nil {
			return err
		}
	}
	if sample.Reads == nil {
		return nil
	}
	var places []int
	var sought []genome.Allele
	for i, allele := range s.alleles {
		if s.at(i)[member].State == inheritance.Unknown {
			places, sought = append(places, i), append(sought, allele)
		}
	}
	counts, err := sample.Reads.CountAll(sought, &genome.Window{Sequence: j.Reference.Sequence})
	for i, c := range counts {
		// Reads with neither allele may hold this one within a longer change, so they prove nothing.
		if g := inheritance.OfReads(c.Depth(), c.Alt, sample.Tumour || sought[i].Contig == genome.Mitochondrion); isSNV(sought[i]) || g.Carries() || 5*c.Other <= c.Depth() {
			s.at(places[i])[member] = g
		}
	}
	return err
}

func (s *stretch) fillFromBlocks(member int, path string, skipIndels bool) error {
	end := 0
	for _, allele := range s.alleles {
		end = max(end, allele.End())
	}
	blocks, err := coverage.Read(path, s.alleles[0].Contig, s.alleles[0].Position, end)
	if err != nil {
		return err
	}
	slices.SortStableFunc(blocks, func(a, b ingest.Block) int { return cmp.Compare(a.Start, b.Start) })
	var open []ingest.Block // those that start by the end of an allele so far, and have not ended
	for i, allele := range s.alleles {
		for len(blocks) > 0 && blocks[0].Start <= allele.End() {
			open, blocks = append(open, blocks[0]), blocks[1:]
		}
		open = slices.DeleteFunc(open, func(b ingest.Block) bool { return b.End < allele.Position })
		if g := &s.at(i)[member]; g.State == inheritance.Unknown && (!skipIndels || len(allele.Ref) == len(allele.Alt)) {
			*g = ofBlocks(allele, open)
		}
	}
	return nil
}

// ofBlocks is the reference only if every base of the allele lies in a reference block, and no other record touches it.
// It has their lowest depth and quality.
func ofBlocks(allele genome.Allele, blocks []ingest.Block) inheritance.Genotype {
	g, next := inheritance.Genotype{State: inheritance.Reference, Source: inheritance.FromBlock}, allele.Position
	lower := func(known, other opt.Value[int]) opt.Value[int] {
		if other.Known && (!known.Known || other.V < known.V) {
			return other
		}
		return known
	}
	for _, b := range blocks {
		if b.Start > allele.End() {
			break
		} else if !b.Reference || b.Start > next {
			return inheritance.Genotype{}
		}
		next, g.Depth, g.Quality = max(next, b.End+1), lower(g.Depth, b.Depth), lower(g.Quality, b.Quality)
	}
	if next <= allele.End() {
		return inheritance.Genotype{}
	}
	return g
}
