package calls

import (
	"slices"

	"github.com/variantry/variantry/internal/genome"
)

// A caller counts both mates where they overlap, but they are one molecule, and share any damage or error of the PCR.

// isNarrow reports whether a call by counts would not pass if all its reads were such mates.
func (r Rules) isNarrow(s *Site) bool {
	return s.byCounts && s.Filter == Pass && !slices.ContainsFunc(s.carried(), func(number int) bool {
		return r.evidenceOfShare(s, number, 1, 2) >= countedEvidence
	})
}

// evidenceOfShare is the evidence for an allele if so many of so many reads are fragments of their own.
func (r Rules) evidenceOfShare(s *Site, number, fragments, reads int) float64 {
	witnesses := (s.reads(number)*fragments + reads/2) / reads
	if witnesses < LeastReads {
		return 0
	}
	return evidence(witnesses, max(witnesses, s.Depth*fragments/reads), r.rate(s.allele(number), r.Sequence))
}

func (r Rules) normalised(s *Site, number int) genome.Allele {
	allele, _ := genome.Normalise(s.allele(number), r.Sequence)
	return allele
}

func (r Rules) narrowAlleles(called []Site) (alleles []genome.Allele) {
	for i := range called {
		if s := &called[i]; r.isNarrow(s) {
			for _, number := range s.carried() {
				alleles = append(alleles, r.normalised(s, number))
			}
		}
	}
	return alleles
}

// Reweigh flags the calls that pass only because mates were counted twice. A listed allele needs less, as it does in Sites.
func (c *Counter) Reweigh(called []Site) {
	for i := range called {
		s := &called[i]
		if !c.rules.isNarrow(s) {
			continue
		}
		quality, passes := 0.0, false
		for _, number := range s.carried() {
			at, _ := slices.BinarySearchFunc(c.tallies, c.rules.normalised(s, number), func(t tally, a genome.Allele) int { return t.Compare(a) })
			t, weighed := &c.tallies[at], c.rules.evidence(s, number)
			if reads := t.reads[1][0] + t.reads[1][1]; len(t.fragments) < reads {
				weighed = c.rules.evidenceOfShare(s, number, len(t.fragments), reads)
			}
			quality, passes = max(quality, weighed), passes || weighed >= countedEvidence || !t.unlisted && weighed >= listedEvidence
		}
		if s.Quality = quality; !passes {
			s.Filter = weakEvidence
		}
	}
}
