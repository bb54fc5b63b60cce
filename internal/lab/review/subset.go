package review

import (
	"context"
	"encoding/json"
	"slices"
	"strings"

	"github.com/danielgtaylor/huma/v2"

	"github.com/variantry/variantry/internal/engine/events"
	"github.com/variantry/variantry/internal/engine/variantstore"
	"github.com/variantry/variantry/internal/lab/analysis"
	"github.com/variantry/variantry/internal/platform/identity"
	"github.com/variantry/variantry/internal/platform/problem"
)

// Identifier is an analysis's id, as a number or as text, or its hash.
type Identifier string

// Schema allows both.
func (Identifier) Schema(huma.Registry) *huma.Schema {
	return &huma.Schema{OneOf: []*huma.Schema{{Type: huma.TypeInteger}, {Type: huma.TypeString}}}
}

// UnmarshalJSON reads both.
func (id *Identifier) UnmarshalJSON(text []byte) error {
	*id = Identifier(strings.Trim(string(text), `"`))
	return nil
}

// SubsetRequest asks for a stretch of an analysis's variants: small ones in genome order, and others by rank.
type SubsetRequest struct {
	AnalysisID    Identifier `json:"analysis_id"`
	Type          string     `json:"type,omitempty" enum:"called_variants,somatic_variants,germline_copy_number_variants,somatic_copy_number_variants,structural_variants,repeat_variants,targeted_caller,somatic_fusion_variants,somatic_dna_fusion_variants,somatic_rna_fusion_variants,germline,somatic,germline_vcf,somatic_vcf,germline_gvcf,somatic_gvcf" doc:"A table. An analysis type stands for the small variants"`
	AnnotationTag string     `json:"annotation_tag,omitempty"`
	GenomeVersion string     `json:"genome_version,omitempty" enum:"hg19,hg38,GRCh37,GRCh38" doc:"If it is given, it must be the analysis's"`
	OpenIndex     int        `json:"open_index,omitempty" minimum:"0" doc:"The first row, from 0"`
	LineCount     int        `json:"line_count,omitempty" minimum:"1" maximum:"500" default:"100"`
	JSONVersion   int        `json:"json_version,omitempty" enum:"1" doc:"Rows only ever gain fields, so there is one version"`
}

func (s *Service) analysisOf(ctx context.Context, caller identity.Caller, id Identifier, genomeVersion string) (*analysis.Analysis, error) {
	found, err := s.Analyses.ByIdentifiers(ctx, caller, []string{string(id)})
	switch {
	case err != nil:
		return nil, err
	case len(found) == 0:
		return nil, problem.NotFound("analysis")
	case !slices.Contains([]string{"", found[0].GenomeVersion, string(found[0].Assembly)}, genomeVersion):
		cause := "body.genome_version: the analysis is on " + found[0].GenomeVersion
		return nil, problem.Invalid("validation_error", "The request is not valid: %s.", cause).With("cause", cause)
	}
	return &found[0], nil
}

// Subset returns every field of a stretch of variants.
func (s *Service) Subset(ctx context.Context, caller identity.Caller, request SubsetRequest) (page Page, err error) {
	a, err := s.analysisOf(ctx, caller, request.AnalysisID, request.GenomeVersion)
	if err != nil {
		return page, err
	}
	for _, table := range eventPaths {
		if table.path == request.Type {
			return s.eventSubset(ctx, a, table.form, request)
		}
	}
	err = s.withTable(ctx, a, request.AnnotationTag, func(table *variantstore.Table) error {
		rows, count, err := table.Page(ctx, variantstore.Query{Offset: request.OpenIndex, Limit: request.LineCount})
		page.Count, page.Results = count, make([]Variant, len(rows))
		for i, row := range rows {
			page.Results[i] = Variant(row)
		}
		return err
	})
	return page, err
}

func (s *Service) eventSubset(ctx context.Context, a *analysis.Analysis, form events.Form, request SubsetRequest) (page Page, err error) {
	rows, err := s.eventRows(ctx, a, form, EventChoice{AnnotationTag: request.AnnotationTag})
	if err != nil {
		return page, err
	}
	page.Count, page.Results = len(rows.chosen), []Variant{}
	rest := rows.chosen[min(request.OpenIndex, page.Count):]
	if len(rest) == 0 {
		return page, nil
	}
	text, err := json.Marshal(rest[:min(request.LineCount, len(rest))])
	if err == nil {
		err = json.Unmarshal(text, &page.Results)
	}
	return page, err
}

// Warmth says whether variants can be asked for. No call has to wait for a warm-up.
type Warmth struct {
	Ready bool `json:"ready" doc:"False only while the analysis has no variants"`
}

// WarmUp fetches an analysis's variant file and ranks it, as its first page would otherwise do.
func (s *Service) WarmUp(ctx context.Context, caller identity.Caller, request SubsetRequest) (Warmth, error) {
	a, err := s.analysisOf(ctx, caller, request.AnalysisID, request.GenomeVersion)
	if err != nil || a.State != analysis.StateDone {
		return Warmth{}, err
	}
	return Warmth{true}, s.withRanking(ctx, a, request.AnnotationTag, func(_ *variantstore.Table, rank func() (*caseRanking, error)) error {
		_, err := rank()
		return err
	})
}
