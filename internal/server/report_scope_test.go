package server_test

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/variantry/variantry/internal/lab/report"
	"github.com/variantry/variantry/internal/lab/upload"
)

// negative returns the text of a negative report, and then its warnings.
func (l lab) negative(path string) string {
	version := fmt.Sprintf("report_versions/%d/", ask[report.Version](l.user, "POST "+path+"report_versions/", object{"kind": "negative"}).ID)
	parts := []string{l.printed(version)}
	for _, warning := range ask[report.Preview](l.user, "GET "+version+"preview/", nil).Warnings {
		parts = append(parts, warning.Code)
	}
	return strings.Join(parts, " ")
}

func manySNVs() (records []string) {
	for i := range 500 {
		records = append(records, substitution("9", 5_000_000+100*i, "0/1", 40))
	}
	return records
}

func TestANegativeReportClaimsNoIndelsThatWereNotCalled(t *testing.T) {
	const claimed, denied = `Single-base changes and small insertions and deletions were assessed`, `Single-base changes were assessed.*insertions and deletions were not assessed.*indels_uncalled`
	snvs := manySNVs()
	eachLab(t, func(l lab) {
		withIndel := slices.Concat(snvs, []string{"9 6000000 . A AG 99 PASS . GT:AD:DP:GQ 0/1:20,20:40:99"})
		for _, a := range l.runOf("Three files", nil, inventedCalls("MANY", snvs...), inventedCalls("FEW", snvs[:499]...), inventedCalls("BOTH", withIndel...)) {
			text := l.negative("analyses/" + a.Hash + "/")
			if a.SampleName == "MANY" {
				assert.Regexp(l, denied, text)
				assert.NotContains(l, text, claimed)
			} else {
				assert.Contains(l, text, claimed, a.SampleName)
				assert.NotContains(l, text, "indels_uncalled", a.SampleName)
			}
		}

		strelka := strings.Replace(sample("TUMOR"), "HaplotypeCaller (imitated)", "strelka\n##content=strelka somatic calls", 1)
		path, _ := l.imported(upload.SomaticVCF, only(strelka, func(c []string) bool { return len(c[3]) == len(c[4]) }))
		assert.Regexp(l, denied, l.negative(path))
		path, _ = l.imported(upload.SomaticVCF, only(strelka, func(c []string) bool { return len(c[3]) != len(c[4]) }))
		assert.Regexp(l, `Small insertions and deletions were assessed.*Single-base changes were not assessed.*snvs_uncalled`, l.negative(path))
	})
}

func TestANegativeReportSaysWhenItsFileMayNotCoverTheGenes(t *testing.T) {
	eachLab(t, func(l lab) {
		l.do("POST genesets/", object{"name": "Two genes", "genes": "DEMO1, DEMO2"})
		said := map[string]string{
			"EMPTY": `has no small variant at all.*negative_without_calls`, "MITO": `Only mitochondrial DNA was assessed.*nuclear_uncalled`,
			"ELSEWHERE": `lies in a gene of the set.*geneset_uncalled`, "WHOLE": `Single-base changes and small insertions and deletions were assessed`,
		}
		for _, a := range l.runOf("Four files", object{"geneset": "Two genes"},
			inventedCalls("EMPTY"), inventedCalls("MITO", substitution("MT", 3000, "1/1", 40)), inventedCalls("ELSEWHERE", substitution("9", 5_000_000, "0/1", 40)), compress(sample("WHOLE"))) {
			text := l.negative("analyses/" + a.Hash + "/")
			for name, words := range said {
				assert.Equal(l, name == a.SampleName, regexp.MustCompile(words).MatchString(text), "%s: %s", a.SampleName, words)
			}
		}
		both := l.runOf("Two faults", object{"geneset": "Two genes"}, inventedCalls("BOTH", manySNVs()...))[0]
		assert.Regexp(l, `insertions and deletions were not assessed.*lies in a gene of the set.*indels_uncalled geneset_uncalled`, l.negative("analyses/"+both.Hash+"/"))
	})
}
