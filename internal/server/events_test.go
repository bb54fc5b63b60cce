package server_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/variantry/variantry/internal/engine/ingest"
	"github.com/variantry/variantry/internal/engine/interpret"
	"github.com/variantry/variantry/internal/genetics/event"
	"github.com/variantry/variantry/internal/lab/report"
	"github.com/variantry/variantry/internal/lab/review"
	"github.com/variantry/variantry/internal/lab/upload"
	"github.com/variantry/variantry/internal/platform/api"
	"github.com/variantry/variantry/internal/platform/identity"
)

// eventFile writes a caller's VCF. Each record is a chromosome, a position, a type and an end.
func eventFile(source, name string, records ...string) []byte {
	var text strings.Builder
	text.WriteString("##fileformat=VCFv4.2\n##" + ingest.InventedKey + "=1\n##source=" + source + "\n##INFO=<ID=SVTYPE,Number=1,Type=String,Description=\"\">\n#CHROM\tPOS\tID\tREF\tALT\tQUAL\tFILTER\tINFO\tFORMAT\t" + name + "\n")
	for _, record := range records {
		p := strings.Fields(record)
		fmt.Fprintf(&text, "%s\t%s\t.\tN\t<%s>\t50\tPASS\tSVTYPE=%[3]s;END=%s\tGT\t0/1\n", p[0], p[1], p[2], p[3])
	}
	return compress(text.String())
}

const wholeGene, inDesert = "7 990000 DEL 1040000", "9 50000000 DEL 50010000"

// runWithEvents uploads four people, of whom Ann has lost DEMO7, and returns their paths.
func (l lab) runWithEvents() (paths []string) {
	started := l.start(upload.GermlineVCF, nil)
	for i, records := range [][]string{{wholeGene, inDesert}, {"9 50001000 DEL 50010000"}, {inDesert, "7 990000 DEL 1000000"}, {"9 50000000 DUP 50010000"}} {
		name := []string{"Ann", "Bert", "Clara", "Dennis"}[i]
		l.send(started, name+".vcf.gz", compress(sample(name)))
		l.send(started, name+".cnv.vcf.gz", eventFile("Spectre", name, records...))
	}
	l.send(started, "Ann.manta.vcf.gz", eventFile("GenerateSVCandidates 1.6.0", "Ann", wholeGene, "3 5000000 INV 6000000"))
	l.send(started, "Ann.tiddit.vcf.gz", eventFile("TIDDIT-3.3.2", "Ann", "7 990100 DEL 1040300", "3 5000000 DUP 6000000"))
	byName := map[string]string{}
	for _, made := range l.submit(started, object{}) {
		byName[made.SampleName] = "analyses/" + l.await(made).Hash + "/"
	}
	return []string{byName["Ann"], byName["Bert"]}
}

func idsOf(page review.EventPage) (ids []string) {
	for _, e := range page.Results {
		ids = append(ids, e.ID)
	}
	return ids
}

func TestLossesAreListedCountedJudgedAndReported(t *testing.T) {
	eachLab(t, func(l lab) {
		paths := l.runWithEvents()
		ann := paths[0]
		table := "POST " + ann + "germline_copy_number_variants/"
		page := ask[review.EventPage](l.user, table, object{})
		require.Equal(l, []string{"7:990001-1040000 DEL", "9:50000001-50010000 DEL"}, idsOf(page))
		loss, common := page.Results[0], page.Results[1]
		assert.Equal(l, []any{"DEMO7", "whole_loss", 0, 3}, []any{loss.Gene, loss.Effect, loss.SiteCount, loss.RunWildType})
		assert.Equal(l, interpret.Occurrence{
			RunTested: 3, RunCount: 2, RunDeletions: 2, RunDuplications: 1, SiteTested: 3, SiteCount: 2, SiteFrequency: new(2.0 / 3), Overlap: new(1.0),
		}, common.Occurrence)
		batch := ask[map[string]interpret.Occurrence](l.user, "POST "+ann+"sv_count_batch/", object{"identifiers": []string{common.Hash}, "overlap_percentage": 95})
		assert.Equal(l, 1, batch[common.Hash].SiteCount)

		l.filtersEvents(table)
		structural := ask[review.EventPage](l.user, "POST "+ann+"structural_variants/", object{"ordering": []string{"-variant_id"}})
		assert.Equal(l, []any{3, loss.Hash, []string{"Manta", "TIDDIT"}}, []any{structural.Count, structural.Results[0].Hash, structural.Results[0].Callers})
		subset := ask[review.Page](l.user, "POST variants_subset/", object{"analysis_id": strings.Split(ann, "/")[1], "type": "structural_variants", "open_index": 1})
		assert.Equal(l, []int{3, 2}, []int{subset.Count, len(subset.Results)})
		l.do("POST "+ann+"structural_variants/export/", object{"initial_filters": true})
		assert.False(l, ask[review.EventPage](l.user, "POST "+ann+"repeat_variants/", object{}).Assessed)

		l.judgesLoss(ann, loss.Hash)
		l.do("POST "+ann+"pathogenicity/", object{"variant_hash": common.Hash, "pathogenicity": "B"})
		similar := ask[review.EventPage](l.user, "POST "+paths[1]+"germline_copy_number_variants/", object{}).Results[0]
		advice := ask[review.EventDetails](l.user, "POST "+paths[1]+"event_details/", object{"variant_hash": similar.Hash, "form": "cnv"}).Similar
		require.Len(l, advice, 1)
		assert.Equal(l, []string{"", "B", common.ID}, []string{similar.Verdict, advice[0].Pathogenicity, advice[0].Name}, "only an equal key inherits a verdict")

		file, _ := l.export(ann+"structural_variants", object{
			"output_format": "tsv", "filter": object{"field": "genes", "in": []string{"demo7"}}, "sorting": []string{"callers"},
			"extra": object{"fields": []string{"caller", "start", "genes", "my_verdict", "latest_note"}},
		})
		assert.Equal(l, []string{"Manta\t990001\tDEMO7\tP\tSeen by MLPA", "TIDDIT\t990101\tDEMO7\tP\tSeen by MLPA"}, dataLines(file))
		l.reportsLoss(ann, loss.Hash)
		l.joinsCalledCNVs(ann, loss.Hash)
	})
}

func (l lab) filtersEvents(table string) {
	kept := func(request object) int { return ask[review.EventPage](l.user, table, request).Count }
	inRun := func(name string, value int, types ...string) object {
		return object{"run_filter": object{"cnv_type": types, "minimum_sample_size": 4, name: value}}
	}
	assert.Equal(l, 1, kept(object{"filter": object{"field": "length", "max": 10000}}))
	assert.Equal(l, 1, kept(inRun("maximum_run_occurrence", 1, "same")))
	assert.Equal(l, 2, kept(inRun("maximum_run_occurrence", 1, "duplication")))
	assert.Equal(l, 1, kept(inRun("incidence_threshold", 3, "mixed")))
	assert.Equal(l, 2, kept(object{"run_filter": object{"cnv_type": []string{"same"}, "maximum_run_occurrence": 0}}), "the run is below the site's least size")
	l.refused("400 cnv_type_required_error", table, object{"run_filter": object{}})
	l.refused("400 cnv_count_error", table, inRun("maximum_run_occurrence", 4, "same"))
	l.refused("400 cnv_sample_size_error", table, inRun("minimum_sample_size", 5, "same"))
	l.refused("400 cnv_incidence_error", table, inRun("incidence_threshold", 0, "same"))
	l.refused("400 filter_order_error", table, object{"filter": object{"field": "length", "min": 9, "max": 5}})
	l.refused("400 invalid_filter_error", table, object{"filter": object{"field": "hgvsc", "contains": "c"}})
	assert.Equal(l, map[string]int{"whole_loss": 1, "intergenic": 1}, ask[map[string]int](l.user, table+"counts/", object{"field": "effect"}))
}

func (l lab) judgesLoss(path, hash string) {
	changes := func(list ...object) object { return object{"variant_hash": hash, "changes": list} }
	deNovo, cases := object{"code": "5A", "points": 45, "reason": "Trio"}, object{"code": "4L", "points": 45, "reason": "A study"}
	before := ask[review.Scoring](l.user, "POST "+path+"cnv_score/", changes())
	saved := ask[review.Scoring](l.user, "POST "+path+"cnv_evidence/", changes(deNovo, cases))
	assert.Equal(l, before.Points+90, saved.Points)
	l.refused("400 dosage_reason_error", "POST "+path+"cnv_evidence/", changes(object{"code": "5A", "points": 45}))
	l.refused("400 invalid_evidence_error", "POST "+path+"cnv_score/", changes(object{"code": "5A", "points": 46}))
	l.refused("400 invalid_evidence_error", "POST "+path+"pathogenicity/", object{"variant_hash": hash, "pathogenicity": "P", "evidence": []string{"PVS1"}})
	assert.Equal(l, &saved, ask[review.EventDetails](l.user, "POST "+path+"event_details/", object{"variant_hash": hash, "form": "cnv"}).ForCase)

	l.do("POST "+path+"variant_note/", object{"variant_hash": hash, "note": "Seen by MLPA"})
	l.do("POST variant_evaluation/", object{"analysis_hash": strings.Split(path, "/")[1], "variant_hash": hash, "method": "mlpa", "evaluation": "confirmed"})
	details := ask[review.Details](l.user, "POST "+path+"pathogenicity/", object{"variant_hash": hash, "pathogenicity": "P", "evidence": saved.Notation})
	assert.Equal(l, []any{"P", "confirmed", saved.Notation}, []any{details.Standing.Class, details.Variant["evaluation"], details.Verdicts[0].Evidence})
	assert.Equal(l, "7:990001-1040000 DEL", ask[api.List[review.SiteVerdict]](l.user, "GET pathogenicity/", nil).Results[0].Event)
}

func (l lab) reportsLoss(path, hash string) {
	mark := func(role string) {
		l.do("POST "+path+"report_checkbox/", object{"variant_hash": hash, "report_checkbox": true, "type": role})
	}
	version := fmt.Sprintf("report_versions/%d/", ask[report.Version](l.user, "POST "+path+"report_versions/", object{"kind": "negative"}).ID)
	assert.Contains(l, fmt.Sprint(ask[report.Preview](l.user, "GET "+version+"preview/", nil).Warnings), "DEMO7 7:990001-1040000 DEL")
	mark("secondary")
	assert.NotContains(l, l.printed(version), "990001")
	l.refused("409 secondary_consent_error", "POST "+version+"download/", nil)
	mark("primary")
	l.refused("409 negative_with_findings_error", "POST "+version+"download/", nil)
	l.do("PATCH "+version, object{"kind": "findings"})
	for _, text := range []string{"990001", "50,000 bp", "5A=0.45", "Confirmed: MLPA", "No small variant is reported here.", "No structural variant is reported.", "Repeat expansions were not assessed."} {
		assert.Contains(l, l.printed(version), text)
	}
	l.do("POST "+path+"pathogenicity/", object{"variant_hash": hash, "pathogenicity": "VUS"}) // in its own case, which confirms it
	l.do("POST "+version+"download/", nil)
}

func (l lab) joinsCalledCNVs(path, uploaded string) {
	reviews := l.app.Reviews
	a, err := reviews.Analyses.Get(l.Context(), identity.System(1), strings.Split(path, "/")[1])
	require.NoError(l, err)
	call := func(end int64) event.CopyNumber {
		return event.CopyNumber{Place: event.Place{Chrom: "7", Start: 990001, End: end}, Type: event.Deletion, QS: new(88.0)}
	}
	register, err := reviews.StoreCalledCNVs(l.Context(), a, review.CalledCNVs{Hash: "c1", Name: "CNV_1", Calls: []event.CopyNumber{call(1040000), call(1030000)}})
	require.NoError(l, err)
	require.NoError(l, l.db.InTx(l.Context(), register))
	page := ask[review.EventPage](l.user, "POST "+path+"germline_copy_number_variants/", object{"filter": object{"field": "qs", "min": 80, "drop_unknown": true}, "ordering": []string{"-length"}})
	require.Equal(l, 2, page.Count)
	joined := page.Results[0]
	assert.Equal(l, []any{uploaded, []string{"Spectre", "Variantry"}, []string{"CNV_1"}, "primary"}, []any{joined.Hash, joined.Callers, joined.CalledIn, joined.ReportType})
}

func TestATumoursGainGetsASectionInItsReport(t *testing.T) {
	eachLab(t, func(l lab) {
		started := l.start(upload.SomaticVCF, nil)
		l.send(started, "small.vcf.gz", compress(sample("Tumour")))
		l.send(started, "cnv.vcf.gz", eventFile("Spectre", "Tumour", "7 990000 DUP 1040000"))
		path := "POST analyses/" + l.await(l.submit(started, object{})[0]).Hash + "/"
		gain := ask[review.EventPage](l.user, path+"somatic_copy_number_variants/", object{}).Results[0]
		l.do(path+"report_checkbox/", object{"variant_hash": gain.Hash, "report_checkbox": true})
		data := ask[report.Data](l.user, path+"report_data/", object{})
		assert.Equal(l, []any{"DEMO7", true, 0}, []any{data.CNVs[0].GeneSymbol, data.Shows("germline_cnv_report"), len(data.Obstacles())})
	})
}
