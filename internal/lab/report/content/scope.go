package content

import (
	"cmp"
	"slices"
	"strings"

	"github.com/variantry/variantry/internal/genetics/somatic"
	"github.com/variantry/variantry/internal/lab/kit"
	"github.com/variantry/variantry/internal/lab/report/words"
)

// The small variants that a sample's file can lack.
const (
	NoIndels          = "indels"
	NoSNVs            = "snvs"
	OnlyTargeted      = "untargeted"
	OnlyMitochondrial = "nuclear"
	NoneInSet         = "geneset"
	NoCalls           = "all"
)

// Scope is what a sample's files could show. A frozen version's FHIR conclusion is worded at each export, so one without
// a Scope must keep the sentences of its PDF.
type Scope struct {
	Uncalled   string `json:"uncalled,omitempty" enum:"indels,snvs,untargeted,nuclear,geneset,all" doc:"The small variants that the file lacks: insertions and deletions, single-base changes, all but those of targeted callers, all but mitochondrial ones, those in the gene set, or all"`
	Also       string `json:"also_uncalled,omitempty" enum:"nuclear,geneset,all" doc:"Where it has no calls, if it also lacks a kind of them"`
	RNAFusions bool   `json:"rna_fusions_assessed"`
}

// uncalled returns all that the file lacks.
func (d *Data) uncalled() []string {
	scope := cmp.Or(d.Scope, &Scope{})
	return slices.DeleteFunc([]string{scope.Uncalled, scope.Also}, func(lack string) bool { return lack == "" })
}

func (d *Data) hasTumourScope() bool { return d.Scope != nil && d.IsSomatic() }

// NegativeText says what a negative result means.
func (d *Data) NegativeText(w words.Words) string {
	if d.hasTumourScope() {
		return w.Say("result.negative_text.tumour")
	}
	return w.Say("result.negative_text")
}

// Caveats words what casts doubt on any result of the sample. They stand under the result, whatever the template.
func (d *Data) Caveats(w words.Words) (sentences []string) {
	if d.Scope == nil {
		return nil
	}
	if failed := d.Quality.FailedLimits(w); failed != "" {
		sentences = append(sentences, w.Say("uncovered.quality")+" "+failed+".")
	}
	if d.Analysis.PartialSequence {
		sentences = append(sentences, w.Say("uncovered.partial_sequence"))
	}
	for _, lack := range d.uncalled() {
		sentences = append(sentences, w.Say("uncovered."+lack))
	}
	return sentences
}

// Covered says what was assessed.
func (d *Data) Covered(w words.Words) string {
	key := cmp.Or(map[string]string{"": "covered.small", NoIndels: "covered.snvs", NoSNVs: "covered.indels"}[strings.Join(d.uncalled(), " ")], "covered.given")
	calls := w.Counted("covered.calls", d.ImportSummary.Variants)
	if d.Scope == nil {
		calls = w.Say("covered.calls.many", "count", w.Count(d.ImportSummary.Variants))
	}
	sentences := []string{w.Say(key, "calls", calls)}
	if used := d.Analysis.Kit; used != nil && used.Slug == kit.VCF.Slug {
		sentences = append(sentences, w.Say("covered.file"))
	} else if used != nil {
		sentences = append(sentences, w.Say("covered.kit", "kit", used.Name))
	}
	if d.Analysis.GeneSetID != 0 {
		sentences = append(sentences, w.Say("covered.set", "set", d.GeneSet.Name))
	}
	if d.CNVsAssessed && d.Depth.Doubt(w) == "" {
		sentences = append(sentences, w.Say("covered.cnv"))
	}
	if d.StructuralAssessed {
		sentences = append(sentences, w.Say("covered.structural"))
	}
	if d.hasTumourScope() && d.Scope.RNAFusions {
		sentences = append(sentences, w.Say("covered.rna_fusions"))
	}
	if d.RepeatsAssessed {
		sentences = append(sentences, w.Say("covered.repeats"))
	}
	if d.TargetedAssessed {
		sentences = append(sentences, w.Say("covered.targeted"))
	}
	return words.Join(" ", append(sentences, d.MorbidGeneCoverage)...)
}

// NotCovered says what was not, besides the caveats.
func (d *Data) NotCovered(w words.Words) string {
	sentences := []string{w.Say("uncovered.depth")}
	if d.Quality.Coverage == nil {
		sentences = []string{w.Say("uncovered.regions")}
	}
	if d.Scope == nil && slices.ContainsFunc(d.Quality.Figures, func(f QualityFigure) bool { return f.Failed }) {
		sentences = append(sentences, w.Say("uncovered.quality"))
	}
	if !d.CNVsAssessed {
		sentences = append(sentences, w.Say("uncovered.cnv"))
	} else if limits := words.Join(" ", d.Depth.Doubt(w), d.Depth.Gaps(w)); limits != "" {
		sentences = append(sentences, limits)
	}
	if key := d.NotAssessedStructural(); key != "" {
		sentences = append(sentences, w.Say(key))
	}
	if d.hasTumourScope() {
		sentences = append(sentences, d.notAssessedInTumour(w)...)
	}
	return strings.Join(sentences, " ")
}

// NotAssessedStructural returns the key of the sentence on what the structural section could not show, if anything.
func (d *Data) NotAssessedStructural() string {
	if d.hasTumourScope() { // repeat expansions are no question to ask of a tumour
		return map[bool]string{false: "uncovered.dna_fusions"}[d.StructuralAssessed]
	}
	return map[[2]bool]string{{false, false}: "uncovered.structural", {true, false}: "uncovered.repeats", {false, true}: "uncovered.sv"}[[2]bool{d.StructuralAssessed, d.RepeatsAssessed}]
}

func (d *Data) hasBiomarker(marker string) bool {
	return slices.ContainsFunc(d.Biomarkers, func(b Biomarker) bool { return somatic.Mentions(b.Name, marker) })
}

// HasTMB reports whether one was computed or entered.
func (d *Data) HasTMB() bool { return d.hasBiomarker(somatic.TMB) }

func (d *Data) notAssessedInTumour(w words.Words) (sentences []string) {
	if !d.Scope.RNAFusions {
		sentences = append(sentences, w.Say("uncovered.rna_fusions"))
	}
	if !d.hasBiomarker(somatic.MSI) {
		sentences = append(sentences, w.Say("uncovered.msi"))
	}
	if !d.HasTMB() {
		sentences = append(sentences, w.Say("uncovered.tmb"))
	}
	if d.PatientDetails.SecondaryConsent == "refused" { // a tumour's report has no section that says so
		sentences = append(sentences, w.Say("consent.refused"))
	}
	return sentences
}

// AnalysedNote counts a tumour's calls, of the kinds that were assessed.
func (d *Data) AnalysedNote(w words.Words) string {
	a, inRNA := d.Analysed, cmp.Or(d.Scope, &Scope{}).RNAFusions
	parts := []string{w.Counted("analysed.variants", a.Variants)}
	switch fusions := w.Counted("analysed.fusions", a.Fusions); {
	case inRNA:
		parts = append(parts, fusions)
	case d.StructuralAssessed:
		parts = append(parts, w.Say("analysed.in_dna", "fusions", fusions))
	}
	if d.CNVsAssessed {
		parts = append(parts, w.Counted("analysed.cnvs", a.CNVs))
	}
	if a.Biomarkers > 0 {
		parts = append(parts, w.Counted("analysed.biomarkers", a.Biomarkers))
	}
	list := parts[len(parts)-1]
	if len(parts) > 1 {
		list = w.Say("and", "first", strings.Join(parts[:len(parts)-1], ", "), "last", list)
	}
	return w.Say("analysed.all", "list", list)
}
