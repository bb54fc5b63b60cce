package review

import (
	"context"

	"github.com/variantry/variantry/internal/lab/analysis"
	"github.com/variantry/variantry/internal/lab/site"
	"github.com/variantry/variantry/internal/platform/api"
	"github.com/variantry/variantry/internal/platform/identity"
)

type assertionPath struct {
	ID int64 `path:"id"`
}

func (s *Service) tumourRoutes(a *api.API) {
	analysis.HandleQuery(s.Analyses, a, "listSomaticVariants", "somatic_variants", "A page of a tumour's small variants, as called_variants gives it", s.Page)
	analysis.HandleQuery(s.Analyses, a, "listTumourTypes", "tumour_types", "OncoTree, as the analysis's release has it", s.TumourTypes)
	analysis.HandleQuery(s.Analyses, a, "getTumourEvidence", "tumour_evidence", "The therapies, diagnoses and prognoses of some variants, in the case's tumour type", s.TumourEvidence)
	analysis.HandleQuery(s.Analyses, a, "explainOncogenicity", "oncogenicity_explanations", "Each oncogenicity code's answer for a variant, and this case's evidence", s.ExplainOncogenicity)
	analysis.HandleQuery(s.Analyses, a, "scoreOncogenicity", "oncogenicity_score", "The oncogenicity that a variant would have with some changes to its evidence", s.ScoreOncogenicity)
	analysis.HandleChange(s.Analyses, a, "saveOncogenicityEvidence", "oncogenicity_evidence", "Save this case's changes to a variant's oncogenicity codes", s.SaveOncogenicity)
	analysis.HandleChange(s.Analyses, a, "addTherapyAssertion", "therapy_assertions", "Add a therapy assertion for all of the site's tumours", s.Assert)

	api.Handle(a, api.Route{ID: "listTherapyAssertions", Pattern: "GET therapy_assertions/", Needs: identity.Read, Summary: "The site's therapy assertions"},
		func(ctx context.Context, caller identity.Caller, _ *api.None) (*api.Body[[]Assertion], error) {
			return api.Reply(s.Assertions(ctx, caller.SiteID))
		})
	api.Handle(a, api.Route{ID: "withdrawTherapyAssertion", Pattern: "DELETE therapy_assertions/{id}/", Needs: identity.Edit, Summary: "Withdraw a therapy assertion"},
		func(ctx context.Context, caller identity.Caller, in *assertionPath) (*api.None, error) {
			return nil, s.WithdrawAssertion(ctx, caller, in.ID)
		})
	api.Handle(a, api.Route{ID: "listGeneRoles", Pattern: "GET gene_roles/", Needs: identity.Read, Summary: "The site's corrections of genes' roles in cancer"},
		func(ctx context.Context, caller identity.Caller, _ *api.None) (*api.Body[[]site.GeneRole], error) {
			return api.Reply(s.Analyses.Sites.GeneRoles(ctx, caller.SiteID))
		})
	api.Handle(a, api.Route{ID: "setGeneRole", Pattern: "PUT gene_roles/", Needs: identity.Edit, Summary: "Correct a gene's role for the site's later analyses"},
		func(ctx context.Context, caller identity.Caller, in *api.Body[site.RoleCorrection]) (*api.None, error) {
			return nil, s.Analyses.Sites.CorrectRole(ctx, caller, in.Body)
		})
}
