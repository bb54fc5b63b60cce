package report

import (
	"context"
	"maps"
	"slices"
	"strings"

	"github.com/variantry/variantry/internal/engine/reference"
	"github.com/variantry/variantry/internal/genetics/gene"
	"github.com/variantry/variantry/internal/genetics/phenotype"
	"github.com/variantry/variantry/internal/lab/analysis"
	"github.com/variantry/variantry/internal/lab/report/content"
	"github.com/variantry/variantry/internal/lab/report/words"
	"github.com/variantry/variantry/internal/platform/audit"
	"github.com/variantry/variantry/internal/platform/database"
	"github.com/variantry/variantry/internal/platform/identity"
)

// addGenes gives each finding its gene's diseases, and each gene that may be printed its text: the site's, or a draft.
func (s *Service) addGenes(ctx context.Context, a *analysis.Analysis, d *Data) error {
	release, err := s.Analyses.Release(ctx, a, d.Analysis.AnnotationTag)
	if err != nil {
		return err
	}
	suspected, err := s.suspicionOf(ctx, a, release)
	if err != nil {
		return err
	}
	names := map[string]string{}
	for _, list := range [][]content.Finding{d.Variants, d.Secondary, d.Incidental} {
		for i := range list {
			f := &list[i]
			if found, known := release.FindGene(f.GeneSymbol); known {
				facts := release.Gene(found)
				if f.HGNC, names[f.GeneSymbol] = found.HGNC, facts.Name; d.IsSomatic() {
					continue // a release knows inherited diseases only
				}
				f.RelatedDiseases = suspected.diseases(facts, f)
				if f.RelatedPhenotypes, err = sharedSigns(release, facts, d.Phenotypes); err != nil {
					return err
				}
			}
		}
		suspected = suspected.apart() // only primary findings are about the signs
	}
	d.Genes = map[string]string{}
	for _, f := range d.Findings() {
		if f.GeneSymbol != "" && d.IsSomatic() {
			d.Genes[f.GeneSymbol] = names[f.GeneSymbol]
		} else if f.GeneSymbol != "" {
			d.Genes[f.GeneSymbol] = content.DraftGene(words.In(d.Lang), f.GeneSymbol, names[f.GeneSymbol], f.RelatedDiseases)
		}
	}
	return s.addGeneTexts(ctx, a, d)
}

func (s *Service) addGeneTexts(ctx context.Context, a *analysis.Analysis, d *Data) error {
	var own []struct{ Symbol, Wording string }
	err := s.DB.Select(ctx, &own, `SELECT symbol, wording FROM gene_texts WHERE site_id = ? AND family = ? AND lang = ? AND symbol IN (?)`,
		a.SiteID, a.Version.Family, d.Lang, slices.AppendSeq([]string{""}, maps.Keys(d.Genes)))
	for _, text := range own {
		d.Genes[text.Symbol] = text.Wording
	}
	return err
}

// sharedSigns names the observed signs that are recorded for one of a gene's diseases.
func sharedSigns(release *reference.Release, facts *gene.Facts, signs []content.Phenotype) (names []string, err error) {
	if len(signs) == 0 || release.HPOVersion() == "" {
		return nil, nil
	}
	k, err := release.Phenotypes()
	if err != nil {
		return nil, err
	}
	for _, sign := range signs {
		id, _ := phenotype.ParseID(sign.TermID)
		if sign.Status == 1 && slices.ContainsFunc(facts.Diseases, func(d gene.Disease) bool {
			place, described := k.FindDisease(d.ID)
			return described && !d.Disputed() && slices.Contains(k.SignsOf(place), id)
		}) {
			names = append(names, sign.Name)
		}
	}
	return names, nil
}

// GeneText is a site's own text on a gene.
type GeneText struct {
	Symbol string `json:"gene_symbol" pattern:"^[!-~]{1,60}$"`
	Type   string `json:"type" enum:"germline,somatic"`
	Lang   string `json:"lang" enum:"en,tr,de,vi,it,es"`
	Text   string `json:"text" maxLength:"100000" doc:"Empty returns to the text that is drafted from the release"`
}

// SetGeneText has the site's drafts and later reports show a text.
func (s *Service) SetGeneText(ctx context.Context, caller identity.Caller, text GeneText) error {
	return s.DB.InTx(ctx, func(tx *database.Tx) error {
		if err := keepGeneText(ctx, tx, caller.SiteID, text); err != nil {
			return err
		}
		return audit.Record(ctx, tx, caller, audit.Event{Kind: "gene_text", Action: "changed"})
	})
}

func keepGeneText(ctx context.Context, tx *database.Tx, siteID int64, t GeneText) error {
	if t.Text = storable(t.Text); t.Text == "" {
		return tx.Exec(ctx, `DELETE FROM gene_texts WHERE site_id = ? AND family = ? AND lang = ? AND symbol = ?`, siteID, t.Type, t.Lang, t.Symbol)
	}
	return tx.Exec(ctx, `
		INSERT INTO gene_texts (site_id, family, lang, symbol, wording) VALUES (?, ?, ?, ?, ?)
		ON CONFLICT (site_id, family, lang, symbol) DO UPDATE SET wording = excluded.wording`, siteID, t.Type, t.Lang, t.Symbol, t.Text)
}

// storable trims a text, and drops the one character that PostgreSQL cannot hold.
func storable(text string) string { return strings.TrimSpace(strings.ReplaceAll(text, "\x00", "")) }
