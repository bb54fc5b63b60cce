package quality

import (
	"context"
	"slices"
	"strings"

	"github.com/variantry/variantry/internal/engine/annotate"
	"github.com/variantry/variantry/internal/engine/coverage"
	"github.com/variantry/variantry/internal/engine/ingest"
	"github.com/variantry/variantry/internal/genetics/transcript"
	"github.com/variantry/variantry/internal/genome"
	"github.com/variantry/variantry/internal/lab/analysis"
)

func from[T any](fileType string) func(context.Context, *Service, *analysis.Analysis, string) ([]T, error) {
	return func(ctx context.Context, s *Service, a *analysis.Analysis, tag string) ([]T, error) {
		if annotation, err := s.Analyses.Annotation(ctx, a, tag); err != nil {
			return nil, err
		} else if annotation.Measured && annotation.Outdated() {
			return nil, errOutdated
		}
		return stored[T](ctx, s, a, tag, fileType)
	}
}

func regions(name, summary string, omitted ...string) *table[coverage.Region] {
	return &table[coverage.Region]{
		name: name, summary: summary, omitted: omitted, load: from[coverage.Region](name),
		facets: func(r *coverage.Region) facets { return facets{r.Gene, r.Name, r.InSet, r.Uncallable > 0} },
	}
}

var (
	geneTable     = regions(genesFile, "the coverage of genes", "name", "exon")
	exonTable     = regions(exonsFile, "the coverage of exons", "name")
	ampliconTable = regions(ampliconsFile, "the coverage of the kit's amplicons", "transcript", "exon", "in_geneset", "morbid", "acmg_secondary")
	gapTable      = &table[coverage.Gap]{
		name: gapsFile, summary: "the stretches of genes that cannot be called", load: from[coverage.Gap](gapsFile),
		facets: func(g *coverage.Gap) facets { return facets{g.Gene, "", g.InSet, true} },
	}
	siteTable = &table[coverage.Site]{
		name: sitesFile, summary: "the known pathogenic alleles that cannot be called", load: from[coverage.Site](sitesFile), complete: nameSites,
		facets: func(s *coverage.Site) facets { return facets{s.Gene, s.ClinVarID, true, true} },
	}
	hotspotTable = &table[Hotspot]{
		name: "hotspot_variants", summary: "the hotspots", load: loadHotspots,
		facets: func(h *Hotspot) facets {
			return facets{h.Gene, h.Name + "\n" + h.HGVSC + "\n" + h.HGVSP, true, h.Status != "absent"}
		},
	}
)

func nameSites(ctx context.Context, s *Service, a *analysis.Analysis, tag string) (func(*coverage.Site) error, error) {
	annotation, err := s.Analyses.Annotation(ctx, a, tag)
	if err != nil {
		return nil, err
	}
	release, err := s.Analyses.Release(ctx, a, tag)
	if err != nil {
		return nil, err
	}
	annotator := annotate.NewAnnotator(release, annotation.Options.V)
	return func(site *coverage.Site) error {
		contig, _ := genome.ParseContig(site.Chrom)
		v, err := annotator.Annotate(ingest.Call{Allele: genome.Allele{Contig: contig, Position: site.Position, Ref: site.Ref, Alt: site.Alt}})
		for _, effect := range v.Effects {
			if effect.Transcript != nil && effect.Transcript.Gene.Symbol == site.Gene && effect.Coding != "" {
				site.HGVSC, site.HGVSP = effect.Transcript.ID+":"+effect.Coding, effect.Protein
				break
			}
		}
		return err
	}, nil
}

// loadHotspots says nothing of those in a gene whose findings the case refuses, whatever the sample has there.
func loadHotspots(ctx context.Context, s *Service, a *analysis.Analysis, tag string) ([]Hotspot, error) {
	rows, err := stored[Hotspot](ctx, s, a, tag, hotspotsFile)
	if err != nil {
		return nil, err
	}
	release, err := s.Analyses.Release(ctx, a, tag)
	if err != nil {
		return nil, err
	}
	withheld := map[string]bool{}
	rows = slices.Clone(rows)
	for i, row := range rows {
		if _, asked := withheld[row.Gene]; !asked {
			var genes []transcript.Gene
			for symbol := range strings.SplitSeq(row.Gene, ", ") {
				if g, found := release.FindGene(symbol); found && len(release.Gene(g).SecondaryFindings) > 0 {
					genes = append(genes, g)
				}
			}
			if withheld[row.Gene] = false; len(genes) > 0 {
				if withheld[row.Gene], err = s.Review.MayWithhold(ctx, a, release, genes); err != nil {
					return nil, err
				}
			}
		}
		if withheld[row.Gene] {
			rows[i] = Hotspot{Name: row.Name, Gene: row.Gene, Place: row.Place, Ref: row.Ref, Alt: row.Alt, Status: "withheld"}
		}
	}
	return rows, nil
}
