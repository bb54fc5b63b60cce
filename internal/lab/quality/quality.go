// Package quality measures how well a sample was sequenced, and where it was not: its metrics against the site's limits,
// the coverage of genes, exons, amplicons and hotspots, and what a negative result cannot rule out.
package quality

import (
	"context"
	"slices"
	"sync"

	lru "github.com/hashicorp/golang-lru/v2"

	"github.com/variantry/variantry/internal/engine/coverage"
	"github.com/variantry/variantry/internal/engine/readstats"
	measure "github.com/variantry/variantry/internal/genetics/quality"
	"github.com/variantry/variantry/internal/lab/analysis"
	"github.com/variantry/variantry/internal/lab/kit"
	"github.com/variantry/variantry/internal/lab/person"
	"github.com/variantry/variantry/internal/lab/review"
	"github.com/variantry/variantry/internal/platform/blob"
	"github.com/variantry/variantry/internal/platform/database"
	"github.com/variantry/variantry/internal/platform/identity"
	"github.com/variantry/variantry/internal/platform/problem"
)

// Service measures analyses and serves what was measured.
type Service struct {
	DB       *database.DB
	Blobs    blob.Store
	Analyses *analysis.Service
	Kits     *kit.Service
	Review   *review.Service

	// tables holds the last few that were read. They never change.
	tables    *lru.Cache[string, any]
	makeCache sync.Once
}

// Where depths come from.
const (
	FromAlignments = "alignments"
	FromGVCF       = "gvcf"
	FromNowhere    = "none"
)

// Measured is what is stored of an annotation's sample.
type Measured struct {
	Format        int                   `json:"format"`
	Calls         measure.Calls         `json:"calls"`
	Sex           measure.Sex           `json:"sex"`
	Contamination measure.Contamination `json:"contamination" doc:"Not estimated for a tumour"`
	Reads         *readstats.Reads      `json:"reads,omitempty"`
	Alignment     *readstats.Alignment  `json:"alignment,omitempty"`
	DepthSource   string                `json:"depth_source" enum:"alignments,gvcf,none"`
	Depths        []int                 `json:"thresholds" doc:"The four depths"`
	MinimumDepth  int                   `json:"minimum_depth" doc:"From which a base can be called"`
	Target        *coverage.Target      `json:"target,omitempty"`
	Amplicons     int                   `json:"amplicons"`
	Hotspots      int                   `json:"hotspots"`
	KnownSites    int                   `json:"known_sites" doc:"ClinVar's pathogenic and likely pathogenic alleles in the ordered genes"`
}

// ErrNotMeasured is the answer for an analysis that was made before quality was measured.
var ErrNotMeasured = problem.Conflict("quality_not_measured_error", "This analysis was made by a version that did not measure quality or coverage. Analyse its files again.")

var errOutdated = problem.Conflict("coverage_outdated_error", "This sample is on an outdated analysis version and has no gene coverage. Reanalyse it first.")

// Measured returns what was measured for one of an analysis's annotations, or nil if it is older than the measuring.
func (s *Service) Measured(ctx context.Context, a *analysis.Analysis, tag string) (*Measured, error) {
	annotation, err := s.Analyses.Annotation(ctx, a, tag)
	if err != nil {
		return nil, err
	} else if annotation.Summary.V == nil {
		return nil, analysis.ErrNotDone
	}
	var stored database.JSON[*Measured]
	err = s.DB.Get(ctx, &stored, `SELECT quality FROM annotations WHERE analysis_id = ? AND tag = ?`, a.ID, annotation.Tag)
	return stored.V, err
}

// Report is what was measured, against the site's limits and the case.
type Report struct {
	Measured
	StatedSex string  `json:"stated_sex" enum:"female,male,unknown"`
	Checks    []Check `json:"checks" doc:"One for each metric that could be measured"`
}

// Failed reports whether a metric was measured and is outside its limits.
func (r *Report) Failed(metric string) bool {
	return slices.ContainsFunc(r.Checks, func(c Check) bool { return c.Metric == metric && c.Outcome == Failed })
}

// Report judges what was measured by the site's present limits.
func (s *Service) Report(ctx context.Context, a *analysis.Analysis, tag string) (*Report, error) {
	measured, err := s.Measured(ctx, a, tag)
	if err != nil {
		return nil, err
	} else if measured == nil {
		return nil, ErrNotMeasured
	}
	limits, err := s.Limits(ctx, a.SiteID)
	if err != nil {
		return nil, err
	}
	details, err := person.CaseDetails(ctx, s.DB.Conn, identity.System(a.SiteID), a.CaseID)
	return &Report{*measured, details.Sex, limits.of(a).check(measured, a)}, err
}

// cached returns what read gave for a key, if that was lately.
func cached[T any](s *Service, key string, read func() (T, error)) (T, error) {
	s.makeCache.Do(func() { s.tables, _ = lru.New[string, any](8) })
	if found, held := s.tables.Get(key); held {
		return found.(T), nil
	}
	value, err := read()
	if err == nil {
		s.tables.Add(key, value)
	}
	return value, err
}

// fileKey returns the key of one of an annotation's files, or nothing if it has none of the type.
func (s *Service) fileKey(ctx context.Context, a *analysis.Analysis, tag, fileType string) (string, error) {
	files, err := s.Analyses.VariantFiles(ctx, a, tag)
	if i := slices.IndexFunc(files, func(f analysis.VariantFile) bool { return f.VariantType == fileType }); i >= 0 {
		return files[i].BlobKey, err
	}
	return "", err
}

// stored returns a table, whose rows must not be changed. One that was not stored has none.
func stored[T any](ctx context.Context, s *Service, a *analysis.Analysis, tag, fileType string) ([]T, error) {
	key, err := s.fileKey(ctx, a, tag, fileType)
	if err != nil || key == "" {
		return nil, err
	}
	return cached(s, key, func() ([]T, error) {
		path, release, err := s.Blobs.LocalPath(ctx, key)
		if err != nil {
			return nil, err
		}
		defer release()
		return coverage.ReadRows[T](path)
	})
}
