package server_test

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/variantry/variantry/internal/lab/analysis"
	"github.com/variantry/variantry/internal/lab/upload"
	"github.com/variantry/variantry/internal/workflow/missing"
)

func TestWhyMissing(t *testing.T) {
	eachLab(t, func(l lab) {
		l.addKit("Our kit", object{"targets": []byte("chr1\t0\t10000\n")})
		plain := l.runOf("Plain run", object{"kit": "our-kit"}, inventedCalls("S",
			substitution("1", 100, "0/1", 30), substitution("1", 200, "0/1", 8), "1 300 . A G 99 PASS . GT:AD:DP 0/0:30,0:30", substitution("1", 400, "./.", 30),
			substitution("1", 500, "0/0", 3), "1 600 . A G 9 PASS . GT:DP:GQ 0/0:30:3", "1 650 . A G 9 LowQual . GT:DP:GQ 0/0:30:60",
			"1 660 . A G 9 PASS . GT:AD:DP:GQ 0/0:22,18:40:99", "1 670 . A G 9 PASS . GT:AD:DP:GQ 0/0:38,2:40:99",
			"1 700 . ACGT A 99 PASS . GT:AD:DP 1/1:0,30:30", "1 800 . ACGT A 99 PASS . GT:DP 0/0:30", "1 900 . AC GT 99 PASS . GT:AD:DP 0/1:4,4:8",
			"1 1000 . A <DEL> 99 PASS END=2000 GT 0/1", "1 3000 . A <DEL> 99 PASS END=4000 GT 0/0"))[0]
		block := func(span, call string) string {
			start, end, _ := strings.Cut(span, "-")
			return "1 " + start + " . A <NON_REF> . . END=" + end + " GT:DP:MIN_DP:GQ " + call
		}
		genomic := l.runOf("Genomic run", object{"analysis_type": upload.GermlineGVCF}, inventedCalls("G",
			block("1-99", "0/0:40:30:60"), "1 100 . A G,<NON_REF> 99 . . GT:AD:DP:GQ 0/1:15,15,0:30:99", block("101-200", "0/0:40:30:60"),
			block("201-300", "0/0:9:2:30"), block("301-400", "0/0:30:30:0"), block("1000001-1030000", "0/0:40:30:60")))[0]
		steps := []object{
			{"name": "Deep", "filter": object{"field": "depth", "min": 10}},
			{"name": "Called", "filter": object{"field": "filter_status", "in": []string{"PASS"}}},
			{"name": "Not hom", "filter": object{"not": object{"field": "genotype_type", "in": []string{"homozygous"}}}},
		}
		why := func(a analysis.Analysis, query string) missing.Answer {
			return ask[[]missing.Answer](l.user, "POST analyses/"+a.Hash+"/why_missing/", object{"query": query, "steps": steps})[0]
		}
		check := func(a analysis.Analysis, cases map[string]string) {
			for query, expected := range cases {
				answer := why(a, query)
				said := []string{string(answer.Outcome), answer.Reason}
				for _, finding := range answer.Variants {
					said = append(said, finding.RemovedBy...)
				}
				assert.Equal(l, expected, strings.Join(strings.Fields(strings.Join(said, " ")), " "), query)
			}
		}
		check(plain, map[string]string{
			"1-100-A-G": "shown", "chr1:100": "shown", "1:g.200A>G": "filtered Deep", "1-100-A-T": "other_allele",
			"1-300-A-G": "reference", "1:300": "reference", "1:300-301": "unknown on_target", "1-300-A-AT": "unknown on_target",
			"1:400": "skipped not_called", "1:500": "not_covered low_depth", "1:600": "unknown no_confident_call", "1:650": "unknown no_confident_call",
			"1-660-A-G": "unknown no_confident_call", "1-670-A-G": "reference",
			"1:703": "filtered Not hom", "1-702-G-C": "other_allele Not hom", "1:704": "unknown on_target",
			"1-800-ACGT-A": "reference", "1:802": "unknown on_target", "1-901-C-T": "filtered Deep",
			"1:1500": "skipped structural", "1:3500": "unknown on_target", "1:20000": "not_covered off_target", "demo1": "not_covered off_target",
		})
		check(genomic, map[string]string{
			"1:50": "reference", "1-150-A-T": "reference", "1-200-A-AT": "not_covered low_depth", "1:250": "not_covered low_depth",
			"1:350": "unknown no_confident_call", "1:450": "unknown no_record", "2:50": "unknown no_record", "DEMO1": "reference", "DEMO2": "unknown no_record",
		})
		bases := why(genomic, "1:1-500").Bases
		assert.Equal(l, []int{500, 199, 101, 100, 100}, []int{bases.Total, bases.Reference, bases.Doubtful, bases.LowDepth, bases.Unknown})
		assert.Equal(l, []missing.Gap{{Place: "1:201-300", Length: 100, Reason: "low_depth"}}, bases.Gaps)
		assert.Equal(l, "./.", why(plain, "1:400").Records[0].Genotype)
		for query, code := range map[string]string{"NOTAGENE": "name_unknown_reference_error", "1:9-1": "name_position_error", "1:1-9000000": "range_too_long_error"} {
			l.refused("400 "+code, "POST analyses/"+plain.Hash+"/why_missing/", object{"query": query})
		}
	})
}
