package report

import (
	"context"
	"encoding/json"
	"errors"
	"slices"
	"time"

	"github.com/variantry/variantry/internal/format/pdf"
	"github.com/variantry/variantry/internal/lab/analysis"
	"github.com/variantry/variantry/internal/lab/report/layout"
	"github.com/variantry/variantry/internal/platform/identity"
	"github.com/variantry/variantry/internal/platform/problem"
)

// Preview is a report's data, the pages of its PDF, and what to see to before it is issued.
type Preview struct {
	Data      *Data              `json:"data"`
	Pages     []pdf.Page         `json:"pages" doc:"Empty for a version that was frozen before pages were kept"`
	Obstacles []*problem.Problem `json:"obstacles" doc:"Each keeps the draft from being signed or frozen"`
	Warnings  []*problem.Problem `json:"warnings"`
}

func (s *Service) preview(ctx context.Context, caller identity.Caller, v *Version, data *Data) (*Preview, error) {
	issue, err := s.issue(ctx, caller, v, time.Now(), v.Status != StatusSigned)
	if err != nil {
		return nil, err
	}
	a, err := s.Analyses.Get(ctx, caller, data.Analysis.Hash)
	if err != nil {
		return nil, err
	}
	oversights, err := s.oversights(ctx, a, data)
	outdated, planErr := s.outdated(ctx, a, data)
	unknown, genesErr := s.unknownGenes(ctx, a, data)
	warnings := append([]*problem.Problem{}, slices.Concat(outdated, oversights, data.Warnings(), unknown)...)
	return &Preview{data, layout.Pages(data, issue), data.Obstacles(), warnings}, errors.Join(err, planErr, genesErr)
}

// PreviewOf shows the report that a request would start. It stores nothing.
func (s *Service) PreviewOf(ctx context.Context, caller identity.Caller, a *analysis.Analysis, request Request) (*Preview, error) {
	data, err := s.Collect(ctx, caller, a, request)
	if err != nil {
		return nil, err
	}
	v := &Version{}
	if err := s.DB.Get(ctx, &v.Number, `SELECT count(frozen_at) + 1 FROM report_versions WHERE report_id IN (SELECT id FROM reports WHERE analysis_id = ?)`, a.ID); err != nil {
		return nil, err
	}
	return s.preview(ctx, caller, v, data)
}

// Preview shows a version.
func (s *Service) Preview(ctx context.Context, caller identity.Caller, v *Version) (*Preview, error) {
	data, err := s.Data(ctx, caller, v)
	if err != nil {
		return nil, err
	} else if !v.Frozen {
		return s.preview(ctx, caller, v, data)
	}
	frozen := &Preview{data, []pdf.Page{}, []*problem.Problem{}, []*problem.Problem{}}
	if data.Format == 1 {
		return frozen, nil
	}
	stored, err := s.read(ctx, pagesKey(*v.PDFKey))
	if err != nil {
		return nil, err
	}
	return frozen, json.Unmarshal(stored, &frozen.Pages)
}
