package review

import (
	"context"
	"strings"

	"github.com/variantry/variantry/internal/engine/events"
	"github.com/variantry/variantry/internal/engine/field"
	"github.com/variantry/variantry/internal/engine/variantstore"
	"github.com/variantry/variantry/internal/lab/analysis"
	"github.com/variantry/variantry/internal/lab/filter"
	"github.com/variantry/variantry/internal/platform/api"
	"github.com/variantry/variantry/internal/platform/identity"
)

// exported has the form of each table that can be exported. Small variants have none.
var exported = map[string]events.Form{
	"called_variants": "", "small_variants": "", "somatic_variants": "", "structural_variants": events.Structural,
	"germline_copy_number_variants": events.CopyNumber, "somatic_copy_number_variants": events.CopyNumber,
	"repeat_variants": events.Repeat, "targeted_caller": events.Paralog,
	"somatic_fusion_variants": events.AnyFusion, "somatic_dna_fusion_variants": events.DNAFusion, "somatic_rna_fusion_variants": events.Fusion,
}

func (s *Service) tableRoutes(a *api.API) {
	analysis.HandleQuery(s.Analyses, a, "funnelCalledVariants", "called_variants/funnel", "How many small variants each of some filters removes", s.Funnel)
	analysis.HandleChange(s.Analyses, a, "reportFilterset", "report_filtersets", "Name a filter set in the analysis's report, or stop naming it", s.ReportSet)
	analysis.Handle(s.Analyses, a,
		api.Route{ID: "listReportFiltersets", Pattern: "GET analyses/{hash}/report_filtersets/", Needs: identity.Read, Summary: "The filter sets that the report names"},
		func(ctx context.Context, _ identity.Caller, found *analysis.Analysis, _ *analysis.Path) ([]filter.Citation, error) {
			return s.ReportedSets(ctx, found)
		})
	api.Handle(a, api.Route{ID: "listVariantFields", Pattern: "GET variant_fields/", Needs: identity.Read, Summary: "The fields of a small variant"},
		func(context.Context, identity.Caller, *api.None) (*api.Body[[]FieldInfo], error) {
			return api.Reply(describe(field.Small), nil)
		})
	analysis.Handle(s.Analyses, a,
		api.Route{ID: "listExports", Pattern: "GET analyses/{hash}/exports/", Needs: identity.Read, Summary: "The tables that the analysis has calls for"},
		func(ctx context.Context, _ identity.Caller, found *analysis.Analysis, _ *analysis.Path) ([]string, error) {
			return s.Exportable(ctx, found)
		})
	for table, form := range exported {
		id := []string{"export"}
		for word := range strings.SplitSeq(table, "_") {
			id = append(id, strings.ToUpper(word[:1]), word[1:])
		}
		route := api.Route{
			ID: strings.Join(id, ""), Pattern: "POST analyses/{hash}/" + table + "/export/", Needs: identity.Read, Gives: "application/octet-stream",
			Summary: "Every chosen row of the " + strings.ReplaceAll(table, "_", " ") + " as a file",
		}
		api.Handle(a, route, func(ctx context.Context, caller identity.Caller, in *analysis.WithBody[ExportRequest]) (*api.Stream, error) {
			found, err := s.Analyses.Get(ctx, caller, in.Hash)
			if err != nil {
				return nil, err
			}
			file, err := s.Export(ctx, caller, found, form, in.Body)
			return a.NewStream(file.Name, file.MediaType, file.Write), err
		})
	}
}

// FunnelRequest holds filters in the order in which they are applied.
type FunnelRequest struct {
	AnnotationTag string                `json:"annotation_tag,omitempty"`
	Steps         []variantstore.Filter `json:"steps,omitempty" maxItems:"60"`
}

// Funnel is what each step removes.
type Funnel struct {
	Total int                       `json:"total"`
	Steps []variantstore.FunnelStep `json:"steps"`
}

// Funnel counts what each of some filters removes from an analysis's small variants.
func (s *Service) Funnel(ctx context.Context, a *analysis.Analysis, request FunnelRequest) (funnel Funnel, err error) {
	err = s.withTable(ctx, a, request.AnnotationTag, func(table *variantstore.Table) (err error) {
		funnel.Total, funnel.Steps, err = table.Funnel(ctx, request.Steps)
		return err
	})
	return funnel, err
}
