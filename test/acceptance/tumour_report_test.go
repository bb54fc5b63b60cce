package acceptance

import (
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/variantry/variantry/internal/lab/report"
	"github.com/variantry/variantry/internal/lab/report/content"
	"github.com/variantry/variantry/internal/lab/review"
	"github.com/variantry/variantry/internal/platform/problem"
	"github.com/variantry/variantry/test/client"
)

// EGFR's exon 19 deletion, T790M and L858R, KRAS G12D and TP53 R248Q pass. PIK3CA H1047R fails, and the others are benign and intergenic.
const lungCalls = `chr3 179234297 . A G . weak_evidence | 50,0 / 96,4
chr7 55174771 . AGGAATTAAGAGAAGC A . PASS | 50,0 / 85,15
chr7 55181370 . G A . PASS | 25,25 / 50,50
chr7 55181378 . C T . PASS | 50,0 / 90,10
chr7 55191822 . T G . PASS | 50,0 / 75,25
chr12 25245350 . C T . PASS | 50,0 / 90,10
chr17 7674220 . C T . PASS | 50,0 / 60,40
chr18 30000000 . A C . PASS | 50,0 / 60,40
`

// preview returns a report's data, its text, and the alterations that it warns of.
func (l tumourLab) preview(path, kind string) (d *content.Data, text string, undecided []string) {
	var preview report.Preview
	l.call(path+"report_preview/", client.Object{"kind": kind}, &preview)
	for _, page := range preview.Pages {
		for _, mark := range page.Marks {
			text += " " + mark.Text
		}
	}
	for _, warning := range preview.Warnings {
		if warning.Code == "candidates_undecided" {
			_, names, _ := strings.Cut(strings.TrimSuffix(warning.Detail, "."), "led by ")
			undecided = strings.Split(names, ", ")
		}
	}
	return preview.Data, strings.Join(strings.Fields(text), " "), undecided
}

func (l tumourLab) warns(path, kind, code string) bool {
	var preview report.Preview
	l.call(path+"report_preview/", client.Object{"kind": kind}, &preview)
	return slices.ContainsFunc(preview.Warnings, func(p *problem.Problem) bool { return p.Code == code })
}

// keepDrafts writes a report's PDFs to look at, if VARIANTRY_TEST_PDFS names a folder.
func (l tumourLab) keepDrafts(path, kind string) {
	folder := os.Getenv("VARIANTRY_TEST_PDFS")
	if folder == "" {
		return
	}
	for _, lang := range []string{"de", "en"} {
		var v report.Version
		var file []byte
		l.call(path+"report_versions/", client.Object{"kind": kind, "lang": lang}, &v)
		l.call("GET report_versions/"+strconv.FormatInt(v.ID, 10)+"/download/?draft=true", nil, &file)
		require.NoError(l, os.WriteFile(filepath.Join(folder, "lung-"+kind+"-"+lang+".pdf"), file, 0o600))
	}
}

func TestATumoursReportPassesOverNoDriverAndNamesWhatResists(t *testing.T) {
	t.Parallel()
	sam := signedIn(t, "sam", "site_admin")
	l := tumourLab{t, sam}
	path := l.analyse("somatic_vcf", "vcf-kit", map[string][]byte{"T.vcf.gz": pairedCalls(lungCalls)})
	var page review.Page
	l.call(path+"called_variants/", client.Object{"ordering": []string{"chrom", "pos"}}, &page)
	require.Len(t, page.Results, 8)
	const deletion, t790m, l858r, intergenic = 1, 3, 4, 7
	mark := func(row int) {
		l.call(path+"report_checkbox/", client.Object{"variant_hash": page.Results[row]["variant_hash"], "report_checkbox": true}, nil)
	}

	_, text, undecided := l.preview(path, "negative")
	assert.ElementsMatch(t, []string{"EGFR E746_A750del", "EGFR L858R", "EGFR T790M", "KRAS G12D", "TP53 R248Q", "PIK3CA H1047R"}, undecided, "with no tumour type")
	assert.Equal(t, "PIK3CA H1047R", undecided[len(undecided)-1], "a failed call comes last")
	assert.Regexp(t, `What was not covered.*Fusions in RNA were not.*\(MSI\) was not.*Analysed: 8 variants\.`, text)
	assert.NotRegexp(t, `genetic cause|epeat expansions|0 fusions`, text)
	l.keepDrafts(path, "negative")
	for _, msi := range []string{"high", "stable", ""} {
		l.call(path+"patientinfo/", client.Object{"msi": msi}, nil)
		assert.Equal(t, msi == "high", l.warns(path, "negative", "negative_with_biomarker"), msi)
	}

	l.call(path+"pathogenicity/", client.Object{"variant_hash": page.Results[intergenic]["variant_hash"], "pathogenicity": "LP"}, nil)
	mark(l858r)
	_, _, undecided = l.preview(path, "findings")
	assert.ElementsMatch(t, []any{"EGFR E746_A750del", "EGFR T790M", "KRAS G12D", "TP53 R248Q", page.Results[intergenic]["variant_id"]}, undecided)

	l.call(path+"patientinfo/", client.Object{"tumour_type": "LUAD"}, nil)
	_, text, _ = l.preview(path, "findings")
	assert.Contains(t, text, "EGFR T790M (detected, not reported)")
	resister := client.Object{"variant_hash": page.Results[t790m]["variant_hash"], "report_checkbox": true, "type": "secondary"}
	l.call(path+"report_checkbox/", resister, nil)
	_, text, _ = l.preview(path, "findings")
	assert.Contains(t, text, "Resistance from another alteration", "a secondary finding needs consent")
	resister["type"] = "primary"
	l.call(path+"report_checkbox/", resister, nil)
	mark(deletion)
	d, text, _ := l.preview(path, "findings")
	assert.Regexp(t, `Outweighed by resistance Resistance from EGFR T790M`, text)
	assert.False(t, l.warns(path, "findings", "resistance_unweighed"))
	weak := l.analyse("somatic_vcf", "vcf-kit", map[string][]byte{"U.vcf.gz": pairedCalls("chr7 55181378 . C T . weak_evidence | 50,0 / 96,4\n")})
	l.call(weak+"patientinfo/", client.Object{"tumour_type": "LUAD"}, nil)
	l.call(weak+"report_checkbox/", resister, nil)
	assert.True(t, l.warns(weak, "findings", "resistance_unweighed"), "a failed call outweighs no therapy")
	require.Len(t, d.Alterations, 3)
	for _, a := range d.Alterations {
		for _, resisted := range append(a.R1, a.R2...) {
			assert.NotContains(t, a.Overruled, resisted.Drug, a.Alteration)
		}
		assert.Equal(t, a.Alteration != "T790M", strings.Contains(strings.Join(a.Overruled, ";"), "Gefitinib"), a.Alteration)
	}
	l.keepDrafts(path, "findings")

	// No public evidence names this gene, so the one therapy is all that there is to say of the marked variant.
	path = l.analyse("somatic_vcf", "vcf-kit", map[string][]byte{"P.vcf.gz": pairedCalls("chr7 117530975 . G A . PASS | 50,0 / 70,30\nchr7 117587806 . G A . PASS | 50,0 / 70,30\n")})
	l.call(path+"patientinfo/", client.Object{"tumour_type": "LUAD"}, nil)
	for profile, level := range map[string]string{"CFTR R117H": "1", "CFTR G551D": "R1"} {
		l.call(path+"therapy_assertions/", client.Object{"profile": profile, "tumour_type": "LUAD", "drugs": []string{"Inventinib"}, "level": level, "statement": "Invented"}, nil)
	}
	l.call(path+"called_variants/", client.Object{"ordering": []string{"chrom", "pos"}}, &page)
	mark(0)
	_, text, _ = l.preview(path, "findings")
	assert.Regexp(t, `CFTR R117H.*Outweighed by resistance Resistance from CFTR G551D.*Inventinib`, text)

	fused := l.analyse("somatic_vcf", "vcf-kit", map[string][]byte{"F.vcf.gz": pairedCalls("chr7 55181370 . G A . PASS | 25,25 / 50,50\n"), "F.sv.vcf.gz": gzipped(fusingCalls)})
	_, text, undecided = l.preview(fused, "negative")
	assert.Contains(t, undecided, "EML4::ALK Fusion", "it has no class, and with no tumour type is not of tier I")
	assert.Regexp(t, `1 call in the whole sample.*Analysed: 1 variant and 3 fusions in DNA\.`, text)
}
