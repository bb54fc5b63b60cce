package oncology

import (
	"slices"

	"github.com/variantry/variantry/internal/genetics/acmg"
	"github.com/variantry/variantry/internal/genetics/population"
	"github.com/variantry/variantry/internal/platform/opt"
)

// Subject is a small variant with what the release says around it.
type Subject struct {
	Alteration
	// NeedsSequence means that the change of the protein is not known. Spared is set of a stop or a frameshift that
	// escapes decay and leaves nine tenths of the protein.
	NeedsSequence, Spared bool
	// Codon is a substitution's codon before and after, as in CAA/CGA.
	Codon       string
	Frequencies []population.Frequency
	// Frequency is 0 only if a source covers the place and lacks the allele.
	Frequency opt.Value[float64]
	// Damaging and Harmless name the predictors that say so, and Undecided those that have a score between.
	Damaging, Harmless, Undecided []string
	// Silent is known for a synonymous change of which it can be told whether splicing is left alone.
	Silent opt.Value[bool]
	// Domain names the protein's domain at the residue. Clustered is known where ClinVar can tell whether pathogenic
	// missense changes, and no benign ones, gather around it.
	Domain    string
	Clustered opt.Value[bool]
	// Precedents are ClinVar's pathogenic missense changes of the residue.
	Precedents []acmg.Precedent
}

// Assessment is a variant's class with the codes that count.
type Assessment struct {
	Class  Class
	Points int
	Codes  []string
}

// Criterion is one code's answer. It holds no sentence: a reader words Reason in their language.
type Criterion struct {
	Code   string         `json:"code" enum:"OVS1,OS1,OS2,OS3,OM1,OM2,OM3,OM4,OP1,OP2,OP3,OP4,SBVS1,SBS1,SBS2,SBP1,SBP2"`
	State  string         `json:"state" enum:"met,not_met,not_assessable"`
	Points int            `json:"points" doc:"What it adds if it is met"`
	Reason string         `json:"reason"`
	Values map[string]any `json:"values,omitempty"`
}

type assessor struct {
	*Subject
	knowledge *Knowledge
	gene      *Gene
	answers   map[string]*Criterion
}

func (a *assessor) answer(code, state, reason string, values ...any) {
	c := &Criterion{Code: code, State: state, Reason: reason}
	for pair := range slices.Chunk(values, 2) {
		if c.Values == nil {
			c.Values = map[string]any{}
		}
		c.Values[pair[0].(string)] = pair[1]
	}
	a.answers[code] = c
}

func (a *assessor) met(code, reason string, values ...any) { a.answer(code, "met", reason, values...) }

func (a *assessor) notMet(code, reason string, values ...any) {
	a.answer(code, "not_met", reason, values...)
}

func (a *assessor) open(code, reason string, values ...any) {
	a.answer(code, "not_assessable", reason, values...)
}
func (a *assessor) holds(code string) bool { return a.answers[code].State == "met" }

// exclusions are the guideline's: each code gives way to those after it. They are applied in this order.
var exclusions = [][]string{{"OM1", "OVS1", "OS1", "OS3"}, {"OM2", "OVS1"}, {"OM4", "OS1", "OS3", "OM1"}, {"OM3", "OM1", "OM4"}, {"SBS1", "SBVS1"}}

// Assess answers every criterion.
func (k *Knowledge) Assess(s *Subject) (Assessment, []Criterion) {
	a := &assessor{s, k, k.Gene(s.Gene), make(map[string]*Criterion, len(Codes))}
	a.null()
	a.length()
	own := a.ownEvidence()
	a.established(own)
	a.functional(own)
	a.hotspot()
	a.domain()
	a.residue()
	a.predictors()
	a.frequency()
	a.open("OP2", "by_hand")
	for _, codes := range exclusions {
		if i := slices.IndexFunc(codes[1:], a.holds); i >= 0 && a.holds(codes[0]) {
			a.notMet(codes[0], "gives_way", "code", codes[1+i])
		}
	}
	var result Assessment
	criteria := make([]Criterion, len(Codes))
	for i, code := range Codes {
		criteria[i] = *a.answers[code]
		if criteria[i].Points, _ = PointsOf(code); a.holds(code) {
			result.Points, result.Codes = result.Points+criteria[i].Points, append(result.Codes, code)
		}
	}
	result.Class = ClassOf(result.Points)
	return result, criteria
}
