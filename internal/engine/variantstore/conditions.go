package variantstore

import (
	"slices"
	"strconv"
	"strings"

	"github.com/variantry/variantry/internal/engine/field"
	"github.com/variantry/variantry/internal/genome"
)

// fewValues is the most values that are searched one by one for every row.
const fewValues = 16

// GeneSets returns the symbols and HGNC ids under which a file has the genes of a set. Version 0 is the newest.
type GeneSets func(id int64, version int) ([]string, error)

// WithGeneSets returns a view of the table whose filters can name gene sets.
func (t *Table) WithGeneSets(sets GeneSets) *Table {
	view := *t
	view.geneSets = sets
	return &view
}

func (s *statement) stored(f *field.Field) bool {
	return s.table.columns[f.Name] && !strings.Contains(f.Name, ".")
}

// inMany is the test of being one of some values. They are bound as one text, which is far faster than a list.
func (s *statement) inMany(values []string) string {
	const separator = "\x1f"
	values = slices.DeleteFunc(values, func(value string) bool { return strings.Contains(value, separator) })
	return " IN (SELECT unnest(string_split(" + s.bind(strings.Join(values, separator)) + ", chr(31))))"
}

func (s *statement) amongMany(f *field.Field, values []string) string {
	among := s.inMany(values)
	if f.Kind != field.TextList {
		return s.column(f) + among
	}
	return "v." + field.RowID + " IN (SELECT id FROM (SELECT v." + field.RowID + " AS id, unnest(" + s.column(f) + ") AS item" +
		" FROM read_parquet(" + s.bind(s.table.path) + ") v) WHERE item" + among + ")"
}

// amongInAnyCase tests a free text, such as a gene's symbol, which people type as they like.
func (s *statement) amongInAnyCase(f *field.Field, values []string) string {
	column := "lower(" + s.column(f) + ")"
	for i, value := range values {
		values[i] = strings.ToLower(value)
	}
	if len(values) > fewValues && s.stored(f) {
		return column + s.inMany(values)
	}
	return "list_contains(" + s.bind(values) + "::VARCHAR[], " + column + ")"
}

func (s *statement) geneSetCondition(f *field.Field, c Filter) (string, error) {
	if f.Name != "genes" || s.table.geneSets == nil {
		return "", badFilter("%s cannot take a gene set", f.Name)
	}
	keys, err := s.table.keysOf(c)
	if err != nil {
		return "", err
	}
	return s.amongMany(field.Find(f.MatchOn), keys), nil
}

// keysOf returns the values that a condition on genes looks for in gene_keys.
func (t *Table) keysOf(c Filter) (keys []string, err error) {
	names := c.In
	if c.GeneSet != 0 {
		names, err = t.geneSets(c.GeneSet, c.Version)
	}
	for _, name := range names {
		keys = append(keys, genome.UpperSymbol(strings.TrimSpace(name)))
	}
	return keys, err
}

func (s *statement) knownCondition(f *field.Field, known bool) string {
	test := s.column(f) + " IS NOT NULL"
	if f.Kind == field.TextList || f.Kind == field.Records {
		test = "coalesce(len(" + s.column(f) + ") > 0, false)"
	}
	return "((" + test + ") = " + strconv.FormatBool(known) + ")"
}

func (s *statement) containsCondition(f *field.Field, text string) (string, error) {
	column := s.column(f)
	switch {
	case len(f.Choices) > 0 || f.Kind == field.Boolean:
		return "", badFilter("%s takes values under \"in\"", f.Name)
	case f.Kind == field.TextList:
		column = "array_to_string(" + column + ", chr(31))"
	case f.Overlay:
		column = "coalesce(" + column + ", '')"
	}
	return "contains(lower(" + column + "), lower(" + s.bind(text) + "::VARCHAR))", nil
}

func (s *statement) booleanCondition(f *field.Field, values []string) (string, error) {
	if len(values) == 0 || slices.ContainsFunc(values, func(value string) bool { return value != "true" && value != "false" }) {
		return "", badFilter("%s takes \"true\", \"false\" or both under \"in\"", f.Name)
	}
	return "list_contains(" + s.bind(values) + "::VARCHAR[], " + s.column(f) + "::VARCHAR)", nil
}

// partCondition holds if any record passes. It is unknown if none does and one's value is unknown, or if there is no record.
func (s *statement) partCondition(part field.Field, c Filter) (string, error) {
	whole, _, _ := strings.Cut(c.Field, ".")
	part.Name, part.InMales = c.Field, ""
	if c.Known != nil && !*c.Known {
		c.Known = new(true)
		test, err := s.partCondition(part, c)
		return "NOT " + test, err
	}
	test, err := s.test(&part, c)
	results := "list_transform(" + s.column(field.Find(whole)) + ", lambda item: coalesce((" + test + ")::INTEGER * 2, 1))"
	if c.Known != nil {
		return "coalesce(list_max(" + results + ") = 2, false)", err
	}
	return "nullif(list_max(" + results + "), 1) = 2", err
}

// partColumn is a part's expression inside partCondition.
func (s *statement) partColumn(part *field.Field) string {
	if _, name, _ := strings.Cut(part.Name, "."); s.table.columns[part.Name] {
		return `struct_extract(item, '` + name + `')`
	}
	return "NULL::" + sqlTypes[part.Kind]
}
