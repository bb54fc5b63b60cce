package review

import (
	"context"
	"fmt"
	"sync"

	"golang.org/x/sync/errgroup"

	"github.com/variantry/variantry/internal/engine/field"
	"github.com/variantry/variantry/internal/engine/variantstore"
	"github.com/variantry/variantry/internal/genome"
	"github.com/variantry/variantry/internal/lab/analysis"
	"github.com/variantry/variantry/internal/platform/problem"
)

var dashboardFields = []string{
	field.Tier, field.MyVerdict, field.ReportType, field.Dismissal, field.Evaluation, field.Label,
	"clinvar", "seq_ontology", "genotype_type", "change_type", "filter_status",
}

// Dashboard is a sample's small variants in figures. It counts what the table shows with no filter.
type Dashboard struct {
	Variants   int                       `json:"variants"`
	Counts     map[string]map[string]int `json:"counts" doc:"By field, the number of variants with each value. A tumour has oncogenicity, therapy_level and amp_tier in place of acmg"`
	Candidates int                       `json:"candidates" doc:"The variants in tiers I to III"`
	Untouched  int                       `json:"untouched_candidates" doc:"Those of them that are neither marked for the report nor dismissed"`
}

// Dashboard counts an analysis's variants and judgements.
func (s *Service) Dashboard(ctx context.Context, a *analysis.Analysis, tag string) (*Dashboard, error) {
	d := &Dashboard{Counts: map[string]map[string]int{}}
	candidates := variantstore.Filter{Field: field.Tier, In: []string{"IA", "IIA", "IIIA", "IB", "IIB", "IIIB"}, DropUnknown: true}
	untouched := variantstore.Filter{All: []variantstore.Filter{candidates, {Not: &variantstore.Filter{Any: []variantstore.Filter{
		{Field: field.ReportType, In: field.FindingTypes}, {Field: field.Dismissal, In: field.DismissalReasons},
	}}}}}
	classes := []string{field.Class}
	if a.Type().IsSomatic() {
		classes = []string{field.Oncogenicity, field.TherapyLevel, field.AMPTier}
	}
	return d, s.withTable(ctx, a, tag, func(table *variantstore.Table) error {
		var mutex sync.Mutex
		group, ctx := errgroup.WithContext(ctx)
		group.SetLimit(3)
		for _, name := range append(classes, dashboardFields...) {
			group.Go(func() error {
				counts, err := table.Facet(ctx, name, variantstore.Filter{})
				mutex.Lock()
				defer mutex.Unlock()
				d.Counts[name] = counts
				return err
			})
		}
		for into, filter := range map[*int]variantstore.Filter{&d.Variants: {}, &d.Candidates: candidates, &d.Untouched: untouched} {
			group.Go(func() (err error) {
				*into, err = table.Count(ctx, filter)
				return err
			})
		}
		return group.Wait()
	})
}

// Region is a stretch of a chromosome, with both its ends.
type Region struct {
	Chrom string `json:"chrom" maxLength:"30"`
	Start int    `json:"start" minimum:"1" maximum:"500000000"`
	End   int    `json:"end" minimum:"1" maximum:"500000000"`
}

// TallyRequest asks how many small variants there are.
type TallyRequest struct {
	AnnotationTag string              `json:"annotation_tag,omitempty"`
	Filter        variantstore.Filter `json:"filter,omitzero"`
	Regions       []Region            `json:"regions,omitempty" maxItems:"500"`
}

// Tally counts the small variants that a filter chooses.
type Tally struct {
	Count   int   `json:"count"`
	Regions []int `json:"regions" doc:"For each region, those of them that start in it"`
}

// Tally counts variants in the whole sample and in some regions.
func (s *Service) Tally(ctx context.Context, a *analysis.Analysis, request TallyRequest) (Tally, error) {
	tally := Tally{Regions: make([]int, len(request.Regions))}
	err := s.withTable(ctx, a, request.AnnotationTag, func(table *variantstore.Table) (err error) {
		for i, region := range request.Regions {
			contig, known := genome.ParseContig(region.Chrom)
			if !known || region.End < region.Start {
				cause := fmt.Sprintf("body.regions[%d]: expected a chromosome, and an end that is not before the start", i)
				return problem.Invalid("validation_error", "The request is not valid: %s.", cause).With("cause", cause)
			}
			tally.Regions[i], err = table.Count(ctx, variantstore.Filter{All: []variantstore.Filter{
				request.Filter, {Field: "chrom", In: []string{contig.String()}}, {Field: "pos", Min: new(float64(region.Start)), Max: new(float64(region.End))},
			}})
			if err != nil {
				return err
			}
		}
		tally.Count, err = table.Count(ctx, request.Filter)
		return err
	})
	return tally, err
}
