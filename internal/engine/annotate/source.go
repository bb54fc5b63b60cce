package annotate

import (
	"slices"
	"strings"

	"github.com/variantry/variantry/internal/genetics/acmg"
	"github.com/variantry/variantry/internal/genetics/somatic"
)

// signs gathers what tells a tumour's own variant from an inherited one and from an artefact.
func (c *classifier) signs(v *Variant) somatic.Signs {
	call := somatic.Call{
		Ref: v.Ref, Alt: v.Alt, Filter: v.Filter, AltDepth: v.AltDepth, NormalDepth: v.NormalDepth, NormalAltDepth: v.NormalAltDepth,
		Fraction: v.Fraction, Frequency: v.PublicFrequency, Biased: v.StrandBias || v.OneStrand, Run: v.homopolymer(),
	}
	pathogenic := v.ClinVar != nil && v.ClinVar.Pathogenic()
	if e := v.Effects[0]; e.Transcript != nil && (pathogenic || v.Oncogenicity.Class.Oncogenic()) {
		facts := v.Release.Gene(e.Transcript.Gene)
		listed, suppresses := len(facts.SecondaryFindings) > 0, c.knowledge().Gene(facts.Symbol).Role.Suppresses()
		call.Hereditary = listed && (c.knowledge().Concerns(facts.Symbol) || slices.Contains(acmg.CancerGenes, facts.Symbol)) ||
			suppresses && len(facts.DiseaseNames) > 0 && pathogenic
	}
	return call.Signs()
}

// homopolymer returns the length of the run of one base that an insertion or deletion lengthens or shortens.
func (v *Variant) homopolymer() int {
	const longest = 30
	change := v.Change()
	changed := change.Deleted + change.Inserted
	if change.Deleted != "" && change.Inserted != "" || changed == "" || strings.Trim(changed, changed[:1]) != "" {
		return 0
	}
	following := string(v.Release.Sequence.AppendBases(nil, v.Contig, v.Position+1, v.Position+longest))
	return len(following) - len(strings.TrimLeft(following, changed[:1]))
}
