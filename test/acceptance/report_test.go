package acceptance

import (
	"bytes"
	"compress/gzip"
	"fmt"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/variantry/variantry/internal/lab/analysis"
	"github.com/variantry/variantry/internal/lab/report"
	"github.com/variantry/variantry/internal/lab/review"
	"github.com/variantry/variantry/internal/platform/testenv"
	"github.com/variantry/variantry/test/client"
)

func reportText(t *testing.T, file []byte) string {
	command := exec.CommandContext(t.Context(), testenv.Tool(t, "pdftotext"), "-raw", "-", "-")
	command.Stdin = bytes.NewReader(file)
	return strings.Join(strings.Fields(string(must(command.Output()))), " ")
}

func TestAReportPrintsTheJointChangeAndTheCasesEvidence(t *testing.T) {
	ada := signedIn(t, "ada", "analyst")
	call := func(route string, body, into any) {
		require.NoError(t, ada.Call(t.Context(), route, body, into), route)
	}

	var file bytes.Buffer
	out := gzip.NewWriter(&file)
	must(fmt.Fprint(out, "##fileformat=VCFv4.2\n#CHROM\tPOS\tID\tREF\tALT\tQUAL\tFILTER\tINFO\tFORMAT\tS\n",
		"7\t140753336\t.\tA\tT\t99\tPASS\t.\tGT:AD\t0|1:30,30\n7\t140753337\t.\tC\tT\t99\tPASS\t.\tGT:AD\t0|1:30,30\n"))
	require.NoError(t, out.Close())
	hash := must(ada.Upload(t.Context(), "One codon twice", "hg38", file.Bytes()))[0].Hash
	path := "analyses/" + must(ada.Await(t.Context(), hash, analysis.StateDone)).Hash + "/"
	var page review.Page
	call("POST "+path+"called_variants/", client.Object{"filter": client.Object{"field": "pos", "max": 140753336}}, &page)
	variant := page.Results[0]["variant_hash"]
	call("POST "+path+"pathogenicity/", client.Object{"variant_hash": variant, "pathogenicity": "VUS"}, nil)
	call("POST "+path+"report_checkbox/", client.Object{"variant_hash": variant, "report_checkbox": true}, nil)
	call("POST "+path+"case_evidence/", client.Object{"variant_hash": variant, "changes": []client.Object{
		{"code": "PS3", "strength": "strong", "reason": "An assay"}, {"code": "PS2", "strength": "strong", "reason": "A trio"},
	}}, nil)

	var shown report.Data
	call("POST "+path+"report_data/", client.Object{}, &shown)
	assert.True(t, shown.Variants[0].CaseEvidence.Differs)
	var draft report.Version
	var pdf []byte
	call("POST "+path+"report_versions/", client.Object{}, &draft)
	call(fmt.Sprintf("POST report_versions/%d/download/", draft.ID), nil, &pdf)
	text := reportText(t, pdf)
	assert.Regexp(t, `p\.\(Val600Lys\).*7-140753337-C-T.*Evidence in this case: PS2, PS3`, text)
	assert.NotContains(t, text, "Val600Glu")

	var submission []byte
	call("GET clinvar_submission/", nil, &submission)
	assert.Regexp(t, `(?s)"Uncertain significance".*"start": 140753336.*"symbol": "BRAF"`, string(submission))
}

func TestDemoReport(t *testing.T) {
	output := filepath.Join(t.TempDir(), "demo.pdf")
	_, stderr, err := variantry(t, "", "demo-report", "--type", "somatic", "--lang", "fr", "-o", output)
	require.Error(t, err)
	assert.Contains(t, stderr, "use one of en, tr, de, vi, it, es")
	assert.NoFileExists(t, output)
	_, stderr, err = variantry(t, "", "demo-report", "--type", "somatic", "--lang", "tr", "-o", output)
	require.NoError(t, err, stderr)
	assert.Contains(t, reportText(t, []byte(readText(output))), "Tedaviye yön veren değişiklikler")
}
