package review

import (
	"context"
	"slices"

	"github.com/variantry/variantry/internal/engine/reference"
	"github.com/variantry/variantry/internal/genetics/gene"
	"github.com/variantry/variantry/internal/lab/analysis"
	"github.com/variantry/variantry/internal/lab/phenotyping"
	"github.com/variantry/variantry/internal/platform/api"
	"github.com/variantry/variantry/internal/platform/identity"
	"github.com/variantry/variantry/internal/platform/problem"
)

// RelatedQuery names one of an analysis's variants.
type RelatedQuery struct {
	analysis.Path
	phenotyping.Wording
	Tag         string `query:"annotation_tag"`
	VariantHash string `query:"variant_hash" maxLength:"64"`
}

// RelatedDisease is a disease of one of a variant's genes.
type RelatedDisease struct {
	Gene        string   `json:"gene_symbol"`
	ID          string   `json:"id"`
	Name        string   `json:"name"`
	Inheritance []string `json:"inheritance"`
}

// RelatedPhenotype is a sign of some of those diseases.
type RelatedPhenotype struct {
	phenotyping.Term
	Diseases []string `json:"diseases" doc:"Their ids"`
}

func (s *Service) relatedDiseases(ctx context.Context, a *analysis.Analysis, query *RelatedQuery) ([]RelatedDisease, *reference.Release, error) {
	if query.VariantHash == "" {
		const cause = "query.variant_hash is missing"
		return nil, nil, problem.Invalid("validation_error", "The request is not valid: %s.", cause).With("cause", cause)
	}
	variant, err := s.lookUpOne(ctx, a, query.Tag, query.VariantHash)
	if err != nil {
		return nil, nil, err
	}
	release, err := s.Analyses.Release(ctx, a, query.Tag)
	if err != nil {
		return nil, nil, err
	}
	var overlapped struct{ Genes []string }
	err = variant.Decode(&overlapped)
	return DiseasesOf(release, overlapped.Genes), release, err
}

// DiseasesOf returns the undisputed diseases of some genes.
func DiseasesOf(release *reference.Release, symbols []string) []RelatedDisease {
	diseases := []RelatedDisease{}
	for _, symbol := range symbols {
		found, _ := release.FindGene(symbol)
		for _, d := range slices.DeleteFunc(slices.Clone(release.Gene(found).Diseases), func(d gene.Disease) bool { return d.Disputed() }) {
			diseases = append(diseases, RelatedDisease{symbol, d.ID, d.Name, append([]string{}, d.Inheritance.Names()...)})
		}
	}
	return diseases
}

func (s *Service) relatedPhenotypes(ctx context.Context, a *analysis.Analysis, query *RelatedQuery) ([]RelatedPhenotype, error) {
	diseases, release, err := s.relatedDiseases(ctx, a, query)
	if err != nil {
		return nil, err
	}
	return PhenotypesOf(release, diseases, query.Language)
}

// PhenotypesOf returns the signs of some diseases, first those that most of them share.
func PhenotypesOf(release *reference.Release, diseases []RelatedDisease, language string) ([]RelatedPhenotype, error) {
	k, err := release.Phenotypes()
	if err != nil {
		return nil, err
	}
	phenotypes, places := []RelatedPhenotype{}, map[string]int{}
	for _, d := range diseases {
		disease, described := k.FindDisease(d.ID)
		if !described {
			continue
		}
		for _, id := range k.SignsOf(disease) {
			place, listed := places[id.String()]
			if !listed {
				place, places[id.String()] = len(phenotypes), len(phenotypes)
				phenotypes = append(phenotypes, RelatedPhenotype{Term: phenotyping.Term{TermID: id.String(), Name: k.Name(id, language)}})
			}
			if !slices.Contains(phenotypes[place].Diseases, d.ID) {
				phenotypes[place].Diseases = append(phenotypes[place].Diseases, d.ID)
			}
		}
	}
	slices.SortStableFunc(phenotypes, func(a, b RelatedPhenotype) int { return len(b.Diseases) - len(a.Diseases) })
	return phenotypes, nil
}

// RankingRoutes adds the routes that join variants with phenotypes.
func (s *Service) RankingRoutes(a *api.API) {
	analysis.HandleQuery(s.Analyses, a, "listRankReasons", "rank_reasons", "Why the first variants, or some others, stand where they do", s.Reasons)
	analysis.HandleQuery(s.Analyses, a, "explainPrioritisation", "vp_explanation", "Why a variant has its tier and rank", s.Reason)
	analysis.Handle(s.Analyses, a, api.Route{ID: "listVariantDiseases", Pattern: "GET analyses/{hash}/variant_diseases/", Needs: identity.Read, Summary: "The undisputed diseases of a variant's genes"},
		func(ctx context.Context, _ identity.Caller, found *analysis.Analysis, in *RelatedQuery) ([]RelatedDisease, error) {
			diseases, _, err := s.relatedDiseases(ctx, found, in)
			return diseases, err
		})
	analysis.Handle(s.Analyses, a, api.Route{ID: "listVariantPhenotypes", Pattern: "GET analyses/{hash}/variant_phenotypes/", Needs: identity.Read, Summary: "The signs of those diseases"},
		func(ctx context.Context, _ identity.Caller, found *analysis.Analysis, in *RelatedQuery) ([]RelatedPhenotype, error) {
			return s.relatedPhenotypes(ctx, found, in)
		})
}
