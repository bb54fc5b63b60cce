package kinship

import (
	"math"
	"slices"
)

// Marker is a SNV that a sample carries.
type Marker struct {
	Position   int
	Homozygous bool
}

// Run is a stretch in which both chromosomes are alike. It reaches from its first marker to its last.
type Run struct {
	Start    int     `json:"start"`
	End      int     `json:"end"`
	Length   int     `json:"length"`
	SNPs     int     `json:"snp_count"`
	HomRatio float64 `json:"hom_ratio" doc:"The share of those SNPs that are homozygous"`
}

// The least that is reported as a run.
const (
	LeastRunLength = 1_000_000
	LeastRunSNPs   = 25
)

const (
	// Outside a run about 40% of a person's SNVs are homozygous. Inside, a heterozygous one is a miscall (Q30).
	homozygousOutside, heterozygousInside = 0.4, 0.001
	// The chances for each base that a run starts and ends (Narasimhan 2016, doi:10.1093/bioinformatics/btw044).
	startRate, endRate = 6.7e-8, 5e-9
	// longestGap ends a run where nothing is known, as at a centromere.
	longestGap = 10_000_000
)

// Runs finds the runs of homozygosity among one chromosome's markers, which are in order, as the likeliest path of a
// hidden Markov model with two states.
func Runs(markers []Marker) (runs []Run) {
	inside := likeliestPath(markers)
	for first := 0; first < len(markers); first++ {
		if !inside[first] {
			continue
		}
		last, homozygous := first, 0
		for last+1 < len(markers) && inside[last+1] && markers[last+1].Position-markers[last].Position <= longestGap {
			last++
		}
		for _, marker := range markers[first : last+1] {
			if marker.Homozygous {
				homozygous++
			}
		}
		run := Run{Start: markers[first].Position, End: markers[last].Position, SNPs: last - first + 1}
		run.Length, run.HomRatio = run.End-run.Start+1, float64(homozygous)/float64(run.SNPs)
		if first = last; run.Length >= LeastRunLength && run.SNPs >= LeastRunSNPs {
			runs = append(runs, run)
		}
	}
	return runs
}

func likeliestPath(markers []Marker) []bool {
	// lead is the log odds of the best path that ends inside a run against the best that ends outside.
	lead, switched := 0.0, make([]struct{ toOutside, toInside bool }, len(markers))
	for i, marker := range markers {
		if i > 0 {
			distance := float64(max(1, marker.Position-markers[i-1].Position))
			start, end := min(0.5, distance*startRate), min(0.5, distance*endRate)
			stayOut, leave, stayIn, enter := math.Log1p(-start), lead+math.Log(end), lead+math.Log1p(-end), math.Log(start)
			switched[i].toOutside, switched[i].toInside = leave > stayOut, enter > stayIn
			lead = max(stayIn, enter) - max(stayOut, leave)
		}
		if marker.Homozygous {
			lead += math.Log((1 - heterozygousInside) / homozygousOutside)
		} else {
			lead += math.Log(heterozygousInside / (1 - homozygousOutside))
		}
	}
	inside, state := make([]bool, len(markers)), lead > 0
	for i := range slices.Backward(markers) {
		if inside[i] = state; state {
			state = !switched[i].toInside
		} else {
			state = switched[i].toOutside
		}
	}
	return inside
}
