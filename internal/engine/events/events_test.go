package events_test

import (
	"bytes"
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/variantry/variantry/internal/engine/events"
	"github.com/variantry/variantry/internal/engine/ingest"
	"github.com/variantry/variantry/internal/format/vcf"
	"github.com/variantry/variantry/internal/genetics/event"
	"github.com/variantry/variantry/internal/genome"
	"github.com/variantry/variantry/internal/platform/problem"
)

// read also checks that every record is accounted for.
func read(t *testing.T, content []byte, sample string) (found []any, summary ingest.Summary, err error) {
	file, err := events.Open(t.Context(), bytes.NewReader(content), true)
	if file == nil {
		return nil, summary, err
	}
	if summary, err = file.Each("", sample, func(e any) error { found = append(found, e); return nil }); err == nil {
		accounted := summary.RecordsKept
		for _, count := range summary.RecordsSkipped {
			accounted += count
		}
		require.Equal(t, []int{summary.RecordsRead, len(found)}, []int{accounted, summary.Variants})
	}
	return found, summary, err
}

func shown[T any](value *T) any {
	if value == nil {
		return "?"
	}
	return *value
}

func describe(found any) string {
	switch v := found.(type) {
	case event.Structural:
		text := fmt.Sprintf("%s %s:%d-%d %s pairs %v,%v reads %v,%v", v.Type, v.Chrom, v.Start, v.End, v.Genotype,
			shown(v.RefPairs), shown(v.AltPairs), shown(v.RefReads), shown(v.AltReads))
		if v.Type == event.Breakend {
			text += fmt.Sprintf(" %s to %s:%v %s", v.Side, v.MateChrom, shown(v.MatePos), v.MateSide)
		}
		return text
	case event.CopyNumber:
		return fmt.Sprintf("%s %s:%d-%d copies %v", v.Type, v.Chrom, v.Start, v.End, shown(v.CopyNumber))
	case event.Repeat:
		var text strings.Builder
		text.WriteString(v.Locus)
		for _, allele := range v.Alleles {
			for _, m := range allele.Motifs {
				fmt.Fprintf(&text, " %s×%v", m.Motif, m.Count)
			}
			text.WriteString(" /")
		}
		return strings.TrimSuffix(text.String(), " /")
	case event.Fusion:
		five, three := v.FivePrime, v.ThreePrime
		return fmt.Sprintf("%s %s:%d %s %s:%d %v+%v %s", five.Gene, five.Chrom, five.Pos, three.Gene, three.Chrom, three.Pos, shown(v.SplitReads), shown(v.SpanningPairs), v.Frame)
	case event.Paralog:
		return fmt.Sprintf("%s %s %v %s>%s", v.Region, v.Haplotype, shown(v.Pos), v.Ref, v.Alt)
	}
	return ""
}

func vcfOf(sign, samples string, records ...string) []byte {
	return []byte("##fileformat=VCFv4.2\n##" + sign + "\n##contig=<ID=1,length=248956422>\n" +
		strings.ReplaceAll("#CHROM POS ID REF ALT QUAL FILTER INFO FORMAT "+samples+"\n"+strings.Join(records, "\n")+"\n", " ", "\t"))
}

func described(t *testing.T, content []byte, sample string) (lines []string, skipped map[ingest.SkipReason]int) {
	found, summary, err := read(t, content, sample)
	require.NoError(t, err)
	for _, each := range found {
		lines = append(lines, describe(each))
	}
	return lines, summary.RecordsSkipped
}

const manta = "source=GenerateSVCandidates 1.6"

func TestPitfall35SamplesAreMatchedByName(t *testing.T) {
	const record = "1 1000 . N <DEL> . PASS END=2000 GT "
	for sample, expected := range map[string]int{"child": 1, "mother": 0, "father": 1} {
		forward, _ := described(t, vcfOf(manta, "child mother father", record+"0/1 0/0 1/1"), sample)
		reversed, _ := described(t, vcfOf(manta, "father mother child", record+"1/1 0/0 0/1"), sample)
		assert.Equal(t, forward, reversed)
		assert.Len(t, forward, expected)
	}
	_, _, err := read(t, vcfOf(manta, "child mother", record+"0/1 0/0"), "")
	assert.Equal(t, "vcf_unknown_sample_error", problem.CodeOf(err))
}

func TestTheLastSampleOfAJointFileGainsNoCallThatItDidNotHave(t *testing.T) {
	var left bytes.Buffer
	joint := vcfOf(manta, "A B", "1 1000 . N <DEL> 50 PASS SVTYPE=DEL;END=9000 GT 0/0 ./.", "2 1000 . N <DEL> 50 PASS SVTYPE=DEL;END=9000 GT 0/0 0/1")
	require.NoError(t, vcf.Subset(&left, bytes.NewReader(joint), func(name string) bool { return name == "B" }))
	before, _ := described(t, joint, "B")
	after, _ := described(t, left.Bytes(), "B")
	assert.Len(t, before, 1)
	assert.Equal(t, before, after)
}

func TestPitfall36CopyNumberRecordsThatBreakAssumptions(t *testing.T) {
	lines, skipped := described(t, vcfOf("source=DRAGEN_CNV", "S",
		"1 0 . N <DUP> . PASS SVTYPE=CNV;END=5000 GT:CN ./1:3",
		"1 5000 . N . . PASS END=9000 GT:CN ./.:2",
		"1 9000 . N <DEL> . PASS SVTYPE=CNV;END=9500 GT:CN 0/1:1",
		"1 9500 . N <DEL>,<DUP> . PASS END=9900 GT:CN ./.:4",
	), "")
	assert.Equal(t, []string{"DUP 1:1-5000 copies 3", "DEL 1:9001-9500 copies 1", "DUP 1:9501-9900 copies 4"}, lines)
	assert.Equal(t, map[ingest.SkipReason]int{events.Neutral: 1}, skipped)

	found, _, err := read(t, vcfOf(manta, "S", "1 1000 . N <DEL> . PASS END=2000;CIPOS=(0,100);CIEND=(-50,0) GT 0/1"), "")
	require.NoError(t, err)
	v := found[0].(event.Structural)
	assert.Equal(t, []int64{1001, 1101, 1950, 2000}, []int64{v.StartLow, v.StartHigh, v.EndLow, v.EndHigh})
}

func TestPitfall37AJunctionIsOneEventWithTwoEnds(t *testing.T) {
	found, summary, err := read(t, vcfOf(manta, "S",
		"1 100 a G GTT[2:5000[ . PASS SVTYPE=BND;MATEID=b;CIPOS=-500,500;END=101 GT 0/1",
		"2 5000 b C ]1:100]TTC . PASS SVTYPE=BND;MATEID=a GT 0/1",
	), "")
	require.NoError(t, err)
	require.Len(t, found, 1)
	v := found[0].(event.Structural)
	assert.Equal(t, "BND 1:100-100 0/1 pairs ?,? reads ?,? before to 2:5000 after", describe(v))
	assert.Equal(t, []any{int64(1), int64(600), "TT", "?", 1}, []any{v.StartLow, v.StartHigh, v.Inserted, shown(v.Length), summary.RecordsSkipped[events.Mate]})
}

func TestPitfall38AMotifIsFoundByItsSequence(t *testing.T) {
	for motifs, counts := range map[string]string{"TAAAA,TGGAA": "12_0,12_400", "TGGAA,TAAAA": "0_12,400_12"} {
		found, _, err := read(t, vcfOf("trgtVersion=1.0", "S", "1 100 . A . . . TRID=BEAN1;END=200;MOTIFS="+motifs+" GT:MC 0/1:"+counts), "")
		require.NoError(t, err)
		for _, spelling := range []string{"TGGAA", "AATGG", "TTCCA"} {
			count, _ := found[0].(event.Repeat).Alleles[1].Count(spelling)
			assert.InDelta(t, 400, count, 0)
		}
		_, has := found[0].(event.Repeat).Alleles[1].Count("CAG")
		assert.False(t, has)
	}
}

func TestSentieonsStructuralCallsAreNotTakenForItsSmallOnes(t *testing.T) {
	lines, _ := described(t, vcfOf("SentieonCommandLine.SVSolver=<ID=SVSolver>", "S", "1 100 a G G[2:5000[ . PASS SVTYPE=BND GT:AD 0/1:20,9"), "")
	assert.Equal(t, []string{"BND 1:100-100 0/1 pairs ?,? reads 20,9 before to 2:5000 after"}, lines)
}

func TestATableGivesEachSampleItsOwnRows(t *testing.T) {
	lines, skipped := described(t, []byte("Sample,Chr,Start,End,Type\nA,chr1,100,200,Loss\nB,chr2,100,200,gain\nA,chrUn,1,2,DUP\n"), "A")
	assert.Equal(t, []string{"DEL 1:100-200 copies ?"}, lines)
	assert.Equal(t, map[ingest.SkipReason]int{events.OtherSample: 1, ingest.OtherContig: 1}, skipped)
}

func TestWhatCannotBeReadIsRefusedWithItsLine(t *testing.T) {
	const header = "chromosome,start,end,type\n"
	for content, code := range map[string]string{
		header + "1,200,100,DEL\n":                                                "table_value_error",
		header + "1,100,200,inversion\n":                                          "table_value_error",
		header + "1,4.12E+07,41300000,DEL\n":                                      "table_number_ambiguous_error",
		header + "21,100,200000000,DEL\n":                                         "beyond_contig_error",
		"sample," + header + "A,1,1,2,DEL\nB,1,1,2,DEL\n,1,1,2,DEL\n":             "table_value_error",
		string(vcfOf(manta, "S", "1 1000 . N <DEL> . PASS END=10 GT 0/1")):        "vcf_value_error",
		string(vcfOf(manta, "S", "1 1000 . N N[nowhere[ . PASS END=1000 GT 0/1")): "vcf_value_error",
	} {
		_, _, err := read(t, []byte(content), "")
		assert.Equal(t, code, problem.CodeOf(err), content)
		assert.ErrorContains(t, err, "Line ")
	}
}

func TestATableThatLacksAColumnIsToldWhichItNeeds(t *testing.T) {
	_, _, err := read(t, []byte("chromosome,start,end\n1,100,200\n"), "")
	assert.ErrorContains(t, err, "chromosome, start, end, type")
}

func FuzzEvents(f *testing.F) {
	f.Add(vcfOf(manta, "S", "1 100 a G GTT[2:5000[,<DUP:TANDEM> . PASS SVTYPE=BND;MATEID=b;CIPOS=-5,5;SVLEN=9,9 GT:PR:SR 1/2:1,2:3,4"))
	f.Add(vcfOf("source=CNVkit", "S", "1 0 . N <DEL>,<DUP> . PASS END=9900;FOLD_CHANGE=2 GT:CN ./.:4"))
	f.Add(vcfOf("source=StraglrV1", "S", "1 9 . N <CNV:TR> . PASS END=99;RN=1;RUS=CAG;RUC=9;CIRUC=-1,1;RUS_REF=CAG GT:AD 0/1:3,4"))
	f.Add(vcfOf("trgtVersion=1", "S", "1 100 . A . . . END=200;MOTIFS=A,C GT:MC:REPCN:REPCI 0/1:1_2,3_4:1/2:1-2/3-4"))
	f.Add([]byte("chromosome;start;end;type;BF\n1;1.000.000;2e+06;loss;2,5\n"))
	f.Add([]byte("#gene1\tgene2\tbreakpoint1\tbreakpoint2\nA\tB\t1:5\tchr2:9\n"))
	f.Add([]byte(`{"sampleId":"S","smn":{"smn1CopyNumber":1},"gba":{"recombinantHaplotypes":["RecNciI",""],"genotype":null}}`))
	f.Add([]byte(`{"smn1":{"total_cn":4,"smn1_cn":null}}`))
	f.Fuzz(func(t *testing.T, content []byte) {
		found, _, err := read(t, content, "")
		if err != nil {
			require.NotEmpty(t, problem.CodeOf(err), err)
			return
		}
		for _, each := range found {
			var place event.Place
			switch v := each.(type) {
			case event.Structural:
				place = v.Place
			case event.CopyNumber:
				place = v.Place
			default:
				continue
			}
			contig, _ := genome.ParseContig(place.Chrom)
			require.True(t, 1 <= place.Start && place.Start <= place.End && int(place.End) <= max(genome.GRCh37.Length(contig), genome.GRCh38.Length(contig)), place)
		}
	})
}
