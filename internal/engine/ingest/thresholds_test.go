package ingest_test

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"github.com/variantry/variantry/internal/engine/ingest"
	"github.com/variantry/variantry/internal/genome"
	"github.com/variantry/variantry/internal/genome/genometest"
	"github.com/variantry/variantry/internal/platform/opt"
	"github.com/variantry/variantry/internal/platform/property"
)

var unknownBases = ingest.Reference{Assembly: genome.GRCh38, Sequence: genometest.Sequence(""), Other: genometest.Sequence("")}

// fileOf takes records in which a space stands for a tab.
func fileOf(t *testing.T, source, samples, records string) *ingest.File {
	text := "##fileformat=VCFv4.2\n##source=" + source + "\n" + strings.ReplaceAll("#CHROM POS ID REF ALT QUAL FILTER INFO FORMAT "+samples+"\n"+records+"\n", " ", "\t")
	file, err := ingest.Open(t.Context(), strings.NewReader(text))
	require.NoError(t, err)
	return file
}

func callsOf(t *testing.T, file *ingest.File, sample string) (all []ingest.Call, summary ingest.Summary) {
	calls, err := file.Calls(unknownBases, sample, t.TempDir())
	require.NoError(t, err)
	defer calls.Close()
	require.NoError(t, calls.Each(func(call ingest.Call) error { all = append(all, call); return nil }))
	return all, calls.Summary
}

func TestEachThresholdHasItsEffect(t *testing.T) {
	strict := ingest.DefaultThresholds(false)
	strict.RequireBothStrands, strict.MinimumAlleleRatio = true, 0.8
	for record, expected := range map[string]ingest.Judged{
		"1 9 . A T . . . GT:AD 0/1:2,2":                      {LowDepth: true, Shallow: true},
		"1 9 . A T . . . GT:AD 0/1:2,3":                      {Shallow: true},
		"1 9 . A T . . . GT:AD 0/1:40,10":                    {Deep: true},
		"1 9 . A T . . . GT:AD 0/1:81,19":                    {Deep: true, LowFraction: true},
		"MT 9 . A T . . . GT:AD 0/1:990,10":                  {Deep: true},
		"MT 9 . A T . . . GT:AD 0/1:991,9":                   {Deep: true, LowFraction: true},
		"1 9 . A C,T . . . GT:AD 1/2:0,30,70":                {Deep: true, LowAlleleRatio: true},
		"1 9 . A T . . . GT:AD:SB 0/1:30,6:15,15,6,0":        {Shallow: true, LowFraction: true, OneStrand: true},
		"1 9 . A T . . . GT:AD:ADF:ADR 0/1:30,30:15,28:15,2": {Deep: true, StrandBias: true},
		"1 9 . A T . . . GT:AD 0/1:3,57":                     {Deep: true, ByFraction: ingest.Homozygous},
		"1 9 . A T . . . GT:AD 1/1:30,30":                    {Deep: true, ByFraction: ingest.Heterozygous},
		"1 9 . A T . . . GT 0/1":                             {},
	} {
		calls, _ := callsOf(t, fileOf(t, "HaplotypeCaller", "S", record), "")
		assert.Equal(t, expected, strict.Judge(&calls[0]), record)
		assert.Zero(t, (&ingest.Thresholds{}).Judge(&calls[0]), record)
	}
	shallow, somatic, sentieon := ingest.Call{Depth: opt.Of(1), Fraction: opt.Of(0.02)}, ingest.DefaultThresholds(true), strict.For(ingest.Sentieon)
	assert.False(t, somatic.Judge(&shallow).LowFraction)
	assert.False(t, sentieon.Judge(&shallow).LowDepth)
}

func TestAStricterThresholdNeverPassesWhatALaxerOneFails(t *testing.T) {
	property.Check(t, func(t *rapid.T) {
		call := ingest.Call{Depth: opt.Count(rapid.IntRange(-1, 40).Draw(t, "depth")), Fraction: opt.Measure(rapid.Float64Range(-0.1, 1).Draw(t, "fraction"))}
		lax := ingest.Thresholds{MinimumDepth: rapid.IntRange(0, 30).Draw(t, "least depth"), MinimumPercent: rapid.Float64Range(0, 60).Draw(t, "least percent")}
		strict := ingest.Thresholds{MinimumDepth: lax.MinimumDepth + 3, MinimumPercent: lax.MinimumPercent + 5}
		a, b := lax.Judge(&call), strict.Judge(&call)
		require.True(t, (b.LowDepth || !a.LowDepth) && (b.LowFraction || !a.LowFraction))
		require.True(t, (call.Depth.Known || !b.LowDepth) && (call.Fraction.Known || !b.LowFraction))
	})
}

func TestStrandCountsOfSeveralSamplesAreNotOnesOwn(t *testing.T) {
	const record = "1 9 . A T . . SRF=5;SRR=6;SAF=7;SAR=8 GT:RO:AO 0/1:11:15"
	alone, _ := callsOf(t, fileOf(t, "freeBayes", "S", record), "")
	assert.Equal(t, opt.Of(ingest.Strands{RefForward: 5, RefReverse: 6, AltForward: 7, AltReverse: 8}), alone[0].Strands)
	together, _ := callsOf(t, fileOf(t, "freeBayes", "S U", record+" 0/1:1:1"), "S")
	assert.False(t, together[0].Strands.Known)
}

func TestPitfall11AGapInOneAlleleKeepsTheOtherCounts(t *testing.T) {
	for sample, expected := range map[string][2]int{"S": {40, 90}, "U": {30, 90}} {
		calls, _ := callsOf(t, fileOf(t, "HaplotypeCaller", "S U", "1 9 . A C,G . . . GT:AD 0/1:50,40,. 0/2:60,.,30"), sample)
		assert.Equal(t, expected, [2]int{calls[0].AltDepth.V, calls[0].Depth.V})
	}
}

func TestPitfall12BlocksGiveCoverageAndNoVariant(t *testing.T) {
	for _, placeholder := range []string{"<NON_REF>", "<*>"} {
		records := strings.ReplaceAll(`1 1 . A P . . END=10 GT:DP:MIN_DP:GQ 0/0:30:22:60
1 11 . C T,P . . . GT:AD:DP 0/1:10,9,0:19
1 12 . A P . . END=20 GT:MIN_DP:GQ 0/0:0:0`, " P ", " "+placeholder+" ")
		records = strings.Replace(records, ",P", ","+placeholder, 1)
		calls, summary := callsOf(t, fileOf(t, "HaplotypeCaller", "S", records), "")
		assert.Len(t, calls, 1)
		assert.Equal(t, map[ingest.SkipReason]int{ingest.ReferenceBlock: 2}, summary.RecordsSkipped)

		var blocks []ingest.Block
		_, err := fileOf(t, "HaplotypeCaller", "S", records).Blocks(nil, unknownBases, "", func(b ingest.Block) error { blocks = append(blocks, b); return nil })
		require.NoError(t, err)
		assert.Equal(t, []ingest.Block{
			{Contig: 1, Start: 1, End: 10, Depth: opt.Of(22), Quality: opt.Of(60), Reference: true},
			{Contig: 1, Start: 11, End: 11, Depth: opt.Of(19)},
			{Contig: 1, Start: 12, End: 20, Depth: opt.Of(0), Quality: opt.Of(0)},
		}, blocks)
	}
}

func TestPitfall23NoRecordIsDroppedWithoutACount(t *testing.T) {
	calls, summary := callsOf(t, fileOf(t, "HaplotypeCaller", "S",
		"1 9 . A T . . . GT 0/1\n1 20 . A <DEL> . . END=900 GT 0/1\nGL000192.1 5 . A T . . . GT 0/1\n2 9 . A T . . . GT 0/1"), "")
	assert.Len(t, calls, 2)
	assert.Equal(t, []any{4, 2, map[ingest.SkipReason]int{ingest.Structural: 1, ingest.OtherContig: 1}}, []any{summary.RecordsRead, summary.RecordsKept, summary.RecordsSkipped})
}

func FuzzCalls(f *testing.F) {
	f.Add("1 9 . A C,G . . DP4=1,2,3,4;AS_SB_TABLE=1,2|3,4|5,6;TLOD=1,2 GT:AD:SB:PS 1|2:50,40,.:1,2,3,4:9")
	f.Add("X 9 . AT A,<*> . . END=12 GT:TAR:TIR:AU:FAO:FRO:PGT:LEN 0/1:1,2:3,4:5,6:1,2:3:0|1:4")
	f.Fuzz(func(t *testing.T, records string) {
		_, _ = fileOf(t, "Mutect2", "S", records).Check(ingest.Reference{Sequence: unknownBases.Sequence, Other: unknownBases.Other}, false)
		_, _ = fileOf(t, "", "S", records).Blocks(nil, unknownBases, "", func(b ingest.Block) error { require.LessOrEqual(t, b.Start, b.End); return nil })
		calls, err := fileOf(t, "", "S", records).Calls(unknownBases, "", "")
		if err != nil {
			return
		}
		defer calls.Close()
		require.NoError(t, calls.Each(func(call ingest.Call) error {
			require.True(t, call.Ref != call.Alt && call.Ref != "" && call.Alt != "" && call.Fraction.V >= 0 && call.Fraction.V <= 1)
			return nil
		}))
	})
}
