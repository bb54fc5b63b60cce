package calls

import (
	"slices"

	"github.com/variantry/variantry/internal/genome"
	"github.com/variantry/variantry/internal/platform/opt"
)

// The least that a call needs. Evidence is on the Phred scale, and is asked of more the more places are searched.
const (
	// LeastReads holds for a call that rests on counts, and not on the caller's genotype.
	LeastReads      = 3
	leastQuality    = 20
	listedEvidence  = 35
	countedEvidence = 50
	// germlinePercent is the fraction below which a caller's diploid model no longer expects a variant.
	germlinePercent = 20
	allPercent      = 95
)

// Rules decide what is called.
type Rules struct {
	Sequence genome.Sequence
	Errors
	// Counted means that genotypes say nothing, as in a tumour or the mitochondrion.
	Counted bool
	// Slips means that the machine's insertions and deletions are more than the caller's model expects.
	Slips bool
	// Timid means that the caller doubts every heterozygous call among noisy reads, so that strong counts overrule it.
	Timid          bool
	FloorPercent   float64
	MinBaseQuality int
}

// Sensitive reports whether alleles are called that no diploid genotype holds.
func (r Rules) Sensitive() bool { return r.Counted || r.FloorPercent < germlinePercent }

func (r Rules) evidence(s *Site, number int) float64 {
	return evidence(s.reads(number), s.Depth, r.rate(s.allele(number), r.Sequence))
}

// Judge returns the records that a caller's site gives.
func (r Rules) Judge(s Site) (records []Site) {
	var genotyped []int
	if !r.Counted {
		genotyped = s.carried()
	}
	if len(genotyped) > 0 {
		s.Filter = Pass
		if quality := r.evidence(&s, genotyped[0]); r.Timid && s.Quality < leastQuality && quality >= countedEvidence {
			s.Quality = quality
		}
		if s.Quality < leastQuality {
			s.Filter = lowQuality
		} else if r.Slips && !slices.ContainsFunc(genotyped, func(n int) bool {
			return len(s.Alleles[n]) == len(s.Alleles[0]) || r.evidence(&s, n) >= leastQuality
		}) {
			s.Filter = weakEvidence
		}
		if records = append(records, s); !r.Sensitive() {
			return records
		}
	}
	byFilter := map[string]*Site{}
	for number := 1; number < len(s.Alleles); number++ {
		if slices.Contains(genotyped, number) || s.reads(number) < LeastReads || s.percent(number) < r.FloorPercent {
			continue
		}
		quality, filter := r.evidence(&s, number), Pass
		switch {
		case quality < leastQuality:
			continue
		case !r.Sensitive() && !r.Timid:
			quality, filter = s.Quality, lowQuality
		case quality < countedEvidence:
			filter = weakEvidence
		}
		if byFilter[filter] == nil {
			counted := s
			counted.byCounts = true
			counted.Filter, counted.Quality, counted.Genotype, counted.GenotypeQuality = filter, 0, []int{0}, opt.Value[float64]{}
			byFilter[filter] = &counted
		}
		record := byFilter[filter]
		if record.Quality, record.Genotype = max(record.Quality, quality), append(record.Genotype, number); s.percent(number) >= allPercent {
			record.Genotype[0] = number
		}
	}
	for _, filter := range []string{Pass, weakEvidence, lowQuality} {
		if record := byFilter[filter]; record != nil {
			records = append(records, *record)
		}
	}
	return records
}

// Sort puts sites in genome order.
func Sort(sites []Site) {
	slices.SortStableFunc(sites, func(a, b Site) int { return a.allele(1).Compare(b.allele(1)) })
}

// Percent returns the share of a site's reads that have its first ALT.
func (s *Site) Percent() float64 { return s.percent(1) }
