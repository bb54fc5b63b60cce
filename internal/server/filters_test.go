package server_test

import (
	"encoding/json"
	"fmt"
	"net/http"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"github.com/variantry/variantry/internal/engine/variantstore"
	"github.com/variantry/variantry/internal/lab/account"
	"github.com/variantry/variantry/internal/lab/review"
	"github.com/variantry/variantry/internal/platform/api"
	"github.com/variantry/variantry/internal/platform/property"
)

func (u user) export(path string, body object) ([]byte, http.Header) {
	u.Helper()
	request, _ := json.Marshal(body)
	file, header, err := u.Send(u.Context(), http.MethodPost, path+"/export/", http.Header{"Content-Type": {"application/json"}, api.CSRFHeader: {u.Cookie(api.CSRFCookie)}}, request)
	require.NoError(u, err)
	return file, header
}

// dataLines leaves out a text export's notes and header.
func dataLines(file []byte) []string {
	lines := strings.Split(strings.TrimSuffix(string(file), "\n"), "\n")
	return slices.DeleteFunc(lines, func(line string) bool { return strings.HasPrefix(line, "# ") })[1:]
}

// valuesOf returns a row's values of a field: one, or one for each record if the field is a part.
func valuesOf(row review.Variant, name string) (values []any) {
	whole, part, isPart := strings.Cut(name, ".")
	if !isPart {
		return []any{row[name]}
	}
	records, _ := row[whole].([]any)
	for _, record := range records {
		values = append(values, record.(map[string]any)[part])
	}
	return values
}

func itemsOf(value any) []any {
	if list, isList := value.([]any); isList || value == nil {
		return list
	}
	return []any{value}
}

// plainFilter evaluates filters on rows in memory.
type plainFilter map[string]review.FieldInfo

func (p plainFilter) holds(f variantstore.Filter, row review.Variant, negated bool) bool {
	switch {
	case f.Not != nil:
		return !p.holds(*f.Not, row, !negated)
	case f.All != nil:
		return !slices.ContainsFunc(f.All, func(each variantstore.Filter) bool { return !p.holds(each, row, negated) })
	case f.Any != nil:
		return slices.ContainsFunc(f.Any, func(each variantstore.Filter) bool { return p.holds(each, row, negated) })
	}
	values := valuesOf(row, f.Field)
	if f.Known != nil {
		return *f.Known == slices.ContainsFunc(values, func(value any) bool { return len(itemsOf(value)) > 0 })
	}
	passes := func(item any) bool {
		if number, isNumber := item.(float64); isNumber {
			return (f.Min == nil || number >= *f.Min) && (f.Max == nil || number <= *f.Max)
		}
		return slices.Contains(f.In, fmt.Sprint(item)) || (f.Contains != "" && strings.Contains(strings.ToLower(fmt.Sprint(item)), strings.ToLower(f.Contains)))
	}
	if slices.ContainsFunc(values, func(value any) bool { return slices.ContainsFunc(itemsOf(value), passes) }) {
		return true
	}
	noJudgement := p[f.Field].Overlay && p[f.Field].Kind == "text"
	unknown := len(values) == 0 || slices.ContainsFunc(values, func(value any) bool { return value == nil && !noJudgement })
	return unknown && f.DropUnknown == negated
}

// draw takes its values from the rows, so that conditions split them.
func (p plainFilter) draw(t *rapid.T, names []string, rows []review.Variant, depth int) variantstore.Filter {
	switch rapid.IntRange(0, min(4, 4*depth)).Draw(t, "form") {
	case 1:
		return variantstore.Filter{Not: new(p.draw(t, names, rows, depth-1))}
	case 2, 3:
		return variantstore.Filter{All: []variantstore.Filter{p.draw(t, names, rows, depth-1), p.draw(t, names, rows, depth-1)}}
	case 4:
		return variantstore.Filter{Any: []variantstore.Filter{p.draw(t, names, rows, depth-1), p.draw(t, names, rows, depth-1)}}
	}
	return p.condition(t, names[rapid.Uint64().Draw(t, "field")*2654435761%uint64(len(names))], rows)
}

func (p plainFilter) condition(t *rapid.T, name string, rows []review.Variant) variantstore.Filter {
	f := variantstore.Filter{Field: name, DropUnknown: rapid.Bool().Draw(t, "drop")}
	var seen []any
	for _, row := range rows {
		for _, value := range valuesOf(row, name) {
			seen = append(seen, itemsOf(value)...)
		}
	}
	way := rapid.IntRange(0, 5).Draw(t, "way")
	if len(seen) == 0 || p[name].Kind == "records" || way == 5 {
		f.Known = new(rapid.Bool().Draw(t, "known"))
		return f
	}
	some := func() any { return seen[rapid.Uint64().Draw(t, "value")*2654435761%uint64(len(seen))] }
	switch value := some().(type) {
	case float64:
		if way != 0 {
			f.Min = &value
		}
		if way < 3 {
			f.Max = new(some().(float64))
		}
		if f.Min != nil && f.Max != nil && *f.Min > *f.Max { // which is refused
			f.Min, f.Max = f.Max, f.Min
		}
	default:
		if text := []rune(fmt.Sprint(value)); way == 1 && p[name].Choices == nil && p[name].Kind != "boolean" {
			f.Contains = strings.ToUpper(string(text[len(text)/2:]))
			break
		}
		for range 1 + 20*(way%2) + way {
			f.In = append(f.In, fmt.Sprint(some()))
		}
	}
	return f
}

func TestTableCountFunnelAndExportAgreeWithAPlainFilter(t *testing.T) {
	eachLab(t, func(l lab) {
		if l.db.IsPostgres() {
			return // the records play no part
		}
		path, variant := l.analyse("S1")
		l.do("POST "+path+"pathogenicity/", object{"variant_hash": variant, "pathogenicity": "LP"})
		l.do("POST "+path+"variant_note/", object{"variant_hash": variant, "note": "Seen in the mother"})
		var rows []review.Variant
		for page, count := 1, 1; len(rows) < count; page++ {
			read := ask[review.Page](l.user, "POST "+path+"called_variants/", object{"page": page, "pagesize": 500})
			rows, count = append(rows, read.Results...), read.Count
		}
		count := func(name, value string) int {
			return ask[review.Page](l.user, "POST "+path+"called_variants/", object{"filter": object{"field": name, "in": []string{value}, "drop_unknown": true}}).Count
		}
		require.NotZero(l, count("gene_symbol", "DEMO7")*count("chrom", "1"))
		assert.Equal(l, []int{count("gene_symbol", "DEMO7"), count("chrom", "1")}, []int{count("gene_symbol", "demo7"), count("chrom", "Chr1")})
		plain, names := plainFilter{}, []string{}
		for _, f := range ask[[]review.FieldInfo](l.user, "GET variant_fields/", nil) {
			plain[f.Name], names = f, append(names, f.Name)
			for _, part := range f.Parts {
				plain[f.Name+"."+part.Name], names = part, append(names, f.Name+"."+part.Name)
			}
		}
		expected := func(f variantstore.Filter) []string {
			hashes := []string{}
			for _, row := range rows {
				if plain.holds(f, row, false) {
					hashes = append(hashes, row["variant_hash"].(string))
				}
			}
			return hashes
		}
		next := 0
		property.Check(l.T, func(t *rapid.T) {
			// Besides the random filter, every field gets its turn.
			steps := []variantstore.Filter{plain.draw(t, names, rows, 2), {Any: []variantstore.Filter{
				plain.condition(t, names[next%len(names)], rows), {Not: new(plain.condition(t, names[(next+1)%len(names)], rows))},
			}}}
			next += 2
			filter := variantstore.Filter{All: steps}
			hashes, first, second := expected(filter), len(expected(steps[0])), len(expected(steps[1]))

			page := ask[review.Page](l.user, "POST "+path+"called_variants/", object{"filter": filter, "fields": []string{"pos"}, "pagesize": 20})
			require.Equal(t, len(hashes), page.Count, filter.Describe())
			for i, hash := range hashes[:min(20, len(hashes))] {
				require.Equal(t, hash, page.Results[i]["variant_hash"], filter.Describe())
			}
			byRank := func(ordering ...string) review.Page {
				return ask[review.Page](l.user, "POST "+path+"called_variants/", object{"filter": filter, "fields": []string{"rank"}, "ordering": ordering, "pagesize": 20, "page": 1 + next%3})
			}
			require.Equal(t, byRank("other_copy", "rank"), byRank("rank"), "ordered in the query engine, by a field that no row has, and outside it")
			file, _ := l.export(path+"called_variants", object{"filter": filter, "output_format": "tsv", "extra": object{"fields": []string{"variant_hash"}, "verbatim": true}})
			require.Equal(t, hashes, dataLines(file), filter.Describe())
			require.Equal(t, review.Funnel{Total: len(rows), Steps: []variantstore.FunnelStep{
				{Removed: len(rows) - first, Remaining: first, OnlyHere: second - len(hashes)},
				{Removed: first - len(hashes), Remaining: len(hashes), OnlyHere: first - len(hashes)},
			}}, ask[review.Funnel](l.user, "POST "+path+"called_variants/funnel/", object{"steps": steps}), filter.Describe())
		})
		assert.GreaterOrEqual(l, next, len(names))
	})
}

func TestAUsersColumnsAreKeptForEachTable(t *testing.T) {
	eachLab(t, func(l lab) {
		assert.Len(l, ask[account.Me](l.user, "GET me/", nil).CopyOrder, 18)
		five := []account.Column{{Field: "depth", Width: 90}, {Field: "pos"}, {Field: "ref"}, {Field: "alt"}, {Field: "chrom"}}
		l.refused("400 too_few_columns_error", "PATCH users/me/", object{"table_columns": object{"a": five[:4]}})
		l.refused("400 validation_error", "PATCH users/me/", object{"copy_field_order": []string{"depth"}})
		l.do("PATCH users/me/", object{"table_columns": object{"a": five}, "copy_field_order": []string{"hgvsp", "clinvar_rating"}})
		l.do("PATCH users/me/", object{"table_columns": object{"b": five}, "detailed_variant_row_display": true})
		assert.Equal(l, account.TableSettings{DetailedRows: true, CopyOrder: []string{"hgvsp", "clinvar_rating"}, Columns: map[string][]account.Column{"a": five, "b": five}},
			ask[account.Me](l.user, "GET me/", nil).TableSettings)
		assert.Empty(l, ask[account.Me](l.user, "PATCH users/me/", object{"table_columns": object{"a": five[:0], "b": five[:0]}}).Columns)
	})
}
