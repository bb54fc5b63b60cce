package vcf_test

import (
	"cmp"
	"errors"
	"io"
	"strconv"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"github.com/variantry/variantry/internal/format/vcf"
	"github.com/variantry/variantry/internal/platform/opt"
	"github.com/variantry/variantry/internal/platform/property"
)

const header = "##fileformat=VCFv4.2\n##contig=<ID=chr1,Description=\"a, \\\"b\\\"\",length=248956422>\n" +
	"#CHROM\tPOS\tID\tREF\tALT\tQUAL\tFILTER\tINFO\tFORMAT\tA\tB\n"

func first(t require.TestingT, line string) *vcf.Record {
	reader, err := vcf.NewReader(strings.NewReader(header + line + "\n"))
	require.NoError(t, err)
	record, err := reader.Next()
	require.NoError(t, err)
	return record
}

// readAll asks for everything that a record can give.
func readAll(text string) error {
	reader, err := vcf.NewReader(strings.NewReader(text))
	for err == nil {
		var record *vcf.Record
		if record, err = reader.Next(); err != nil {
			break
		}
		_, refErr := record.Ref()
		alts, altErr := record.AppendAlts(nil)
		err = cmp.Or(refErr, altErr)
		record.Info("DP").At(1).Count()
		for sample := range reader.Header.Samples {
			_, genotypeErr := record.AppendGenotype(nil, sample, len(alts))
			err = cmp.Or(err, genotypeErr)
			record.Sample(sample, "AD").At(2).Float()
		}
	}
	return err
}

func TestHeader(t *testing.T) {
	reader, err := vcf.NewReader(strings.NewReader("\ufeff" + strings.ReplaceAll(header, "\n", "\r\n")))
	require.NoError(t, err)
	assert.Equal(t, []string{"A", "B"}, reader.Header.Samples)
	assert.Equal(t, []vcf.Contig{{Name: "chr1", Length: 248956422}}, reader.Header.Contigs)
}

func TestFieldsAreFoundByTheirWholeKey(t *testing.T) {
	record := first(t, "1\t5\t.\tac\tR,*,<NON_REF>,<DEL>,A[2:9[,.A\t.\t.\tDPX=1;XDP=2;DP=3;DB\tGT:DP:AD\t0/1:.:4,.\t1")
	assert.Equal(t, opt.Of(3), record.Info("DP").Count())
	assert.True(t, record.HasInfo("DB"))
	assert.False(t, record.HasInfo("D"))
	assert.Equal(t, opt.Of(4), record.Sample(0, "AD").At(0).Count())
	for _, unknown := range []vcf.Value{record.Sample(0, "DP"), record.Sample(0, "AD").At(1), record.Sample(1, "AD"), record.Quality(), vcf.Value("-1"), vcf.Value("nan")} {
		assert.False(t, unknown.Count().Known)
	}
	ref, _ := record.Ref()
	assert.Equal(t, "AC", ref)
	alts, err := record.AppendAlts(nil)
	require.NoError(t, err)
	assert.Equal(t, []vcf.Alt{{Bases: "N"}, {Kind: vcf.Spanned}, {Kind: vcf.Placeholder}, {Kind: vcf.Structural}, {Kind: vcf.Structural}, {Kind: vcf.Structural}}, alts)
}

func TestGenotypesReadBackAsWritten(t *testing.T) {
	property.Check(t, func(t *rapid.T) {
		alleles := rapid.SliceOfN(rapid.IntRange(vcf.NoCall, 12), 1, 4).Draw(t, "alleles")
		var text string
		for _, allele := range alleles {
			text += rapid.SampledFrom([]string{"/", "|"}).Draw(t, "phase") + strings.Replace(strconv.Itoa(allele), "-1", ".", 1)
		}
		text = text[rapid.IntRange(0, 1).Draw(t, "without the first phase"):]
		read, err := first(t, "1\t5\t.\tA\tC\t.\t.\t.\tDP:GT\t3:0/0\t7:"+text).AppendGenotype(nil, 1, 12)
		require.NoError(t, err)
		require.Equal(t, alleles, read)
	})
}

func TestFaultsNameTheirLine(t *testing.T) {
	const good = "1\t5\t.\tA\tC\t.\t.\t.\tGT\t0/1\t0/0\n"
	for text, expected := range map[string]vcf.Error{
		"":                                              {Line: 1, Cause: vcf.ErrEmpty},
		"gene\tcount\n":                                 {Line: 1, Cause: vcf.ErrNotVCF},
		"##fileformat=VCFv4.2\n":                        {Line: 2, Cause: vcf.ErrNoColumnHeader},
		strings.Replace(header, "\tB", "\tA", 1):        {Line: 3, Cause: vcf.ErrDuplicateSample},
		header + good + good[:12]:                       {Line: 5, Cause: vcf.ErrLastLineCut},
		header + good[:12] + "\n":                       {Line: 4, Cause: vcf.ErrColumnCount},
		header + good[:len(good)-1] + "\t1/1\n":         {Line: 4, Cause: vcf.ErrColumnCount},
		header + strings.Replace(good, "5", "5e3", 1):   {Line: 4, Field: "POS", Value: "5e3", Cause: vcf.ErrValue},
		header + strings.Replace(good, "A", "-", 1):     {Line: 4, Field: "REF", Value: "-", Cause: vcf.ErrValue},
		header + strings.Replace(good, "C", "*T", 1):    {Line: 4, Field: "ALT", Value: "*T", Cause: vcf.ErrValue},
		header + strings.Replace(good, "0/1", "0/2", 1): {Line: 4, Field: "GT", Value: "0/2", Cause: vcf.ErrValue},
	} {
		assert.Equal(t, &expected, readAll(text), text)
	}
}

func FuzzReader(f *testing.F) {
	f.Add(header + "1\t5\trs1\tAC\tA,<DEL>,*\t9.5\tPASS\tDP=3,4;DB\tGT:AD\t0|1:1,2,.\t./.\n")
	f.Fuzz(func(t *testing.T, text string) {
		if err := readAll(text); !errors.Is(err, io.EOF) {
			var fault *vcf.Error
			require.ErrorAs(t, err, &fault)
			require.Positive(t, fault.Line)
		}
	})
}
