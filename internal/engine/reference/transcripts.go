package reference

import (
	"strings"
	"sync"

	"github.com/variantry/variantry/internal/genetics/transcript"
	"github.com/variantry/variantry/internal/genome"
)

// transcriptIndex finds transcripts by name. It is built at its first use, which only a search makes.
type transcriptIndex struct {
	once    sync.Once
	numbers map[string][]int32
}

// Transcripts returns the models of a transcript's or protein's accession without its version, or of a gene by its current symbol
// or HGNC id. Letter case does not matter.
func (r *Release) Transcripts(name string) (models []*transcript.Transcript) {
	r.index.once.Do(func() {
		r.index.numbers = map[string][]int32{}
		for number := range r.Genes.Len() {
			t := r.Genes.Transcript(number)
			for _, key := range append(accessions(append(t.Proteins, t.ID, t.EnsemblID)), t.Gene.Symbol, t.Gene.HGNC) {
				key = strings.ToUpper(key)
				if numbers := r.index.numbers[key]; key != "" && (len(numbers) == 0 || int(numbers[len(numbers)-1]) != number) {
					r.index.numbers[key] = append(numbers, int32(number))
				}
			}
		}
	})
	for _, number := range r.index.numbers[genome.UpperSymbol(strings.TrimSpace(name))] {
		models = append(models, r.Genes.Transcript(int(number)))
	}
	return models
}

func accessions(ids []string) []string {
	for i, id := range ids {
		ids[i] = transcript.Accession(id)
	}
	return ids
}
