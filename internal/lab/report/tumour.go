package report

import (
	"cmp"
	"context"
	"maps"
	"slices"
	"strings"

	"github.com/variantry/variantry/internal/engine/events"
	"github.com/variantry/variantry/internal/genetics/oncology"
	"github.com/variantry/variantry/internal/lab/analysis"
	"github.com/variantry/variantry/internal/lab/report/content"
	"github.com/variantry/variantry/internal/lab/report/words"
	"github.com/variantry/variantry/internal/lab/review"
)

// addTumour adds what the evidence says of a tumour's reported alterations. Those that are not reported still bear on them.
func (s *Service) addTumour(ctx context.Context, a *analysis.Analysis, d *Data) error {
	if !d.IsSomatic() || d.Kind == content.KindFailed {
		return nil
	}
	tag, tiers := d.Analysis.AnnotationTag, d.TierSlots()
	evidence, err := s.Review.TumourEvidence(ctx, a, review.Subjects{AnnotationTag: tag, Identifiers: slices.Collect(maps.Keys(tiers))})
	if err != nil {
		return err
	}
	release, releaseErr := s.Analyses.Release(ctx, a, tag)
	tables, tableErr := s.Review.EventTables(ctx, a, tag)
	markers, markerErr := s.Review.Biomarkers(ctx, a, review.BiomarkerRequest{AnnotationTag: tag})
	fusions, fusionErr := s.Review.Fusions(ctx, a, tag)
	if err := cmp.Or(releaseErr, tableErr, markerErr, fusionErr); err != nil {
		return err
	}
	w := words.In(d.Lang)
	if b := markers.Burden.Result; b != nil {
		level := w.Say("biomarker.per_megabase", "value", w.Number(b.Value, 1)) + " " + w.Say("biomarker.interval", "low", w.Number(b.Low, 1), "high", w.Number(b.High, 1))
		level = w.Say("biomarker.level."+markers.Results[0].Level) + ": " + level // the computed one is listed first
		d.Biomarkers = slices.Insert(d.Biomarkers, 0, content.Biomarker{Name: "TMB", Level: level})
	}
	d.Analysed = &content.Analysed{Variants: d.ImportSummary.Variants, Fusions: len(fusions), TMBWithheld: markers.Burden.Result == nil}
	for _, table := range tables {
		if table.Form == events.CopyNumber {
			d.Analysed.CNVs += table.Count
		}
	}
	if d.KnowledgeDate = evidence.Date; evidence.Type != nil {
		d.TumourType = evidence.Type.Name + " (" + evidence.Type.Code + ")"
		if i := slices.IndexFunc(d.PatientInfo, func(e content.PatientEntry) bool { return e.Field == "cancer_name" }); d.PatientInfo[i].Value == nil {
			d.PatientInfo[i].Value = &evidence.Type.Name
		}
	}
	if evidence.Date == "" && !slices.ContainsFunc(evidence.Alterations, func(w review.Weighed) bool { return len(w.Claims) > 0 }) {
		return nil
	}
	resisters, err := s.resisters(ctx, a, d, evidence.Alterations)
	if err != nil {
		return err
	}
	actionable := map[string]bool{}
	d.AlterationCounts, d.Drugs = &content.AlterationCounts{}, map[string]string{}
	for _, found := range evidence.Alterations {
		*tiers[found.Hash] = cmp.Or(*tiers[found.Hash], string(found.Tier))
		if alteration := alterationOf(w, &found, resisters); len(alteration.Tags)+len(alteration.Outweighed) > 0 {
			d.Alterations, actionable[found.Hash] = append(d.Alterations, alteration), actionable[found.Hash] || found.Level != ""
			tally(d.AlterationCounts, &found)
			describeDrugs(w, d.Drugs, &alteration, &found)
		}
	}
	maps.DeleteFunc(actionable, func(_ string, is bool) bool { return !is })
	d.AlterationCounts.Actionable, d.AlterationCounts.Percent = len(actionable), (100*len(actionable)+len(tiers)/2)/max(len(tiers), 1)
	d.Cite(publicationsOf(release.Cancer()))
	return cmp.Or(s.addCancerGenes(ctx, a, d, release.Cancer(), evidence.Alterations), s.addDrugTexts(ctx, a, d))
}

func tally(counts *content.AlterationCounts, found *review.Weighed) {
	for count, holds := range map[*int]bool{
		&counts.Total: true, &counts.Sensitive: found.Level != "", &counts.Resistance: found.Resistance != "",
		&counts.Diagnostic: slices.Contains(found.Indications, "D"), &counts.Prognostic: slices.Contains(found.Indications, "Px"),
	} {
		if holds {
			*count++
		}
	}
}

// citedFor returns the papers of the strongest claims. A well-studied drug has dozens.
func citedFor(claims []oncology.Claim) []string {
	const most = 3
	ids := []string{}
	for _, claim := range claims {
		for _, id := range claim.PubMed {
			if len(ids) < most && !slices.Contains(ids, id) {
				ids = append(ids, id)
			}
		}
	}
	return ids
}

func therapyOf(name string, claims []oncology.Claim) content.Therapy {
	claims = slices.DeleteFunc(slices.Clone(claims), func(c oncology.Claim) bool { return c.Level != claims[0].Level })
	return content.Therapy{Drug: name, Citations: citedFor(claims), Own: strings.HasPrefix(claims[0].ID, oncology.SitePrefix)}
}

func changeOf(w words.Words, found *review.Weighed) string {
	if found.Kind == oncology.Small {
		return found.Name
	}
	return w.Say("alteration." + string(found.Kind))
}

func alterationOf(w words.Words, found *review.Weighed, resisters map[string]string) content.Alteration {
	a := content.Alteration{Symbol: found.Symbol(), Alteration: changeOf(w, found), Tier: string(found.Tier), Tags: []string{}}
	for _, t := range found.Therapies {
		if t.Overruled {
			if len(found.ResistanceTo(t.Name)) == 0 { // otherwise it stands under resistance
				a.Overrule(t.Name, causeOf(w, t.OverruledBy, resisters))
			}
			continue
		}
		best := t.Claims[0]
		claims := slices.DeleteFunc(slices.Clone(t.Claims), func(c oncology.Claim) bool { return best.Relation != oncology.Same && c.Disease != best.Disease })
		therapy := therapyOf(t.Name, claims)
		therapy.Disputed = slices.ContainsFunc(t.Resistance, func(c oncology.Claim) bool { return c.Level != "" }) ||
			slices.ContainsFunc(t.Against, func(c oncology.Claim) bool { return c.Relation == oncology.Same && c.Grade <= "B" })
		a.Add(string(t.Level), best.Disease, therapy)
	}
	for _, name := range found.Resisted() {
		claims := found.ResistanceTo(name)
		a.Add(string(claims[0].Level), "", therapyOf(name, claims))
	}
	for _, level := range a.Levels() {
		a.Tags = append(a.Tags, level.Name)
	}
	for _, claim := range found.Claims {
		kind := map[string]string{oncology.Diagnostic: "D", oncology.Prognostic: "Px"}[claim.Type]
		alike := func(c oncology.Claim) bool {
			return c.Tier != "" && c.Type == claim.Type && c.Significance == claim.Significance && c.Disease == claim.Disease
		}
		if kind == "" || claim.Tier == "" || found.Claims[slices.IndexFunc(found.Claims, alike)].Evidence != claim.Evidence {
			continue
		}
		cited := citedFor(slices.DeleteFunc(slices.Clone(found.Claims), func(c oncology.Claim) bool { return !alike(c) }))
		a.Implications = append(a.Implications, content.Implication{Kind: kind, Significance: claim.Significance, Disease: claim.Disease, Citations: cited})
		if !slices.Contains(a.Tags, kind) {
			a.Tags = append(a.Tags, kind)
		}
	}
	return a
}

// describeDrugs quotes the best evidence on each therapy that is established or clinical in the case's tumour, and on each
// established resistance. The others get an empty text, which a person can fill.
func describeDrugs(w words.Words, texts map[string]string, a *content.Alteration, found *review.Weighed) {
	add := func(name string, best oncology.Claim) {
		if _, listed := texts[name]; !listed {
			texts[name] = ""
		}
		if slices.Contains([]oncology.Level{"1", "2A", "3A", "R1"}, best.Level) {
			heading := w.Say("draft.drug", "alteration", a.Symbol+" "+a.Alteration, "level", best.Level, "disease", best.Disease, "evidence", best.ID)
			texts[name] = words.Join("\n\n", texts[name], heading+" "+best.Statement)
		}
	}
	for _, t := range found.Therapies {
		if !t.Overruled {
			add(t.Name, t.Claims[0])
		}
	}
	for _, name := range found.Resisted() {
		add(name, found.ResistanceTo(name)[0])
	}
}

// publicationsOf returns the papers as CIViC names them, which is by their first author and year.
func publicationsOf(knowledge *oncology.Knowledge) (known []content.Publication) {
	for i := range knowledge.Evidence {
		if e := &knowledge.Evidence[i]; e.Citation != "" && len(e.PubMed) == 1 {
			known = append(known, content.Publication{UID: e.PubMed[0], Author: e.Citation})
		}
	}
	return known
}

// addCancerGenes describes the reported genes as CIViC does, unless the site has its own text.
func (s *Service) addCancerGenes(ctx context.Context, a *analysis.Analysis, d *Data, knowledge *oncology.Knowledge, reported []review.Weighed) error {
	if d.Genes == nil {
		d.Genes = map[string]string{}
	}
	for _, found := range reported {
		for _, symbol := range []string{found.Gene, found.Partner} {
			if text := knowledge.Gene(symbol).Description; text != "" && (found.Kind == oncology.Small || found.Kind == oncology.Fusion || found.Tier != "III") {
				d.Genes[symbol] = strings.TrimSpace(text) + " (CIViC)"
			}
		}
	}
	return s.addGeneTexts(ctx, a, d)
}
