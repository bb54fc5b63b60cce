package calls

import (
	"cmp"
	"errors"
	"hash/maphash"
	"io"
	"slices"
	"sort"

	"github.com/variantry/variantry/internal/engine/pipeline/index"
	"github.com/variantry/variantry/internal/format/lines"
	"github.com/variantry/variantry/internal/genome"
)

// flank is how far a read must reach on each side of an allele to speak of it. Nearer its ends an aligner often
// mistakes an insertion or deletion for substitutions.
const flank = 5

// Counter counts the reads of listed alleles. A read has an allele if it spells the same bases between two places on either
// side of it, so it does not matter where in a repeat the aligner put a gap.
type Counter struct {
	rules   Rules
	tallies []tally
	seed    maphash.Seed
	offsets []int
}

type tally struct {
	genome.Allele
	always     bool
	unlisted   bool // it is counted only to weigh a call of it again
	start, end int
	spelling   []byte // with the allele, from start to end
	reads      [2][2]int
	fragments  map[uint64]bool // that have the allele
}

// NewCounter takes normalised alleles. Hotspots get a record even if no read has them. It also counts for Reweigh.
func (r Rules) NewCounter(hotspots, others []genome.Allele, called []Site) *Counter {
	c := &Counter{rules: r, seed: maphash.MakeSeed()}
	for i, a := range slices.Concat(hotspots, others, r.narrowAlleles(called)) {
		t := tally{Allele: a, always: i < len(hotspots), unlisted: i >= len(hotspots)+len(others), start: a.Position - flank, end: a.End() + repeatAfter(a, r.Sequence) + flank}
		t.spelling = append(r.Sequence.AppendBases(nil, a.Contig, t.start, a.Position-1), a.Alt...)
		t.spelling = r.Sequence.AppendBases(t.spelling, a.Contig, a.End()+1, t.end)
		c.tallies = append(c.tallies, t)
	}
	slices.SortStableFunc(c.tallies, func(a, b tally) int { return a.Compare(b.Allele) })
	c.tallies = slices.CompactFunc(c.tallies, func(a, b tally) bool { return a.Allele == b.Allele })
	return c
}

// Windows visits the range that reads are needed for, for each allele in order.
func (c *Counter) Windows(visit func(contig genome.Contig, start, end int)) {
	for _, t := range c.tallies {
		visit(t.Contig, t.start, t.end)
	}
}

// Count reads alignments to the pieces of a layout, as SAM without a header.
func (c *Counter) Count(sam io.Reader, layout *index.Layout) error {
	var columns [12][]byte
	return lines.Each(sam, func(line []byte) error {
		if !index.Columns(columns[:], line, 11) {
			return errors.New("an alignment has too few columns")
		}
		piece, err := layout.Piece(columns[2])
		if err == nil && len(columns[9]) > 1 && len(columns[10]) == len(columns[9]) {
			c.add(piece.Contig, piece.Offset+index.Number(columns[3]), &columns)
		}
		return err
	})
}

// align notes where in a read each reference base is, or -1 for one that it lacks.
func (c *Counter) align(cigar []byte) {
	c.offsets = c.offsets[:0]
	length, at := 0, 0
	for _, letter := range cigar {
		switch letter {
		case 'M', '=', 'X':
			for range length {
				c.offsets, at = append(c.offsets, at), at+1
			}
		case 'D', 'N':
			for range length {
				c.offsets = append(c.offsets, -1)
			}
		case 'I', 'S':
			at += length
		}
		if length = 10*length + int(letter-'0'); letter < '0' || letter > '9' {
			length = 0
		}
	}
}

func (c *Counter) add(contig genome.Contig, start int, columns *[12][]byte) {
	c.align(columns[5])
	end, strand := start+len(c.offsets)-1, index.Number(columns[1])>>4&1
	first := sort.Search(len(c.tallies), func(i int) bool {
		return cmp.Or(cmp.Compare(c.tallies[i].Contig, contig), c.tallies[i].start-start) >= 0
	})
	for i := first; i < len(c.tallies) && c.tallies[i].Contig == contig && c.tallies[i].start <= end; i++ {
		t := &c.tallies[i]
		if t.end > end {
			continue
		}
		from, to := c.offsets[t.start-start], c.offsets[t.end-start]
		if from < 0 || to < 0 {
			t.reads[0][strand]++
			continue
		}
		if int(columns[10][min(from+flank, to)]-'!') < c.rules.MinBaseQuality {
			continue
		}
		if !t.spelledBy(columns[9][from : to+1]) {
			t.reads[0][strand]++
			continue
		}
		if t.reads[1][strand]++; t.fragments == nil {
			t.fragments = map[uint64]bool{}
		}
		t.fragments[maphash.Bytes(c.seed, columns[0])] = true
	}
}

// spelledBy lets one base of the flanks differ, as it does beside a common variant.
func (t *tally) spelledBy(bases []byte) bool {
	last := len(bases) - flank
	if len(bases) != len(t.spelling) || string(bases[flank:last]) != string(t.spelling[flank:last]) {
		return false
	}
	differing := 0
	for i, base := range bases {
		if base != t.spelling[i] {
			differing++
		}
	}
	return differing <= 1
}

// Sites returns the records of the listed alleles that are not among the caller's.
func (c *Counter) Sites(called []Site) (records []Site) {
	has := map[genome.Allele]bool{}
	for _, s := range called {
		for _, number := range s.carried() {
			for _, part := range partsOf(s.allele(number), c.rules.Sequence) {
				has[part] = true
			}
		}
	}
	for _, t := range c.tallies {
		if t.unlisted || !t.always && len(t.fragments) < LeastReads || !slices.ContainsFunc(partsOf(t.Allele, c.rules.Sequence), func(part genome.Allele) bool { return !has[part] }) {
			continue
		}
		s := Site{
			Contig: t.Contig, Position: t.Position, Alleles: []string{t.Ref, t.Alt}, Filter: Pass, Listed: true,
			Forward: []int{t.reads[0][0], t.reads[1][0]}, Reverse: []int{t.reads[0][1], t.reads[1][1]},
		}
		// Mates that overlap are one molecule, and so one witness.
		if s.Depth = s.allReads(); len(t.fragments) >= LeastReads {
			s.Quality = evidence(len(t.fragments), s.Depth*len(t.fragments)/s.reads(1), c.rules.rate(t.Allele, c.rules.Sequence))
		}
		switch {
		case s.Quality >= listedEvidence && s.Percent() >= allPercent:
			s.Genotype = []int{1, 1}
		case s.Quality >= listedEvidence:
			s.Genotype = []int{0, 1}
		case !t.always:
			continue
		case s.Depth > 0:
			s.Genotype = []int{0, 0}
		}
		records = append(records, s)
	}
	return records
}
