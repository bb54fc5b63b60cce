package export_test

import (
	"bytes"
	"os/exec"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/variantry/variantry/internal/engine/events"
	"github.com/variantry/variantry/internal/engine/export"
	"github.com/variantry/variantry/internal/engine/field"
	"github.com/variantry/variantry/internal/engine/interpret"
	"github.com/variantry/variantry/internal/genetics/event"
	"github.com/variantry/variantry/internal/genome"
	"github.com/variantry/variantry/internal/platform/problem"
	"github.com/variantry/variantry/internal/platform/testenv"
)

func writeTable(t *testing.T, table export.Table, format string, rows ...map[string]any) string {
	var file bytes.Buffer
	out, err := table.Start(&file, format)
	require.NoError(t, err)
	defer out.Close()
	for _, row := range rows {
		require.NoError(t, out.Add(row))
	}
	require.NoError(t, out.Finish())
	return file.String()
}

func TestTextThatASpreadsheetWouldAlterStaysText(t *testing.T) {
	table := export.Table{Columns: []field.Field{{Name: "a"}, {Name: "n", Kind: field.Integer}}}
	for texts, mark := range map[string]string{
		"=A1 +1 -x @a SEPT9 MARCH1 DEC1 1-Mar 7/18 1/1 2021-03-01 1.3.2021 12:30 2310009E13 007": "'",
		"BRCA1 SEPTIN9 MARCHF1 c.1-2A>G 1-15-A-C 17q21.31 17 0 rs1 NM_1.2":                       "",
	} {
		for text := range strings.FieldsSeq(texts) {
			assert.Equal(t, "a\tn\n"+mark+text+"\t-3\n", writeTable(t, table, "tsv", map[string]any{"a": text, "n": int64(-3)}))
		}
	}
	table.Notes = []export.Note{{Name: "filter", Text: "a,=1\nb"}}
	assert.Equal(t, "\ufeff# filter: a%2C=1 b\na,n\n", writeTable(t, table, "csv"))
	table.Rows = 1 << 20
	_, err := table.Start(nil, "xlsx")
	assert.Equal(t, "export_rows_error", problem.CodeOf(err))
}

func storedEvents(form events.Form, calls ...any) export.Events {
	return export.Interpreted(form, []*interpret.Event{{Calls: calls}})
}

func TestBcftoolsReadsEveryFormOfEvent(t *testing.T) {
	at := func(chrom string, start, end int64) event.Place {
		return event.Place{Chrom: chrom, Start: start, End: end}
	}
	repeat := event.Repeat{Place: at("4", 100, 156), Alleles: []event.RepeatAllele{
		{Motifs: []event.MotifCount{{Motif: "CAG", Count: 19}}}, {Motifs: []event.MotifCount{{Motif: "CAG", Count: 44, Low: new(43.0), High: new(46.0)}}},
	}}
	for _, c := range []struct {
		stored         export.Events
		keys, expected string
	}{
		{storedEvents(events.Structural,
			event.Structural{Place: at("10", 500, 500), Type: event.Breakend, Side: event.Before, MateChrom: "2", MatePos: new(int64(9)), MateSide: event.After},
			event.Structural{Place: at("10", 501, 600), Type: event.Deletion, Call: event.Call{Genotype: "0/1", Filter: "MinQUAL"}, AltReads: new(int64(4))},
			event.Structural{Place: at("2", 7, 7), Type: event.Insertion, Call: event.Call{Genotype: "1/2", Filter: "PASS"}},
		), "%FILTER %INFO/END %alt_reads", "2 7 <INS> . PASS 7 .\n10 500 N[2:9[ . . . .\n10 500 <DEL> 0/1 FAIL 600 4\n"},
		{storedEvents(events.CopyNumber, event.CopyNumber{Place: at("X", 11, 20), Type: event.Duplication, CopyNumber: new(3.0)}), "%copy_number", "X 10 <DUP> . 3\n"},
		{storedEvents(events.Repeat, repeat), "%alleles %allele_intervals", "4 99 <CNV:TR> . CAG[19]|CAG[44] .|43..46\n"},
		{
			storedEvents(events.Fusion, event.Fusion{FivePrime: event.Partner{Gene: "E6", Chrom: "HPV16", Pos: 5}, ThreePrime: event.Partner{Gene: "MYC"}}),
			"%five_prime_gene %three_prime_gene", "HPV16 5 <FUSION> . E6 MYC\n",
		},
	} {
		table := export.Table{Columns: c.stored.Columns, Assembly: genome.GRCh38}
		require.NoError(t, c.stored.PrepareVCF(&table))
		command := exec.CommandContext(t.Context(), testenv.Tool(t, "bcftools"), "query", "-f", `%CHROM %POS %ALT [%GT] `+c.keys+`\n`, "-")
		command.Stdin = strings.NewReader(writeTable(t, table, "vcf", c.stored.Rows...))
		output, err := command.CombinedOutput()
		require.NoError(t, err, string(output))
		assert.Equal(t, c.expected, string(output))
	}
}

func TestEventsSortWithUnknownValuesLast(t *testing.T) {
	stored := storedEvents(events.CopyNumber, event.CopyNumber{}, event.CopyNumber{Bins: new(int64(9))}, event.CopyNumber{Bins: new(int64(10))})
	require.NoError(t, stored.Sort([]string{"-bins"}))
	assert.Equal(t, "bins\n10\n9\n\n", writeTable(t, export.Table{Columns: []field.Field{{Name: "bins", Kind: field.Integer}}}, "tsv", stored.Rows...))
	assert.Equal(t, "invalid_ordering_error", problem.CodeOf(stored.Sort([]string{"colour"})))
}
