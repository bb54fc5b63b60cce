package content

import (
	"cmp"
	"encoding/json"
	"slices"
	"strings"

	"github.com/variantry/variantry/internal/lab/report/words"
)

// Amendment says which version a report replaces, why, and what differs.
type Amendment struct {
	Replaces    int          `json:"replaces" doc:"That version's number"`
	Reason      string       `json:"reason"`
	Differences []Difference `json:"differences"`
}

// Difference is one change between two versions, in the later one's language.
type Difference struct {
	Kind    string `json:"kind" enum:"result,added,removed,class,variant,patient,text"`
	Subject string `json:"subject"`
	Before  string `json:"before" doc:"Empty for a text, which is only said to have changed"`
	After   string `json:"after"`
}

// Clinical reports whether the change is in what was found.
func (d Difference) Clinical() bool { return d.Kind != "patient" && d.Kind != "text" }

// Differences compares a report with an earlier version. Texts are compared only within one language and format.
func Differences(before, after *Data) []Difference {
	w, found := words.In(after.Lang), []Difference{}
	note := func(kind, subject, was, is string) {
		if was != is {
			found = append(found, Difference{kind, subject, was, is})
		}
	}
	note("result", w.Say("result.title"), w.Say("kind."+cmp.Or(before.Kind, KindFindings)), w.Say("kind."+after.Kind))
	was, is := before.entries(w), after.entries(w)
	for _, now := range is {
		if i := slices.IndexFunc(was, func(e entry) bool { return e.id == now.id }); i < 0 {
			note("added", now.name, w.Say("difference.absent"), now.class)
		} else {
			note("class", now.name, was[i].class, now.class)
			if before, after := differing(was[i].facts, now.facts); before != after {
				note("variant", now.name, cmp.Or(before, "–"), cmp.Or(after, "–"))
			}
		}
	}
	for _, old := range was {
		if !slices.ContainsFunc(is, func(e entry) bool { return e.id == old.id }) {
			note("removed", old.name, old.class, w.Say("difference.absent"))
		}
	}
	if before.Lang != after.Lang {
		note("patient", w.Say("patient.name"), cmp.Or(before.Patient(FieldName), "–"), cmp.Or(after.Patient(FieldName), "–"))
		return found
	}
	var labels []string
	for _, e := range slices.Concat(after.PatientInfo, before.PatientInfo) {
		if e.Field != FieldDate && !slices.Contains(labels, e.Key) {
			labels = append(labels, e.Key)
			note("patient", e.Key, before.labelled(e.Key), after.labelled(e.Key))
		}
	}
	note("patient", w.Say("patient.case_id"), before.Analysis.CaseLabel, after.Analysis.CaseLabel)
	if before.Format == after.Format {
		found = append(found, changedTexts(w, before, after)...)
	}
	return found
}

// entry is a reported change of any size, as it is compared.
type entry struct {
	id, name, class string
	facts           []string
}

// differing words those of two entries' facts that are not the same in both.
func differing(was, is []string) (before, after string) {
	only := func(these, others []string) string {
		return words.Join(", ", slices.DeleteFunc(slices.Clone(these), func(fact string) bool { return slices.Contains(others, fact) })...)
	}
	return only(was, is), only(is, was)
}

// TierName words a tumour's tier, if there is one.
func TierName(w words.Words, tier string) string {
	if tier == "" {
		return ""
	}
	return w.Say("tier", "tier", tier)
}

func (d *Data) entries(w words.Words) (entries []entry) {
	for i, list := range [][]Finding{d.Variants, d.Secondary, d.Incidental} {
		component := []string{Variants, SecondaryFindings, IncidentalFindings}[i]
		for _, f := range list {
			if component != SecondaryFindings || d.ConsentGiven() {
				facts := append([]string{w.Say("section." + component), f.Sequence(), f.HGVSp, f.State(w), f.Condition, TierName(w, f.Tier)}, f.Standing(w)...)
				entries = append(entries, entry{f.Hash, f.Name(), d.ClassName(w, f.Pathogenicity), facts})
			}
		}
	}
	for _, v := range d.CNVs {
		entries = append(entries, entry{"cnv" + v.Identifier, v.Identifier, d.ClassName(w, v.Pathogenicity), v.compared(w, v.GeneSymbol)})
	}
	for _, v := range d.Structural {
		entries = append(entries, entry{"sv" + v.Identifier, v.Identifier, d.ClassName(w, v.Pathogenicity), v.compared(w, v.GeneInfo)})
	}
	return entries
}

func (j *Judged) compared(w words.Words, genes string) []string {
	return append([]string{genes, j.RoleName(w), j.Condition, TierName(w, j.Tier)}, j.Standing(w)...)
}

func (d *Data) labelled(label string) string {
	var values []string
	for _, e := range d.PatientInfo {
		if e.Key == label && e.Value != nil {
			values = append(values, *e.Value)
		}
	}
	return cmp.Or(strings.Join(values, ", "), "–")
}

func changedTexts(w words.Words, before, after *Data) (found []Difference) {
	compare := func(subject string, was, is any) {
		a, _ := json.Marshal(was)
		if b, _ := json.Marshal(is); string(a) != string(b) {
			found = append(found, Difference{Kind: "text", Subject: subject, After: w.Say("difference.changed")})
		}
	}
	earlier := before.Findings()
	for _, f := range after.Findings() {
		if i := slices.IndexFunc(earlier, func(old Finding) bool { return old.Hash == f.Hash }); i >= 0 {
			compare(w.Say("difference.interpretation", "variant", f.Name()), earlier[i].Interpretation, f.Interpretation)
		}
	}
	for _, part := range []struct {
		key string
		of  func(*Data) any
	}{
		{"section." + Header, func(d *Data) any { return []any{d.Title, d.Subtitle, d.Logo} }},
		{"result.title", func(d *Data) any { return []any{d.Summary, d.FailureReason} }},
		{"section." + CaseDetails, func(d *Data) any { return []any{d.PatientDetails, d.Biomarkers} }},
		{"section." + Phenotypes, func(d *Data) any { return d.Phenotypes }},
		{"section." + AlterationSummary, func(d *Data) any { return d.Alterations }},
		{"section." + GeneDetails, func(d *Data) any { return d.Genes }},
		{"section." + DrugDetails, func(d *Data) any { return d.Drugs }},
		{"section." + GeneCoverage, func(d *Data) any { return d.Coverage }},
		{"section." + Literature, func(d *Data) any { return []any{d.Literature, d.References} }},
		{"section." + MethodAndLimits, func(d *Data) any { return d.Method }},
		{"section." + Closing, func(d *Data) any { return d.Footer }},
		{"difference.sections", func(d *Data) any { return []any{d.Components, d.Columns} }},
	} {
		compare(w.Say(part.key), part.of(before), part.of(after))
	}
	return found
}
