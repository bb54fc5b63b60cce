package review

import (
	"context"

	"github.com/variantry/variantry/internal/lab/analysis"
	"github.com/variantry/variantry/internal/platform/api"
	"github.com/variantry/variantry/internal/platform/identity"
)

// Routes adds the routes of variants and judgements.
func (s *Service) Routes(a *api.API) {
	query(s, a, "listCalledVariants", "called_variants", "A page of the small variants", s.Page)
	query(s, a, "countCalledVariants", "called_variants/counts", "The number of small variants with each value of a field", s.Counts)
	query(s, a, "getVariantDetails", "variant_details", "One variant with its judgements", s.Details)
	query(s, a, "listUnknownGenes", "unknown_genes", "Which of some gene names the analysis's release does not have", s.UnknownGenes)
	change(s, a, "addVariantNote", "variant_note", "Add a note to a variant", s.AddNote)
	change(s, a, "setPathogenicity", "pathogenicity", "Set the site's class for a variant", s.SetVerdict)
	change(s, a, "setReportCheckbox", "report_checkbox", "Mark a variant for the case's report, or take the mark away", s.SetMark)
	analysis.Handle(s.Analyses, a,
		api.Route{ID: "listReportCheckboxes", Pattern: "GET analyses/{hash}/report_checkbox/", Needs: identity.Read, Summary: "The case's report marks"},
		func(ctx context.Context, _ identity.Caller, found *analysis.Analysis, _ *analysis.Path) ([]Mark, error) {
			return s.Marks(ctx, found)
		})
}

// query adds a route that only reads. It is a POST because a filter does not fit in an address.
func query[In, Out any](s *Service, a *api.API, id, path, summary string, read func(context.Context, *analysis.Analysis, In) (Out, error)) {
	analysis.Handle(s.Analyses, a, api.Route{ID: id, Pattern: "POST analyses/{hash}/" + path + "/", Needs: identity.Read, Summary: summary},
		func(ctx context.Context, _ identity.Caller, found *analysis.Analysis, in *analysis.WithBody[In]) (Out, error) {
			return read(ctx, found, in.Body)
		})
}

func change[In any](
	s *Service, a *api.API, id, path, summary string, write func(context.Context, identity.Caller, *analysis.Analysis, In) (*Details, error),
) {
	analysis.Handle(s.Analyses, a, api.Route{ID: id, Pattern: "POST analyses/{hash}/" + path + "/", Needs: identity.Edit, Summary: summary},
		func(ctx context.Context, caller identity.Caller, found *analysis.Analysis, in *analysis.WithBody[In]) (*Details, error) {
			return write(ctx, caller, found, in.Body)
		})
}
