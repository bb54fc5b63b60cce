package review

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	lru "github.com/hashicorp/golang-lru/v2"

	"github.com/variantry/variantry/internal/engine/coverage"
	"github.com/variantry/variantry/internal/engine/field"
	"github.com/variantry/variantry/internal/engine/variantstore"
	"github.com/variantry/variantry/internal/genetics/consequence"
	"github.com/variantry/variantry/internal/genetics/somatic"
	"github.com/variantry/variantry/internal/genome"
	"github.com/variantry/variantry/internal/lab/analysis"
	"github.com/variantry/variantry/internal/lab/kit"
)

// Mutations sums up a tumour's small variants.
type Mutations struct {
	Burden    Burden           `json:"tmb"`
	Paired    bool             `json:"paired" doc:"The file, or a multisample analysis, has a normal sample"`
	Sources   map[string]int   `json:"sources" doc:"All calls, by likely_source. A failed call counts as an artefact unless it is germline, and people's checks prevail"`
	Fractions map[string][]int `json:"fractions" doc:"By likely_source, the passing calls in each of 20 equal bins of the allele fraction"`
	Spectrum  map[string]int   `json:"spectrum" doc:"The likely somatic substitutions, by the change of their pyrimidine, such as C>T"`
}

// Burden is how a tumour's mutational burden was computed, or why it was not.
type Burden struct {
	Result       *somatic.Burden `json:"result,omitempty"`
	Withheld     string          `json:"withheld,omitempty" enum:"no_territory,small_territory,not_assessed" doc:"no_territory: neither a kit's targets nor depths say what was read. not_assessed: the analysis is older than likely_source"`
	Mutations    int             `json:"mutations"`
	Targeted     int             `json:"targeted_bases" doc:"The kit's coding bases"`
	Sequenced    int             `json:"sequenced_bases" doc:"Those of them whose sequence the release has"`
	Covered      int             `json:"covered_bases" doc:"Those of these that were read deeply enough: the territory"`
	Least        int             `json:"least_bases"`
	Depth        int             `json:"minimum_depth" doc:"0 if the sample has no depths, so that every target is taken as covered"`
	NoPopulation int             `json:"unscreened" doc:"The mutations for which neither a normal nor a population's frequency could show a germline variant"`
}

// level is high only if it stays so without the mutations that could be common germline variants.
func (b *Burden) level() string {
	if level := b.Result.Level(); somatic.BurdenOf(b.Mutations-b.NoPopulation, b.Covered).Level() == level {
		return level
	}
	return somatic.Indeterminate
}

// territories keeps the last few, because reading a sample's depths takes seconds. A key names files that never change.
var territories, _ = lru.New[string, *coverage.Territory](8)

// territory returns nil for a sample of which nothing says what was read, and the depth that was asked of it.
func (s *Service) territory(ctx context.Context, a *analysis.Analysis, tag string) (_ *coverage.Territory, depth int, err error) {
	annotation, annotationErr := s.Analyses.Annotation(ctx, a, tag)
	files, err := s.Analyses.VariantFiles(ctx, a, tag)
	if err = cmp.Or(annotationErr, err); err != nil {
		return nil, 0, err
	}
	depths := ""
	for _, file := range files {
		if file.VariantType == coverage.DepthFile || file.VariantType == coverage.GVCFFile && depths == "" {
			depths, depth = file.BlobKey, max(a.Parameters.ConfidentDepth, a.Parameters.MinimumDepth, 1)
		}
	}
	key := fmt.Sprint(a.Hash, annotation.SmallVariantsKey, depths, depth)
	if known, held := territories.Get(key); held {
		return known, depth, nil
	}
	regions, err := (&kit.Service{DB: s.DB, Blobs: s.Blobs}).RegionsOf(ctx, a.SiteID, a.Kit)
	if err != nil || len(regions.Targets) == 0 && depths == "" {
		return nil, 0, err
	}
	plan := coverage.Plan{Preferred: annotation.Options.V.PreferredTranscripts, Minimum: depth}
	for _, r := range regions.Targets {
		plan.Targets = append(plan.Targets, coverage.Range{Contig: r.Contig, Span: coverage.Span{Start: r.Start, End: r.End}})
	}
	if plan.Release, err = s.Analyses.Release(ctx, a, tag); err != nil {
		return nil, 0, err
	}
	if depths != "" {
		path, release, err := s.Blobs.LocalPath(ctx, depths)
		if err != nil {
			return nil, 0, err
		}
		defer release()
		depths = path
	}
	found, err := plan.Territory(ctx, depths)
	if err == nil {
		territories.Add(key, found)
	}
	return found, depth, err
}

var (
	mutationFields = append(strings.Fields(`chrom pos ref alt fraction filter_status seq_ontology public_freq normal_depth segregation`),
		field.LikelySource, field.DecomposedFrom, field.Label, field.Dismissal, field.Evaluation)
	// Splice sites lie outside the territory.
	alteringTerms = (consequence.StopGained | consequence.Frameshift | consequence.StopLost | consequence.StartLost |
		consequence.InframeInsertion | consequence.InframeDeletion | consequence.Missense | consequence.ProteinAltering).Names()
)

func holds(list any, items ...string) bool {
	all, _ := list.([]any)
	return slices.ContainsFunc(items, func(item string) bool { return slices.Contains(all, any(item)) })
}

// Source returns a tumour's call's likely source, corrected by a multisample analysis's normal.
func (v Variant) Source() string {
	source, _ := v[field.LikelySource].(string)
	if source != "" && holds(v["segregation"], "in_normal") {
		return somatic.LikelyGermline
	} else if source != "" && source != somatic.LikelyArtefact && holds(v["segregation"], "tumour_only") {
		return somatic.LikelySomatic
	}
	return source
}

// sourceOf also corrects it by what people have found, and reports whether the call stands.
func sourceOf(row variantstore.Row) (source string, stands bool) {
	source = Variant(row).Source()
	switch failed := row["filter_status"] == "FAIL"; {
	case source == "":
		return "", false
	case row[field.Evaluation] == "confirmed" && source == somatic.LikelyArtefact:
		return somatic.LikelySomatic, true
	case row[field.Evaluation] == "confirmed":
		return source, true
	case row[field.Evaluation] == "not_confirmed", row[field.Label] == "artefact", row[field.Dismissal] == "poor_call", failed && source != somatic.LikelyGermline:
		return somatic.LikelyArtefact, !failed
	default:
		return source, !failed
	}
}

func (m *Mutations) add(row variantstore.Row, territory *coverage.Territory) {
	const bins = 20
	text := func(name string) string { value, _ := row[name].(string); return value }
	source, stands := sourceOf(row)
	paired := row["normal_depth"] != nil || holds(row["segregation"], "in_normal", "tumour_only", "possibly_tumour_only")
	if m.Paired = m.Paired || paired; source == "" {
		m.Burden.Withheld = "not_assessed"
		return
	}
	fraction, hasFraction := row["fraction"].(float64)
	if m.Sources[source]++; stands && hasFraction {
		if m.Fractions[source] == nil {
			m.Fractions[source] = make([]int, bins)
		}
		m.Fractions[source][min(int(fraction*bins+1e-9), bins-1)]++
	}
	if source != somatic.LikelySomatic {
		return
	}
	if change := somatic.Substitution(text("ref"), text("alt")); change != "" {
		m.Spectrum[change]++
	}
	contig, _ := genome.ParseContig(text("chrom"))
	position, _ := row["pos"].(int64)
	alters := holds(row["seq_ontology"], alteringTerms...)
	if alters && territory != nil && territory.Has(contig, int(position), int(position)+len(text("ref"))-1) && (!hasFraction || fraction+1e-9 >= somatic.LeastFraction) {
		if m.Burden.Mutations++; row["public_freq"] == nil && !paired {
			m.Burden.NoPopulation++
		}
	}
}

func (s *Service) mutations(ctx context.Context, a *analysis.Analysis, tag string) (Mutations, error) {
	m := Mutations{Sources: map[string]int{}, Fractions: map[string][]int{}, Spectrum: map[string]int{}}
	territory, depth, err := s.territory(ctx, a, tag)
	if err != nil {
		return m, err
	}
	err = s.withTable(ctx, a, tag, func(table *variantstore.Table) error {
		return table.Stream(ctx, variantstore.Query{Fields: mutationFields}, func(int) error { return nil }, func(rows []variantstore.Row) error {
			for _, row := range rows {
				if row[field.DecomposedFrom] == nil {
					m.add(row, territory)
				}
			}
			return nil
		})
	})
	b := &m.Burden
	if b.Least, b.Depth = somatic.LeastTerritory, depth; territory == nil {
		b.Withheld = "no_territory"
	} else if b.Targeted, b.Sequenced, b.Covered = territory.Targeted, territory.Sequenced, territory.Covered; b.Withheld == "" {
		if b.Result = somatic.BurdenOf(b.Mutations, b.Covered); b.Result == nil {
			b.Withheld = "small_territory"
		}
	}
	return m, err
}
