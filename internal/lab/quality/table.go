package quality

import (
	"cmp"
	"context"
	"reflect"
	"slices"
	"strconv"
	"strings"

	"github.com/variantry/variantry/internal/engine/export"
	"github.com/variantry/variantry/internal/engine/field"
	"github.com/variantry/variantry/internal/genome"
	"github.com/variantry/variantry/internal/lab/analysis"
	"github.com/variantry/variantry/internal/lab/review"
	"github.com/variantry/variantry/internal/platform/api"
	"github.com/variantry/variantry/internal/platform/identity"
	"github.com/variantry/variantry/internal/platform/problem"
)

// Selection chooses and orders the rows of a coverage table.
type Selection struct {
	AnnotationTag string   `json:"annotation_tag,omitempty" doc:"The analysis's current one if it is left out"`
	Genes         []string `json:"genes,omitempty" maxItems:"50000" doc:"Symbols, in any letter case"`
	Search        string   `json:"search,omitempty" maxLength:"200" doc:"Text in a gene's symbol or a row's name"`
	OnlyGeneSet   bool     `json:"only_geneset,omitempty" doc:"Leave out the genes that were sequenced but not ordered"`
	Incomplete    bool     `json:"only_incomplete,omitempty" doc:"Only rows with a base that cannot be called, and hotspots that are not absent"`
	Sorting       []string `json:"sorting,omitempty" maxItems:"5" doc:"Columns, each with a minus in front for descending order. Ties stay in genome order"`
	Ordering      []string `json:"ordering,omitempty" maxItems:"5" doc:"The same, by the name that tables of variants use"`
}

// PageRequest asks for a page of those rows.
type PageRequest struct {
	Selection
	Page     int `json:"page,omitempty" minimum:"1" maximum:"100000000" default:"1"`
	PageSize int `json:"pagesize,omitempty" minimum:"1" maximum:"1500" default:"100"`
}

// ExportRequest asks for all of them as a file.
type ExportRequest struct {
	Selection
	review.ExportOptions
}

// facets are what a selection asks of a row.
type facets struct {
	gene, name        string
	inSet, incomplete bool
}

// table is one of the stored ones.
type table[T any] struct {
	name, summary string
	// omitted names the columns that the table does not fill.
	omitted []string
	load    func(context.Context, *Service, *analysis.Analysis, string) ([]T, error)
	facets  func(*T) facets
	// complete, if it is set, returns what fills in a row's copy before it is shown.
	complete func(context.Context, *Service, *analysis.Analysis, string) (func(*T) error, error)
}

// column is a field of a row, by its name in the API.
type column struct {
	field.Field
	index []int
}

func (t *table[T]) columns() (columns []column) {
	kinds := map[reflect.Kind]field.Kind{reflect.Int: field.Integer, reflect.Float64: field.Number, reflect.Bool: field.Boolean}
	for _, f := range reflect.VisibleFields(reflect.TypeFor[T]()) {
		if name, held := f.Tag.Get("json"), f.Type; name != "" && name != "-" && !slices.Contains(t.omitted, name) {
			if held.Kind() == reflect.Pointer {
				held = held.Elem()
			}
			columns = append(columns, column{field.Field{Name: name, Kind: kinds[held.Kind()], Doc: f.Tag.Get("doc")}, f.Index})
		}
	}
	return columns
}

// of returns a row's value as exports take it.
func (c *column) of(row any) any {
	switch value := reflect.Indirect(reflect.ValueOf(row).Elem().FieldByIndex(c.index)); {
	case !value.IsValid():
		return nil
	case c.Kind == field.Integer:
		return value.Int()
	case c.Kind == field.Number:
		return float64(int64(value.Float()*1e4+1e-6)) / 1e4 // never rounded up to a whole 100%
	case c.Kind == field.Boolean:
		return value.Bool()
	default:
		return value.String()
	}
}

// compare puts unknown values first, with the lowest depths.
func (c *column) compare(a, b any) int {
	key := func(row any) (float64, string) {
		switch value := c.of(row).(type) {
		case int64:
			return float64(value), ""
		case float64:
			return value, ""
		case bool:
			return 0, strconv.FormatBool(value)
		case string:
			if contig, known := genome.ParseContig(value); c.Name == "chrom" && known {
				return float64(contig), ""
			} else if c.Name == "status" {
				return float64(attention(value)), ""
			}
			return 0, value
		}
		return -1, ""
	}
	first, firstText := key(a)
	second, secondText := key(b)
	return cmp.Or(cmp.Compare(first, second), cmp.Compare(firstText, secondText))
}

func (t *table[T]) choose(ctx context.Context, s *Service, a *analysis.Analysis, selection *Selection) (chosen []*T, err error) {
	if measured, err := s.Measured(ctx, a, selection.AnnotationTag); err != nil {
		return nil, err
	} else if measured == nil {
		return nil, ErrNotMeasured
	}
	rows, err := t.load(ctx, s, a, selection.AnnotationTag)
	if err != nil {
		return nil, err
	}
	genes, search := map[string]bool{}, genome.UpperSymbol(strings.TrimSpace(selection.Search))
	for _, symbol := range selection.Genes {
		genes[strings.ToUpper(symbol)] = true
	}
	for i := range rows {
		f := t.facets(&rows[i])
		named := len(genes) == 0 || slices.ContainsFunc(strings.Split(strings.ToUpper(f.gene), ", "), func(symbol string) bool { return genes[symbol] })
		if named && (f.inSet || !selection.OnlyGeneSet) && (f.incomplete || !selection.Incomplete) && (search == "" || strings.Contains(genome.UpperSymbol(f.gene+"\n"+f.name), search)) {
			chosen = append(chosen, &rows[i])
		}
	}
	columns := t.columns()
	for _, name := range slices.Backward(slices.Concat(selection.Sorting, selection.Ordering)) {
		name, descending := strings.CutPrefix(name, "-")
		i := slices.IndexFunc(columns, func(c column) bool { return c.Name == name })
		if i < 0 {
			return nil, problem.Invalid("invalid_field_error", "There is no field %q.", name)
		}
		slices.SortStableFunc(chosen, func(a, b *T) int {
			if descending {
				a, b = b, a
			}
			return columns[i].compare(a, b)
		})
	}
	return chosen, nil
}

func (t *table[T]) each(ctx context.Context, s *Service, a *analysis.Analysis, tag string, rows []*T, visit func(*T) error) (err error) {
	complete := func(*T) error { return nil }
	if t.complete != nil {
		complete, err = t.complete(ctx, s, a, tag)
	}
	for i := 0; i < len(rows) && err == nil; i++ {
		row := *rows[i]
		if err = complete(&row); err == nil {
			err = visit(&row)
		}
	}
	return err
}

func (t *table[T]) page(ctx context.Context, s *Service, a *analysis.Analysis, request *PageRequest) (api.List[T], error) {
	chosen, err := t.choose(ctx, s, a, &request.Selection)
	list, size := api.List[T]{Count: len(chosen), Results: []T{}}, cmp.Or(request.PageSize, 100)
	if err != nil {
		return list, err
	}
	chosen = chosen[min((max(request.Page, 1)-1)*size, len(chosen)):]
	err = t.each(ctx, s, a, request.AnnotationTag, chosen[:min(size, len(chosen))], func(row *T) error {
		list.Results = append(list.Results, *row)
		return nil
	})
	return list, err
}

func (t *table[T]) export(ctx context.Context, s *Service, caller identity.Caller, a *analysis.Analysis, request *ExportRequest) (review.File, error) {
	request.OnlyGeneSet = request.OnlyGeneSet || request.InitialFilters
	chosen, err := t.choose(ctx, s, a, &request.Selection)
	if err != nil {
		return review.File{}, err
	}
	columns, p := t.columns(), a.Parameters
	described := export.Table{Rows: len(chosen), Notes: []export.Note{
		{Name: "depths", Text: "c1x is " + strconv.Itoa(p.GeneCoverageDepth0) + ", c2x is " + strconv.Itoa(p.GeneCoverageDepth1) + ", callable from " + strconv.Itoa(max(p.MinimumDepth, 1))},
		{Name: "selection", Text: request.describe()},
	}}
	for _, c := range columns {
		described.Columns = append(described.Columns, c.Field)
	}
	return s.Review.ExportTable(ctx, caller, a, request.AnnotationTag, t.name, request.ExportOptions, func(start review.Start) error {
		out, err := start(described)
		if err != nil {
			return err
		}
		defer out.Close()
		values := map[string]any{}
		if err := t.each(ctx, s, a, request.AnnotationTag, chosen, func(row *T) error {
			for i := range columns {
				values[columns[i].Name] = columns[i].of(row)
			}
			return out.Add(values)
		}); err != nil {
			return err
		}
		return out.Finish()
	})
}

func (s *Selection) describe() string {
	var parts []string
	for _, part := range []struct {
		holds bool
		text  string
	}{
		{len(s.Genes) > 0, "genes " + strings.Join(s.Genes, ", ")},
		{s.Search != "", "containing " + s.Search},
		{s.OnlyGeneSet, "ordered genes only"},
		{s.Incomplete, "incomplete only"},
	} {
		if part.holds {
			parts = append(parts, part.text)
		}
	}
	return cmp.Or(strings.Join(parts, "; "), "all rows")
}
