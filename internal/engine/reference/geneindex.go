package reference

import (
	"cmp"
	"slices"
	"strings"
	"sync"

	"github.com/variantry/variantry/internal/genetics/transcript"
	"github.com/variantry/variantry/internal/genome"
)

// geneIndex holds what only gene sets and look-ups need. Each half is built at its first use.
type geneIndex struct {
	sortNames, readModel sync.Once
	sorted               []string
	// inModel holds, by a gene's HGNC id or else its symbol, the symbols that its transcripts carry.
	inModel map[string][]string
}

// ModelSymbols returns the symbols under which the gene model has a gene, which may be former ones. It returns none for a
// gene without a transcript.
func (r *Release) ModelSymbols(g transcript.Gene) []string {
	r.names.readModel.Do(func() {
		r.names.inModel = map[string][]string{}
		for number := 0; r.Genes != nil && number < r.Genes.Len(); number++ {
			model := r.Genes.Transcript(number).Gene
			found, _ := r.FindGene(cmp.Or(model.HGNC, model.Symbol))
			if key := cmp.Or(model.HGNC, found.HGNC, model.Symbol); !slices.Contains(r.names.inModel[key], model.Symbol) {
				r.names.inModel[key] = append(r.names.inModel[key], model.Symbol)
			}
		}
	})
	return r.names.inModel[cmp.Or(g.HGNC, g.Symbol)]
}

// NamesFrom returns, in upper case and in order, the current and former symbols and the ids that start with a text.
func (r *Release) NamesFrom(start string) []string {
	r.names.sortNames.Do(func() {
		if r.facts != nil {
			r.names.sorted = r.facts.Names()
		}
		slices.Sort(r.names.sorted)
	})
	start = genome.UpperSymbol(strings.TrimSpace(start))
	first, _ := slices.BinarySearch(r.names.sorted, start)
	last, _ := slices.BinarySearch(r.names.sorted, start+"\xff")
	return r.names.sorted[first:last:last]
}
