package acceptance

import (
	"crypto/rand"
	"fmt"
	"os"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/variantry/variantry/internal/engine/interpret"
	"github.com/variantry/variantry/internal/genetics/event"
	"github.com/variantry/variantry/internal/genome"
	"github.com/variantry/variantry/internal/lab/analysis"
	"github.com/variantry/variantry/internal/lab/quality"
	"github.com/variantry/variantry/internal/lab/report/content"
	"github.com/variantry/variantry/internal/lab/review"
	"github.com/variantry/variantry/internal/lab/upload"
	"github.com/variantry/variantry/internal/platform/api"
	"github.com/variantry/variantry/internal/platform/testenv"
	"github.com/variantry/variantry/test/client"
)

func fusionNames(all []*interpret.Event) (names []string) {
	interpret.Rank(all)
	for _, e := range all {
		names = append(names, strings.Join(append([]string{e.ID, e.Frame, e.Standing}, e.Flags...), " "))
	}
	return names
}

func TestRealFusionsHaveTheirKnownExonsAndFrames(t *testing.T) {
	in37, in38 := interpreter(t, genome.GRCh37), interpreter(t, genome.GRCh38)
	bcr := storedCalls[event.Fusion](t, genome.GRCh37, callerText(t, "arriba/BCR-ABL1.v2.grch37.tsv"), 0)
	assert.Equal(t, []string{"BCR::ABL1 e14::e2 in-frame curated_pair"}, fusionNames(in37.RNAFusions(bcr)))
	assert.Contains(t, fusionNames(in38.RNAFusions(bcr))[0], "gene_elsewhere", "read on the wrong assembly")

	spiked := storedCalls[event.Fusion](t, genome.GRCh38, callerText(t, "arriba/spiked.v1.grch38.tsv"), 0)
	names := fusionNames(in38.RNAFusions(spiked))
	assert.Len(t, names, 13, "one is called twice")
	assert.Subset(t, names[:9], []string{"ETV6::NTRK3 e5::e15 in-frame curated_pair", "AKAP9::BRAF e8::e9 in-frame curated_pair", "HOOK3::RET e11::e12 in-frame curated_gene"})
	compared := 0
	for _, call := range spiked {
		stated := call.Frame
		call.Frame = ""
		if modelled := in38.RNAFusions([]event.Fusion{call})[0]; modelled.Frame != "" && stated != "" {
			compared++
			assert.Equal(t, stated, modelled.Frame, modelled.ID)
		}
	}
	assert.GreaterOrEqual(t, compared, 5)
}

const svHeader = "##fileformat=VCFv4.2\n##source=GenerateSVCandidates 1.6.0\n##INFO=<ID=SVTYPE,Number=1,Type=String,Description=\"\">\n#CHROM\tPOS\tID\tREF\tALT\tQUAL\tFILTER\tINFO\tFORMAT\tT\n"

// The inversion runs from intron 19 of ALK to intron 13 of EML4, and the junction from intron 5 of ETV6 to intron 14 of NTRK3.
var fusingCalls = svHeader + strings.ReplaceAll(`chr2 29224500 . N <INV> 50 PASS SVTYPE=INV;END=42298000 GT 0/1
chr12 11875000 . N N]chr15:87950000] 50 PASS SVTYPE=BND GT 0/1
chr12 11875000 . N N[chr15:87950000[ 50 PASS SVTYPE=BND GT 0/1
`, " ", "\t")

func TestOnlyAJunctionThatReadsFromOneGeneIntoAnotherIsAFusion(t *testing.T) {
	found := interpreter(t, genome.GRCh38).DNAFusions(storedCalls[event.Structural](t, genome.GRCh38, fusingCalls, 0))
	assert.Equal(t, []string{
		"EML4::ALK e13::e20 in-frame curated_pair", "ETV6::NTRK3 e5::e15 in-frame curated_pair", "ALK::EML4 e19::e14 in-frame novel",
	}, fusionNames(found))
}

// tumourLab is a server with the real release, used by an administrator of its site.
type tumourLab struct {
	*testing.T
	*client.Client
}

func (l tumourLab) call(route string, body, into any) {
	l.Helper()
	require.NoError(l, l.Call(l.Context(), route, body, into), route)
}

func (l tumourLab) analyse(kind, kit string, files map[string][]byte) (path string) {
	var started upload.Upload
	l.call("POST upload/", client.Object{"run_name": "Tumour " + rand.Text(), "analysis_type": kind, "genome_version": "hg38", "kit": kit}, &started)
	for name, content := range files {
		var object upload.StorageObject
		l.call("POST storage_objects/", client.Object{"upload_id": started.ID, "file_name": name, "size": len(content)}, &object)
		require.NoError(l, l.SendParts(l.Context(), &object, content))
	}
	var made []analysis.Analysis
	l.call(fmt.Sprintf("POST upload/%d/analyses/", started.ID), client.Object{}, &made)
	done := must(l.Await(l.Context(), made[0].Hash, analysis.StateDone))
	require.Nil(l, done.Failure)
	return "POST analyses/" + done.Hash + "/"
}

func (l tumourLab) biomarkers(path string) (found review.Biomarkers) {
	l.call(path+"somatic_biomarker_variants/", client.Object{}, &found)
	return found
}

func (l tumourLab) hotspots(path string) map[string]string {
	var page api.List[quality.Hotspot]
	l.call(path+"hotspot_variants/", client.Object{"pagesize": 500}, &page)
	statuses := map[string]string{}
	for _, h := range page.Results {
		statuses[h.Gene+" "+h.Name] = h.Status
	}
	return statuses
}

func pairedCalls(records string) []byte {
	return gzipped("##fileformat=VCFv4.2\n##source=Mutect2\n##tumor_sample=T\n#CHROM\tPOS\tID\tREF\tALT\tQUAL\tFILTER\tINFO\tFORMAT\tN\tT\n" +
		strings.NewReplacer(" | ", "\tDP=150;TLOD=50\tGT:AD\t0/0:", " / ", "\t0/1:", " ", "\t").Replace(records))
}

// Three count: KRAS G12D, BRAF V600E and TP53 R175H. The others are filtered, below 5%, in the normal, and silent.
const burdenCalls = `chr3 179234297 . A G . weak_evidence | 50,0 / 70,30
chr7 55191822 . T G . PASS | 50,0 / 192,8
chr7 140753336 . A T . PASS | 50,0 / 70,30
chr12 25245350 . C T . PASS | 50,1 / 60,40
chr17 7675088 . C T . PASS | 50,0 / 10,90
chr17 7676154 . G C . PASS | 25,25 / 50,50
chr17 7676261 . C T . PASS | 50,0 / 70,30
`

func TestATumoursBurdenHotspotsAndFusions(t *testing.T) {
	t.Parallel()
	sam := signedIn(t, "sam", "site_admin")
	l, wide := tumourLab{t, sam}, ""
	for contig := genome.Contig(1); contig <= genome.X; contig++ {
		wide += fmt.Sprintf("chr%s\t0\t%d\n", contig, genome.GRCh38.Length(contig))
	}
	for name, targets := range map[string]string{"wide": wide, "tp53": "chr17\t7669000\t7677000\n"} {
		l.call("POST kits/", client.Object{"name": name, "genome_version": "hg38", "targets": []byte(targets)}, nil)
	}

	path := l.analyse("somatic_vcf", "wide", map[string][]byte{
		"T.vcf.gz": pairedCalls(burdenCalls), "T.sv.vcf.gz": gzipped(fusingCalls), "T.fusions.tsv": []byte(callerText(t, "arriba/spiked.v1.grch38.tsv")),
		"T.cnv.vcf.gz": gzipped("##fileformat=VCFv4.2\n##source=Spectre\n#CHROM\tPOS\tID\tREF\tALT\tQUAL\tFILTER\tINFO\tFORMAT\tT\n" +
			"chr12\t56600000\t.\tN\t<DUP>\t60\tPASS\tSVTYPE=DUP;END=69600000\tGT:CN\t0/1:9\n"),
	})
	l.measuresBurden(path)
	l.judgesFusions(path)
	l.reportsTheTumour(path)
	assert.Equal(t, map[string]string{"BRAF V600": "present", "KRAS G12": "present", "TP53 R175": "present", "EGFR L858": "present", "PIK3CA H1047": "failed"}, l.hotspots(path))

	// TP53 has 393 residues and a stop. Its exon 5 has 184 bases, and only those are read deeply.
	gvcf := "##fileformat=VCFv4.2\n##source=DeepVariant\n#CHROM\tPOS\tID\tREF\tALT\tQUAL\tFILTER\tINFO\tFORMAT\tT\n" + strings.ReplaceAll(
		`chr17 7670000 . N <NON_REF> . . END=7674999 GT:DP:GQ 0/0:20:50
chr17 7675000 . N <NON_REF> . . END=7675087 GT:DP:GQ 0/0:200:50
chr17 7675088 . C T,<NON_REF> 50 PASS . GT:AD:DP:GQ 0/1:160,40,0:200:50
chr17 7675089 . N <NON_REF> . . END=7675300 GT:DP:GQ 0/0:200:50
`, " ", "\t")
	path = l.analyse("somatic_gvcf", "tp53", map[string][]byte{"T.g.vcf.gz": gzipped(gvcf)})
	assert.Equal(t, review.Burden{Withheld: "small_territory", Mutations: 1, Targeted: 1182, Sequenced: 1182, Covered: 184, Least: 667_000, Depth: 50}, l.biomarkers(path).Burden)
	statuses := l.hotspots(path)
	assert.Equal(t, []string{"present", "absent", "not_covered", ""}, []string{statuses["TP53 R175"], statuses["TP53 H179"], statuses["TP53 R248"], statuses["KRAS G12"]})

	exome := must(os.ReadFile(testenv.Data(t, "callers/exomes/HCC1395.mutect2-tumour-column.grch38.vcf.gz")))
	found := l.biomarkers(l.analyse("somatic_vcf", "vcf-kit", map[string][]byte{"e.vcf.gz": exome}))
	assert.Equal(t, []any{"no_territory", 0, false}, []any{found.Burden.Withheld, found.Count, found.Paired})
}

func (l tumourLab) measuresBurden(path string) {
	found := l.biomarkers(path)
	assert.Equal(l, map[string]int{"likely_somatic": 5, "likely_germline": 1, "likely_artefact": 1}, found.Sources)
	assert.Equal(l, map[string]int{"C>T": 3, "T>A": 1, "T>G": 1}, found.Spectrum)
	require.Equal(l, []any{3, true, 1}, []any{found.Burden.Mutations, found.Paired, found.Count})
	megabases, tmb := float64(found.Burden.Covered)/1e6, found.Burden.Result
	assert.InDeltaSlice(l, []float64{3, 0.619, 8.767}, []float64{tmb.Value * megabases, tmb.Low * megabases, tmb.High * megabases}, 0.001)

	var page review.Page
	l.call(path+"called_variants/", client.Object{"filter": client.Object{"field": "genes", "in": []string{"KRAS"}}}, &page)
	assert.Equal(l, []any{51.0, 1.0}, []any{page.Results[0]["normal_depth"], page.Results[0]["normal_alt_depth"]})
	l.call(path+"variant_label/", client.Object{"variant_hash": page.Results[0]["variant_hash"], "label": "artefact", "rationale": "Seen in every run"}, nil)
	l.call(path+"patientinfo/", client.Object{"tmb": 12, "msi": "stable", "biomarkers": []client.Object{{"name": "PDL1", "level": "60%"}}}, nil)
	found = l.biomarkers(path)
	var markers []string
	for _, m := range found.Results {
		markers = append(markers, fmt.Sprintf("%s %s %s %t", m.Known, m.Level, m.Band, m.Entered))
	}
	assert.Equal(l, []any{2, []string{"TMB low  false", "TMB high  true", "MSI stable  true", "PD-L1 60% from_50 true"}}, []any{found.Burden.Mutations, markers})
}

func (l tumourLab) judgesFusions(path string) {
	one := func(table string) (page review.EventPage) {
		l.call(path+table+"/", client.Object{"filter": client.Object{"field": "genes", "in": []string{"etv6"}}}, &page)
		return page
	}
	dna := one("somatic_dna_fusion_variants").Results[0]
	l.call(path+"pathogenicity/", client.Object{"variant_hash": dna.Hash, "pathogenicity": "P"}, nil)
	l.call(path+"variant_note/", client.Object{"variant_hash": dna.Hash, "note": "Seen by FISH"}, nil)
	rna := one("somatic_rna_fusion_variants").Results[0]
	assert.Equal(l, []any{"P", "Seen by FISH", []string{"Arriba"}, 2}, []any{rna.Verdict, rna.Note, rna.Callers, one("somatic_fusion_variants").Count})
	var file []byte
	l.call(path+"somatic_fusion_variants/export/", client.Object{
		"output_format": "tsv", "extra": client.Object{"fields": []string{"form", "five_prime_gene", "three_prime_exon", "fusion_frame", "latest_note"}},
	}, &file)
	assert.Contains(l, string(file), "\nfusion\tETV6\t15\tin-frame\tSeen by FISH\n")
	assert.Contains(l, string(file), "\ndna_fusion\tETV6\t15\tin-frame\tSeen by FISH\n")
}

func (l tumourLab) reportsTheTumour(path string) {
	err := l.Call(l.Context(), path+"patientinfo/", client.Object{"biomarkers": []client.Object{{"name": "Purity", "level": "140%"}}}, nil)
	assert.ErrorContains(l, err, "between 0 and 100")
	l.call(path+"patientinfo/", client.Object{"tumour_type": "LUAD"}, nil)
	var file []byte
	l.call(path+"somatic_copy_number_variants/export/", client.Object{"output_format": "tsv"}, &file)
	assert.Contains(l, string(file), "# tumour_type: Lung Adenocarcinoma (LUAD)\n")

	var gains, fusions review.EventPage
	l.call(path+"somatic_copy_number_variants/", client.Object{}, &gains)
	assert.Equal(l, "CDK4", gains.Results[0].Gene)
	l.call(path+"report_checkbox/", client.Object{"variant_hash": gains.Results[0].Hash, "report_checkbox": true}, nil)
	l.call(path+"somatic_fusion_variants/", client.Object{}, &fusions)
	distinct := map[string]bool{}
	for _, e := range fusions.Results {
		distinct[e.Hash] = true
	}
	require.Less(l, len(distinct), fusions.Count)

	var d content.Data
	l.call(path+"report_data/", client.Object{"lang": "en"}, &d)
	assert.Equal(l, len(distinct), d.Analysed.Fusions)
	assert.Regexp(l, "^CDK4, ", d.CNVs[0].GeneSymbol)
	assert.Regexp(l, "^Low: .*interval", d.Biomarkers[0].Level)
	assert.Equal(l, []string{"High: 12 mutations/Mb", "60% (band ≥50%)"}, []string{d.Biomarkers[1].Level, d.Biomarkers[3].Level})
}
