package genepred_test

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/variantry/variantry/internal/format/genepred"
)

const line = "NM_1.2\tchr1\t-\t100\t400\t150\t350\t2\t100,300,\t200,400,\t0\tGENE\tcmpl\tincmpl\t2,0,\n"

func read(text string) (rows []genepred.Row, err error) {
	err = genepred.Each(strings.NewReader(text), func(row genepred.Row) error { rows = append(rows, row); return nil })
	return rows, err
}

func TestRowsCountFromOneWithOrWithoutTheBin(t *testing.T) {
	rows, err := read("#bin\tname\n585\t" + line + line + strings.Replace(line, "150\t350", "400\t400", 1))
	require.NoError(t, err)
	expected := genepred.Row{
		Name: "NM_1.2", Gene: "GENE", Contig: "chr1", Minus: true, CDSStart: 151, CDSEnd: 350,
		ExonStarts: []int{101, 301}, ExonEnds: []int{200, 400}, ExonFrames: []int{2, 0}, Incomplete: true,
	}
	assert.Equal(t, []genepred.Row{expected, expected}, rows[:2])
	assert.Zero(t, rows[2].CDSStart)
	_, err = read(line + strings.Replace(line, "200,400,", "200,", 1))
	assert.EqualError(t, err, "line 2: the exon lists of NM_1.2 differ in length")
}

func FuzzEach(f *testing.F) {
	f.Add(line)
	f.Fuzz(func(t *testing.T, text string) {
		rows, _ := read(text)
		for _, row := range rows {
			require.NotEmpty(t, row.ExonStarts)
			require.Len(t, row.ExonEnds, len(row.ExonStarts))
			require.Len(t, row.ExonFrames, len(row.ExonStarts))
		}
	})
}
