package compiled

import (
	"slices"

	"github.com/variantry/variantry/internal/genetics/clinvar"
	"github.com/variantry/variantry/internal/genetics/population"
	"github.com/variantry/variantry/internal/platform/opt"
	"github.com/variantry/variantry/internal/platform/pack"
)

// Score is a predictor's value.
type Score struct {
	Predictor string
	Value     float64
}

// Predictors are the well-known ones. Files store their places in this list, so it only grows at its end.
var Predictors = []string{"revel", "cadd", "spliceai", "alphamissense", "bayesdel", "phylop", "pangolin", "sift", "polyphen"}

// PackScores appends the value of a score file.
func PackScores(dst []byte, scores []Score) []byte {
	dst = pack.Int(dst, len(scores))
	for _, score := range scores {
		place := slices.Index(Predictors, score.Predictor)
		if dst = pack.Int(dst, place); place < 0 {
			dst = pack.Text(dst, score.Predictor)
		}
		dst = pack.Decimal(dst, score.Value)
	}
	return dst
}

// AppendScores reverses PackScores.
func AppendScores(scores []Score, r pack.Reader) []Score {
	for range r.Int() {
		var score Score
		if place := r.Int(); place >= 0 {
			score.Predictor = Predictors[place]
		} else {
			score.Predictor = r.Text()
		}
		score.Value = r.Decimal()
		scores = append(scores, score)
	}
	return scores
}

// Site is the value of a frequency file.
type Site struct {
	population.Frequency
	RS     int // 0 if there is none
	Scores []Score
}

// statedAF is 0, which takes little room, where the counts give the frequency.
func statedAF(c *population.Count) float64 {
	if c.AC.Known && c.AN.Known {
		return 0
	}
	return c.AF
}

func packCounts(dst []byte, c *population.Count) []byte {
	return pack.Int(pack.Int(pack.Int(dst, c.AC.Or(-1)), c.AN.Or(-1)), c.Homozygotes.Or(-1))
}

func unpackCounts(r *pack.Reader, stated float64) population.Count {
	c := population.Count{AF: stated, AC: opt.Count(r.Int()), AN: opt.Count(r.Int()), Homozygotes: opt.Count(r.Int())}
	if c.AC.Known && c.AN.Known {
		c.AF = float64(c.AC.V) / float64(max(c.AN.V, 1))
	}
	return c
}

// Pack appends the site.
func (s *Site) Pack(dst []byte) []byte {
	dst = pack.Bool(packCounts(pack.Float(dst, statedAF(&s.Count)), &s.Count), s.Filtered)
	dst = pack.Int(pack.Int(pack.Int(dst, s.RS), s.Hemizygotes.Or(-1)), s.Heteroplasmic.Or(-1))
	dst = pack.Int(pack.Decimal(dst, s.FilteringAF.Or(-1)), len(s.Groups))
	for i := range s.Groups {
		group := &s.Groups[i]
		dst = packCounts(pack.Decimal(pack.Int(dst, slices.Index(population.Groups, group.Group)), statedAF(&group.Count)), &group.Count)
	}
	return PackScores(dst, s.Scores)
}

// Unpack reverses Pack. It reuses the memory of the site's groups and scores.
func (s *Site) Unpack(r pack.Reader) {
	*s = Site{Frequency: population.Frequency{Groups: s.Groups[:0]}, Scores: s.Scores[:0]}
	s.Count = unpackCounts(&r, r.Float())
	if s.Filtered = r.Bool(); len(r) == 0 {
		return // the first records ended here
	}
	s.RS, s.Hemizygotes, s.Heteroplasmic, s.FilteringAF = r.Int(), opt.Count(r.Int()), opt.Count(r.Int()), opt.Measure(r.Decimal())
	groups := r.Int()
	s.Groups = slices.Grow(s.Groups, groups)
	for range groups {
		s.Groups = append(s.Groups, population.GroupCount{Group: population.Groups[r.Int()], Count: unpackCounts(&r, r.Decimal())})
	}
	s.Scores = AppendScores(s.Scores, r)
}

// RSOfSite reads a site's rs number alone.
func RSOfSite(r pack.Reader) int {
	unpackCounts(&r, r.Float())
	r.Bool()
	return r.Int()
}

// UnpackFrequency reads the frequency from the value of a frequency file.
func UnpackFrequency(r pack.Reader) population.Frequency {
	var site Site
	site.Unpack(r)
	return site.Frequency
}

// PackClinVar appends the value of a ClinVar file.
func PackClinVar(dst []byte, c clinvar.Record) []byte {
	dst = pack.Int(pack.Texts(pack.Text(dst, c.VariationID), c.Terms), c.Stars)
	dst = pack.Int(pack.Text(pack.Texts(dst, c.Conditions), c.RS), len(c.Counts))
	for _, count := range c.Counts {
		dst = pack.Int(pack.Text(dst, count.Class), count.Submissions)
	}
	return dst
}

// UnpackClinVar reverses PackClinVar.
func UnpackClinVar(r pack.Reader) *clinvar.Record {
	whole := string(r) // every text is cut from this one copy
	text := func() string {
		size := len(r.Bytes())
		return whole[len(whole)-len(r)-size:][:size]
	}
	texts := func() (list []string) {
		count := r.Int()
		list = slices.Grow(list, count)
		for range count {
			list = append(list, text())
		}
		return list
	}
	c := &clinvar.Record{VariationID: text(), Terms: texts(), Stars: r.Int(), Conditions: texts(), RS: text()}
	for range r.Int() {
		c.Counts = append(c.Counts, clinvar.Count{Class: text(), Submissions: r.Int()})
	}
	return c
}
