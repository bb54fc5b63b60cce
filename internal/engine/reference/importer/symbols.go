package importer

import (
	"cmp"
	"io"
	"strings"

	"github.com/variantry/variantry/internal/format/tsv"
	"github.com/variantry/variantry/internal/genetics/transcript"
)

// geneNames finds a gene's HGNC id and its current symbol. What is added first wins.
type geneNames struct {
	symbols map[string]string // by HGNC id
	ids     map[string]string // by Entrez id, Ensembl id or approved symbol
}

func newGeneNames() *geneNames { return &geneNames{map[string]string{}, map[string]string{}} }

func (g *geneNames) read(text io.Reader) error {
	return tsv.Each(text, []string{"hgnc_id", "symbol"}, func(row tsv.Row) error {
		id, symbol := row.Get("hgnc_id"), row.Get("symbol")
		if !strings.HasPrefix(id, "HGNC:") || symbol == "" || strings.Contains(row.Get("status"), "Withdrawn") {
			return nil
		}
		g.symbols[id] = cmp.Or(g.symbols[id], symbol)
		for _, key := range []string{symbol, row.Get("entrez_id"), row.Get("ensembl_gene_id", "ensembl_id")} {
			if key != "" {
				g.ids[key] = cmp.Or(g.ids[key], id)
			}
		}
		return nil
	})
}

// name uses ids before symbols, because symbols change and are reused. Aliases are never used: many are ambiguous.
func (g *geneNames) name(m *model) transcript.Gene {
	id := cmp.Or(m.Gene.HGNC, g.ids[m.entrez], g.ids[m.ensemblGene], g.ids[m.Gene.Symbol])
	return transcript.Gene{Symbol: cmp.Or(g.symbols[id], m.Gene.Symbol, m.ensemblGene), HGNC: id}
}
