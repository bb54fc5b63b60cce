package review

import (
	"cmp"
	"context"
	"slices"
	"sync"

	"github.com/variantry/variantry/internal/engine/variantstore"
	"github.com/variantry/variantry/internal/lab/analysis"
	"github.com/variantry/variantry/internal/lab/filter"
	"github.com/variantry/variantry/internal/lab/site"
	"github.com/variantry/variantry/internal/platform/identity"
	"github.com/variantry/variantry/internal/platform/problem"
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

// geneSets reads each set that a request's filters name once.
func (s *Service) geneSets(ctx context.Context, a *analysis.Analysis, tag string) variantstore.GeneSets {
	var mutex sync.Mutex
	read := map[[2]int64][]string{}
	return func(id int64, version int) ([]string, error) {
		mutex.Lock()
		defer mutex.Unlock()
		key := [2]int64{id, int64(version)}
		if keys, found := read[key]; found {
			return keys, nil
		}
		home, err := site.Get(ctx, s.DB.Conn, a.SiteID)
		if err != nil {
			return nil, err
		}
		// A parent's users filter a sub-site's samples with their own sets.
		set, err := s.Sets.GeneSet(ctx, identity.Caller{SiteID: *cmp.Or(home.ParentID, &home.ID), SubSites: []int64{home.ID}}, id, version)
		if problem.CodeOf(err) != "" {
			return nil, filter.ErrNoGeneSet
		} else if err != nil {
			return nil, err
		}
		release, err := s.Analyses.Release(ctx, a, tag)
		if err != nil {
			return nil, err
		}
		read[key] = filter.Keys(release, set.Content.Genes)
		return read[key], nil
	}
}

// GeneSetSymbols appends the genes of the version of the gene set that an analysis was ordered with. A built-in set has none.
func (s *Service) GeneSetSymbols(ctx context.Context, a *analysis.Analysis, symbols []string) ([]string, error) {
	if a.GeneSetID == 0 {
		return symbols, nil
	}
	set, err := s.Sets.GeneSet(ctx, identity.System(a.SiteID), a.GeneSetID, a.GeneSetVersion)
	for _, g := range set.Content.Genes {
		symbols = append(symbols, g.Symbol)
	}
	return symbols, err
}
