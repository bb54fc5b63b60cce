// Package about tells clients what an installation is and offers.
package about

import (
	"context"
	"fmt"

	"github.com/variantry/variantry/internal/engine/annotate"
	"github.com/variantry/variantry/internal/lab/account"
	"github.com/variantry/variantry/internal/lab/site"
	"github.com/variantry/variantry/internal/lab/upload"
	"github.com/variantry/variantry/internal/platform/api"
	"github.com/variantry/variantry/internal/platform/identity"
	"github.com/variantry/variantry/internal/platform/mail"
	"github.com/variantry/variantry/internal/platform/version"
)

// Service answers for the whole installation.
type Service struct {
	Sites    *site.Service
	Accounts *account.Service
}

// Metadata is the program and what the operator has turned on.
type Metadata struct {
	Product    string `json:"product"`
	Version    string `json:"version"`
	Annotator  int    `json:"annotator_version"`
	Mail       bool   `json:"mail"`
	OIDC       bool   `json:"oidc"`
	MaxVCFSize int64  `json:"max_vcf_size"`
}

// Choices are the values that the forms of settings and accounts take, by the name of their field.
type Choices struct {
	Languages     []string              `json:"preferred_language"`
	Roles         []identity.Role       `json:"role"`
	Machines      []string              `json:"machine"`
	Genomes       []string              `json:"genome_version"`
	Sources       []string              `json:"annotation_source"`
	AnalysisTypes []upload.Type         `json:"analysis_type"`
	CopyFields    []string              `json:"copy_field_order"`
	Ranges        map[string]site.Range `json:"ranges" doc:"Of the numeric parameters"`
}

// AnnotationVersion is a release with this program's annotator.
type AnnotationVersion struct {
	site.Release
	Tag string `json:"annotation_tag" doc:"A site's own options add an ending to it"`
}

// Routes adds the routes.
func (s *Service) Routes(a *api.API) {
	api.Handle(a, api.Route{ID: "getMetadata", Pattern: "GET metadata/", Needs: identity.Read, Summary: "The program's version, and what is turned on"},
		func(ctx context.Context, _ identity.Caller, _ *api.None) (*api.Body[Metadata], error) {
			gates, err := site.LoadGates(ctx, s.Sites.DB.Conn)
			return api.Reply(Metadata{"Variantry", version.Number(), annotate.Version, s.Accounts.Mail.On(), s.Accounts.OIDC.Issuer != "", gates.MaxVCFSize}, err)
		})
	api.Handle(a, api.Route{ID: "getFormChoices", Pattern: "GET form_choices/", Needs: identity.Read, Summary: "The values that settings take"},
		func(context.Context, identity.Caller, *api.None) (*api.Body[Choices], error) {
			return api.Reply(Choices{
				mail.Languages, identity.Roles, site.MachineKinds, []string{"hg19", "hg38"}, []string{"refseq", "ensembl"}, upload.Types, account.Copyable, site.Ranges,
			}, nil)
		})
	api.Handle(a, api.Route{ID: "listAnnotationVersions", Pattern: "GET annotation_versions/", Needs: identity.Read, Summary: "What new analyses can be annotated with"},
		func(ctx context.Context, caller identity.Caller, _ *api.None) (*api.Body[[]AnnotationVersion], error) {
			releases, err := s.Sites.Releases(ctx, caller.SiteID)
			versions := make([]AnnotationVersion, len(releases))
			for i, release := range releases {
				versions[i] = AnnotationVersion{release, fmt.Sprintf("%s-a%d", release.ID, annotate.Version)}
			}
			return api.Reply(versions, err)
		})
}
