package server_test

import (
	"bytes"
	"fmt"
	"regexp"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/variantry/variantry/internal/engine/ingest"
	"github.com/variantry/variantry/internal/engine/synthetic"
	"github.com/variantry/variantry/internal/lab/analysis"
	"github.com/variantry/variantry/internal/lab/report"
	"github.com/variantry/variantry/internal/lab/report/content"
	"github.com/variantry/variantry/internal/lab/review"
	"github.com/variantry/variantry/internal/lab/upload"
	"github.com/variantry/variantry/internal/platform/api"
	"github.com/variantry/variantry/internal/platform/identity"
	"github.com/variantry/variantry/internal/server"
	"github.com/variantry/variantry/internal/workflow/reanalysis"
	"github.com/variantry/variantry/internal/workflow/revalidation"
	"github.com/variantry/variantry/internal/workflow/secondreview"
)

func (u user) issueNegative(path string) (version string) {
	version = fmt.Sprintf("report_versions/%d/", ask[report.Version](u, "POST "+path+"report_versions/", object{"kind": "negative"}).ID)
	u.do("POST "+version+"download/", nil)
	return version
}

func (l lab) previewItems(release string) (path string, items []reanalysis.Item) {
	path = fmt.Sprintf("release_previews/%d/", ask[reanalysis.Preview](l.user, "POST release_previews/", object{"release": release}).ID)
	l.settle()
	return path, ask[api.List[reanalysis.Item]](l.user, "GET "+path+"items/", nil).Results
}

func TestASitesFirstPathogenicVerdictReopensANegativeWhateverWasComputed(t *testing.T) {
	eachLabWith(t, server.Config{}, func(l lab) {
		const allele = "8 Uncertain_significance"
		k := l.knowledge()
		start := k.records[allele] + "\t.\tPASS\t"
		k.write("clinical.vcf", regexp.MustCompile(regexp.QuoteMeta(start)+".*").ReplaceAllString(k.read("clinical.vcf"), start+"CLNSIG=Pathogenic;CLNREVSTAT=practice_guideline"))
		k.release(nil)
		negative, unsolved, other := k.carrier("NEGATIVE", "hg38", allele), k.carrier("UNSOLVED", "hg38", allele), k.carrier("OTHER", "hg38", allele)
		require.True(l, review.Pathogenic(l.inGene(negative, "DEMO8")["acmg"].(string)))
		version := l.issueNegative(negative)
		l.undiagnosed(unsolved)
		open := func(verdict string) int {
			l.judge(other, "pathogenicity", "DEMO8", object{"pathogenicity": verdict})
			return len(l.tasks(""))
		}
		assert.Equal(l, []int{2, 0, 2}, []int{open("P"), open(""), open("LP")})

		l.issue(unsolved, "DEMO8")
		require.Len(l, l.tasks(""), 1, "a first report answers its case's task")
		l.judge(negative, "report_checkbox", "DEMO8", object{"report_checkbox": true})
		assert.Equal(l, content.KindFindings, ask[report.Version](l.user, "POST "+version+"amendments/", object{"reason": "A finding."}).Kind)
	})
}

func TestATaskIsAboutTheReportThatWasIssuedSinceItsPreview(t *testing.T) {
	eachLab(t, func(l lab) {
		k := l.knowledge()
		k.release(nil)
		early, late := k.carrier("EARLY", "hg38", "7 Pathogenic"), k.carrier("LATE", "hg38", "7 Pathogenic")
		for _, path := range []string{early, late} {
			l.judge(path, "report_checkbox", "DEMO7", object{"report_checkbox": true})
			l.undiagnosed(path)
		}
		preview, items := l.previewItems(k.release(map[string]string{"7 Pathogenic": "Benign"}))
		require.Len(l, items, 2)
		l.do("POST "+preview+"acceptance/", object{"analysis_hash": items[0].Hash})
		l.issue(early, "DEMO7")
		l.issue(late, "DEMO7")
		l.do("POST "+preview+"acceptance/", object{"analysis_hash": items[1].Hash})
		require.Len(l, l.tasks(""), 2, "a report of the older release answers neither")
		for _, task := range l.tasks("") {
			assert.Equal(l, []any{new(1), "VUS"}, []any{task.VersionNumber, task.Changes[0].Reported}, task.SampleName)
		}
	})
}

func TestATumoursReportFollowsItsTiers(t *testing.T) {
	eachLab(t, func(l lab) {
		k := l.knowledge()
		require.NoError(l, synthetic.FullDemo().WriteSources(k.folder))
		evidence := k.read("evidence.tsv")
		known := k.release(nil)
		k.write("evidence.tsv", strings.ReplaceAll(evidence, "carcinoma", "sarcoma"))
		elsewhere := k.release(nil)
		tumour := func(name string) string {
			var calls bytes.Buffer
			require.NoError(l, synthetic.Demo().WriteTumour(&calls, name))
			started := l.start(upload.SomaticVCF, nil)
			l.send(started, "a.vcf.gz", compress(regexp.MustCompile(`##`+ingest.InventedKey+`.*\n`).ReplaceAllString(expand(calls.Bytes()), "")))
			path := "analyses/" + l.await(l.submit(started, object{})[0]).Hash + "/"
			l.do("POST "+path+"patientinfo/", object{"tumour_type": synthetic.TumourType})
			return path
		}
		reported := tumour("REPORTED")
		version := l.issue(reported, "DEMO101")
		l.do("PUT "+reported+"revalidation/", nil)

		_, items := l.previewItems(elsewhere)
		require.Len(l, items, 1)
		change := items[0].Changes[0]
		assert.Equal(l, []any{[]string{"tier"}, review.Actionability{Tier: "IA", Level: "1"}, review.Actionability{Tier: "IIC", Level: "2B"}},
			[]any{change.Kinds, *change.Before.Actionability, *change.After.Actionability})
		assert.Equal(l, items[0].Changes, l.reanalyse(reported, object{"release": elsewhere}).Changes)
		require.Len(l, l.tasks(""), 1)
		assert.Contains(l, ask[[]content.Difference](l.user, "GET "+version+"changes/", nil),
			content.Difference{Kind: "variant", Subject: change.Before.Name(), Before: "Tier IA", After: "Tier IIC"})

		l.addUser("sam", identity.SiteAdmin, "lab").do("PATCH site/info/", object{"release_grch38": elsewhere})
		l.do("POST revalidation/", nil)
		l.settle()
		assert.Equal(l, []string{"tier"}, ask[api.List[revalidation.Revalidation]](l.user, "GET revalidation/", nil).Results[0].Cases[0].Outcome.Findings[0].Differences)

		negative := tumour("NEGATIVE")
		l.issueNegative(negative)
		_, items = l.previewItems(known)
		require.Len(l, items, 1, "the other report is of that release")
		assert.Equal(l, []string{"DEMO101 [tier]"}, told(items[0].Changes), "a new therapy for an alteration that was not reported")
		l.reanalyse(negative, object{"release": known})
		assert.Len(l, l.tasks(""), 2)
	})
}

func TestABlindReviewerSeesNoVerdictThroughARelative(t *testing.T) {
	eachLabWith(t, server.Config{}, func(l lab) {
		bob := l.addUser("bob", identity.Analyst, "lab")
		gvcf := func(name string) []byte {
			return inventedCalls(name, "9 5000000 . A G,<NON_REF> 99 PASS DP=40 GT:AD:DP:GQ 0/1:20,20,0:40:99", "9 5000001 . N <NON_REF> . . END=5000100 GT:DP:GQ 0/0:40:99")
		}
		s := l.analysed(upload.GermlineGVCF, gvcf("KID"), gvcf("MUM"), gvcf("STRANGER"))
		l.join(related(s, "proband KID mother MUM"))
		path := func(name string) string { return "analyses/" + s[name].Hash + "/" }
		row := func(name string) review.Variant {
			return ask[review.Page](bob, "POST "+path(name)+"called_variants/", object{}).Results[0]
		}
		verdict := object{"variant_hash": row("KID")["variant_hash"], "pathogenicity": "P"}
		l.do("POST "+path("KID")+"pathogenicity/", verdict)
		route := path("KID") + "second_review/"
		l.do("POST "+route, object{"reviewer_id": ask[secondreview.State](l.user, "GET "+route, nil).Eligible[0].ID})

		assert.Equal(l, []any{nil, nil, "P"}, []any{row("KID")["my_verdict"], row("MUM")["my_verdict"], row("STRANGER")["my_verdict"]})
		assert.EqualValues(l, analysis.NoReview, ask[analysis.Analysis](bob, "GET "+path("MUM"), nil).Blind)
		bob.refused("409 blind_review_error", "POST "+path("MUM")+"pathogenicity/", verdict)
		l.do("POST "+route+"cancellation/", object{})
		assert.Equal(l, "P", row("MUM")["my_verdict"])
	})
}
