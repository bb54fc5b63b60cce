package ingest_test

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/variantry/variantry/internal/engine/ingest"
)

func open(t *testing.T, text string) *ingest.File {
	opened, err := ingest.Open(t.Context(), strings.NewReader(text))
	require.NoError(t, err)
	return opened
}

func warned(summary ingest.Summary, code string) map[string]string {
	for _, warning := range summary.Warnings {
		if warning.Code == code {
			return warning.Params
		}
	}
	return nil
}

func TestAFileThatIsOneOfACallersTwoIsToldSo(t *testing.T) {
	const strelka, snv, indel = "##source=strelka\n##content=strelka somatic snv calls", "1 1 A C DP 9", "1 3 G GA DP 9"
	const merged, call = "##DRAGENVersion=4\n##source=DRAGEN_SNV\n##source=DRAGEN_TARGETED", "1 1 A C GT 0/1"
	for text, part := range map[string]ingest.Part{
		file(strelka): ingest.StrelkaSNVs, file(strelka, snv): ingest.StrelkaSNVs, file(strelka, snv, indel): "",
		file(strings.Replace(strelka, "snv", "indel", 1), indel):        ingest.StrelkaIndels,
		file("##source=strelka", call):                                  "",
		file("##source=DRAGEN_TARGETED", call):                          ingest.DRAGENTargeted,
		file(merged, call):                                              ingest.DRAGENMain,
		strings.Replace(file(merged, call), ".\tGT", "TARGETED\tGT", 1): ingest.DRAGENTargeted,
	} {
		checked, err := open(t, text).Check(against, true)
		require.NoError(t, err, text)
		assert.Equal(t, part, checked.Part, text)
	}
}

func TestTwoFilesAccountForEveryRecordAndShareAnAlleleOnce(t *testing.T) {
	calls := ingest.NewCalls("")
	defer calls.Close()
	require.NoError(t, calls.Add(open(t, file("1 1 A C GT 0/1", "1 8 ACA A GT:AD 0/1:5,3", "1 2 A C GT 0/0")), against, ""))
	require.NoError(t, calls.Add(open(t, file("1 4 TCA T GT:AD 1/1:0,9", "1 3 G A GT 0/1")), against, ""))
	var genotypes []string
	require.NoError(t, calls.Each(func(call ingest.Call) error { genotypes = append(genotypes, call.Genotype); return nil }))
	assert.Equal(t, []string{"0/1", "0/1", "1/1"}, genotypes)
	counts := func(s ingest.Summary) []int {
		return []int{s.RecordsRead, s.RecordsKept, s.RecordsSkipped[ingest.ReferenceCall], s.Variants}
	}
	assert.Equal(t, [][]int{{5, 4, 1, 3}, {3, 2, 1, 2}, {2, 2, 0, 2}}, [][]int{counts(calls.Summary), counts(calls.Files[0]), counts(calls.Files[1])})
	assert.Equal(t, map[string]string{"count": "1"}, warned(calls.Summary, "alleles_in_both_files"))
	assert.Nil(t, warned(calls.Summary, "repeated_alleles"))
}

func TestCallsOfTheGVCFThatTheVCFLacksAreCountedAndNotShown(t *testing.T) {
	calls, err := open(t, file("1 4 TCA T GT 0/1")).Calls(against, "", "")
	require.NoError(t, err)
	defer calls.Close()
	gvcf := file("##source=HaplotypeCaller", "2 1 A C,<NON_REF> GT 0/1", "1 8 ACA A,<NON_REF> GT 1/1", "1 3 G A,<NON_REF> GT 0/1", "1 3 G A GT 0/1",
		"1 1 A C,<NON_REF> GT 0/0", "1 2 A <NON_REF> GT 0/0") + "1\t2\t.\tA\tG\t90\tLowDP\t.\tGT\t0/1\n1\t2\t.\tA\tT\t12\t.\t.\tGT\t0/1\n"
	_, err = open(t, gvcf).Blocks(calls, against, "", func(ingest.Block) error { return nil })
	require.NoError(t, err)
	var genotypes []string
	require.NoError(t, calls.Each(func(call ingest.Call) error { genotypes = append(genotypes, call.Genotype); return nil }))
	assert.Equal(t, []string{"0/1"}, genotypes)
	assert.Equal(t, map[string]string{"count": "2", "place": "1:3"}, warned(calls.Summary, "gvcf_calls_missing"))
}
