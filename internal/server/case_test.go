package server_test

import (
	"crypto/sha256"
	"fmt"
	"net/http"
	"net/url"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/variantry/variantry/internal/lab/analysis"
	"github.com/variantry/variantry/internal/lab/person"
	"github.com/variantry/variantry/internal/lab/review"
	"github.com/variantry/variantry/internal/platform/api"
	"github.com/variantry/variantry/internal/platform/identity"
	"github.com/variantry/variantry/internal/workflow/sheets"
)

// twoCases is a site with two analysed samples that share a variant, and a second analyst.
type twoCases struct {
	lab
	ben, outsider          user
	first, second, variant string
}

func hashIn(path string) string { return strings.Split(path, "/")[1] }

func TestWorkingOnCases(t *testing.T) {
	eachLab(t, func(l lab) {
		c := twoCases{lab: l, ben: l.addUser("ben", identity.Reviewer, "lab"), outsider: l.addUser("otto", identity.Analyst, "elsewhere")}
		c.first, c.variant = l.analyse("S1")
		c.second, _ = l.analyse("S22")
		c.details()
		c.inspection()
		c.lists()
		c.smallerCalls()
		c.notesAndLabels()
		c.dismissals()
		c.evaluations()
		c.conflicts()
		c.history()
	})
}

func (c twoCases) details() {
	route := c.first + "patientinfo/"
	saved := ask[person.Details](c.user, "POST "+route, object{
		"ethnicity": "Invented", "inheritance_mode": "autosomal_recessive", "onset": "adult", "pre_diagnosis": "Ataxia", "cancer_type": "Colon", "msi": "high", "tmb": 0,
		"biomarkers": []object{{"name": "HER2", "level": "positive"}}, "tags": []string{" Urgent ", "URGENT", "100%", ""},
	})
	assert.Equal(c, person.Details{
		CaseID: "CASE-00001", Sex: "unknown", SecondaryConsent: "unknown", Ethnicity: "Invented", InheritanceMode: "autosomal_recessive", Onset: "adult", PreDiagnosis: "Ataxia",
		CancerType: "Colon", MSI: "high", TMB: new(0.0), Biomarkers: []person.Biomarker{{Name: "HER2", Level: "positive"}}, Tags: []string{"100%", "Urgent"},
	}, saved)
	assert.Equal(c, []person.TagUse{{Tag: "100%", Cases: 1}, {Tag: "Urgent", Cases: 1}}, ask[[]person.TagUse](c.ben, "GET case_tags/", nil))
	assert.Empty(c, ask[[]person.TagUse](c.outsider, "GET case_tags/", nil))
	c.refused("400 validation_error", "POST "+route, object{"tags": []string{strings.Repeat("x", 51)}})

	c.ben.refused("409 case_changed_error", "POST "+route, object{"doctor": "A", "tmb": 3, "seen": object{"doctor": "", "tmb": nil}})
	assert.Equal(c, saved, ask[person.Details](c.user, "GET "+route, nil))
	c.ben.do("POST "+route, object{"doctor": "A", "sex": "male", "seen": object{"doctor": "", "tags": saved.Tags, "biomarkers": saved.Biomarkers, "tmb": 0}})
	cleared := ask[person.Details](c.user, "DELETE "+route, object{"fields": []string{"tmb", "biomarkers", "sex", "onset", "doctor"}})
	saved.TMB, saved.Biomarkers, saved.Onset = nil, []person.Biomarker{}, ""
	assert.Equal(c, saved, cleared)

	file := "Sample\tCase id\tInheritance\tOnset\tMSI\tTMB\tBiomarkers\tTags\nS\t1\tAR\tAdult\tMSI-H\t12,5\tHER2: positive; PD-L1: 10%\ta, b\n"
	assert.Equal(c, person.Changes{
		CaseID: new("1"), InheritanceMode: new("autosomal_recessive"), Onset: new("adult"), MSI: new("high"), TMB: new(12.5), Tags: &[]person.Tag{"a", "b"},
		Biomarkers: &[]person.Biomarker{{Name: "HER2", Level: "positive"}, {Name: "PD-L1", Level: "10%"}},
	}, ask[sheets.Cases](c.user, "POST case_file/", object{"file_name": "a.tsv", "content": []byte(file)}).Cases[0].Details)
	c.refused("400 table_value_error", "POST case_file/", object{"file_name": "a.tsv", "content": []byte(strings.Replace(file, "AR", "maybe", 1))})
	c.refused("400 table_value_error", "POST case_file/", object{"file_name": "a.tsv", "content": []byte(strings.Replace(file, "10%", "600%", 1))})
	c.refused("400 pdl1_range_error", "POST "+route, object{"biomarkers": []object{{"name": "PD-L1", "level": "600%"}}})
	c.refused("400 purity_range_error", "POST "+route, object{"biomarkers": []object{{"name": "Purity", "level": "140"}}})
}

func (c twoCases) inspection() {
	const assign, resolve = "POST inspection_assignment/", "POST inspection_resolution/"
	viewer, hash := c.addUser("vera", identity.Viewer, "lab"), hashIn(c.first)
	users := ask[[]analysis.Assignee](viewer, "GET assignees/", nil)
	require.Equal(c, []analysis.Assignee{{ID: 1, Username: "ada"}, {ID: 2, Username: "ben"}}, users)
	for id := 3; id <= 4; id++ { // of another site, and a viewer
		c.refused("400 unknown_assignee_error", assign, object{"sma_hash": hash, "assigned_to": id})
	}
	c.refused("400 invalid_day_error", assign, object{"sma_hash": hash, "due_date": "2030-02-30"})
	c.outsider.refused("404 not_found", assign, object{"sma_hash": hash, "assigned_to": 3})
	c.outsider.refused("404 not_found", resolve, object{"sma_hash": hash, "coming_to": "diagnosed"})

	report := func() any {
		return ask[object](c.user, "POST "+c.first+"report_data/", object{"kind": "negative"})["content_hash"]
	}
	before := report()
	c.do(assign, object{"sma_hash": hash, "assigned_to": 2, "due_date": "2030-01-31", "replaces": 0})
	c.ben.refused("409 inspection_changed_error", resolve, object{"sma_hash": hash, "coming_to": "undiagnosed", "replaces": 0})
	for _, state := range []string{"diagnosed", "undiagnosed"} {
		assert.True(c, ask[analysis.InspectionState](c.ben, resolve, object{"sma_hash": hash, "coming_to": state}).Locked)
		c.refused("409 case_finished_error", assign, object{"sma_hash": hash, "assigned_to": nil})
	}
	c.do(resolve, object{"sma_hash": hash, "coming_to": "awaiting_confirmation", "replaces": 3})
	state := ask[analysis.InspectionState](viewer, "GET "+c.first+"inspection_state/", nil)
	assert.Equal(c, analysis.Inspection{State: "awaiting_confirmation", AssignedTo: new(int64(2)), Assignee: "ben", DueDate: "2030-01-31", Revision: 4}, state.Inspection)
	assert.Equal(c, []any{4, "ben", "undiagnosed", 4}, []any{len(state.History), state.History[1].CreatedBy, state.History[1].State, c.count(`audit_events WHERE object_kind = 'inspection'`)})
	assert.Equal(c, before, report(), "moving a case on must not undo a signature")
	c.do(assign, object{"sma_hash": hashIn(c.second), "assigned_to": 1})
	assert.Nil(c, ask[analysis.InspectionState](c.user, assign, object{"sma_hash": hashIn(c.second), "assigned_to": nil}).AssignedTo)
}

func (c twoCases) lists() {
	for query, names := range map[string]string{
		"": "S22 S1", "ordering=due_date": "S1 S22", "assigned_to=me": "S1", "assigned_to=1": "", "assigned_to=nobody": "S22", "inspection_state=new": "S22",
		"inspection_state=open": "S22 S1", "due_by=2030-01-31": "S1", "due_by=2030-01-30": "", "tag=urgent": "S1", "search=%25": "S1", "progress=done": "S22 S1",
		"progress=running": "", "progress=failed": "", "genome_version=hg19": "", "analysis_type=germline_vcf&genome_version=hg38": "S22 S1",
		"analysis_type=somatic": "", "created_before=2020-01-01T00:00:00Z": "", "created_after=2020-01-01T00:00:00Z&pagesize=1&page=2": "S1",
	} {
		var found []string
		for _, a := range ask[api.List[analysis.Minimal]](c.ben, "GET analyses/minimal_list/?"+query, nil).Results {
			found = append(found, a.SampleName)
		}
		assert.Equal(c, names, strings.Join(found, " "), query)
	}

	c.refused("400 run_name_length_error", "PATCH runs/1/", object{"name": " Four "})
	c.refused("400 run_exists_error", "PATCH runs/1/", object{"name": "the run of s22"})
	c.do("PATCH runs/1/", object{"name": "Größe"})
	for _, name := range []string{"ab", strings.Repeat("a", 50)} {
		c.refused("400 analysis_name_error", "PATCH "+c.first, object{"sample_name": name})
	}
	renamed := ask[analysis.Analysis](c.user, "PATCH "+c.first, object{"sample_name": "Şen"})
	assert.Equal(c, []string{"Şen", "Größe"}, []string{renamed.SampleName, renamed.Run.Name})
	for query, count := range map[string]int{"search=" + url.QueryEscape("şEN"): 1, "progress=done": 2, "progress=failed": 0, "genome_version=hg19": 0} {
		assert.Equal(c, count, ask[api.List[analysis.RunName]](c.user, "GET runs/minimal_list/?"+query, nil).Count, query)
	}
	assert.Equal(c, "Größe", ask[api.List[analysis.Run]](c.user, "GET runs/?ordering=name", nil).Results[0].Name)
}

func (c twoCases) smallerCalls() {
	c.awaitCounts(analysis.Analysis{Hash: hashIn(c.first)}) // whole rows are compared, and they hold the site's frequency
	all := ask[review.Page](c.user, "POST "+c.first+"called_variants/", object{"pagesize": 5})
	for _, id := range []any{1, "1", hashIn(c.first)} {
		subset := ask[review.Page](c.user, "POST variants_subset/", object{"analysis_id": id, "type": "called_variants", "open_index": 3, "line_count": 2, "json_version": 1})
		assert.Equal(c, review.Page{Count: all.Count, Results: all.Results[3:]}, subset)
	}
	c.refused("400 validation_error", "POST variants_subset/", object{"analysis_id": 1, "genome_version": "hg19"})
	c.outsider.refused("404 not_found", "POST variants_subset/", object{"analysis_id": 1})
	c.outsider.refused("404 not_found", "GET warmup/?analysis_id=1", nil)
	assert.True(c, ask[review.Warmth](c.user, "POST warmup/", object{"analysis_id": 1}).Ready && ask[review.Warmth](c.user, "GET warmup/", nil).Ready)
	region := object{"chrom": fmt.Sprint("chr", all.Results[0]["chrom"]), "start": all.Results[1]["pos"], "end": all.Results[3]["pos"]}
	assert.Equal(c, review.Tally{Count: all.Count, Regions: []int{3}}, ask[review.Tally](c.user, "POST "+c.first+"small_variant_counts/", object{"regions": []object{region}}))

	outputs := ask[[]analysis.Output](c.user, "GET "+c.first+"custom_analysis/", nil)
	require.Equal(c, []string{"small", "small_parquet"}, []string{outputs[0].FileType, outputs[1].FileType})
	for _, output := range outputs {
		content, _, err := c.Send(c.Context(), http.MethodGet, output.Address, nil, nil)
		require.NoError(c, err)
		assert.Equal(c, output.SHA256, fmt.Sprintf("%x", sha256.Sum256(content)))
	}
	assert.Equal(c, 2, c.count(`audit_events WHERE action = 'file_downloaded'`))
	c.do("POST "+c.first+"patientinfo/", object{"secondary_findings_consent": "refused"})
	c.refused("404 not_found", "GET "+outputs[1].Address, nil)
	c.do("DELETE "+c.first+"patientinfo/", object{"fields": []string{"secondary_findings_consent"}})
}

func TestBothInspectionCallsTakeAnAssigneeAndAState(t *testing.T) {
	eachLab(t, func(l lab) {
		path, _ := l.analyse("A")
		hash, me := ask[analysis.Analysis](l.user, "GET "+path, nil).Hash, ask[object](l.user, "GET me/", nil)["id"]
		step := func(call string, to any, state string) []any {
			now := ask[analysis.InspectionState](l.user, "POST "+call, object{"sma_hash": hash, "assigned_to": to, "coming_to": state})
			return []any{now.AssignedTo != nil, now.State}
		}
		assert.Equal(l, []any{true, "in_review"}, step("inspection_assignment/", me, "in_review"))
		assert.Equal(l, []any{true, "diagnosed"}, step("inspection_resolution/", me, "diagnosed"))
		l.refused("409 case_finished_error", "POST inspection_resolution/", object{"sma_hash": hash, "assigned_to": nil, "coming_to": "undiagnosed"})
		assert.Equal(l, []any{true, "undiagnosed"}, step("inspection_resolution/", me, "undiagnosed"))
		assert.Equal(l, []any{false, "new"}, step("inspection_resolution/", nil, "new"))
	})
}
