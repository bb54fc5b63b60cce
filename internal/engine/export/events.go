package export

import (
	"cmp"
	"slices"
	"strings"

	"github.com/variantry/variantry/internal/engine/events"
	"github.com/variantry/variantry/internal/engine/field"
	"github.com/variantry/variantry/internal/engine/interpret"
	"github.com/variantry/variantry/internal/genome"
	"github.com/variantry/variantry/internal/platform/problem"
)

// Events is a sample's stored calls of one form, with a column for each stored one.
type Events struct {
	Columns []field.Field
	Rows    []map[string]any
	form    events.Form
}

// Interpreted has a row for each call behind some events: the call's stored columns, and then its event's further fields.
// The calls of one event share a variant_hash.
func Interpreted(form events.Form, chosen []*interpret.Event) Events {
	read := Events{form: form.Row(), Columns: columnsOf(events.RowOf(form.Row()))}
	further := slices.DeleteFunc(interpret.Fields(form), func(f field.Field) bool {
		return slices.ContainsFunc(read.Columns, func(stored field.Field) bool { return stored.Name == f.Name })
	})
	for _, e := range chosen {
		for _, call := range e.Calls {
			row := rowOf(call)
			for _, f := range further {
				if row[f.Name] = e.Value(f.Name); f.Kind == field.TextList {
					items := []any{}
					for _, item := range row[f.Name].([]string) {
						items = append(items, item)
					}
					row[f.Name] = items
				}
			}
			read.Rows = append(read.Rows, row)
		}
	}
	read.Columns = append(read.Columns, further...)
	read.inGenomeOrder()
	return read
}

func (e Events) inGenomeOrder() {
	place := func(row map[string]any) (contig genome.Contig, name string, pos int64) {
		name, _ = cmp.Or(row["chrom"], row["five_prime_chrom"]).(string)
		pos, _ = cmp.Or(row["start"], row["five_prime_pos"], row["pos"]).(int64)
		contig, kept := genome.ParseContig(name)
		if !kept {
			contig = genome.Mitochondrion + 1
		}
		return contig, name, pos
	}
	slices.SortStableFunc(e.Rows, func(a, b map[string]any) int {
		contigA, nameA, posA := place(a)
		contigB, nameB, posB := place(b)
		return cmp.Or(cmp.Compare(contigA, contigB), cmp.Compare(nameA, nameB), cmp.Compare(posA, posB))
	})
}

// Sort takes columns' names, each with a minus in front for descending order. Unknown values come last either way.
func (e Events) Sort(ordering []string) error {
	for _, key := range slices.Backward(ordering) {
		name, descending := strings.CutPrefix(key, "-")
		if !slices.ContainsFunc(e.Columns, func(f field.Field) bool { return f.Name == name }) {
			return problem.Invalid("invalid_ordering_error", "There is no field %q to sort by.", name)
		}
		slices.SortStableFunc(e.Rows, func(a, b map[string]any) int { return compareValues(a[name], b[name], descending) })
	}
	return nil
}

func compareValues(a, b any, descending bool) int {
	if _, isList := a.([]any); isList {
		joined := &field.Field{Separator: "|"}
		a, b = cell(joined, a), cell(joined, b)
	}
	switch {
	case a == b:
		return 0
	case a == nil:
		return 1
	case b == nil:
		return -1
	case descending:
		a, b = b, a
	}
	switch a := a.(type) {
	case int64:
		return cmp.Compare(a, b.(int64))
	case float64:
		return cmp.Compare(a, b.(float64))
	}
	return cmp.Compare(cell(nil, a), cell(nil, b))
}
