package reference

import (
	"slices"
	"strings"

	"github.com/variantry/variantry/internal/engine/reference/compiled"
	"github.com/variantry/variantry/internal/genetics/clinvar"
	"github.com/variantry/variantry/internal/genome"
	"github.com/variantry/variantry/internal/platform/pack"
)

// Classified is an allele with its ClinVar record.
type Classified struct {
	genome.Allele
	Record *clinvar.Record
}

// ClinVarBetween returns, in genome order, ClinVar's alleles whose position is in a range.
func (r *Release) ClinVarBetween(contig genome.Contig, start, end int) (found []Classified, err error) {
	for _, file := range r.ClinVar {
		err := file.Between(contig, start, end, func(allele genome.Allele, value pack.Reader) {
			found = append(found, Classified{allele, compiled.UnpackClinVar(value)})
		})
		if err != nil {
			return nil, err
		}
	}
	slices.SortStableFunc(found, func(a, b Classified) int { return a.Compare(b.Allele) })
	return slices.CompactFunc(found, func(a, b Classified) bool { return a.Allele == b.Allele }), nil
}

// SymbolsFrom returns up to limit symbols of genes with a transcript that start with some text, the shortest first.
func (r *Release) SymbolsFrom(text string, limit int) (symbols []string) {
	r.Transcripts("") // builds the index
	text = genome.UpperSymbol(strings.TrimSpace(text))
	var names []string
	for name := range r.index.numbers {
		if strings.HasPrefix(name, text) && !strings.ContainsAny(name, "_:") && (len(name) < 15 || !strings.HasPrefix(name, "ENS")) {
			names = append(names, name)
		}
	}
	slices.SortFunc(names, func(a, b string) int {
		if len(a) != len(b) {
			return len(a) - len(b)
		}
		return strings.Compare(a, b)
	})
	for _, name := range names[:min(limit, len(names))] {
		symbols = append(symbols, r.Genes.Transcript(int(r.index.numbers[name][0])).Gene.Symbol)
	}
	return symbols
}

// EachClinVar visits every record of every ClinVar file, also one that an earlier file overrules.
func (r *Release) EachClinVar(visit func(genome.Allele, *clinvar.Record)) error {
	for _, file := range r.ClinVar {
		err := file.Each(func(allele genome.Allele, value pack.Reader) error {
			visit(allele, compiled.UnpackClinVar(value))
			return nil
		})
		if err != nil {
			return err
		}
	}
	return nil
}
