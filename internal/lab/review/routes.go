package review

import (
	"context"
	"math"

	"github.com/variantry/variantry/internal/lab/analysis"
	"github.com/variantry/variantry/internal/platform/api"
	"github.com/variantry/variantry/internal/platform/identity"
)

// Routes adds the routes of variants and judgements.
func (s *Service) Routes(a *api.API) {
	analysis.HandleQuery(s.Analyses, a, "listCalledVariants", "called_variants", "A page of the small variants", s.Page)
	analysis.HandleQuery(s.Analyses, a, "countCalledVariants", "called_variants/counts", "The number of small variants with each value of a field", s.Counts)
	analysis.HandleQuery(s.Analyses, a, "getVariantDetails", "variant_details", "One variant with its judgements", s.Details)
	analysis.HandleQuery(s.Analyses, a, "listUnknownGenes", "unknown_genes", "Which of some gene names the analysis's release does not have", s.UnknownGenes)
	analysis.HandleChange(s.Analyses, a, "addVariantNote", "variant_note", "Add a note to a variant", s.AddNote)
	analysis.HandleChange(s.Analyses, a, "setPathogenicity", "pathogenicity", "Set the site's class for a variant", s.SetVerdict)
	analysis.HandleChange(s.Analyses, a, "setReportCheckbox", "report_checkbox", "Mark a variant for the case's report, or take the mark away", s.SetMark)
	analysis.Handle(s.Analyses, a,
		api.Route{ID: "listReportCheckboxes", Pattern: "GET analyses/{hash}/report_checkbox/", Needs: identity.Read, Summary: "The case's report marks"},
		func(ctx context.Context, _ identity.Caller, found *analysis.Analysis, _ *analysis.Path) ([]Mark, error) {
			return s.Marks(ctx, found)
		})
	analysis.Handle(s.Analyses, a,
		api.Route{ID: "getOpeningFilter", Pattern: "GET analyses/{hash}/opening_filter/", Needs: identity.Read, Summary: "The filter with which the table opens"},
		func(ctx context.Context, _ identity.Caller, found *analysis.Analysis, _ *analysis.Path) (Opening, error) {
			return s.Opening(ctx, found)
		})
	s.classificationRoutes(a)
	s.judgementRoutes(a)
	s.sampleRoutes(a)
	s.historyRoutes(a)
	s.tableRoutes(a)
	s.eventRoutes(a)
	s.tumourRoutes(a)
}

func (s *Service) classificationRoutes(a *api.API) {
	analysis.HandleQuery(s.Analyses, a, "explainVariant", "acmg_explanations", "Each ACMG criterion's answer for a variant, and this case's evidence", s.Explain)
	analysis.HandleQuery(s.Analyses, a, "calculateForVariant", "autopat", "The class that a variant would have with some changes to its evidence", s.CalculateFor)
	analysis.HandleQuery(s.Analyses, a, "listSecondaryFindings", "secondary_findings", "What ACMG's list of secondary findings finds", s.SecondaryFindings)
	analysis.HandleChange(s.Analyses, a, "saveCaseEvidence", "case_evidence", "Save this case's changes to a variant's evidence", s.SaveCaseEvidence)

	read := func(id, pattern, summary string) api.Route {
		return api.Route{ID: id, Pattern: pattern, Needs: identity.Read, Summary: summary}
	}
	api.Handle(a, read("listCriteria", "POST acmg_explanations/", "The 28 criteria, with no variant behind them"),
		func(ctx context.Context, caller identity.Caller, _ *api.None) (*api.Body[*Explanation], error) {
			return api.Reply(s.Criteria(ctx, caller))
		})
	api.Handle(a, read("calculate", "POST autopat/", "The class of some ACMG codes"),
		func(ctx context.Context, caller identity.Caller, in *api.Body[FreeEvidence]) (*api.Body[Calculation], error) {
			return api.Reply(s.Calculate(ctx, caller, in.Body))
		})
	api.Handle(a, read("listVerdicts", "GET pathogenicity/", "The site's verdicts in force"),
		func(ctx context.Context, caller identity.Caller, in *verdictsQuery) (*api.Body[api.List[SiteVerdict]], error) {
			return api.Reply(s.SiteVerdicts(ctx, caller, in.Paging, append(in.Identifiers, in.Hash...)...))
		})
	api.Handle(a, read("findVerdicts", "POST pathogenicity/", "Those on more variants than fit in an address"),
		func(ctx context.Context, caller identity.Caller, in *api.Body[verdictsRequest]) (*api.Body[api.List[SiteVerdict]], error) {
			return api.Reply(s.SiteVerdicts(ctx, caller, api.Paging{Page: 1, PageSize: math.MaxInt32}, in.Body.Identifiers...))
		})
	api.Handle(a, read("getVerdictStats", "GET pathogenicity/stats/", "The site's verdicts by class, and all sites' on some variants"),
		func(ctx context.Context, caller identity.Caller, in *StatsRequest) (*api.Body[*Stats], error) {
			return api.Reply(s.Stats(ctx, caller, *in))
		})
	api.Handle(a, read("countVerdicts", "POST pathogenicity/stats/", "The same, for more variants than fit in an address"),
		func(ctx context.Context, caller identity.Caller, in *api.Body[StatsRequest]) (*api.Body[*Stats], error) {
			return api.Reply(s.Stats(ctx, caller, in.Body))
		})
}

type verdictsQuery struct {
	api.Paging
	Identifiers []string `query:"variant_identifiers" maxItems:"500" doc:"Only the verdicts on these hashes"`
	Hash        []string `query:"variant_hash" maxItems:"1" doc:"The same for one"`
}

type verdictsRequest struct {
	Identifiers []string `json:"variant_identifiers" minItems:"1" maxItems:"500" doc:"Variant hashes"`
}
