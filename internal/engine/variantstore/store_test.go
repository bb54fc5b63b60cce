package variantstore

import (
	"bytes"
	"context"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"github.com/variantry/variantry/internal/engine/annotate"
	"github.com/variantry/variantry/internal/engine/field"
	"github.com/variantry/variantry/internal/engine/ingest"
	"github.com/variantry/variantry/internal/engine/reference"
	"github.com/variantry/variantry/internal/genetics/clinvar"
	"github.com/variantry/variantry/internal/genetics/consequence"
	"github.com/variantry/variantry/internal/genetics/transcript"
	"github.com/variantry/variantry/internal/genome"
	"github.com/variantry/variantry/internal/platform/opt"
	"github.com/variantry/variantry/internal/platform/problem"
	"github.com/variantry/variantry/internal/platform/property"
)

// invent returns more variants than one batch holds, in every tier, some with unknown values.
func invent() []*annotate.Variant {
	random := rand.New(rand.NewPCG(1, 2))
	variants := make([]*annotate.Variant, 3500)
	for i := range variants {
		gene := transcript.Gene{Symbol: fmt.Sprintf("C%dorf", i%5), HGNC: fmt.Sprintf("HGNC:%d", i%5)}
		model := &transcript.Transcript{ID: "NM_1.1", Gene: gene, Exons: []transcript.Span{{}}}
		terms := []consequence.Terms{consequence.Missense, consequence.Intron, consequence.Missense | consequence.SpliceRegion}[random.IntN(3)]
		v := &annotate.Variant{
			Call: ingest.Call{Allele: genome.Allele{Contig: 1, Position: i + 1, Ref: "A", Alt: "C"}, Depth: opt.Count(random.IntN(50) - 5)},
			Hash: strconv.Itoa(i), Genes: []transcript.Gene{gene}, Symbols: []string{gene.Symbol},
			Effects: []consequence.Effect{{Transcript: model, Terms: terms, Coding: "c.1A>C"}, {Transcript: model, Terms: consequence.Intron}},
		}
		v.PublicFrequency, v.Release = opt.Measure(random.Float64()*0.05-0.01), &reference.Release{}
		if i%7 == 0 {
			v.ClinVar = &clinvar.Record{Terms: []string{"pathogenic", "likely_pathogenic"}}
		}
		variants[i] = v
	}
	return variants
}

var verdicts = map[string]string{"3": "VUS", "14": "P", "15": "B", "of another sample": "P"}

func store(t *testing.T, variants []*annotate.Variant, fields []field.Field) *Table {
	folder := filepath.Join(t.TempDir(), "it's [a] folder*")
	require.NoError(t, os.Mkdir(folder, 0o700))
	var file bytes.Buffer
	writer, err := newWriter(&file, folder, fields)
	require.NoError(t, err)
	defer writer.Close()
	for _, v := range variants {
		require.NoError(t, writer.Add(v))
	}
	require.NoError(t, writer.Finish())
	path := filepath.Join(folder, "variants.parquet")
	require.NoError(t, os.WriteFile(path, file.Bytes(), 0o600))
	engine, err := Open(t.Context(), folder, t.TempDir(), 1<<30)
	require.NoError(t, err)
	t.Cleanup(func() { _ = engine.Close() })
	table, err := engine.Table(path, func(_ context.Context, name string, _ []string) (map[string]string, error) {
		return map[string]map[string]string{field.MyVerdict: verdicts}[name], nil
	})
	require.NoError(t, err)
	return table
}

// rule is a filter with the same test in plain Go. negated says that an odd number of "not" surround it.
type rule struct {
	Filter
	holds func(v *annotate.Variant, negated bool) bool
}

func condition(t *rapid.T) rule {
	drop, limit := rapid.Bool().Draw(t, "drop"), rapid.IntRange(0, 40).Draw(t, "limit")
	test := func(f Filter, known func(*annotate.Variant) (holds, known bool)) rule {
		f.DropUnknown = drop
		return rule{f, func(v *annotate.Variant, negated bool) bool {
			if holds, known := known(v); known {
				return holds
			}
			return drop == negated
		}}
	}
	frequency := float64(limit) / 1000
	rules := []rule{
		test(Filter{Field: "depth", Min: new(float64(limit))}, func(v *annotate.Variant) (bool, bool) { return v.Depth.V >= limit, v.Depth.Known }),
		test(Filter{Field: "public_freq", Max: &frequency}, func(v *annotate.Variant) (bool, bool) {
			return v.PublicFrequency.V <= frequency, v.PublicFrequency.Known
		}),
		test(Filter{Field: "public_freq", Min: &frequency}, func(v *annotate.Variant) (bool, bool) {
			return v.PublicFrequency.V >= frequency, v.PublicFrequency.Known
		}),
		test(Filter{Field: field.MyVerdict, In: []string{"LP"}}, func(*annotate.Variant) (bool, bool) { return false, true }),
		test(Filter{Field: "genes", In: []string{" c1ORF", "hgnc:2", "'); DROP"}}, func(v *annotate.Variant) (bool, bool) { return v.Position%5 == 2 || v.Position%5 == 3, true }),
		test(Filter{Field: "seq_ontology", In: []string{"splice_region_variant"}}, func(v *annotate.Variant) (bool, bool) { return v.Effects[0].Terms&consequence.SpliceRegion != 0, true }),
		test(Filter{Field: "clinvar", In: []string{"likely_pathogenic"}}, func(v *annotate.Variant) (bool, bool) { return v.ClinVar != nil, true }),
		test(Filter{Field: field.MyVerdict, In: []string{"P", "B"}}, func(v *annotate.Variant) (bool, bool) { return v.Hash == "14" || v.Hash == "15", true }),
	}
	return rules[rapid.IntRange(0, len(rules)-1).Draw(t, "condition")]
}

func drawRule(t *rapid.T, depth int) rule {
	form := rapid.IntRange(0, min(3, 3*depth)).Draw(t, "form")
	if form == 0 {
		return condition(t)
	}
	a, b := drawRule(t, depth-1), drawRule(t, depth-1)
	return []rule{
		{Filter{Not: &a.Filter}, func(v *annotate.Variant, negated bool) bool { return !a.holds(v, !negated) }},
		{Filter{All: []Filter{a.Filter, b.Filter}}, func(v *annotate.Variant, negated bool) bool { return a.holds(v, negated) && b.holds(v, negated) }},
		{Filter{Any: []Filter{a.Filter, b.Filter}}, func(v *annotate.Variant, negated bool) bool { return a.holds(v, negated) || b.holds(v, negated) }},
	}[form-1]
}

func hashes(rows []Row) []string {
	list := []string{}
	for _, row := range rows {
		list = append(list, row[field.Hash].(string))
	}
	return list
}

func TestPagesAreThoseOfAPlainFilterAndSort(t *testing.T) {
	variants := invent()
	table := store(t, variants, field.Small)
	deepestFirst := slices.SortedStableFunc(slices.Values(variants), func(a, b *annotate.Variant) int { return b.Depth.Or(-1) - a.Depth.Or(-1) })
	property.Check(t, func(t *rapid.T) {
		chosen, expected := drawRule(t, 3), []string{}
		for _, v := range deepestFirst {
			if chosen.holds(v, false) {
				expected = append(expected, v.Hash)
			}
		}
		offset := max(0, len(expected)-rapid.IntRange(0, 3500).Draw(t, "from the end"))
		rows, count, err := table.Page(t.Context(), Query{Filter: chosen.Filter, Ordering: []string{"-depth"}, Fields: []string{"depth"}, Offset: offset, Limit: 50})
		require.NoError(t, err)
		require.Equal(t, len(expected), count)
		require.Equal(t, expected[offset:min(count, offset+50)], hashes(rows))
	})
}

func TestARowHasItsListsRecordsAndOverlays(t *testing.T) {
	table := store(t, invent(), field.Small)
	rows, _, err := table.Page(t.Context(), Query{Ordering: []string{"-" + field.MyVerdict}, Limit: 4})
	require.NoError(t, err)
	assert.Equal(t, []string{"14", "3", "15", "0"}, hashes(rows))
	row := rows[0]
	assert.Equal(t, []any{"P", "1-15-A-C", []any{"pathogenic", "likely_pathogenic"}, nil}, []any{row[field.MyVerdict], row["variant_id"], row["clinvar"], row["alt_depth"]})
	effects := row["transcripts"].([]any)
	assert.Equal(t, []any{"c.1A>C", nil}, []any{effects[0].(map[string]any)["hgvsc"], effects[1].(map[string]any)["hgvsc"]})

	counts, err := table.Facet(t.Context(), "clinvar", Filter{Field: "pos", Max: new(70.0)})
	require.NoError(t, err)
	assert.Equal(t, map[string]int{"pathogenic": 10, "likely_pathogenic": 10}, counts)
}

func TestAnOlderFileReadsANewFieldAsUnknown(t *testing.T) {
	table := store(t, invent()[:10], slices.DeleteFunc(slices.Clone(field.Small), func(f field.Field) bool { return f.Name == "depth" || f.Name == "clinvar" }))
	rows, count, err := table.Page(t.Context(), Query{
		Filter: Filter{All: []Filter{{Field: "depth", Min: new(99.0)}, {Field: "clinvar", In: []string{"benign"}}}}, Ordering: []string{"depth"}, Limit: 1,
	})
	require.NoError(t, err)
	assert.Equal(t, []any{10, nil, nil}, []any{count, rows[0]["depth"], rows[0]["clinvar"]})
}

func TestASampleWithNoVariantsHasAnEmptyTable(t *testing.T) {
	rows, count, err := store(t, nil, field.Small).Page(t.Context(), Query{Limit: 10})
	require.NoError(t, err)
	assert.Empty(t, rows)
	assert.Zero(t, count)
}

func TestAFaultyQueryIsRefusedAndNeverIgnored(t *testing.T) {
	table := store(t, invent()[:10], field.Small)
	for _, query := range []Query{
		{Filter: Filter{Field: `depth" OR 1=1 --`, Min: new(1.0)}},
		{Filter: Filter{Field: "clinvar", In: []string{"Pathogenic"}}},
		{Filter: Filter{Field: "depth", In: []string{"5"}}},
		{Filter: Filter{Field: "genes"}},
		{Filter: Filter{Field: "depth", Min: new(1.0), Any: []Filter{{}}}},
		{Filter: Filter{All: make([]Filter, MaxConditions)}},
		{Ordering: []string{"depth; DROP"}},
		{Fields: []string{field.RowID}},
	} {
		_, _, err := table.Page(t.Context(), query)
		assert.Regexp(t, "^invalid_", problem.CodeOf(err), "%+v", query)
	}
}

// Stored files hold each row's severity, and filters skip rows by it. A new term must not move the others.
func TestSeveritiesAreThoseOfStoredFiles(t *testing.T) {
	table := store(t, nil, field.Small)
	for name, severity := range map[string]int{"transcript_ablation": 27, "missense_variant": 18, "coding_sequence_variant": 9, "intergenic_variant": 1} {
		leads, _, err := table.leadsOf(t.Context(), Filter{Field: "seq_ontology", In: []string{name}})
		require.NoError(t, err)
		assert.Equal(t, []lead{{column: "severity", least: float64(severity)}}, leads)
	}
	assert.Equal(t, 18, consequence.Missense.Severity())
}

func TestAStreamHasEveryRowInOrder(t *testing.T) {
	variants := invent()
	var streamed, expected []string
	err := store(t, variants, field.Small).Stream(t.Context(), Query{Ordering: []string{"-pos"}, Fields: []string{"pos"}},
		func(count int) error { assert.Len(t, variants, count); return nil },
		func(rows []Row) error { streamed = append(streamed, hashes(rows)...); return nil })
	require.NoError(t, err)
	for _, v := range slices.Backward(variants) {
		expected = append(expected, v.Hash)
	}
	assert.Equal(t, expected, streamed)
}
