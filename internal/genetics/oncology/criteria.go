package oncology

import (
	"slices"
	"strings"

	"github.com/variantry/variantry/internal/genetics/acmg"
	"github.com/variantry/variantry/internal/genetics/consequence"
	"github.com/variantry/variantry/internal/genetics/population"
)

func (a *assessor) null() {
	citations := []any{"oncogene", a.gene.Citations.Oncogene, "suppressor", a.gene.Citations.Suppressor}
	switch {
	case a.Spared:
		a.notMet("OVS1", "protein_spared")
	case !a.Null && a.NeedsSequence:
		a.open("OVS1", "needs_sequence")
	case !a.Null:
		a.notMet("OVS1", "not_null")
	case a.Doubted:
		a.notMet("OVS1", "clinvar_benign")
	case a.gene.Role.Suppresses():
		a.met("OVS1", "null_in_suppressor", citations...)
	case a.gene.Role == Oncogene:
		a.notMet("OVS1", "oncogene", citations...)
	default:
		a.open("OVS1", "no_role", citations...)
	}
}

func (a *assessor) length() {
	switch resized, extended := a.altersResidues() && a.Terms&inFrame != 0, a.Terms&consequence.StopLost != 0; {
	case !resized && !extended:
		a.notMet("OM2", "length_kept")
	case a.gene.Role == NoRole:
		a.open("OM2", "no_role", "oncogene", a.gene.Citations.Oncogene, "suppressor", a.gene.Citations.Suppressor)
	case resized:
		a.met("OM2", "in_frame")
	case a.gene.Role.Suppresses():
		a.met("OM2", "stop_lost")
	default:
		a.notMet("OM2", "stop_lost_in_oncogene")
	}
}

// ownEvidence returns the evidence that names this change or its codon, and needs no other alteration.
func (a *assessor) ownEvidence() (own []Claim) {
	for _, r := range a.knowledge.rules[a.Gene] {
		closest := noMatch
		for _, t := range r.profile.terms() {
			if t.form > codonForm || r.profile.term == nil && r.profile.operator != "OR" {
				continue
			} else if m := a.knowledge.match(t, &a.Alteration); m.rank() < closest.rank() {
				closest = m
			}
		}
		if closest != noMatch {
			own = append(own, Claim{Evidence: r.Evidence, Match: closest})
		}
	}
	return own
}

// establishes reports whether evidence shows its change to drive tumours: it was judged so, or patients who have it
// respond to a therapy or get a diagnosis. Resistance shows no such thing.
func (e *Evidence) establishes() bool {
	judged := e.Type == Oncogenic && strings.HasPrefix(e.ID, "AID") && e.Significance == "oncogenic"
	return e.Supports && (judged || e.Grade <= "B" && e.Grade != "" && (e.recommends() || e.Type == Diagnostic && e.Significance == "positive"))
}

// soundStars is the review status from which a pathogenic variant counts as established.
const soundStars = 2

// established believes evidence on a whole codon, or ClinVar's on a gene that is no suppressor, only for a change that
// tumours are seen to have again and again.
func (a *assessor) established(own []Claim) {
	_, samples := a.knowledge.HotspotOf(&a.Alteration)
	recurs := samples > 1
	establishes := func(c Claim) bool { return c.establishes() && (c.Match != ByCodon || recurs) }
	same := func(p acmg.Precedent) bool { return p.Stars >= soundStars && string(p.Becomes) == a.Edit.Inserted }
	switch evidence, precedent := slices.IndexFunc(own, establishes), slices.IndexFunc(a.Precedents, same); {
	case a.NeedsSequence:
		a.open("OS1", "needs_sequence")
	case !a.altersResidues():
		a.notMet("OS1", "no_residue_change")
	case evidence >= 0 && !a.Doubted && a.Frequency.V < commonFrequency:
		a.met("OS1", "civic_established", "evidence", own[evidence].ID)
	case precedent >= 0 && (recurs || a.gene.Role.Suppresses()):
		a.met("OS1", "clinvar_same_change", "id", a.Precedents[precedent].VariationID, "stars", a.Precedents[precedent].Stars)
	case a.knowledge.Date == "":
		a.open("OS1", "no_civic")
	default:
		a.notMet("OS1", "not_established")
	}
}

// functional goes by CIViC's curated assays, if they are well rated and agree. Any others are for a person to enter.
func (a *assessor) functional(own []Claim) {
	const sound = 3
	var active, inert []string
	ofAllele := false
	for _, e := range own {
		switch {
		case e.Match == ByCodon || e.Rating < sound || e.Grade != "D" || e.Flagged:
		case e.Type == Oncogenic && !e.Supports, e.Type == Functional && e.Supports && e.Significance == "unaltered_function":
			inert = append(inert, e.ID)
		case e.Type == Oncogenic && e.Significance == "oncogenicity", e.Type == Functional && e.Supports && e.Significance != "unknown" &&
			(e.Significance != "loss_of_function" || a.gene.Role != Oncogene):
			active, ofAllele = append(active, e.ID), ofAllele || e.Match == ByAllele
		}
	}
	for code, ids := range map[string][]string{"OS2": active, "SBS2": inert} {
		switch {
		case len(active) > 0 && len(inert) > 0:
			a.open(code, "assays_disagree", "evidence", strings.Join(slices.Concat(active, inert), ", "))
		case len(ids) == 0:
			a.open(code, "by_hand")
		case code == "OS2" && a.holds("OS1") && !ofAllele: // beside OS1, the assay must be of the very base change
			a.open(code, "assay_beside_os1", "evidence", strings.Join(ids, ", "))
		default:
			a.met(code, "civic_assay", "evidence", strings.Join(ids, ", "))
		}
	}
}

func (a *assessor) hotspot() {
	const atResidue, ofChange = 50, 10
	hotspot, same := a.knowledge.HotspotOf(&a.Alteration)
	for _, code := range []string{"OS3", "OM3", "OP3"} {
		switch {
		case !a.knowledge.HasHotspots:
			a.open(code, "no_hotspots")
			continue
		case hotspot == nil && a.NeedsSequence:
			a.open(code, "needs_sequence")
			continue
		case hotspot == nil:
			a.notMet(code, "no_hotspot")
			continue
		}
		values := []any{"samples", hotspot.Samples, "same", same}
		switch holds := map[string]bool{"OS3": same >= ofChange && hotspot.Samples >= atResidue, "OM3": same >= ofChange && hotspot.Samples < atResidue, "OP3": same < ofChange}[code]; {
		case !holds:
			a.notMet(code, "hotspot", values...)
		case code == "OS3" && a.holds("OS1") && hotspot.Codons[a.Codon] < ofChange: // beside OS1, the very base change must recur
			a.notMet(code, "gives_way", "code", "OS1")
		default:
			a.met(code, "hotspot", values...)
		}
	}
}

// domain takes a domain's critical part to be where pathogenic changes gather, or the surroundings of a strong hotspot.
func (a *assessor) domain() {
	const near, strong = 2, 50
	beside := slices.ContainsFunc(a.gene.Hotspots, func(h Hotspot) bool {
		return h.Ref != 0 && h.Samples >= strong && a.Edit.First <= h.Last+near && a.Edit.Last >= h.First-near
	})
	switch {
	case a.NeedsSequence:
		a.open("OM1", "needs_sequence")
	case !a.altersResidues():
		a.notMet("OM1", "no_residue_change")
	case a.Domain == "":
		a.notMet("OM1", "no_domain")
	case beside:
		a.met("OM1", "domain_by_hotspot", "domain", a.Domain)
	case a.Clustered.V && a.gene.Role != NoRole:
		a.met("OM1", "domain_with_cluster", "domain", a.Domain)
	default:
		a.open("OM1", "domain_part_unknown", "domain", a.Domain)
	}
}

// residue looks for another missense change of the residue that is oncogenic, and no more drastic.
func (a *assessor) residue() {
	if a.NeedsSequence {
		a.open("OM4", "needs_sequence")
		return
	} else if !a.altersResidues() || a.Edit.Operation != "" || len(a.Edit.Inserted) != 1 {
		a.notMet("OM4", "not_missense")
		return
	}
	var others []byte
	for _, p := range a.Precedents {
		if p.Stars >= soundStars && a.gene.Role.Suppresses() {
			others = append(others, p.Becomes)
		}
	}
	for _, r := range a.knowledge.rules[a.Gene] {
		if t := r.profile.term; t != nil && t.form == editForm && r.establishes() {
			for _, e := range t.edits {
				if e.First == a.Edit.First && e.Ref == a.Edit.Ref && e.Operation == "" {
					others = append(others, e.Inserted[0])
				}
			}
		}
	}
	own := grantham(a.Edit.Ref, a.Edit.Inserted[0])
	others = slices.DeleteFunc(others, func(other byte) bool { return other == a.Edit.Inserted[0] || other == '*' })
	if len(others) == 0 {
		a.notMet("OM4", "no_other_change")
		return
	}
	mildest := slices.MinFunc(others, func(x, y byte) int { return grantham(a.Edit.Ref, x) - grantham(a.Edit.Ref, y) })
	values := []any{"other", string(mildest), "distance", own, "other_distance", grantham(a.Edit.Ref, mildest)}
	if own >= grantham(a.Edit.Ref, mildest) {
		a.met("OM4", "other_change", values...)
	} else {
		a.notMet("OM4", "other_change", values...)
	}
}

func (a *assessor) predictors() {
	used := len(a.Damaging) + len(a.Harmless) + len(a.Undecided)
	for code, agreeing := range map[string][]string{"OP1": a.Damaging, "SBP1": a.Harmless} {
		switch {
		case a.Null || a.Terms&consequence.Synonymous != 0 && code == "SBP1":
			a.notMet(code, "predictors_not_used")
		case used == 0:
			a.open(code, "no_predictors")
		case len(agreeing) == used:
			a.met(code, "predictors_agree", "predictors", strings.Join(agreeing, ", "))
		default:
			a.notMet(code, "predictors_differ", "predictors", strings.Join(slices.Concat(a.Damaging, a.Harmless, a.Undecided), ", "))
		}
	}
	switch {
	case a.Terms&consequence.Synonymous == 0:
		a.notMet("SBP2", "not_synonymous")
	case !a.Silent.Known:
		a.open("SBP2", "splicing_unknown")
	case a.Silent.V:
		a.met("SBP2", "silent")
	default:
		a.notMet("SBP2", "may_splice")
	}
}

const commonFrequency = 0.01

// frequency takes the highest continental group that is large enough to tell, or a source's whole if it has no groups.
func (a *assessor) frequency() {
	// Drivers of clonal haematopoiesis reach population data at up to about this frequency.
	const extremelyRare, veryCommon, fewestAlleles = 0.0001, 0.05, 2000
	highest, source := 0.0, ""
	for _, f := range a.Frequencies {
		counts := []population.Count{f.Count}
		for _, group := range f.Groups {
			if group.Group.Continental() {
				counts = append(counts, group.Count)
			}
		}
		for _, count := range counts {
			if !f.Filtered && count.AF > highest && count.AN.Or(fewestAlleles) >= fewestAlleles {
				highest, source = count.AF, f.Source
			}
		}
	}
	for code, holds := range map[string]bool{"SBVS1": highest > veryCommon, "SBS1": highest > commonFrequency, "OP4": a.Frequency.V <= extremelyRare && highest <= 5*extremelyRare} {
		reason, values := "absent", []any{}
		if source != "" {
			reason, values = "frequency", []any{"frequency", highest, "source", source}
		}
		switch {
		case !a.Frequency.Known:
			a.open(code, "frequency_unknown")
		case holds:
			a.met(code, reason, values...)
		default:
			a.notMet(code, reason, values...)
		}
	}
}
