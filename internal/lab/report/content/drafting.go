package content

import (
	"slices"
	"strings"

	"github.com/variantry/variantry/internal/genetics/oncology"
	"github.com/variantry/variantry/internal/lab/report/words"
)

// effects maps a consequence to the sentence that describes it.
var effects = map[string]string{
	"stop_gained": "stop", "frameshift_variant": "frameshift", "splice_acceptor_variant": "splice", "splice_donor_variant": "splice",
	"missense_variant": "missense", "inframe_insertion": "inframe", "inframe_deletion": "inframe", "synonymous_variant": "synonymous",
}

// DraftInterpretations words each finding's evidence. A draft states only what the data holds.
func (d *Data) DraftInterpretations(w words.Words) {
	inGene := map[string]int{}
	for _, f := range slices.Concat(d.Variants, d.Secondary, d.Incidental) {
		if !f.Harmless() {
			inGene[f.GeneSymbol]++
		}
	}
	for _, list := range [][]Finding{d.Variants, d.Secondary, d.Incidental} {
		for i := range list {
			f := &list[i]
			f.Drafted = words.Join(" ",
				d.observation(w, f), origin(w, f), effect(w, f), otherCopy(w, f), population(w, f), inClinVar(w, f), criteria(w, f), d.conclusion(w, f), d.recessive(w, f, inGene[f.GeneSymbol]))
			f.Interpretation = f.Drafted
		}
	}
}

func (d *Data) observation(w words.Words, f *Finding) string {
	state := w.Within(f.State(w))
	if d.IsSomatic() || f.Genotype == "" {
		if state = w.Say("draft.state_unknown"); f.Fraction != nil {
			state = w.Say("draft.fraction", "percent", w.Percent(100**f.Fraction))
		}
	}
	if f.GeneSymbol == "" || f.HGVSc == "" {
		return w.Say("draft.found_at", "variant", f.Locus(), "state", state)
	}
	return w.Say("draft.found", "variant", words.Join(":", f.Sequence(), f.HGVSc), "gene", f.GeneSymbol, "state", state)
}

func effect(w words.Words, f *Finding) string {
	if len(f.Consequence) == 0 {
		return ""
	}
	sentence := w.Say("draft.effect.other", "effect", w.List("consequence.", f.Consequence, ", "))
	if kind, found := effects[f.Consequence[0]]; found && (f.HGVSp != "" || kind == "splice") {
		sentence = w.Say("draft.effect."+kind, "protein", f.HGVSp)
	}
	if f.Joint != nil && f.Joint.Phased {
		return w.Say("draft.joint", "others", strings.Join(f.Joint.With, ", ")) + " " + sentence
	}
	return sentence
}

func origin(w words.Words, f *Finding) string {
	if f.Origin == "" {
		return ""
	}
	return w.Say("draft.origin." + f.Origin)
}

func otherCopy(w words.Words, f *Finding) string {
	if f.OtherCopy == "" {
		return ""
	}
	return w.Say("other_copy", "change", f.OtherCopy) + "."
}

func population(w words.Words, f *Finding) string {
	switch frequency := f.MaxAlleleFrequency; {
	case frequency == nil:
		return w.Say("draft.frequency.unknown")
	case *frequency == 0:
		return w.Say("draft.frequency.absent")
	}
	return w.Say("draft.frequency.known", "frequency", w.Frequency(f.MaxAlleleFrequency))
}

// inClinVar says nothing of a variant without a record, because the release may hold only a part of ClinVar.
func inClinVar(w words.Words, f *Finding) string {
	if f.ClinVarStars == nil {
		return ""
	}
	return w.Say("draft.clinvar", "class", w.List("clinvar.", f.ClinVar, " / "), "stars", w.Say("stars", "count", *f.ClinVarStars))
}

// criteria words the codes behind the reported class: the case's own where they give that class.
func criteria(w words.Words, f *Finding) string {
	codes := f.Evidence
	if forCase := f.CaseEvidence; forCase != nil && !forCase.Differs && (f.ClassOrigin != "verdict" || len(codes) == 0) {
		codes = forCase.Codes
	}
	var met []string
	for _, notation := range codes {
		code, _, _ := strings.Cut(notation, "_")
		met = append(met, w.Say("code."+code)+" ("+notation+")")
	}
	if len(met) == 0 {
		return ""
	} else if oncology.IsCode(codes[0]) {
		return w.Say("draft.criteria.oncogenicity", "criteria", strings.Join(met, "; "))
	}
	return w.Say("draft.criteria", "criteria", strings.Join(met, "; "))
}

func (d *Data) conclusion(w words.Words, f *Finding) string {
	sentence := w.Say("draft.class." + d.classKey(f.Pathogenicity))
	if d.Oncogenicity && GuidelineClass(f.Pathogenicity) == "VUS" { // it can still resist a drug
		sentence = w.Say("draft.class.oncogenic.VUS")
	}
	if f.Tier != "" {
		sentence += " " + w.Say("draft.tier", "tier", f.Tier)
	}
	if f.Condition != "" {
		sentence += " " + w.Say("draft.condition", "condition", f.Condition)
	}
	return sentence
}

// Harmless reports whether the finding is classed as doing no harm.
func (f *Finding) Harmless() bool { return slices.Contains([]string{"LB", "B", "N"}, f.Pathogenicity) }

// recessive says what a heterozygous variant lacks for a recessive diagnosis: a second one, or their phase. inGene counts
// the gene's reported variants that may do harm.
func (d *Data) recessive(w words.Words, f *Finding, inGene int) string {
	var modes []string
	for _, disease := range f.RelatedDiseases {
		modes = append(modes, disease.Inheritance...)
	}
	switch {
	case f.Beside == WithinLoss:
		return w.Say("draft.within_loss", "gene", f.GeneSymbol)
	case d.IsSomatic() || f.Genotype != "het" || f.ByFraction != "" || f.Harmless() || !slices.Contains(modes, "AR") || f.Joint != nil && f.Joint.Phased:
		return ""
	case f.Beside == InSameGene && f.Phase != "trans":
		return w.Say("draft.two", "gene", f.GeneSymbol)
	case inGene > 1 && f.Phase != "":
		return w.Say("draft."+f.Phase, "gene", f.GeneSymbol)
	case inGene > 1:
		return w.Say("draft.two", "gene", f.GeneSymbol)
	case len(slices.Compact(modes)) == 1 && (f.Pathogenicity == "P" || f.Pathogenicity == "LP"):
		return w.Say("draft.carrier", "gene", f.GeneSymbol)
	}
	return ""
}

// DraftGene words what a release knows of a gene. The names of genes and diseases are the sources' own, in English.
func DraftGene(w words.Words, symbol, name string, diseases []Disease) string {
	if name != "" {
		symbol += " (" + name + ")"
	}
	if len(diseases) == 0 {
		return w.Say("draft.gene.none", "gene", symbol)
	}
	described := make([]string, len(diseases))
	for i, disease := range diseases {
		facts := words.Join(", ", disease.ID, w.List("inheritance.", disease.Inheritance, " / "))
		if disease.Validity != "" {
			facts = words.Join(", ", facts, w.Say("draft.gene.validity", "validity", w.Term("validity.", disease.Validity)))
		}
		if described[i] = disease.Name; facts != "" {
			described[i] += " (" + facts + ")"
		}
	}
	return w.Say("draft.gene.diseases", "gene", symbol, "diseases", strings.Join(described, "; "))
}

// DraftMethod writes the fixed paragraphs on the method from the analysis.
func (d *Data) DraftMethod(w words.Words) {
	if d.Kind == KindFailed {
		return
	}
	summary := &d.ImportSummary
	calls := w.Say("method.calls", "assembly", d.Analysis.Assembly, "read", w.Count(summary.RecordsRead), "kept", w.Count(summary.RecordsKept), "variants", w.Count(summary.Variants))
	if tools := d.Analysis.Tools; len(tools) > 0 {
		calls = w.Say("method.reads", "tools", strings.Join(tools, ", ")) + " " + calls
	}
	if skipped := summary.RecordsRead - summary.RecordsKept; skipped > 0 {
		calls += " " + w.Say("method.skipped", "skipped", w.Count(skipped))
	}
	if summary.Caller != "" {
		calls += " " + w.Say("method.caller", "caller", summary.Caller)
	}
	annotation := w.Say("method.annotation", "software", d.Software, "release", d.Release)
	if d.Oncogenicity {
		annotation += " " + w.Say("method.oncogenicity")
	} else if d.RuleSet != "" {
		annotation += " " + w.Say("method.rules", "rules", w.Say("rules."+d.RuleSet), "version", d.RulesVersion)
	}
	if slices.ContainsFunc(d.CNVs, func(v CNV) bool { return len(v.Evidence) > 0 }) ||
		slices.ContainsFunc(d.Structural, func(v StructuralVariant) bool { return len(v.Evidence) > 0 }) {
		annotation += " " + w.Say("method.dosage")
	}
	d.Method.Fixed = []string{calls, annotation, words.Join(" ", strings.Join(d.Caveats(w), " "), d.NotCovered(w), w.Say("method.limits"))}
}
