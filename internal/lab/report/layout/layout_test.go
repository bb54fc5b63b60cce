package layout_test

import (
	"bytes"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/variantry/variantry/internal/format/pdf"
	"github.com/variantry/variantry/internal/lab/report/content"
	"github.com/variantry/variantry/internal/lab/report/example"
	"github.com/variantry/variantry/internal/lab/report/layout"
	"github.com/variantry/variantry/internal/lab/report/words"
	"github.com/variantry/variantry/internal/platform/testenv"
)

// read returns the text of each page, on one line. If VARIANTRY_TEST_PDFS names a folder, the file is kept there to look at.
func read(t *testing.T, name string, file []byte) []string {
	if folder := os.Getenv("VARIANTRY_TEST_PDFS"); folder != "" {
		require.NoError(t, os.WriteFile(filepath.Join(folder, name+".pdf"), file, 0o600))
	}
	command := exec.CommandContext(t.Context(), testenv.Tool(t, "pdftotext"), "-raw", "-", "-")
	command.Stdin = bytes.NewReader(file)
	output, err := command.Output()
	require.NoError(t, err)
	pages := strings.Split(strings.TrimSuffix(string(output), "\f"), "\f")
	for i, page := range pages {
		pages[i] = strings.Join(strings.Fields(page), " ")
	}
	return pages
}

func render(t *testing.T, name string, d *content.Data, issue layout.Issue) []string {
	issue.Number, issue.At = 2, time.Unix(0, 0).UTC()
	pages := layout.Pages(d, issue)
	for _, page := range pages {
		for _, mark := range page.Marks {
			require.True(t, mark.Kind == "watermark" || mark.X >= pdf.Margin-0.02 && mark.X+mark.Width < pdf.PageWidth-pdf.Margin+0.02, mark.Text)
		}
	}
	file, err := layout.File(d, issue, pages, nil)
	require.NoError(t, err)
	return read(t, name, file)
}

func TestTheTwelveDemos(t *testing.T) {
	facts := map[string][]string{
		"germline": {"CFTR", "c.1408G>A", "HP:0002205", "25741868"},
		"somatic":  {"BRAF V600E", "EGFR T790M", "56", "TMB", "MSI", "PD-L1", "HER2", "Dabrafenib + Trametinib [1, 2]", "23. "},
	}
	for family, expected := range facts {
		for _, language := range words.Languages {
			d, w := example.Data(family, language), words.In(language)
			file, err := example.PDF(family, language)
			require.NoError(t, err)
			pages := read(t, family+"-"+language, file)
			for i, page := range pages {
				assert.Contains(t, page, w.Say("footer.page", "page", i+1, "pages", len(pages)))
				assert.Contains(t, page, d.Patient(content.FieldName))
			}
			assert.Contains(t, pages[0], d.Summary, "the result is on page one")
			whole := strings.Join(pages, " ")
			wanted := slices.Concat(expected, []string{d.Title, d.Footer.Notes}, d.References.SortedIDs)
			for _, section := range d.Components[1 : len(d.Components)-1] {
				wanted = append(wanted, section.VisibleName)
			}
			for drug := range d.Drugs {
				wanted = append(wanted, drug)
			}
			for _, text := range wanted {
				assert.Contains(t, whole, text, "%s in %s", family, language)
			}
			assert.NotRegexp(t, `□|{{|\b(draft|none|column|result|origin|parameter|level)\.[a-z]`, whole)
			assert.Equal(t, language, d.Lang)
		}
	}
	somatic := example.Data("somatic", "en")
	assert.Equal(t, []int{23, 10, 8}, []int{len(somatic.References.Articles), len(somatic.Drugs), len(somatic.PatientInfo)})
	for _, article := range somatic.References.Articles {
		assert.NotEmpty(t, article.Title)
	}
}

func TestThreeHundredVariantsAndVeryLongTexts(t *testing.T) {
	d, w := example.Data("germline", "de"), words.In("de")
	first, long := d.Variants[0], strings.Repeat("Außergewöhnlich lange Beurteilung <b>ohne</b> Auszeichnung. ", 400)+"Schlusswort"
	d.Variants, d.PatientInfo[0].Value = nil, new("Nguye\u0302\u0303n Thi\u0323 山 😀 "+strings.Repeat("Wolfeschlegelsteinhausen ", 7))
	for i := range 300 {
		f := first
		f.HGVSc, f.Pathogenicity = fmt.Sprintf("c.%dG>A", 1000+i), []string{"P", "LP", "VUS+", "LB", "B"}[i/60]
		if i%50 == 1 {
			f.HGVSc = fmt.Sprintf("c.%d_9999delins%s", 1000+i, strings.Repeat("ACGT", 60))
		}
		d.Variants = append(d.Variants, f)
	}
	d.Columns = content.Columns(w, append(slices.Clone(content.DefaultColumns), "related_phenotypes"))
	d.DraftInterpretations(w)
	d.Variants[2].Interpretation, d.Genes["CFTR"], d.Summary, d.PatientDetails.ReasonForApplication = long, long, long, long
	pages := render(t, "long", d, layout.Issue{By: "ada"})
	whole := strings.Join(pages, " ")
	assert.Contains(t, pages[0], "300 Varianten werden berichtet")
	assert.Equal(t, []int{4, 1600}, []int{strings.Count(whole, "Schlusswort"), strings.Count(whole, "<b>ohne</b>")})
	for i := range 300 {
		assert.GreaterOrEqual(t, strings.Count(whole, fmt.Sprint("c.", 1000+i)), 3, "in the table, the heading and the interpretation")
	}
	for i, page := range pages {
		assert.Contains(t, page, "Nguyễn Thị □ □")
		assert.Contains(t, page, fmt.Sprintf("Seite %d von %d", i+1, len(pages)))
		assert.Equal(t, strings.Contains(page, "Heterozygot "), strings.Contains(page, "Genotyp") || i == 0, "the table's header is on each of its pages")
	}
}

func TestTheResultNamesEveryPathogenicFinding(t *testing.T) {
	d := example.Data("germline", "en")
	first := d.Variants[0]
	d.Variants = nil
	for i, class := range strings.Fields("VUS VUS P P P P P P LP") {
		first.GeneSymbol, first.Pathogenicity = fmt.Sprint("GENE", i), class
		d.Variants = append(d.Variants, first)
	}
	d.Incidental, d.Variants = d.Variants[2:3:3], slices.Delete(slices.Clone(d.Variants), 2, 3)
	result, _, _ := strings.Cut(render(t, "many", d, layout.Issue{})[0], "Case details")
	assert.Regexp(t, `GENE3.*GENE8.*GENE2.*and 2 more`, result)
}

func TestEverySectionShowsItsDataOrSaysThatThereIsNone(t *testing.T) {
	d, w := example.Data("germline", "en"), words.In("en")
	var all []content.Section
	for _, component := range content.Components {
		all = append(all, content.Section{Component: component.Name})
	}
	all, err := content.CheckSections(append(all, content.Section{Component: content.Custom, Title: "Advice", Text: "See a counsellor."}))
	require.NoError(t, err)
	d.Components, d.Example, d.Secondary = content.Outline(w, all, d.Type), false, d.Variants
	d.Columns = content.Columns(w, content.ColumnKeys[10:])
	d.CNVs = []content.CNV{{Identifier: "22:18900000-21500000", CopyNumber: new(1), GeneSymbol: "TBX1, COMT", Pathogenicity: "P"}}
	d.Structural = []content.StructuralVariant{{Type: "INV", Identifier: "X:154880000-155450000", GeneInfo: "F8", Pathogenicity: "VUS++", MiscInfo: "570 kbp"}}
	d.GeneSet.Genes, d.GeneListCount = content.GeneEntries("CFTR, TBX1\nF8\r\nCFTR"), 2
	d.Amendment = &content.Amendment{Replaces: 1, Reason: "A deletion was found.", Differences: content.Differences(example.Data("germline", "en"), d)}
	full := strings.Join(render(t, "full", d, layout.Issue{By: "ada", SignedBy: "rita"}), " ")
	for _, text := range []string{
		"4 variants are reported", "Pathogenic 22:18900000-21500000 1 TBX1, COMT", "Uncertain significance Inversion X:154880000-155450000", "CFTR, TBX1 and 1 more",
		"112.4×", "4,404", "rs213950", "45.8%", "Advice See a counsellor.", "supersedes version 1", "Not reported Pathogenic", "Signed electronically by rita",
	} {
		assert.Contains(t, full, text)
	}

	empty := &content.Data{Lang: "en", Kind: content.KindNegative, Components: d.Components, Secondary: d.Variants, PatientDetails: content.PatientDetails{SecondaryConsent: "refused"}}
	text := strings.Join(render(t, "negative", empty, layout.Issue{Draft: true}), " ")
	for key := range strings.FieldsSeq(`result.negative result.not_covered uncovered.regions consent.refused none.variants uncovered.cnv uncovered.structural
		none.phenotypes none.incidental none.genes none.quality none.coverage none.literature none.therapy_data none.drugs draft_mark.long`) {
		assert.Contains(t, text, w.Say(key))
	}
	assert.NotContains(t, text, "CFTR", "a secondary finding needs consent, in a draft too")

	empty.Kind, empty.FailureReason = content.KindFailed, "Too little DNA."
	text = strings.Join(render(t, "failed", empty, layout.Issue{}), " ")
	assert.Contains(t, text, "This is not a negative result, and it rules nothing out. Too little DNA.")
	assert.NotContains(t, text, "is reported")
}

func TestATumoursResultLeadsWithTheBestTier(t *testing.T) {
	d := example.Data("somatic", "en")
	for len(d.Variants) < 7 {
		d.Variants = append(d.Variants, d.Variants[0])
	}
	for i := range d.Variants {
		d.Variants[i].Pathogenicity, d.Variants[i].Tier = "P", "IID"
	}
	d.Structural = []content.StructuralVariant{{Type: "FUSION", Identifier: "EML4::ALK e13::e20", Judged: content.Judged{Tier: "IA"}}}
	result, _, _ := strings.Cut(render(t, "tiers", d, layout.Issue{})[0], "Tier IID")
	assert.Contains(t, result, "EML4::ALK")
}

func TestCaveatsArePrintedWhateverTheTemplate(t *testing.T) {
	for _, family := range []string{"germline", "somatic"} {
		for _, language := range []string{"en", "de"} {
			d, w := example.Data(family, language), words.In(language)
			d.Quality.Figures = []content.QualityFigure{
				{Metric: "average_depth", Value: "12.5×", Limit: "≥\u00a030×", Failed: true}, {Metric: "coverage_c1x", Value: "61%", Limit: "≥\u00a095%", Failed: true},
			}
			d.Analysis.PartialSequence, d.Scope.Uncalled, d.CNVsAssessed, d.Limitations = true, content.NoIndels, false, []string{"TP53 (924)."}
			d.Identity = &content.Identity{Overrides: []content.IdentityOverride{{Kinds: []string{"sex"}, By: "rita", Reason: "A transplant."}}}
			d.Components = content.Outline(w, content.SectionsOf(content.Variants), d.Type)
			for _, kind := range []string{content.KindFindings, content.KindNegative} {
				if d.Kind = kind; kind == content.KindNegative {
					d.Variants, d.Summary = nil, ""
				}
				pages := render(t, "caveats-"+family+"-"+kind+"-"+language, d, layout.Issue{})
				for _, text := range []string{w.Say("uncovered.quality"), "12.5×", "61%", w.Say("uncovered.partial_sequence"), w.Say("uncovered.indels"), "A transplant."} {
					assert.Contains(t, pages[0], text, "%s %s", family, kind)
				}
				for _, text := range []string{w.Say("uncovered.quality"), w.Say("uncovered.cnv"), "TP53 (924)."} {
					assert.Equal(t, 1, strings.Count(strings.Join(pages, " "), text), "%s %s: %s", family, kind, text)
				}
			}
		}
	}
}

func TestATumoursResultHasItsBiomarkersAndResistanceWhateverTheTemplate(t *testing.T) {
	d := example.Data("somatic", "en")
	d.Analysed.TMBWithheld = true
	assert.NotContains(t, strings.Join(render(t, "entered-tmb", d, layout.Issue{}), " "), "TMB was not computed")

	d.Components = content.Outline(words.In("en"), content.SectionsOf(content.Variants), d.Type)
	d.Alterations[1].Overrule("Erlotinib", "EGFR T790M")
	assert.Regexp(t, `TMB – High.*MSI – Stable.*EGFR L858R.*Resistance from EGFR T790M Gefitinib.*Afatinib.*Erlotinib`, render(t, "bare-tumour", d, layout.Issue{})[0])
	d.Kind, d.Variants = content.KindNegative, nil
	assert.Regexp(t, `TMB – High.*What was covered`, render(t, "bare-negative", d, layout.Issue{})[0])
}
