package server_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/parquet-go/parquet-go"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/variantry/variantry/internal/engine/coverage"
	"github.com/variantry/variantry/internal/genetics/event"
	"github.com/variantry/variantry/internal/lab/analysis"
	"github.com/variantry/variantry/internal/lab/report"
	"github.com/variantry/variantry/internal/lab/review"
	"github.com/variantry/variantry/internal/lab/upload"
	"github.com/variantry/variantry/internal/platform/identity"
)

// invented returns a VCF of an invented sample, whose records are written with spaces.
func invented(source, samples string, records ...string) []byte {
	return compress("##fileformat=VCFv4.2\n##variantry_invented_sample=1\n##" + source + "\n" +
		strings.ReplaceAll("#CHROM POS ID REF ALT QUAL FILTER INFO FORMAT "+samples+"\n"+strings.Join(records, "\n")+"\n", " ", "\t"))
}

func stored[Row any](l lab, variantType string) []Row {
	var key string
	require.NoError(l, l.db.Get(l.Context(), &key, `SELECT blob_key FROM variant_files WHERE variant_type = ?`, variantType))
	rows, err := parquet.ReadFile[Row](l.dir.Files() + "/" + key)
	require.NoError(l, err)
	return rows
}

func (u user) cells(a analysis.Analysis, filter any, fields ...string) (rows []string) {
	for _, v := range ask[review.Page](u, "POST analyses/"+a.Hash+"/called_variants/", object{"filter": filter, "fields": fields}).Results {
		var cells []string
		for _, name := range fields {
			cells = append(cells, fmt.Sprint(v[name]))
		}
		rows = append(rows, strings.Join(cells, " "))
	}
	return rows
}

func TestEveryFileOfASampleIsReadStoredAndAccountedFor(t *testing.T) {
	eachLab(t, func(l lab) {
		started := l.start(upload.GermlineGVCF, nil)
		l.send(started, "a.vcf.gz", compress(sample("A")))
		l.send(started, "a.g.vcf.gz", invented("source=HaplotypeCaller", "A",
			"22 10 . A <NON_REF> . . END=19 GT:DP:GQ 0/0:30:50", "22 20 . A C,<NON_REF> . . . GT:AD:DP 0/1:2,2,0:4", "22 21 . A <NON_REF> . . END=25 GT:DP 0/0:0"))
		l.send(started, "manta.vcf.gz", invented("source=GenerateSVCandidates", "mother A", "1 1000 . N <DEL> . PASS END=2000 GT 0/0 0/1", "1 5000 . N <DUP> . PASS END=6000 GT 0/1 0/0"))
		l.send(started, "pbsv.vcf.gz", invented("source=pbsv", "A", "2 1000 . N <INV> . PASS END=2000 GT 1/1"))
		l.send(started, "cnv.vcf.gz", invented("source=Spectre", "A", "3 99 . N <DEL> . . END=200;CN=1 GT 0/1"))
		done := l.await(l.submit(started, object{})[0])

		var summaries []string
		for _, file := range ask[analysis.Metadata](l.user, "GET analyses/"+done.Hash+"/metadata/", nil).Files[1:] {
			summaries = append(summaries, fmt.Sprint(file.FileName, " ", file.Summary.RecordsKept, file.Summary.RecordsSkipped, file.Summary.Coverage))
		}
		assert.Equal(l, []string{
			"a.g.vcf.gz 3 map[] &{3 16 [{1 11} {5 10} {20 10} {50 0}]}", "manta.vcf.gz 1 map[reference_call:1] <nil>", "pbsv.vcf.gz 1 map[] <nil>", "cnv.vcf.gz 1 map[] <nil>",
		}, summaries)
		var structural []string
		for _, v := range stored[event.Structural](l, "sv") {
			structural = append(structural, fmt.Sprint(v.Caller, " ", v.Type, " ", v.Place))
		}
		assert.Equal(l, []string{"Manta DEL {1 1001 2000}", "pbsv INV {2 1001 2000}"}, structural)
		assert.Equal(l, event.Place{Chrom: "3", Start: 100, End: 200}, stored[event.CopyNumber](l, "cnv")[0].Place)
		stretches := stored[coverage.Stretch](l, "coverage")
		assert.Equal(l, []bool{true, false, false}, []bool{stretches[0].Reference, stretches[1].Reference, stretches[2].Reference})
	})
}

func TestATumoursCallsHaveNoZygosityAndSentieonsNeedOneRead(t *testing.T) {
	eachLab(t, func(l lab) {
		const low = "22 100 . A C . PASS DP=3;TLOD=9 GT:AD:DP "
		somatic := l.start(upload.SomaticVCF, nil)
		l.send(somatic, "t.vcf.gz", invented("source=Mutect2\n##tumor_sample=T", "N T", low+"0/0:50,0:50 0/1:95,5:100"))
		assert.Equal(l, []string{"<nil> 0.05 PASS"}, l.cells(l.await(l.submit(somatic, object{})[0]), object{}, "genotype_type", "fraction", "filter_status"))

		for source, status := range map[string]string{"source=HaplotypeCaller": "FAIL", "SentieonCommandLine.Haplotyper=<ID=Haplotyper>": "PASS"} {
			germline := l.start(upload.GermlineVCF, nil)
			l.send(germline, "g.vcf.gz", invented(source, "G", low+"0/1:1,2:3"))
			done := l.await(l.submit(germline, object{})[0])
			assert.Equal(l, []string{status}, l.cells(done, object{}, "filter_status"))
			printed := ask[report.Data](l.user, "POST analyses/"+done.Hash+"/report_data/", object{"kind": "negative"}).Analysis.Parameters.MinimumDepth
			assert.Equal(l, map[string]int{"FAIL": 5, "PASS": 1}[status], printed, "a report gives the depth that was applied")
		}
	})
}

func TestTheOpeningFilterHidesFailedAndOffTargetCallsButNoKnownDiseaseAllele(t *testing.T) {
	eachLab(t, func(l lab) {
		opening := func(a analysis.Analysis) review.Opening {
			return ask[review.Opening](l.user, "GET analyses/"+a.Hash+"/opening_filter/", nil)
		}
		path, _ := l.analyse("A")
		assert.Empty(l, ask[review.Opening](l.user, "GET "+path+"opening_filter/", nil).Steps)
		known := ask[review.Page](l.user, "POST "+path+"called_variants/", object{"filter": object{"field": "clinvar", "in": []string{"pathogenic"}}}).Results[0]

		kit := l.addKit("A small kit", object{"targets": []byte("chr22\t99\t250\n")})
		started := l.start(upload.GermlineVCF, object{"kit": kit.Slug, "parameters": object{"filter_non_passed_variants": true}})
		l.send(started, "b.vcf.gz", invented("source=HaplotypeCaller", "B",
			fmt.Sprint(known["chrom"], " ", int(known["pos"].(float64)), " . ", known["ref"], " ", known["alt"], " . LowQual . GT:AD:DP 0/1:2,1:3"),
			"22 100 . A C . PASS . GT:AD:DP 0/1:20,20:40", "22 150 . A C . LowQual . GT:AD:DP 0/1:20,20:40",
			"22 200 . A C . PASS . GT:AD:DP 0/1:2,2:4", "22 251 . A C . PASS . GT:AD:DP 0/1:30,30:60"))
		done := l.await(l.submit(started, object{})[0])
		assert.Len(l, l.cells(done, object{}, "pos"), 5)
		assert.Equal(l, []string{"FAIL Low off_target", "PASS Medium on_target", "PASS High off_target"}, l.cells(done, opening(done).Filter, "filter_status", "confidence", "target"))
		l.addUser("sam", identity.SiteAdmin, "lab").do("PATCH site/info/", object{"show_offtarget": false})
		assert.Equal(l, []string{"FAIL off_target", "PASS on_target"}, l.cells(done, opening(done).Filter, "filter_status", "target"))
	})
}
