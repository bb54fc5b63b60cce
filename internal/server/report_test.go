package server_test

import (
	"bytes"
	"fmt"
	"image"
	"image/png"
	"regexp"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/variantry/variantry/internal/lab/report"
	"github.com/variantry/variantry/internal/lab/report/content"
	"github.com/variantry/variantry/internal/lab/report/template"
	"github.com/variantry/variantry/internal/platform/api"
	"github.com/variantry/variantry/internal/platform/identity"
)

// marked returns an analysis whose disease allele is marked as pathogenic.
func (u user) marked(name string) (path, variant string) {
	path, variant = u.analyse(name)
	u.do("POST "+path+"pathogenicity/", object{"variant_hash": variant, "pathogenicity": "P"})
	u.do("POST "+path+"report_checkbox/", object{"variant_hash": variant, "report_checkbox": true})
	return path, variant
}

// printed returns the text of a version's pages.
func (u user) printed(version string) string {
	var lines []string
	for _, page := range ask[report.Preview](u, "GET "+version+"preview/", nil).Pages {
		for _, mark := range page.Marks {
			lines = append(lines, mark.Text)
		}
	}
	return strings.Join(strings.Fields(strings.Join(lines, " ")), " ")
}

// warnings returns a version's warnings, each as its code and each invented gene that it names.
func (u user) warnings(version string) (found []string) {
	for _, warning := range ask[report.Preview](u, "GET "+version+"preview/", nil).Warnings {
		for _, gene := range regexp.MustCompile(`DEMO\d+`).FindAllString(warning.Error(), -1) {
			found = append(found, warning.Code+" "+gene)
		}
	}
	return found
}

func (u user) addImage() string {
	var file bytes.Buffer
	require.NoError(u, png.Encode(&file, image.NewGray(image.Rect(0, 0, 300, 100))))
	return ask[content.Image](u, "POST report_images/", object{"content": file.Bytes()}).FilePath
}

func named(field string, names ...string) (list []object) {
	for _, name := range names {
		list = append(list, object{field: name})
	}
	return list
}

func TestReportTemplates(t *testing.T) {
	eachLab(t, func(l lab) {
		builtIn := ask[api.List[template.Template]](l.user, "GET report_templates/", nil).Results
		assert.Equal(l, []int{15, 12, 9, 11}, []int{len(builtIn[0].Components), len(builtIn[1].Components), len(builtIn[2].Components), len(builtIn[3].Components)})
		assert.Len(l, ask[template.Options](l.user, "GET report_options/?lang=vi", nil).Components, 18)
		l.refused("409 template_built_in_error", "PATCH report_templates/1/", object{"name": "Ours"})
		for expected, body := range map[string]object{
			"400 template_name_error": {"name": " "}, "400 validation_error": {"name": "x", "lang": "fr"},
			"400 report_column_count_error":  {"name": "x", "variant_columns": named("key", content.ColumnKeys[:9]...)},
			"400 report_section_error":       {"name": "x", "components": named("component", "phenotypes", "phenotypes")},
			"400 report_section_title_error": {"name": "x", "components": named("component", "custom")},
			"400 report_coverage_error":      {"name": "x", "template_data": object{"gene_coverage_parameters": object{"primary_thresholds": "99", "secondary_thresholds": 95, "depths": 5}}},
			"404 not_found":                  {"name": "x", "template_data": object{"report_logo": l.addUser("otto", identity.Analyst, "elsewhere").addImage()}},
		} {
			l.refused(expected, "POST report_templates/", body)
		}
		l.refused("400 report_column_count_error", "POST report_templates/", object{"name": "x", "variant_columns": named("key", content.ColumnKeys[:4]...)})
		l.refused("400 unsupported_image_error", "POST report_images/", object{"content": []byte("<svg/>")})

		create := func(body object) string {
			return fmt.Sprintf("report_templates/%d/", ask[template.Template](l.user, "POST report_templates/", body).ID)
		}
		unused := create(object{"name": "Unused", "default": true, "template_data": object{"report_title": "Ours"}})
		l.do("PATCH "+unused, ask[object](l.user, "GET "+unused, nil))
		assert.Equal(l, "Ours", ask[template.Template](l.user, "PATCH "+unused, object{"template_data": object{"report_subtitle": "Here"}}).Data.Title)
		assert.Equal(l, "Referto delle varianti germinali", ask[template.Template](l.user, "PATCH "+unused, object{"lang": "it"}).Data.Title)
		l.addUser("bob", identity.SiteAdmin, "lab").refused("403 template_creator_error", "DELETE "+unused, nil)
		l.do("DELETE "+unused, nil)
		assert.True(l, ask[template.Template](l.user, "GET report_templates/1/", nil).Default)

		ours := create(object{
			"name": "Kurz", "lang": "de", "default": true, "template_data": object{"report_title": "Unser <i>Befund</i>", "report_logo": l.addImage()},
			"components": []object{{"component": "report_variants"}, {"component": "custom", "title": "Rat", "text": "Beratung empfohlen."}},
		})
		path, _ := l.marked("S1")
		version := l.draft(path)
		assert.Regexp(l, `report_images/.*Unser <i>Befund</i>.*Im Gen DEMO7 wurde.*Rat Beratung empfohlen`, l.printed(version))
		l.refused("400 template_family_error", "PATCH "+version, object{"template": builtIn[2].ID})
		l.refused("409 template_used_error", "DELETE "+ours, nil)

		file, text := ask[[]byte](l.user, "POST "+version+"download/", nil), l.printed(version)
		bundle, stored := ask[[]byte](l.user, "GET "+version+"export/?format=fhir", nil), ask[[]byte](l.user, "GET "+version+"export/", nil)
		l.do("PATCH "+ours, object{"lang": "tr"})
		l.do("PUT gene_texts/", object{"gene_symbol": "DEMO7", "type": "germline", "lang": "de", "text": "Neu"})
		for _, route := range []string{"PATCH " + version, "DELETE " + version, "POST " + version + "submission/"} {
			l.refused("409 report_frozen_error", route, object{})
		}
		l.refused("409 report_frozen_error", "POST "+version+"download/", object{"unsaved_data": object{"summary": "x"}})
		l.refused("409 report_issued_error", "DELETE reports/1/", nil)
		for route, before := range map[string][]byte{"download/": file, "export/?format=fhir": bundle, "export/": stored} {
			assert.True(l, bytes.Equal(before, ask[[]byte](l.user, "GET "+version+route, nil)), route)
		}
		assert.Equal(l, text, l.printed(version))
		assert.Contains(l, string(file), "/Subtype /Image")
		l.refused("409 no_verdicts_error", "GET clinvar_submission/", nil)
	})
}

func TestEditingADraft(t *testing.T) {
	eachLab(t, func(l lab) {
		path, variant := l.marked("S1")
		version := l.draft(path)
		edits := object{
			"summary": "Our words.", "pedigree_file": l.addImage(), "literature": []object{{"title": "A typed title", "manual": true}},
			"patient_info":    []object{{"field": "name", "value": "Ada's patient"}, {"key": "Ward", "value": "7"}},
			"interpretations": object{variant: object{"text": "It is pathogenic."}}, "genes": object{"DEMO7": object{"text": "Our gene text."}},
		}
		l.do("PATCH "+version, object{"edits": edits, "revision": 0})
		l.refused("409 report_edited_error", "PATCH "+version, object{"edits": object{}, "revision": 0})
		l.refused("400 patient_name_error", "PATCH "+version, object{"edits": object{"patient_info": named("field", "doctor")}})
		assert.Equal(l, version, l.draft(path), "asking for the draft again loses no edit")
		assert.Regexp(l, `Our words.*Ada's patient Ward 7 Case id.*Pedigree.*It is pathogenic.*Our gene text.*A typed title`, l.printed(version))

		for _, event := range ask[[]report.Event](l.user, "GET "+path+"report_history/", nil) {
			assert.Contains(l, []string{"drafted", "edited"}, event.Action)
		}
		mistyped := ask[report.Preview](l.user, "POST "+path+"report_preview/", object{"edits": object{"geneset_genes": "DEMO7, demo7, DEM07"}})
		assert.Equal(l, []any{[]string{"DEMO7", "DEM07"}, "DEM07"}, []any{mistyped.Data.GeneSet.Genes, mistyped.Warnings[len(mistyped.Warnings)-1].Params["genes"]})

		l.do("POST "+path+"pathogenicity/", object{"variant_hash": variant, "pathogenicity": "LP"})
		assert.Contains(l, l.warnings(version), "interpretation_outdated DEMO7")
		l.refused("409 findings_hidden_error", "POST "+version+"download/", object{"unsaved_data": object{"components": named("component", "phenotypes")}})
		l.do("POST "+version+"download/", object{"unsaved_data": object{"components": named("component", "patient_details", "report_variants", "gene_details"), "summary": "Last words."}})
		assert.Regexp(l, `Last words.*Ward 7.*It is pathogenic.*Our gene text`, l.printed(version), "the saved edits stay")

		other, _ := l.marked("S22")
		assert.Equal(l, "Our gene text.", ask[report.Data](l.user, "POST "+other+"report_data/", object{}).Genes["DEMO7"], "a site's edits are reused")
		second := l.draft(other)
		l.do("DELETE "+second, nil)
		l.refused("404 not_found", "GET "+second, nil)
		l.do(fmt.Sprintf("DELETE reports/%d/", l.version(l.draft(other)).ReportID), nil)

		third := l.draft(other)
		l.do("PATCH "+third, object{"edits": object{"genes": edits["genes"]}})
		l.do("PATCH "+third, object{"lang": "de"})
		l.do("POST "+third+"download/", nil)
		assert.Zero(l, l.count(`gene_texts WHERE lang = 'de'`), "an English text does not become the German one")
	})
}

func TestNegativeAndFailedReports(t *testing.T) {
	eachLab(t, func(l lab) {
		path, variant := l.analyse("S1")
		l.refused("400 no_variants_reported_error", "POST "+path+"report_versions/", object{})
		version := fmt.Sprintf("report_versions/%d/", ask[report.Version](l.user, "POST "+path+"report_versions/", object{"kind": "negative"}).ID)
		assert.Regexp(l, `Negative.*What was covered.*variant file, whose target regions.*What was not covered`, l.printed(version))
		assert.Contains(l, l.warnings(version), "candidates_undecided DEMO7")
		l.do("POST "+path+"report_checkbox/", object{"variant_hash": variant, "report_checkbox": true})
		assert.NotContains(l, l.warnings(version), "candidates_undecided DEMO7")
		l.refused("409 negative_with_findings_error", "POST "+version+"download/", nil)
		l.do("PATCH "+version, object{"kind": "findings"})
		check := object{"analysis_hash": strings.Split(path, "/")[1], "variant_hash": variant, "method": "sanger", "evaluation": "not_confirmed"}
		l.do("POST variant_evaluation/", check)
		l.refused("409 finding_refuted_error", "POST "+version+"download/", nil)
		check["evaluation"] = "confirmed"
		l.do("POST variant_evaluation/", check)
		assert.Contains(l, l.printed(version), "Confirmed: Sanger sequencing")

		require.NoError(l, l.db.Exec(l.Context(), `UPDATE analyses SET status = 'failed'`))
		require.NoError(l, l.db.Exec(l.Context(), `UPDATE annotations SET summary = NULL`))
		l.refused("409 analysis_not_done_error", "POST "+version+"download/", nil)
		l.do("PATCH "+version, object{"kind": "failed"})
		l.refused("409 failure_reason_error", "POST "+version+"download/", nil)
		l.do("POST "+version+"download/", object{"unsaved_data": object{"failure_reason": "Too little DNA."}})
		assert.Contains(l, l.printed(version), "Too little DNA.")
		assert.NotContains(l, l.printed(version), "DEMO7")
	})
}

func TestAVersionFromBeforeTemplatesStillOpens(t *testing.T) {
	eachLab(t, func(l lab) {
		path, variant := l.marked("S1")
		version := l.draft(path)
		file := ask[[]byte](l.user, "POST "+version+"download/", nil)
		require.NoError(l, l.db.Exec(l.Context(), `UPDATE report_versions SET template_id = NULL, edits = NULL, data = ?`, `{"format": 1, "lang": "en",
			"patient_info": [{"key": "Case name", "value": "Old name"}], "analysis_data": {"case_id": "OLD", "assembly": "GRCh38"},
			"variants": [{"hash": "`+variant+`", "gene_symbol": "DEMO7", "pathogenicity": "B", "position": {"chromosome": "1"}}]}`))
		assert.Equal(l, file, ask[[]byte](l.user, "GET "+version+"download/", nil))
		assert.Empty(l, l.printed(version))
		assert.Contains(l, string(ask[[]byte](l.user, "GET "+version+"export/?format=fhir", nil)), "Old name")
		amended := ask[report.Version](l.user, "POST "+version+"amendments/", object{"reason": "Reclassified."})
		assert.Contains(l, l.printed(fmt.Sprintf("report_versions/%d/", amended.ID)), "Benign Pathogenic")
	})
}
