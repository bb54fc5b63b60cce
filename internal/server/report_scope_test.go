package server_test

import (
	"fmt"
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

func TestANegativeReportClaimsNoIndelsThatWereNotCalled(t *testing.T) {
	const claimed, denied = `Single-base changes and small insertions and deletions were assessed`, `Single-base changes were assessed.*insertions and deletions were not assessed.*indels_uncalled`
	var snvs []string
	for i := range 500 {
		snvs = append(snvs, substitution("9", 5_000_000+100*i, "0/1", 40))
	}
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
