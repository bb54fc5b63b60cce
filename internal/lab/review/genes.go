package review

import (
	"context"
	"slices"

	"github.com/variantry/variantry/internal/lab/analysis"
)

// GeneNames asks about gene symbols or HGNC ids.
type GeneNames struct {
	AnnotationTag string   `json:"annotation_tag,omitempty"`
	Genes         []string `json:"genes" maxItems:"50000"`
}

// UnknownGenes returns the names that no transcript of the annotation's release has. A filter can never match them.
func (s *Service) UnknownGenes(ctx context.Context, a *analysis.Analysis, request GeneNames) ([]string, error) {
	release, err := s.Analyses.Release(ctx, a, request.AnnotationTag)
	if err != nil {
		return nil, err
	}
	return slices.DeleteFunc(append([]string{}, request.Genes...), release.HasGene), nil
}
