package review

import (
	"cmp"
	"context"
	"io"
	"regexp"
	"slices"

	"github.com/variantry/variantry/internal/engine/export"
	"github.com/variantry/variantry/internal/lab/analysis"
	"github.com/variantry/variantry/internal/platform/audit"
	"github.com/variantry/variantry/internal/platform/database"
	"github.com/variantry/variantry/internal/platform/identity"
	"github.com/variantry/variantry/internal/platform/problem"
)

// Start begins an export's file, with the notes on where its rows come from, and records who took it.
type Start = func(export.Table) (export.Rows, error)

var notInFileName = regexp.MustCompile(`[^\pL\pN._-]+`)

func (s *Service) exportFile(ctx context.Context, caller identity.Caller, a *analysis.Analysis, name string, request *ExportRequest, write func(Start) error) (File, error) {
	if cmp.Or(request.AnalysisID, a.ID) != a.ID || cmp.Or(request.FrequencyType, a.Version.Family) != a.Version.Family {
		return File{}, problem.Invalid("export_analysis_error", "analysis_id and frequency_type must be those of the analysis: %d and %s.", a.ID, a.Version.Family)
	}
	request.Format = cmp.Or(request.Format, "xlsx")
	notes, err := s.exportNotes(ctx, caller, a, request)
	return File{
		Name:      notInFileName.ReplaceAllString(a.SampleName, "_") + "-" + name + "." + request.Format,
		MediaType: export.MediaTypes[request.Format],
		Write: func(out io.Writer) error {
			return write(func(table export.Table) (export.Rows, error) {
				table.Notes, table.Verbatim, table.Assembly, table.Sample = withCount(slices.Concat(notes, table.Notes), table.Rows), request.Extra.Verbatim, a.Assembly, a.SampleName
				err := s.DB.InTx(ctx, func(tx *database.Tx) error {
					return audit.Record(ctx, tx, caller, audit.Event{Kind: "analysis", ID: a.ID, Action: "exported", CaseID: a.CaseID})
				})
				if err != nil {
					return nil, err
				}
				return table.Start(out, request.Format)
			})
		},
	}, err
}

// ExportOptions are what the export of a table that holds no variants shares with theirs.
type ExportOptions struct {
	Format        string `json:"output_format,omitempty" enum:"xlsx,tsv,csv" default:"xlsx"`
	FrequencyType string `json:"frequency_type,omitempty" enum:"germline,somatic" doc:"If it is given, it must be the analysis's"`
	AnalysisID    int64  `json:"analysis_id,omitempty" doc:"If it is given, it must be the analysis's"`
	// FilterID and InitialFilters let one request serve every table.
	FilterID       int64       `json:"filter_id,omitempty" doc:"Refused, because filter sets are for small variants alone"`
	InitialFilters bool        `json:"initial_filters,omitempty" doc:"Leave out the genes that were not ordered"`
	Extra          ExportExtra `json:"extra,omitzero"`
}

// ExportTable prepares a file of such a table.
func (s *Service) ExportTable(ctx context.Context, caller identity.Caller, a *analysis.Analysis, tag, name string, o ExportOptions, write func(Start) error) (File, error) {
	if o.FilterID != 0 {
		return File{}, errNoFilterSet
	}
	request := &ExportRequest{AnnotationTag: tag, Format: o.Format, FrequencyType: o.FrequencyType, AnalysisID: o.AnalysisID, Extra: o.Extra}
	return s.exportFile(ctx, caller, a, name, request, func(start Start) error {
		return write(func(table export.Table) (rows export.Rows, err error) {
			if table.Columns, err = chooseColumns(table.Columns, o.Extra.Fields); err != nil {
				return nil, err
			}
			return start(table)
		})
	})
}
