package review

import (
	"context"

	"github.com/variantry/variantry/internal/lab/analysis"
	"github.com/variantry/variantry/internal/lab/upload"
	"github.com/variantry/variantry/internal/platform/api"
	"github.com/variantry/variantry/internal/platform/identity"
)

type evaluationQuery struct {
	AnalysisHash string `query:"analysis_hash" required:"true"`
	VariantHash  string `query:"variant_hash" pattern:"^[0-9a-f]{32}$" doc:"Every variant of the case if it is left out"`
}

type judgementsQuery struct {
	VariantHash string `query:"variant_hash" required:"true" pattern:"^[0-9a-f]{32}$"`
	Synthetic   bool   `query:"synthetic" doc:"Those that were made on invented samples instead"`
	Somatic     bool   `query:"somatic" doc:"Those that were made on tumours instead"`
}

type dashboardQuery struct {
	analysis.Path
	Tag string `query:"annotation_tag" doc:"The analysis's current one if it is left out"`
}

type warmthQuery struct {
	AnalysisID string `query:"analysis_id" doc:"An id or a hash. Without it the answer is the server's"`
}

// withBody adds a route that is not below an analysis.
func withBody[In, Out any](a *api.API, route api.Route, handle func(context.Context, identity.Caller, In) (Out, error)) {
	api.Handle(a, route, func(ctx context.Context, caller identity.Caller, in *api.Body[In]) (*api.Body[Out], error) {
		return api.Reply(handle(ctx, caller, in.Body))
	})
}

func (s *Service) judgementRoutes(a *api.API) {
	analysis.HandleChange(s.Analyses, a, "addBulkNotes", "bulk_notes", "Add one note to several variants", s.AddNotes)
	analysis.HandleChange(s.Analyses, a, "dismissVariant", "variant_dismissal", "Dismiss a variant in this case, or restore it", s.Dismiss)
	analysis.HandleChange(s.Analyses, a, "dismissVariants", "bulk_dismissal", "Dismiss several variants in this case, or restore them", s.DismissAll)
	analysis.HandleChange(s.Analyses, a, "setVariantLabel", "variant_label", "Label a variant as an artefact or a risk allele", s.SetLabel)
	api.Handle(a, api.Route{ID: "getSiteJudgements", Pattern: "GET variant_judgements/", Needs: identity.Read, Summary: "The site's verdicts, labels and notes on a variant"},
		func(ctx context.Context, caller identity.Caller, in *judgementsQuery) (*api.Body[SiteJudgements], error) {
			like := &analysis.Analysis{SiteID: caller.SiteID, Synthetic: in.Synthetic}
			if in.Somatic {
				like.SampleType = string(upload.Somatic)
			}
			if blind, err := s.isBlindTo(ctx, caller, in.VariantHash); err != nil {
				return nil, err
			} else if blind {
				like.Blind = analysis.NoReview
			}
			return api.Reply(s.siteJudgements(ctx, like, in.VariantHash))
		})

	const evaluation = " variant_evaluation/"
	withBody(a, api.Route{ID: "evaluateVariant", Pattern: "POST" + evaluation, Needs: identity.Edit, Summary: "Record what a method made of a call"}, s.Evaluate)
	withBody(a, api.Route{ID: "removeEvaluation", Pattern: "DELETE" + evaluation, Needs: identity.Edit, Summary: "Take a method's evaluation away"}, s.RemoveEvaluation)
	api.Handle(a, api.Route{ID: "listEvaluations", Pattern: "GET" + evaluation, Needs: identity.Read, Summary: "A case's evaluations"},
		func(ctx context.Context, caller identity.Caller, in *evaluationQuery) (*api.Body[[]Evaluation], error) {
			found, err := s.Analyses.Get(ctx, caller, in.AnalysisHash)
			if err != nil {
				return nil, err
			}
			var hashes []string
			if in.VariantHash != "" {
				hashes = []string{in.VariantHash}
			}
			return api.Reply(s.Evaluations(ctx, found, hashes))
		})
}

func (s *Service) sampleRoutes(a *api.API) {
	analysis.Handle(s.Analyses, a, api.Route{ID: "getSampleDashboard", Pattern: "GET analyses/{hash}/dashboard/", Needs: identity.Read, Summary: "The sample's variants and judgements in figures"},
		func(ctx context.Context, _ identity.Caller, found *analysis.Analysis, in *dashboardQuery) (*Dashboard, error) {
			return s.Dashboard(ctx, found, in.Tag)
		})
	analysis.HandleQuery(s.Analyses, a, "countSmallVariants", "small_variant_counts", "The number of small variants, in all and in some regions", s.Tally)
	withBody(a, api.Route{ID: "getVariantsSubset", Pattern: "POST variants_subset/", Needs: identity.Read, Summary: "A stretch of an analysis's variants"}, s.Subset)
	withBody(a, api.Route{ID: "warmUp", Pattern: "POST warmup/", Needs: identity.Read, Summary: "Open an analysis's variants ahead of its first page"}, s.WarmUp)
	api.Handle(a, api.Route{ID: "getWarmUp", Pattern: "GET warmup/", Needs: identity.Read, Summary: "Whether variants can be asked for"},
		func(ctx context.Context, caller identity.Caller, in *warmthQuery) (*api.Body[Warmth], error) {
			if in.AnalysisID == "" {
				return api.Reply(Warmth{true}, nil)
			}
			return api.Reply(s.WarmUp(ctx, caller, SubsetRequest{AnalysisID: Identifier(in.AnalysisID)}))
		})
}
