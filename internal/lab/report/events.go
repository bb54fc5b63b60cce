package report

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/variantry/variantry/internal/engine/events"
	"github.com/variantry/variantry/internal/engine/field"
	"github.com/variantry/variantry/internal/engine/interpret"
	"github.com/variantry/variantry/internal/engine/reference"
	"github.com/variantry/variantry/internal/genetics/dosage"
	"github.com/variantry/variantry/internal/lab/analysis"
	"github.com/variantry/variantry/internal/lab/report/content"
	"github.com/variantry/variantry/internal/lab/review"
)

// addAssessed says which kinds of change the sample has calls for.
func (s *Service) addAssessed(ctx context.Context, a *analysis.Analysis, d *Data) error {
	forms, err := s.Review.AssessedForms(ctx, a, d.Analysis.AnnotationTag)
	d.CNVsAssessed, d.StructuralAssessed = slices.Contains(forms, events.CopyNumber), slices.Contains(forms, events.Structural)
	d.RepeatsAssessed, d.TargetedAssessed = slices.Contains(forms, events.Repeat), slices.Contains(forms, events.Paralog)
	d.Scope = &content.Scope{RNAFusions: slices.Contains(forms, events.Fusion)}
	if err == nil {
		err = s.addUncalled(ctx, a, d)
	}
	if err != nil || !d.CNVsAssessed || s.CNVs == nil {
		return err
	}
	limits, err := s.CNVs.LimitsOf(ctx, a, d.Analysis.AnnotationTag)
	if limits != nil {
		genes := slices.DeleteFunc(limits.Genes, func(symbol string) bool { return len(d.GeneSet.Genes) > 0 && !slices.Contains(d.GeneSet.Genes, symbol) })
		d.Depth = &content.DepthLimits{Unreliable: limits.Unreliable, Targets: limits.Targets, Uncallable: limits.Uncallable, Weak: limits.Weak, Genes: genes}
	}
	return err
}

// addEvents adds the marked variants that are not small, the most pathogenic first.
func (s *Service) addEvents(ctx context.Context, a *analysis.Analysis, d *Data, marked []*interpret.Event, marks map[string]review.Mark) error {
	if len(marked) == 0 {
		return nil
	}
	release, err := s.Analyses.Release(ctx, a, d.Analysis.AnnotationTag)
	if err != nil {
		return err
	}
	suspected, err := s.suspicionOf(ctx, a, release)
	if err := cmp.Or(err, s.Review.NameForTumour(ctx, a, d.Analysis.AnnotationTag, marked)); err != nil {
		return err
	}
	rank := func(e *interpret.Event) uint { return uint(slices.Index(field.Classes, cmp.Or(e.Verdict, e.Class))) } // no class sorts last
	slices.SortFunc(marked, func(x, y *interpret.Event) int {
		return cmp.Or(cmp.Compare(rank(x), rank(y)), interpret.InGenomeOrder(x, y), cmp.Compare(x.Hash, y.Hash))
	})
	for _, e := range marked {
		if marks[e.Hash].Type == "secondary" && !d.ConsentGiven() {
			d.WithheldEvents++
			continue
		}
		judged, err := s.judgedEvent(ctx, a, e, marks[e.Hash])
		if err != nil {
			return err
		}
		var diseases []content.Disease
		if !d.IsSomatic() { // a release knows inherited diseases only
			diseases = eventDiseases(release, suspected, e, judged.Condition)
		}
		class, genes := cmp.Or(e.Verdict, e.Class), e.Genes[:min(len(e.Genes), namedGenes)]
		if d.Oncogenicity && e.Verdict == "" { // ClinGen's scores are for constitutional changes
			class, judged.Evidence, judged.CaseEvidence = "", nil, nil
		}
		if judged.MoreGenes = len(e.Genes) - len(genes); e.Form == events.CopyNumber || e.Finding == "copies" {
			cnv := content.CNV{Identifier: cmp.Or(e.ISCN, e.ID), Type: e.CNVType, GeneSymbol: strings.Join(genes, ", "), RelatedDiseases: diseases, Pathogenicity: class, Judged: judged}
			if e.CopyNumber != nil && *e.CopyNumber == math.Trunc(*e.CopyNumber) {
				cnv.CopyNumber = new(int(*e.CopyNumber))
			}
			d.CNVs = append(d.CNVs, cnv)
			continue
		}
		kind := cmp.Or(e.SVType, map[events.Form]string{events.Repeat: "STR", events.Paralog: "TARGETED", events.Fusion: "FUSION"}[e.Form.Row()])
		if e.MateChrom != "" && len(e.StartGenes) > 0 && len(e.EndGenes) > 0 && !slices.Equal(e.StartGenes, e.EndGenes) {
			genes, judged.MoreGenes = []string{strings.Join(e.StartGenes, ", ") + " / " + strings.Join(e.EndGenes, ", ")}, 0
		}
		d.Structural = append(d.Structural, content.StructuralVariant{
			Type: kind, Identifier: cmp.Or(e.ISCN, e.ID), GeneInfo: strings.Join(genes, ", "), RelatedDiseases: diseases, Pathogenicity: class, Judged: judged,
		})
	}
	return nil
}

// A table's row names this many genes, those that matter most first, and the diseases of fewer.
const namedGenes, genesWithDiseases = 12, 4

func (s *Service) judgedEvent(ctx context.Context, a *analysis.Analysis, e *interpret.Event, mark review.Mark) (content.Judged, error) {
	j := content.Judged{
		Hash: e.Hash, Role: mark.Type, Unconfirmed: cmp.Or(e.Verdict, e.Class) != mark.Pathogenicity, Length: e.Length, Syndromes: e.Syndromes,
		Evidence: e.Evidence.Notation(), Failed: e.Status == "FAIL", Artefact: e.Label == "artefact", Callers: e.Callers, Alleles: e.Alleles, Catalogue: e.Repeat,
		Flags: slices.DeleteFunc(slices.Clone(e.Flags), func(flag string) bool { return flag == "carrier" && a.Type().IsSomatic() }),
	}
	for _, p := range e.Partners {
		j.Frame, j.Partners = e.Frame, append(j.Partners, content.FusionPartner{Gene: p.Gene, Transcript: p.Transcript, Exon: p.Exon, Breakpoint: fmt.Sprintf("%s:%d", p.Chrom, p.Pos)})
	}
	if e.ISCN == "" {
		j.Cytoband = e.Cytoband
	}
	if len(e.Genes) == 1 && len(e.Effects) == 1 && e.Exons != "" {
		j.Transcript, j.Exons = e.Effects[0].Transcript, e.Exons
	}
	verdicts, verdictErr := s.Review.Verdicts(ctx, a, []string{e.Hash})
	evaluations, evaluationErr := s.Review.Evaluations(ctx, a, []string{e.Hash})
	forCase, _, evidenceErr := s.Review.CaseScoring(ctx, a, e)
	if history := verdicts[e.Hash]; e.Verdict != "" && len(history) > 0 {
		j.Evidence, j.Condition = history[0].Evidence, history[0].Condition
	}
	if forCase != nil {
		differs := forCase.Class != content.GuidelineClass(cmp.Or(e.Verdict, e.Class))
		j.CaseEvidence = &content.CaseEvidence{Codes: forCase.Notation, Class: forCase.Class, Differs: differs}
	}
	for _, evaluation := range evaluations {
		j.Checks = append(j.Checks, content.Check{Method: evaluation.Method, Result: evaluation.Evaluation})
	}
	return j, cmp.Or(verdictErr, evaluationErr, evidenceErr)
}

// eventDiseases gives a repeat its catalogue's disease, and any other event the likeliest of each of its leading genes. A
// whole gene that is gained has its diseases named only if it is sensitive to that.
func eventDiseases(release *reference.Release, suspected suspicion, e *interpret.Event, condition string) (diseases []content.Disease) {
	if e.Form == events.Repeat {
		if e.Class != "" {
			diseases = []content.Disease{{Name: e.Repeat.Disease, Inheritance: e.Repeat.Inheritance}}
		}
		return diseases
	}
	symbols := e.Genes
	if len(e.Effects) > 0 {
		symbols = nil
		for _, g := range e.Effects {
			sensitive := g.TS != nil && *g.TS > 0 && *g.TS <= dosage.Established
			if len(g.Diseases) > 0 && g.Effect != "inverted" && (g.Effect != "whole_gain" || sensitive) && !slices.Contains(symbols, g.Gene) {
				symbols = append(symbols, g.Gene)
			}
		}
	}
	like := &content.Finding{Condition: condition, Genotype: map[bool]string{true: "hom", false: "het"}[slices.Contains(e.Flags, "both_copies")]}
	for _, symbol := range symbols[:min(len(symbols), genesWithDiseases)] {
		g, _ := release.FindGene(symbol)
		ofGene := suspected.diseases(release.Gene(g), like)
		if len(symbols) > 1 {
			ofGene = ofGene[:min(1, len(ofGene))]
		}
		for _, disease := range ofGene {
			if !slices.ContainsFunc(diseases, func(listed content.Disease) bool { return listed.Name == disease.Name }) {
				diseases = append(diseases, disease)
			}
		}
	}
	return diseases
}
