package quality

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/variantry/variantry/internal/engine/coverage"
	"github.com/variantry/variantry/internal/genome"
	"github.com/variantry/variantry/internal/lab/analysis"
)

// Proof is what a negative result cannot rule out in the ordered genes.
type Proof struct {
	DepthSource string `json:"depth_source" enum:"alignments,gvcf,none" doc:"With none, only homology and missing transcripts can be told"`
	Genes       int    `json:"genes"`
	Complete    int    `json:"complete_genes" doc:"Every coding base and splice site can be called"`
	KnownSites  int    `json:"known_sites"`
	Uncallable  int    `json:"uncallable_sites"`
	// SitesByGene has the genes with most first.
	SitesByGene   []GeneCount `json:"uncallable_by_gene"`
	Homologous    []Homology  `json:"homologous_genes"`
	HomologyKnown bool        `json:"homology_known" doc:"The release lists segmental duplications"`
	Unmodelled    []string    `json:"genes_without_transcript" doc:"No variant can be found in them"`
	Hotspots      []string    `json:"unassessed_hotspots" doc:"Neither called nor ruled out: first the kit's and the upload's, then the commonest in tumours"`
	Amplicons     []string    `json:"failed_amplicons" doc:"Their average depth is too low to rule a variant out"`
}

// GeneCount is a number of a gene's sites.
type GeneCount struct {
	Gene  string `json:"gene_symbol"`
	Count int    `json:"count"`
}

// Homology is a gene that has a close copy elsewhere in the genome.
type Homology struct {
	Gene       string `json:"gene_symbol"`
	Morbid     bool   `json:"morbid"`
	Bases      int    `json:"bases"`
	Homologous int    `json:"homologous_bases" doc:"In a segmental duplication"`
	Ambiguous  int    `json:"ambiguous_bases" doc:"In this sample, with reads that map as well elsewhere"`
}

// Genes returns the coverage of the genes that were ordered or sequenced. For a sample with no depths they are all
// unknown. The rows must not be changed.
func (s *Service) Genes(ctx context.Context, a *analysis.Analysis, tag string) ([]coverage.Region, error) {
	genes, err := stored[coverage.Region](ctx, s, a, tag, genesFile)
	if err != nil || genes != nil {
		return genes, err
	}
	return cached(s, a.Hash+"/"+cmp.Or(tag, a.AnnotationTag), func() ([]coverage.Region, error) {
		plan, _, _, err := s.plan(ctx, a, tag)
		if err != nil {
			return nil, err
		}
		survey, err := coverage.NewSurvey(plan, false)
		if err != nil {
			return nil, err
		}
		return survey.Finish(false, func(genome.Allele) bool { return false }).Genes, nil
	})
}

// Proof sums up the ordered genes.
func (s *Service) Proof(ctx context.Context, a *analysis.Analysis, tag string) (*Proof, error) {
	measured, err := s.Measured(ctx, a, tag)
	if err != nil {
		return nil, err
	}
	measured = cmp.Or(measured, &Measured{DepthSource: FromNowhere})
	plan, _, unmodelled, err := s.plan(ctx, a, tag)
	if err != nil {
		return nil, err
	}
	genes, err := s.Genes(ctx, a, tag)
	if err != nil {
		return nil, err
	}
	sites, err := stored[coverage.Site](ctx, s, a, tag, sitesFile)
	proof := &Proof{
		DepthSource: measured.DepthSource, KnownSites: measured.KnownSites, Uncallable: len(sites), HomologyKnown: plan.Release.HasHomology(),
		SitesByGene: []GeneCount{}, Homologous: []Homology{}, Unmodelled: append([]string{}, unmodelled...),
	}
	for _, g := range genes {
		if !g.InSet {
			continue
		}
		if proof.Genes++; g.Uncallable == 0 {
			proof.Complete++
		}
		if g.Homologous+g.Ambiguous > 0 {
			proof.Homologous = append(proof.Homologous, Homology{g.Gene, g.Morbid, g.Bases, g.Homologous, g.Ambiguous})
		}
	}
	counts := map[string]int{}
	for _, site := range sites {
		counts[site.Gene]++
	}
	for gene, count := range counts {
		proof.SitesByGene = append(proof.SitesByGene, GeneCount{gene, count})
	}
	slices.SortFunc(proof.SitesByGene, func(a, b GeneCount) int { return cmp.Or(b.Count-a.Count, cmp.Compare(a.Gene, b.Gene)) })
	rank := map[bool]int{false: 1}
	slices.SortFunc(proof.Homologous, func(a, b Homology) int { return cmp.Or(rank[a.Morbid]-rank[b.Morbid], cmp.Compare(a.Gene, b.Gene)) })
	return proof, cmp.Or(err, s.addDropouts(ctx, a, tag, measured, genes, proof))
}

// addDropouts adds the hotspots and amplicons that were not assessed, but for those of genes that were not ordered.
func (s *Service) addDropouts(ctx context.Context, a *analysis.Analysis, tag string, measured *Measured, genes []coverage.Region, proof *Proof) error {
	if proof.Hotspots, proof.Amplicons = []string{}, []string{}; measured.DepthSource == FromNowhere {
		return nil
	}
	unordered := map[string]bool{}
	for _, g := range genes {
		unordered[g.Gene] = !g.InSet
	}
	seen := map[string]bool{}
	add := func(to *[]string, gene, name string, place coverage.Place) {
		if name = cmp.Or(name, fmt.Sprintf("%s:%d", place.Chrom, place.Start)); !strings.Contains(name, gene) {
			name = gene + " " + name
		}
		if !seen[name] && (a.GeneSetID == 0 || !unordered[gene]) {
			seen[name], *to = true, append(*to, name)
		}
	}
	hotspots, hotspotErr := loadHotspots(ctx, s, a, tag)
	slices.SortStableFunc(hotspots, func(a, b Hotspot) int {
		return *cmp.Or(b.Tumours, new(math.MaxInt32)) - *cmp.Or(a.Tumours, new(math.MaxInt32))
	})
	for _, h := range hotspots {
		if slices.Contains([]string{"wrong_reference", "inconclusive", "not_covered"}, h.Status) {
			add(&proof.Hotspots, h.Gene, cmp.Or(h.HGVSP, h.HGVSC, h.Name), h.Place)
		}
	}
	clear(seen)
	amplicons, err := stored[coverage.Region](ctx, s, a, tag, ampliconsFile)
	for _, r := range amplicons {
		if *cmp.Or(r.Average, new(0.0)) < float64(measured.depthToExclude(a)) {
			add(&proof.Amplicons, r.Gene, r.Name, r.Place)
		}
	}
	return cmp.Or(hotspotErr, err)
}
