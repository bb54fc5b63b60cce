package family

import (
	"context"
	"net/http"

	"github.com/variantry/variantry/internal/engine/variantstore"
	"github.com/variantry/variantry/internal/genetics/inheritance"
	"github.com/variantry/variantry/internal/lab/analysis"
	"github.com/variantry/variantry/internal/lab/upload"
	"github.com/variantry/variantry/internal/platform/api"
	"github.com/variantry/variantry/internal/platform/identity"
)

// Metadata is what a form needs to ask for a multisample analysis.
type Metadata struct {
	MinSamples      int                    `json:"min_samples"`
	MaxSamples      int                    `json:"max_samples"`
	MaxPerSample    int                    `json:"max_analyses_per_sample"`
	MaxExpected     int                    `json:"max_genotype_filter_samples"`
	Types           []upload.Type          `json:"analysis_types"`
	FamilyRelations []inheritance.Relation `json:"germline_relations"`
	TumourRelations []inheritance.Relation `json:"somatic_relations"`
	Name            string                 `json:"generated_name" doc:"A new one each time"`
}

// Routes adds the routes of multisample analyses and of the identity gate.
func (s *Service) Routes(a *api.API) {
	api.Handle(a, api.Route{ID: "getMultisampleMetadata", Pattern: "GET multisample_metadata/", Needs: identity.Read, Summary: "The limits and relations of multisample analyses"},
		func(context.Context, identity.Caller, *api.None) (*api.Body[Metadata], error) {
			return api.Reply(Metadata{
				MinSamples, MaxSamples, MaxPerSample, variantstore.MaxExpectedSamples, upload.Types, inheritance.FamilyRelations, inheritance.TumourRelations, generatedName(),
			}, nil)
		})
	api.Handle(a, api.Route{ID: "checkMultisampleLimit", Pattern: "POST multisample_limit_check/", Needs: identity.Read, Summary: "Whether some samples can be in one more"},
		func(ctx context.Context, caller identity.Caller, in *api.Body[LimitRequest]) (*api.Body[*Limit], error) {
			return api.Reply(s.CheckLimit(ctx, caller, in.Body))
		})
	api.Handle(a, api.Route{ID: "createMultisample", Pattern: "POST multisample_analysis/", Needs: identity.Edit, Status: http.StatusCreated, Summary: "Join some samples"},
		func(ctx context.Context, caller identity.Caller, in *api.Body[Request]) (*api.Body[*Multisample], error) {
			return api.Reply(s.Create(ctx, caller, in.Body))
		})
	get(s, a, "getMultisamples", "get_multisamples", "The multisample analyses that the sample is in", s.Of)
	get(s, a, "listSampleMultisamples", "sample_multisamples", "The same as get_multisamples", s.Of)
	get(s, a, "listRunsOfHomozygosity", "roh", "The sample's runs of homozygosity", s.Homozygosity)
	get(s, a, "getIdentityGate", "identity_gate", "The doubts about the identity of the case's samples", s.Gate)
	analysis.HandleQuery(s.Analyses, a, "listMultisampleVariants", "multisample_variants", "A page of the small variants, with the other samples' genotypes", s.Variants)
	analysis.HandleQuery(s.Analyses, a, "getFamilyEvidence", "family_evidence", "A variant's genotypes, second hits and suggested ACMG codes", s.Evidence)
	analysis.HandleQuery(s.Analyses, a, "proposeMultisample", "multisample_ped", "Read the proband's relatives from a PED file", s.Propose)
	analysis.HandleChange(s.Analyses, a, "chooseMultisample", "multisample_choice", "Choose the multisample analysis that the sample's case uses", s.Choose)
	analysis.HandleChange(s.Analyses, a, "deleteMultisample", "multisample_deletion", "Delete a multisample analysis", s.Delete)
	analysis.HandleChange(s.Analyses, a, "overrideIdentityGate", "identity_override", "Override the open doubts, with a reason", s.Override)
}

func get[Out any](s *Service, a *api.API, id, path, summary string, read func(context.Context, *analysis.Analysis) (Out, error)) {
	analysis.Handle(s.Analyses, a, api.Route{ID: id, Pattern: "GET analyses/{hash}/" + path + "/", Needs: identity.Read, Summary: summary},
		func(ctx context.Context, _ identity.Caller, found *analysis.Analysis, _ *analysis.Path) (Out, error) {
			return read(ctx, found)
		})
}
