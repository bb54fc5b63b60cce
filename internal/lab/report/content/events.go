package content

import (
	"fmt"
	"slices"
	"strings"

	"github.com/variantry/variantry/internal/genetics/repeat"
	"github.com/variantry/variantry/internal/lab/report/words"
)

// Events is the reported changes that are larger than a small variant.
type Events struct {
	CNVs       []CNV               `json:"cnv_variants"`
	Structural []StructuralVariant `json:"structural_variants"`
	// An empty list means "none reported" only where such changes were looked for.
	CNVsAssessed       bool `json:"cnv_assessed"`
	StructuralAssessed bool `json:"structural_assessed"`
	RepeatsAssessed    bool `json:"repeats_assessed,omitempty"`
	TargetedAssessed   bool `json:"targeted_assessed,omitempty"`
	WithheldEvents     int  `json:"withheld_events,omitempty" doc:"Those that are marked as secondary findings, and left out for want of consent"`

	Depth *DepthLimits `json:"cnv_limits,omitempty" doc:"Present if a CNV analysis has called the sample"`
}

// CNV is a reported copy-number change.
type CNV struct {
	Identifier      string    `json:"identifier"`
	CopyNumber      *int      `json:"copy_number"`
	GeneSymbol      string    `json:"gene_symbol" doc:"Several are joined by commas"`
	RelatedDiseases []Disease `json:"related_diseases"`
	Pathogenicity   string    `json:"pathogenicity"`
	Type            string    `json:"cnv_type,omitempty" enum:"DEL,DUP" doc:"Left out for a targeted caller's count of copies"`
	Judged
}

// StructuralVariant is a reported rearrangement or repeat expansion.
type StructuralVariant struct {
	Type            string    `json:"sv_type" doc:"DEL, DUP, INV, INS, BND, CNV, STR, FUSION, or TARGETED for a targeted caller's finding"`
	Identifier      string    `json:"identifier"`
	GeneInfo        string    `json:"gene_info"`
	RelatedDiseases []Disease `json:"related_diseases"`
	Pathogenicity   string    `json:"pathogenicity"`
	MiscInfo        string    `json:"misc_info"`
	Judged
}

// Judged is what a marked event has besides. A demo report's events, and those of the first reports, lack it.
type Judged struct {
	Hash        string `json:"hash,omitempty"`
	Role        string `json:"type,omitempty" enum:"primary,secondary,incidental"`
	Unconfirmed bool   `json:"unconfirmed,omitempty" doc:"The class has changed since the event was marked for this case"`
	Condition   string `json:"condition,omitempty"`
	Tier        string `json:"amp_tier,omitempty" doc:"In a tumour, the best of its genes"`

	Length     *int     `json:"length,omitempty"`
	Cytoband   string   `json:"cytoband,omitempty" doc:"Present where the identifier does not hold it"`
	MoreGenes  int      `json:"more_genes,omitempty" doc:"The genes that are not named"`
	Transcript string   `json:"transcript,omitempty"`
	Exons      string   `json:"exons,omitempty" doc:"Present where one gene is touched"`
	Syndromes  []string `json:"syndromes,omitempty"`

	Partners []FusionPartner `json:"partners,omitempty" doc:"A fusion's, the 5' one first"`
	Frame    string          `json:"frame,omitempty"`

	Alleles   []repeat.Allele `json:"repeat_alleles,omitempty"`
	Catalogue *repeat.Locus   `json:"catalogue,omitempty"`

	Evidence     []string      `json:"evidence,omitempty" doc:"The ClinGen codes behind the class, with their points"`
	CaseEvidence *CaseEvidence `json:"case_evidence,omitempty"`
	Callers      []string      `json:"callers,omitempty"`
	Flags        []string      `json:"flags,omitempty"`
	Checks       []Check       `json:"evaluations,omitempty"`
	Failed       bool          `json:"failed,omitempty" doc:"The caller's own filter failed it"`
	Artefact     bool          `json:"artefact,omitempty"`
}

// FusionPartner is one side of a reported fusion.
type FusionPartner struct {
	Gene       string `json:"gene_symbol"`
	Transcript string `json:"transcript,omitempty"`
	Exon       int    `json:"exon,omitempty"`
	Breakpoint string `json:"breakpoint"`
}

// asFinding has an event meet the checks and the wording that a small variant does.
func (j *Judged) asFinding(identifier, class string) Finding {
	f := Finding{
		Hash: j.Hash, HGVSc: identifier, Pathogenicity: class, Confirmed: !j.Unconfirmed, Checks: j.Checks, Artefact: j.Artefact, CaseEvidence: j.CaseEvidence,
	}
	if j.Failed {
		f.Confidence = "Low"
	}
	return f
}

// Standing words how sure the call is.
func (j *Judged) Standing(w words.Words) []string { return new(j.asFinding("", "")).Standing(w) }

// RoleName words a secondary or an incidental finding as such.
func (j *Judged) RoleName(w words.Words) string {
	if j.Role == "" || j.Role == "primary" {
		return ""
	}
	return w.Say("result." + j.Role)
}

// findings returns the events in the form in which they are checked, and counts the primary ones.
func (e *Events) findings() (all []Finding, primary int) {
	add := func(j *Judged, identifier, class string) {
		if all = append(all, j.asFinding(identifier, class)); j.Role == "" || j.Role == "primary" {
			primary++
		}
	}
	for _, v := range e.CNVs {
		add(&v.Judged, v.Identifier, v.Pathogenicity)
	}
	for _, v := range e.Structural {
		add(&v.Judged, v.Identifier, v.Pathogenicity)
	}
	return all, primary
}

// Facts words an event's size and place, or a repeat's alleles against the catalogue's ranges.
func (j *Judged) Facts(w words.Words) (facts []string) {
	if j.Length != nil {
		facts = append(facts, w.Say("event.length", "bases", w.Count(*j.Length)))
	}
	if facts = append(facts, j.Cytoband); j.Exons != "" {
		facts = append(facts, j.Transcript+" "+w.Within(w.Say("exon", "number", j.Exons)))
	}
	for _, p := range j.Partners {
		if p.Transcript == "" {
			facts = append(facts, p.Gene+", "+p.Breakpoint)
		} else {
			facts = append(facts, p.Gene+" "+p.Transcript+" "+w.Within(w.Say("exon", "number", fmt.Sprint(p.Exon)))+", "+p.Breakpoint)
		}
	}
	if j.Frame != "" {
		facts = append(facts, w.Term("frame.", j.Frame))
	}
	for _, a := range j.Alleles {
		if a.Status != repeat.OtherMotif && a.Status != repeat.Uncatalogued {
			facts = append(facts, w.Counted("event.repeats", a.Count)+" ("+w.Say("repeat."+a.Status)+")")
		}
	}
	if l := j.Catalogue; l != nil && len(j.Alleles) > 0 && j.Alleles[0].Status != repeat.OtherMotif {
		var ranges []string
		for i, r := range []*repeat.Range{l.Normal, l.Intermediate, l.Pathogenic} {
			name := w.Say("repeat." + []string{repeat.Normal, repeat.Intermediate, repeat.Pathogenic}[i])
			if r != nil && r == l.Pathogenic && l.Status(r.Max+1) == repeat.Pathogenic && l.Status(r.Min+1) == repeat.Pathogenic {
				ranges = append(ranges, fmt.Sprintf("%s ≥%d", name, r.Min))
			} else if r != nil {
				ranges = append(ranges, fmt.Sprintf("%s %d–%d", name, r.Min, r.Max))
			}
		}
		facts = append(facts, w.Say("event.ranges", "ranges", strings.Join(ranges, ", ")))
	}
	return slices.DeleteFunc(facts, func(fact string) bool { return fact == "" })
}

// DraftEvents words each structural variant's facts, and adds the section of a reported event to a design that has none,
// such as a tumour's.
func (d *Data) DraftEvents(w words.Words) {
	for i := range d.Structural {
		d.Structural[i].MiscInfo = strings.Join(d.Structural[i].Facts(w), "; ")
	}
	for i, component := range []string{StructuralVariants, CopyNumber} {
		place := func(of string) int {
			return slices.IndexFunc(d.Components, func(s Section) bool { return s.Component == of })
		}
		if []int{len(d.Structural), len(d.CNVs)}[i] > 0 && place(component) < 0 {
			after := max(place(Variants), place(CopyNumber), place(CaseDetails), 0)
			d.Components = slices.Insert(d.Components, after+1, Outline(w, SectionsOf(component), d.Type)[1])
		}
	}
}
