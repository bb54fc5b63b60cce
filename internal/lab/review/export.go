package review

import (
	"cmp"
	"context"
	"encoding/json"
	"io"
	"slices"
	"strings"

	"github.com/variantry/variantry/internal/engine/events"
	"github.com/variantry/variantry/internal/engine/export"
	"github.com/variantry/variantry/internal/engine/field"
	"github.com/variantry/variantry/internal/engine/variantstore"
	"github.com/variantry/variantry/internal/lab/analysis"
	"github.com/variantry/variantry/internal/platform/identity"
	"github.com/variantry/variantry/internal/platform/problem"
)

// ExportRequest asks for a table as a file. Its filters all hold. Only small variants take a set.
type ExportRequest struct {
	AnnotationTag  string              `json:"annotation_tag,omitempty"`
	Format         string              `json:"output_format,omitempty" enum:"xlsx,tsv,csv,vcf" default:"xlsx"`
	Filter         variantstore.Filter `json:"filter,omitzero"`
	FilterID       int64               `json:"filter_id,omitempty" doc:"A filter set"`
	FilterVersion  int                 `json:"filter_version,omitempty" minimum:"0" maximum:"1000000" doc:"That set's version; its newest if it is left out"`
	InitialFilters bool                `json:"initial_filters,omitempty" doc:"Also apply the opening filter, which only small variants have"`
	Sorting        []string            `json:"sorting,omitempty" maxItems:"5" doc:"As a page's ordering. A VCF is always in genome order"`
	FrequencyType  string              `json:"frequency_type,omitempty" enum:"germline,somatic" doc:"If it is given, it must be the analysis's"`
	AnalysisID     int64               `json:"analysis_id,omitempty" doc:"If it is given, it must be the analysis's"`
	Extra          ExportExtra         `json:"extra,omitzero"`
	Counting
}

// ExportExtra shapes an export's columns.
type ExportExtra struct {
	Fields   []string `json:"fields,omitempty" maxItems:"200" uniqueItems:"true" doc:"The columns in order. Left out, all but the lists of records"`
	Verbatim bool     `json:"verbatim,omitempty" doc:"For programs: TSV and CSV get no apostrophe before what a spreadsheet would alter, and no byte-order mark"`
}

// File is an export that has yet to be written.
type File struct {
	Name, MediaType string
	Write           func(io.Writer) error
}

var errNoFilterSet = problem.Invalid("invalid_filter_error", "The filter is not valid: filter sets are for small variants alone.")

// Export prepares a file of the small variants, or of the stored calls of a form.
func (s *Service) Export(ctx context.Context, caller identity.Caller, a *analysis.Analysis, form events.Form, request ExportRequest) (File, error) {
	if form != "" && request.FilterID != 0 {
		return File{}, errNoFilterSet
	}
	return s.exportFile(ctx, caller, a, cmp.Or(string(form), "variants"), &request, func(start Start) error {
		if form == "" {
			return s.exportSmall(ctx, a, request, start)
		}
		return s.exportEvents(ctx, a, form, request, start)
	})
}

// leading are the columns that an export starts with, unless it names its own.
var leading = strings.Fields(`chrom pos ref alt gene_symbol transcript hgvsc hgvsp seq_ontology genotype_type acmg my_verdict tier rank`)

func chooseColumns(all []field.Field, names []string) (columns []field.Field, err error) {
	all = slices.DeleteFunc(slices.Clone(all), func(f field.Field) bool { return f.Internal || (len(names) == 0 && f.Kind == field.Records) })
	if len(names) == 0 {
		return all, nil
	}
	for _, name := range names {
		i := slices.IndexFunc(all, func(f field.Field) bool { return f.Name == name })
		if i < 0 {
			return nil, problem.Invalid("invalid_field_error", "There is no field %q.", name)
		}
		columns = append(columns, all[i])
	}
	return columns, nil
}

func (s *Service) exportSmall(ctx context.Context, a *analysis.Analysis, request ExportRequest, begin func(export.Table) (export.Rows, error)) error {
	columns, err := chooseColumns(field.Small, request.Extra.Fields)
	if err != nil {
		return err
	}
	if len(request.Extra.Fields) == 0 {
		place := func(f field.Field) uint { return uint(slices.Index(leading, f.Name)) } // the others come last
		slices.SortStableFunc(columns, func(a, b field.Field) int { return cmp.Compare(place(a), place(b)) })
	}
	q := variantstore.Query{Filter: request.Filter, Ordering: request.Sorting}
	if request.Format == "vcf" {
		q.Ordering, q.Fields, q.ByPosition = nil, slices.Clone(export.SmallFields), true
	}
	for _, column := range columns {
		q.Fields = append(q.Fields, column.Name)
	}
	return s.withTable(ctx, a, request.AnnotationTag, func(table *variantstore.Table) error {
		counted, err := s.occurrenceNotes(ctx, a, q)
		if err != nil {
			return err
		}
		var out export.Rows
		err = table.Stream(ctx, q, func(count int) (err error) {
			out, err = begin(export.Table{Columns: columns, Notes: counted, Rows: count, Site: export.SmallSite})
			return err
		}, func(rows []variantstore.Row) error { return addRows(out, rows) })
		return finish(out, err)
	})
}

func addRows[Row ~map[string]any](out export.Rows, rows []Row) error {
	for _, row := range rows {
		if err := out.Add(row); err != nil {
			return err
		}
	}
	return nil
}

func finish(out export.Rows, err error) error {
	if out != nil {
		defer out.Close()
	}
	if err != nil {
		return err
	}
	return out.Finish()
}

func (s *Service) exportEvents(ctx context.Context, a *analysis.Analysis, form events.Form, request ExportRequest, begin func(export.Table) (export.Rows, error)) error {
	stored, err := s.readEvents(ctx, a, form, request)
	if err != nil {
		return err
	}
	table := export.Table{Rows: len(stored.Rows)}
	if request.Counting != (Counting{}) {
		exact, _ := json.Marshal(request.Counting)
		table.Notes = []export.Note{{Name: "occurrence_json", Text: string(exact)}}
	}
	if table.Columns, err = chooseColumns(stored.Columns, request.Extra.Fields); err != nil {
		return err
	}
	if request.Format == "vcf" {
		err = stored.PrepareVCF(&table)
	} else {
		err = stored.Sort(request.Sorting)
	}
	if err != nil {
		return err
	}
	out, err := begin(table)
	if err == nil {
		err = addRows(out, stored.Rows)
	}
	return finish(out, err)
}

// errNoCalls is not an empty file, which would read as a negative result.
var errNoCalls = problem.Conflict("export_no_calls_error", "No file with this type of call was uploaded for the sample.")

// readEvents returns a row for each stored call of the events that a request chooses.
func (s *Service) readEvents(ctx context.Context, a *analysis.Analysis, form events.Form, request ExportRequest) (export.Events, error) {
	rows, err := s.eventRows(ctx, a, form, EventChoice{request.AnnotationTag, request.Filter, request.Counting})
	if err != nil || !rows.assessed {
		return export.Events{}, cmp.Or[error](err, errNoCalls)
	}
	return export.Interpreted(form, rows.chosen), nil
}

// Exportable names the tables, other than the small variants, that an analysis has calls for.
func (s *Service) Exportable(ctx context.Context, a *analysis.Analysis) ([]string, error) {
	assessed, err := s.AssessedForms(ctx, a, "")
	if slices.Contains(assessed, events.Fusion) || slices.Contains(assessed, events.DNAFusion) {
		assessed = append(assessed, events.AnyFusion)
	}
	tables := []string{}
	for table, form := range exported {
		if slices.Contains(assessed, form) && (form != events.CopyNumber || strings.HasPrefix(table, a.Version.Family)) {
			tables = append(tables, table)
		}
	}
	slices.Sort(tables)
	return tables, err
}
