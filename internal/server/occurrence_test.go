package server_test

import (
	"fmt"
	"log/slog"
	"maps"
	"net/http/httptest"
	"os"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/variantry/variantry/internal/genome"
	"github.com/variantry/variantry/internal/lab/analysis"
	"github.com/variantry/variantry/internal/lab/occurrence"
	"github.com/variantry/variantry/internal/lab/review"
	"github.com/variantry/variantry/internal/lab/upload"
	"github.com/variantry/variantry/internal/platform/api"
	"github.com/variantry/variantry/internal/platform/identity"
	"github.com/variantry/variantry/internal/server"
	"github.com/variantry/variantry/internal/workflow/contact"
)

// inventedCalls returns an invented VCF with just some records, whose columns are written with spaces.
func inventedCalls(name string, records ...string) []byte {
	header, _, _ := strings.Cut(sample(name), "\t"+name+"\n")
	return compress(header + "\t" + name + "\n" + strings.ReplaceAll(strings.Join(records, "\n"), " ", "\t") + "\n")
}

// substitution is a call where the synthetic release has no sequence.
func substitution(contig string, position int, genotype string, depth int) string {
	return fmt.Sprintf("%s %d . A G 99 PASS . GT:AD:DP:GQ %s:%d,%d:%d:99", contig, position, genotype, depth/2, depth-depth/2, depth)
}

func hashOfSubstitution(contig genome.Contig, position int) string {
	return genome.Allele{Contig: contig, Position: position, Ref: "A", Alt: "G"}.Hash(genome.GRCh38)
}

// runOf analyses some files as one run.
func (u user) runOf(name string, choices object, files ...[]byte) []analysis.Analysis {
	body := object{"run_name": name, "analysis_type": upload.GermlineVCF, "genome_version": "hg38"}
	maps.Copy(body, choices)
	started := ask[upload.Upload](u, "POST upload/", body)
	for i, file := range files {
		u.send(started, fmt.Sprintf("%d.g.vcf.gz", i), file)
	}
	made := u.submit(started, object{})
	for _, a := range made {
		require.Equal(u, analysis.StateDone, u.await(a).State)
	}
	return made
}

func (u user) awaitCounts(analyses ...analysis.Analysis) {
	for _, a := range analyses {
		require.Eventually(u, func() bool {
			return ask[occurrence.Status](u, "GET analyses/"+a.Hash+"/global_freq_status/", nil).Status == "up_to_date"
		}, time.Minute, 20*time.Millisecond)
	}
}

func brief(t *occurrence.Tally) string {
	if t == nil {
		return "none"
	}
	return fmt.Sprintf("%d of %d: %d het, %d hom, %d hemi", t.Carriers, t.People, t.Heterozygous, t.Homozygous, t.Hemizygous)
}

func TestOccurrencesAndContact(t *testing.T) {
	const common, private, onX = 5_000_000, 6_000_000, 50_000_000
	variant := hashOfSubstitution(1, common)
	about := "?genome_version=hg38&synthetic=true&variant_hash=" + variant
	eachLab(t, func(l lab) {
		first := inventedCalls("Anna-1", substitution("1", common, "0/1", 30), substitution("1", private, "0/1", 30))
		run := l.runOf("First run", nil, first, inventedCalls("B", substitution("1", common, "1/1", 5), substitution("X", onX, "1/1", 30)),
			inventedCalls("C", substitution("1", common, "0/1", 4)))
		again := l.runOf("Second run", nil, first, inventedCalls("D", substitution("1", common, "0/1", 30)))
		tumour := l.runOf("Tumour run", object{"analysis_type": upload.SomaticVCF}, inventedCalls("T", substitution("1", common, "0/1", 30)))
		other := l.addUser("otto", identity.SystemAdmin, "elsewhere")
		theirs := other.runOf("Their run", nil, inventedCalls("Theirs", substitution("1", common, "0/1", 30)), inventedCalls("F", substitution("2", common, "0/1", 30)))
		other.awaitCounts(theirs...)
		l.awaitCounts(run[0], tumour[0])
		path := "analyses/" + run[0].Hash + "/"
		spread := func(query string) []string {
			found := ask[occurrence.Spread](l.user, "GET variant_frequency/"+query, nil)
			return []string{brief(found.Site), brief(found.Community)}
		}
		const nobody = "0 of 0: 0 het, 0 hom, 0 hemi"

		assert.Equal(l, []string{"3 of 4: 2 het, 1 hom, 0 hemi", nobody}, spread(about), "one file twice is one person, depth 4 is too low, and nobody shares")
		assert.Equal(l, "1 of 1: 0 het, 0 hom, 0 hemi", spread(about + "&analysis_type=somatic")[0])
		assert.Equal(l, []string{"1 of 4: 0 het, 1 hom, 0 hemi", "none"}, spread(about+"&genotype=homozygous&local=true"))
		assert.Equal(l, nobody, spread(about + "&analysis_type=germline_gvcf")[0])
		assert.Equal(l, nobody, spread(strings.Replace(about, "true", "false", 1))[0], "invented samples never count as real")
		l.refused("404 not_found", "GET variant_frequency/"+about+"&site_slug=elsewhere", nil)
		opening := object{"site_slug": "elsewhere", "variant_hash": variant, "synthetic": true, "message": "Seen it?"}
		l.refused("400 contact_site_error", "POST site_contact/", opening)

		other.do("PATCH site/community/", object{"shares_counts": true})
		l.do("POST analyses/"+run[1].Hash+"/patientinfo/", object{"identification_number": "12-345", "sex": "male"})
		l.do("POST analyses/"+again[1].Hash+"/patientinfo/", object{"identification_number": "12 345"})
		assert.Equal(l, []string{"2 of 3: 2 het, 0 hom, 0 hemi", "1 of 2: 1 het, 0 hom, 0 hemi"}, spread(about), "one number is one person, with the newer genotype")
		assert.Equal(l, "1 of 2: 1 het, 0 hom, 0 hemi", spread(about + "&site_slug=elsewhere")[0])
		several := ask[[]occurrence.Spread](l.user, "POST variant_frequencies/", object{"identifiers": []string{hashOfSubstitution(genome.X, onX)}, "genome_version": "hg38", "synthetic": true})
		assert.Equal(l, "1 of 3: 0 het, 0 hom, 1 hemi", brief(several[0].Site))
		around := ask[occurrence.InSample](l.user, "POST "+path+"sma_occurrence/", object{"identifiers": []string{variant}}).Results[0]
		assert.Equal(l, []string{"1 of 2: 0 het, 1 hom, 0 hemi", "1 of 2: 1 het, 0 hom, 0 hemi"}, []string{brief(around.Run), brief(around.Site)}, "without the sample's own person")
		listed := ask[api.List[occurrence.Occurrence]](l.user, "GET variant_occurrences/"+about, nil)
		assert.Equal(l, []any{4, "D"}, []any{listed.Count, listed.Results[0].Analysis.SampleName}, "never another site's")
		assert.Len(l, ask[[]occurrence.AtSite](l.user, "GET occurrence_sites/"+about, nil), 2)
		assert.Len(l, ask[[]occurrence.AtSite](l.user, "GET occurrence_sites/"+about+"&local=true", nil), 1)
		assert.Empty(l, ask[[]occurrence.AtSite](l.user, "GET occurrence_sites/"+about+"&site_slug=nowhere", nil))
		assert.Equal(l, listed, ask[api.List[occurrence.Occurrence]](l.user, "GET variant_occurrences/"+about+"&site_slug=lab", nil))
		l.refused("404 not_found", "GET variant_occurrences/"+about+"&site_slug=nowhere", nil)
		assert.Len(l, ask[[]occurrence.AtSite](other, "GET occurrence_sites/"+about, nil), 1, "a site that does not share is not listed")

		table := func(request object) (rows []string) {
			for _, v := range ask[review.Page](l.user, "POST "+path+"called_variants/", request).Results {
				rows = append(rows, fmt.Sprint(v["variant_id"], " ", v["cohort_freq"], " ", v["community_freq"]))
			}
			return rows
		}
		assert.Equal(l, []string{"1-6000000-A-G 0 0", "1-5000000-A-G 0.5 0.5"}, table(object{"ordering": []string{"cohort_freq"}}))
		inTumour := ask[review.Page](l.user, "POST analyses/"+tumour[0].Hash+"/called_variants/", object{}).Results[0]
		assert.Equal(l, []any{nil, nil}, []any{inTumour["cohort_freq"], inTumour["community_freq"]}, "a tumour is compared with tumours alone")
		rare := object{"filter": object{"field": "community_freq", "max": 0.1}}
		assert.Equal(l, []string{"1-6000000-A-G 0 0"}, table(rare))
		file, _ := l.export(path+"called_variants", object{"output_format": "tsv", "extra": object{"fields": []string{"cohort_freq", "community_freq"}}})
		assert.Equal(l, []string{"0.5\t0.5", "0\t0"}, dataLines(file))
		assert.Contains(l, string(file), "# cohort_freq: among 2 other people\n# community_freq: among 2 other people\n")
		other.do("PATCH community_access/", object{"frequency_sort_limit": 2})
		l.refused("400 frequency_sort_limit_error", "POST "+path+"called_variants/export/", object{"sorting": []string{"cohort_freq"}})
		l.refused("400 frequency_sort_limit_error", "POST "+path+"called_variants/", object{"ordering": []string{"-cohort_freq"}})
		assert.Len(l, table(object{"ordering": []string{"-community_freq"}, "filter": rare["filter"]}), 1)

		converse(l, other, opening)

		other.do("PATCH community_access/", object{"community_allowed": object{"lab": false}})
		assert.Equal(l, "none", spread(about)[1])
		assert.Equal(l, []string{"1-5000000-A-G 0.5 <nil>", "1-6000000-A-G 0 <nil>"}, table(rare), "a filter tells no more than the column")
		assert.Len(l, ask[[]occurrence.AtSite](l.user, "GET occurrence_sites/"+about, nil), 1)
		l.refused("403 community_closed_error", "GET variant_frequency/"+about+"&global=true", nil)
		l.refused("403 community_closed_error", "POST "+path+"called_variants/", object{"ordering": []string{"community_freq"}})
		l.refused("403 community_closed_error", "POST site_contact/", opening)

		detail := "GET variants/" + hashOfSubstitution(1, private) + "/annotation_detail/?synthetic=true&genome_version=hg38"
		l.do(detail, nil)
		l.do("GET variants/annotation_search/?synthetic=true&genome_version=hg38&query=1-6000000-A-G", nil)
		other.refused("404 novel_variant_error", detail, nil)
		l.stranger().refused("404 novel_variant_error", detail, nil)

		require.NoError(l, os.RemoveAll(l.dir.Occurrences()))
		restarted, err := server.Open(l.Context(), l.dir, l.db, slog.New(slog.DiscardHandler))
		require.NoError(l, err)
		web := httptest.NewServer(restarted.Handler())
		defer func() { web.Close(); assert.NoError(l, restarted.Close()) }()
		l.Origin = web.URL
		assert.Equal(l, "calculating", ask[occurrence.Status](l.user, "GET "+path+"global_freq_status/", nil).Status)
		require.NoError(l, restarted.StartJobs(l.Context()))
		l.awaitCounts(run[0])
		assert.Equal(l, "2 of 3: 2 het, 0 hom, 0 hemi", spread(about)[0], "the index is built for stored analyses")
	})
}

func converse(l lab, other user, opening object) {
	for message, code := range map[string]string{" ": "message_empty_error", "About ANNA 1.": "message_names_patient_error", "no. 12/345": "message_names_patient_error"} {
		opening["message"] = message
		l.refused("400 "+code, "POST site_contact/", opening)
	}
	opening["message"] = "What is the phenotype?"
	id := ask[contact.Exchange](l.user, "POST site_contact/", opening).ID
	inbox := ask[contact.Inbox](other, "GET site_contact/", nil)
	require.Equal(l, []int{1, 1}, []int{inbox.Count, inbox.Unread})
	received := inbox.Results[0]
	assert.Equal(l, []string{"lab", "1-5000000-A-G", "What is the phenotype?", ""},
		[]string{received.SiteSlug, received.VariantID, received.Messages[0].Message, received.Messages[0].CreatedBy})
	assert.False(l, ask[contact.Exchange](other, "POST site_contact/read/", object{"id": id, "message_id": received.Messages[0].ID}).Unread)
	assert.Zero(l, ask[contact.Inbox](l.user, "GET site_contact/", nil).Unread)
	other.do("POST site_contact/reply/", object{"id": id, "message": "Seizures."})
	answered := ask[contact.Inbox](l.user, "GET site_contact/?variant_hash="+received.VariantHash, nil).Results[0]
	assert.Equal(l, []any{true, "Seizures.", false}, []any{answered.Unread, answered.Messages[1].Message, answered.Messages[1].Ours})

	third := l.addUser("tess", identity.Analyst, "third")
	assert.Empty(l, ask[contact.Inbox](third, "GET site_contact/", nil).Results)
	third.refused("404 not_found", "POST site_contact/reply/", object{"id": id, "message": "Hello"})
}
