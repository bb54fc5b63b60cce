package reference

import (
	"cmp"
	"context"
	"hash/maphash"
	"io"
	"strings"
	"sync"
	"sync/atomic"

	"github.com/variantry/variantry/internal/engine/reference/compiled"
	"github.com/variantry/variantry/internal/engine/reference/importer"
	"github.com/variantry/variantry/internal/genetics/gene"
	"github.com/variantry/variantry/internal/genetics/transcript"
	"github.com/variantry/variantry/internal/genome"
)

var geneProducts = []product{{
	name: "facts", version: "1", label: "gene facts", unit: "genes",
	kinds: []string{
		KindTranscripts, KindPreferred, KindGenes, "constraint", "hpo_annotations", "gene_disease", "validity", "dosage_genes",
		"secondary_findings", "domains",
	},
	build: func(ctx context.Context, job importer.Job, out io.Writer, from ingredients) (int, error) {
		return job.Facts(ctx, out, importer.FactFiles{
			Symbols: from.paths(KindGenes), Constraint: from.paths("constraint"), Annotations: from.paths("hpo_annotations"),
			GeneDisease: from.paths("gene_disease"), Validity: from.paths("validity"), Dosage: from.paths("dosage_genes"),
			SecondaryFindings: from.paths("secondary_findings"), Domains: from.paths("domains"),
		}, from.release.Genes)
	},
	open: func(release *Release, path string) (err error) {
		release.facts, err = compiled.OpenFacts(path)
		return err
	},
}}

type geneData struct {
	facts *compiled.Facts
	// recentGenes spares the search: each field of each variant asks for its gene.
	recentGenes [256]atomic.Pointer[gene.Facts]
	// modelGenes stands in for the facts in a release that was built without them.
	modelGenes     map[string]*gene.Facts
	readModelGenes sync.Once
	names          geneIndex
}

var (
	noGene   gene.Facts
	geneSeed = maphash.MakeSeed()
)

// Gene returns what the release says of a gene. It is never nil, and must not be changed.
func (r *Release) Gene(g transcript.Gene) *gene.Facts {
	if g == (transcript.Gene{}) {
		return &noGene
	}
	recent := &r.recentGenes[maphash.String(geneSeed, g.Symbol)%uint64(len(r.recentGenes))]
	if facts := recent.Load(); facts != nil && facts.HGNC == g.HGNC && facts.Symbol == g.Symbol {
		return facts
	}
	if facts := r.geneNamed(cmp.Or(g.HGNC, g.Symbol)); facts != nil {
		recent.Store(facts)
		return facts
	}
	return &gene.Facts{HGNC: g.HGNC, Symbol: g.Symbol}
}

// FindGene resolves a current symbol, an HGNC, Entrez or Ensembl id, or a symbol that only one gene has had, in any
// letter case. The gene need not have a transcript in the release.
func (r *Release) FindGene(name string) (transcript.Gene, bool) {
	name = strings.TrimPrefix(genome.UpperSymbol(strings.TrimSpace(name)), "NCBIGENE:")
	if strings.HasPrefix(name, "ENSG") {
		name = transcript.Accession(name)
	}
	if facts := r.geneNamed(name); facts != nil {
		return transcript.Gene{Symbol: facts.Symbol, HGNC: facts.HGNC}, true
	}
	return transcript.Gene{}, false
}

// HasGene reports whether a name is a gene's current symbol or its HGNC id, in any letter case.
func (r *Release) HasGene(name string) bool {
	g, found := r.FindGene(name)
	name = genome.UpperSymbol(strings.TrimSpace(name))
	return found && (strings.EqualFold(g.Symbol, name) || strings.EqualFold(g.HGNC, name))
}

func (r *Release) geneNamed(name string) *gene.Facts {
	if r.Genes == nil {
		return nil
	}
	if r.facts != nil {
		return r.facts.Find(strings.ToUpper(name))
	}
	r.readModelGenes.Do(func() {
		r.modelGenes = map[string]*gene.Facts{}
		for number := range r.Genes.Len() {
			g := r.Genes.Transcript(number).Gene
			facts := &gene.Facts{HGNC: g.HGNC, Symbol: g.Symbol}
			r.modelGenes[strings.ToUpper(g.Symbol)], r.modelGenes[g.HGNC] = facts, facts
		}
		delete(r.modelGenes, "")
	})
	return r.modelGenes[strings.ToUpper(name)]
}
