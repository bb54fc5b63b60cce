package acceptance

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/parquet-go/parquet-go"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/variantry/variantry/internal/engine/events"
	"github.com/variantry/variantry/internal/engine/interpret"
	"github.com/variantry/variantry/internal/engine/reference"
	"github.com/variantry/variantry/internal/genetics/event"
	"github.com/variantry/variantry/internal/genome"
	"github.com/variantry/variantry/internal/lab/analysis"
	"github.com/variantry/variantry/internal/lab/report"
	"github.com/variantry/variantry/internal/lab/review"
	"github.com/variantry/variantry/internal/lab/upload"
	"github.com/variantry/variantry/internal/platform/testenv"
	"github.com/variantry/variantry/test/client"
)

func interpreter(t *testing.T, assembly genome.Assembly) *interpret.Interpreter {
	catalog := reference.NewCatalog(realData(t))
	return interpret.New(must(catalog.Open(must(catalog.Choose(assembly, false, "")), assembly)))
}

// storedCalls returns the calls of a file's first sample, or of the one at some place, as they come back from the store.
func storedCalls[T any](t *testing.T, assembly genome.Assembly, text string, sample int) []T {
	file := must(events.Open(t.Context(), strings.NewReader(text), true))
	var stored strings.Builder
	writer := events.NewWriter(&stored, file.Form)
	must(file.Each(assembly, append(file.Samples, "")[sample], writer.From(event.Source{Caller: file.Caller})))
	require.NoError(t, writer.Close())
	return must(parquet.Read[T](strings.NewReader(stored.String()), int64(stored.Len())))
}

func callerText(t *testing.T, name string) string { return readText(testenv.Data(t, "callers/"+name)) }

func repeatsByLocus(t *testing.T, assembly genome.Assembly, text string) (sizes map[string]string, notable []string) {
	sizes = map[string]string{}
	for _, e := range interpreter(t, assembly).Repeats(storedCalls[event.Repeat](t, assembly, text, 0)) {
		if sizes[e.Locus] = e.RepeatSizes + " " + e.RepeatState; e.Class != "" && e.Class != "B" {
			notable = append(notable, strings.TrimSpace(fmt.Sprint(e.Locus, " ", sizes[e.Locus], " ", e.Class, " ", strings.Join(e.Flags, " "))))
		}
	}
	return sizes, notable
}

func TestTheRealRepeatFilesHaveTheirKnownAnswers(t *testing.T) {
	t.Parallel()
	for name, known := range map[string]struct {
		sizes   map[string]string
		notable []string
	}{
		"expansionhunter/NA12878.v5.grch38": {
			map[string]string{"HTT": "17/22 normal", "HTT_CCG": "9/10 other_motif", "FMR1": "31 normal", "HOXA13_2": "12/12 normal", "SAMD12": "16/23 normal", "NOTCH2NLA": "7/8 uncatalogued"},
			[]string{"RFC1 11/72 uncertain VUS motif_unresolved", "XYLT1 1/42 uncertain VUS"},
		},
		"expansionhunter/demo-trio.stranger.grch37": {
			map[string]string{"ATN1": "19/19 normal", "FXN_A": "26/28 other_motif"},
			[]string{"ATXN2 22/30 intermediate VUS", "POLG_II 10/11 uncertain VUS weak_locus", "RFC1 10/52 uncertain VUS motif_unresolved"},
		},
		"trgt/GIAB.stranger.grch38": {
			map[string]string{"HD_HTT": "18/25 normal", "SCA37_DAB1": "0/0 normal", "SCA31_BEAN1": "0/0 normal"},
			[]string{"DBQD2_XYLT1 25/27 uncertain VUS", "FRAXE_AFF2 35/45 intermediate VUS"},
		},
		"straglr/coriell.v1.5.4.grch38": {
			map[string]string{"C9ORF72": "2/8 normal", "DAB1": "12/12 other_motif"},
			[]string{
				"RFC1 0/595 pathogenic P carrier", "VWA1 3/3 uncertain VUS called_reference", "NIPA1 13/13 pathogenic VUS weak_locus both_copies",
				"HOXD13 16/16 uncertain VUS", "XYLT1 53/53 uncertain VUS", "CSTB 4/4 uncertain VUS",
			},
		},
	} {
		sizes, notable := repeatsByLocus(t, must(genome.ParseAssembly(name[len(name)-6:])), callerText(t, name+".vcf.gz"))
		assert.Subset(t, sizes, known.sizes, name)
		assert.ElementsMatch(t, known.notable, notable, name)
	}
}

func TestTargetedCallsThatWereStoredWithoutAGenotypeStillOpen(t *testing.T) {
	type earlier struct {
		Region  string `parquet:"region,dict"`
		Counted string `parquet:"counted,dict"`
	}
	var stored strings.Builder
	require.NoError(t, parquet.Write(&stored, []earlier{{"smn1", "smn1_cn"}}))
	assert.Equal(t, []event.Paralog{{Region: "smn1", Counted: "smn1_cn"}}, must(parquet.Read[event.Paralog](strings.NewReader(stored.String()), int64(stored.Len()))))
}

func TestStraglrsReadsGoWithTheirAlleles(t *testing.T) {
	t.Parallel()
	calls := storedCalls[event.Repeat](t, genome.GRCh38, callerText(t, "straglr/coriell.v1.5.4.grch38.vcf.gz"), 0)
	rfc1 := calls[slices.IndexFunc(calls, func(r event.Repeat) bool { return r.Locus == "RFC1" })].Alleles
	assert.Equal(t, []*int64{new(int64(20)), new(int64(4))}, []*int64{rfc1[0].Reads, rfc1[1].Reads})
}

func TestOnlyTheDiseaseMotifIsCounted(t *testing.T) {
	t.Parallel()
	const head = "##fileformat=VCFv4.2\n##trgtVersion=1.0.0\n#CHROM\tPOS\tID\tREF\tALT\tQUAL\tFILTER\tINFO\tFORMAT\tS\n"
	for motifs, expected := range map[string]string{"TAAAA,TGGAA": "0/0 normal", "TGGAA,TAAAA": "12/400 pathogenic", "CATTC,TAAAA": "12/400 pathogenic"} {
		sizes, _ := repeatsByLocus(t, genome.GRCh38, head+"chr16\t66490399\t.\tT\t.\t.\t.\tTRID=BEAN1;END=66490467;MOTIFS="+motifs+"\tGT:MC\t1/2:12_0,400_0\n")
		assert.Equal(t, expected, sizes["BEAN1"], motifs)
	}
}

func TestAJunctionIsOneEventWithGenesAtBothEnds(t *testing.T) {
	t.Parallel()
	const fusion = "##fileformat=VCFv4.2\n##source=GenerateSVCandidates 1.6.0\n#CHROM\tPOS\tID\tREF\tALT\tQUAL\tFILTER\tINFO\tFORMAT\tS\n" +
		"9\t133600000\ta\tN\t]22:23632700]N\t.\tPASS\tSVTYPE=BND;MATEID=b\tGT\t0/1\n22\t23632700\tb\tN\tN[9:133600000[\t.\tPASS\tSVTYPE=BND;MATEID=a\tGT\t0/1\n"
	in := interpreter(t, genome.GRCh37)
	found := in.Structural(storedCalls[event.Structural](t, genome.GRCh37, fusion, 0))
	require.Len(t, found, 1)
	e := found[0]
	assert.Equal(t, []any{[]string{"ABL1"}, []string{"BCR"}, "disrupted", "9q34.12;22q11.23"}, []any{e.StartGenes, e.EndGenes, e.Effect, e.Cytoband})

	// The same junction as Delly writes it, from its other end and a few bases off.
	other := event.Structural{
		Source: event.Source{Caller: "Delly", File: 2}, Place: event.Place{Chrom: "22", Start: 23632710, End: 23632710}, Type: event.Breakend,
		Side: event.Before, MateChrom: "9", MatePos: new(int64(133599990)), MateSide: event.After, Imprecise: true,
	}
	reciprocal := other
	reciprocal.Side, reciprocal.MateSide = event.After, event.Before
	joined := in.Structural([]event.Structural{other, reciprocal, e.Calls[0].(event.Structural)})
	require.Len(t, joined, 2)
	assert.Equal(t, []any{e.Hash, []string{"Manta", "Delly"}}, []any{joined[0].Hash, joined[0].Callers})

	for name, sample := range map[string]int{"delly/tumour-normal.grch37.vcf.gz": 0, "manta/HCC1954.somatic.grch37.vcf.gz": 1} {
		calls := storedCalls[event.Structural](t, genome.GRCh37, callerText(t, name), sample)
		found = in.Structural(calls)
		assert.Len(t, found, len(calls), name)
		assert.True(t, slices.ContainsFunc(found, func(e *interpret.Event) bool { return e.MateChrom != "" && strings.Contains(e.Cytoband, ";") }), name)
	}
}

func TestAKnownSyndromeIsNamedAndACommonLossHasItsFrequency(t *testing.T) {
	t.Parallel()
	in := interpreter(t, genome.GRCh38)
	loss := func(chrom string, start, end int64) *interpret.Event {
		return in.CopyNumber(event.CopyNumber{Place: event.Place{Chrom: chrom, Start: start, End: end}, Type: event.Deletion, CopyNumber: new(1.0)})
	}
	williams := loss("7", 73330452, 74728173)
	assert.Equal(t, []string{"P", "seq[GRCh38] 7q11.23(73330452_74728173)x1", "3"}, []string{williams.Class, williams.ISCN, williams.HI})
	assert.Contains(t, williams.Syndromes[0], "Williams-Beuren")
	assert.Contains(t, williams.Genes, "ELN")
	assert.Nil(t, williams.Frequency)
	assert.NotContains(t, williams.Flags, "carrier")
	brca2 := loss("13", 32315000, 32400500)
	assert.Equal(t, []bool{true, false, false}, []bool{brca2.IsSecondary(nil), brca2.IsSecondary([]string{"BRCA2"}), williams.IsSecondary(nil)})
	assert.Equal(t, []string{"carrier"}, loss("7", 117500000, 117560000).Flags, "CFTR")

	known := interpreter(t, genome.GRCh37).CopyNumber(event.CopyNumber{Place: event.Place{Chrom: "1", Start: 196729500, End: 196789000}, Type: event.Deletion})
	assert.Equal(t, "B", known.Class, "CFHR3")
	assert.InDelta(t, 0.268, *known.Frequency, 0.001)

	smn1 := event.CopyNumber{Place: event.Place{Chrom: "5", Start: 70200001, End: 70255000}, Type: event.Deletion, CopyNumber: new(0.0)}
	known = interpreter(t, genome.GRCh37).CopyNumber(smn1)
	assert.Equal(t, []any{"VUS", "seq[GRCh37] 5q13.2(70200001_70255000)x0"}, []any{known.Class, known.ISCN}, "SMN1's loss is common, but not benign")
	assert.Contains(t, known.Codes, "4O")
	smn1.CopyNumber, smn1.Genotype = new(2.0), "1/1"
	known = interpreter(t, genome.GRCh37).CopyNumber(smn1)
	assert.Contains(t, known.ISCN, "del(5)", "two copies name no loss")
	assert.Contains(t, known.Flags, "both_copies")
}

func TestClassifyCNVKeepsTheInputsOrderAndNamesABadLine(t *testing.T) {
	t.Parallel()
	data, output := realData(t), filepath.Join(t.TempDir(), "out.tsv")
	run := func(text string) string {
		_, stderr, _ := variantry(t, "", "classify-cnv", writeFile(t, "in.bed", []byte(text)), "--assembly", "hg38", "-o", output, "--data", data)
		return stderr
	}
	for text, message := range map[string]string{"1 5 9 DEL\n1 5 9 INV\n": "line 2.*neither DEL nor DUP", "21 5 99000000 DEL": "check the assembly", "1 9 5 DEL": "no range", "#\n": "no loss or gain"} {
		assert.Regexp(t, message, run(text))
		assert.NoFileExists(t, output)
	}
	run("\ufeffchrom\tstart\tend\ttype\r\nchr17\t14194597\t15519638\tDUP\r\n\r\n4\t27964883\t28022729\tdel\tmore\r\n")
	assert.Regexp(t, "^chrom\tstart\tend\ttype\tclass\tscore\tcodes\t.*\nchr17\t14194597\t15519638\tDUP\tP\t1.00\t1A,2A,.*PMP22.*\n4\t27964883\t28022729\tDEL\tVUS\t-0.60\t1B,3A\t", readText(output))
	run("17\t14,194,597\t15,519,638\tDUP\n17,\"14,194,597\",\"15,519,638\",DUP\n17,14194597,15519638,DUP\n17\t14194597\t15519638\tcall1\tDUP\n")
	assert.Regexp(t, "^chrom.*\n(17\t14194597\t15519638\tDUP\tP\t.*\n){4}$", readText(output))
}

func TestTargetedCallsAndRepeatsReachTheReport(t *testing.T) {
	t.Parallel()
	ada := signedIn(t, "ada", "analyst")
	call := func(route string, body, into any) {
		require.NoError(t, ada.Call(t.Context(), route, body, into), route)
	}
	var started upload.Upload
	call("POST upload/", client.Object{"run_name": "Targeted calls", "analysis_type": "germline_vcf", "genome_version": "hg38"}, &started)
	for name, content := range map[string][]byte{
		"a.vcf.gz": must(os.ReadFile(testenv.Data(t, "callers/dragen/NA12891.targeted-caller.v4.3.grch38.vcf.gz"))),
		"a.targeted.json": []byte(`{"sampleId": "NA12891_25", "genomeBuild": "hg38", "hba": {"totalCopyNumber": 3, "genotype": "-a3.7/aa", "genotypeFilter": "PASS"},
			"smn": {"smn1CopyNumber": 0, "smn2CopyNumber": 3, "smn2Delta78CopyNumber": null, "totalCopyNumberFloat": "3.02", "variants": []}}`),
		"a.sv.vcf.gz": gzipped("##fileformat=VCFv4.2\n##source=TIDDIT-3.3.2\n#CHROM\tPOS\tID\tREF\tALT\tQUAL\tFILTER\tINFO\tFORMAT\tNA12891_25\n" +
			"chr13\t32315000\t.\tN\t<DEL>\t.\tPASS\tSVTYPE=DEL;END=32400500\tGT\t0/1\n"),
		"a.paraphase.json": []byte(callerText(t, "paraphase/HG004.paraphase.json")),
		"a.repeats.vcf.gz": gzipped("##fileformat=VCFv4.2\n##trgtVersion=1.0.0\n#CHROM\tPOS\tID\tREF\tALT\tQUAL\tFILTER\tINFO\tFORMAT\tNA12891_25\n" +
			"chr4\t3074876\t.\tC\t.\t.\t.\tTRID=HTT;END=3074966;MOTIFS=CAG,CCG\tGT:MC\t1/2:17_8,44_8\n"),
	} {
		var object upload.StorageObject
		call("POST storage_objects/", client.Object{"upload_id": started.ID, "file_name": name, "size": len(content)}, &object)
		require.NoError(t, ada.SendParts(t.Context(), &object, content))
	}
	var made []analysis.Analysis
	call(fmt.Sprintf("POST upload/%d/analyses/", started.ID), client.Object{}, &made)
	path := "POST analyses/" + must(ada.Await(t.Context(), made[0].Hash, analysis.StateDone)).Hash + "/"

	var targeted, repeats, structural review.EventPage
	for consent, shown := range map[string]int{"refused": 0, "given": 1} { // the loss of BRCA2
		call(path+"patientinfo/", client.Object{"case_id": "C-1", "secondary_findings_consent": consent}, nil)
		call(path+"structural_variants/", client.Object{}, &structural)
		assert.Equal(t, shown, structural.Total, consent)
	}
	call(path+"targeted_caller/", client.Object{"pagesize": 500}, &targeted)
	call(path+"repeat_variants/", client.Object{}, &repeats)
	byID := map[string]interpret.Event{}
	for _, e := range targeted.Results {
		byID[e.ID] = e
	}
	assert.Equal(t, []string{"SMN1 smn1_cn = 0", "P"}, []string{targeted.Results[0].ID, targeted.Results[0].Class})
	for _, id := range []string{"SMN2 smn2_cn = 3", "SMN2 smn2_delta78_cn = ?", "HBA1 genotype = -a3.7/aa", "IKBKG gene_cn = 2", "22-42127526-C-T"} {
		assert.Contains(t, byID, id)
	}
	assert.NotContains(t, byID, "22-15528913-C-T", "it is not the targeted caller's")
	for _, e := range []interpret.Event{targeted.Results[0], byID["HBA1 genotype = -a3.7/aa"], byID["22-42127526-C-T"], repeats.Results[0]} {
		call(path+"report_checkbox/", client.Object{"variant_hash": e.Hash, "report_checkbox": true}, nil)
	}
	var d report.Data
	call(path+"report_data/", client.Object{}, &d)
	require.Equal(t, []int{1, 1, 2}, []int{len(d.Variants), len(d.CNVs), len(d.Structural)})
	assert.Equal(t, []any{"SMN1", 0, false}, []any{d.CNVs[0].GeneSymbol, *d.CNVs[0].CopyNumber, d.CNVsAssessed})
	assert.Equal(t, []string{"STR", "P", "Huntington disease"}, []string{d.Structural[0].Type, d.Structural[0].Pathogenicity, d.Structural[0].RelatedDiseases[0].Name})
	assert.Equal(t, "17 repeats (normal); 44 repeats (pathogenic); ranges: normal 6–26, intermediate 27–35, pathogenic ≥36", d.Structural[0].MiscInfo)
}
