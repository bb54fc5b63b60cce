package acceptance

import (
	"bytes"
	"compress/gzip"
	"fmt"
	"io"
	"net/http"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/variantry/variantry/internal/lab/analysis"
	"github.com/variantry/variantry/internal/lab/review"
	"github.com/variantry/variantry/internal/platform/api"
	"github.com/variantry/variantry/test/client"
)

func TestARefusalKeepsSecondaryFindingsOutOfTheTableTheRankingTheFunnelAndExports(t *testing.T) {
	ada := signedIn(t, "ada", "analyst")
	var file bytes.Buffer
	out := gzip.NewWriter(&file)
	must(io.WriteString(out, readText(calls(t, "chr17 7675088 C T GT:DP 0/1:50", "chr7 117559590 ATCT A GT:DP 0/1:50", "chr18 30000000 A C GT:DP 0/1:50"))))
	require.NoError(t, out.Close())
	hash := must(ada.Upload(t.Context(), "A refusal", "hg38", file.Bytes()))[0].Hash
	must(ada.Await(t.Context(), hash, analysis.StateDone))

	post := func(route string, body client.Object, into any) {
		require.NoError(t, ada.Call(t.Context(), "POST analyses/"+hash+"/"+route+"/", body, into))
	}
	expect := func(ranking string) {
		for _, filter := range []client.Object{{}, {"field": "depth", "min": 1}} {
			var page review.Page
			post("called_variants", client.Object{"ordering": []string{"rank"}, "filter": filter}, &page)
			var rows []string
			for _, v := range page.Results {
				rows = append(rows, fmt.Sprint(v["rank"], ":chr", v["chrom"]))
			}
			assert.Equal(t, []any{ranking, len(rows)}, []any{strings.Join(rows, " "), page.Count})
		}
		shown := strings.Count(ranking, ":")
		var funnel review.Funnel
		post("called_variants/funnel", client.Object{"steps": []client.Object{{"field": "chrom", "in": []string{"7", "18"}}}}, &funnel)
		assert.Equal(t, []int{shown, shown - 2}, []int{funnel.Total, funnel.Steps[0].Removed})
		for _, format := range []string{"tsv", "csv", "vcf"} {
			header := http.Header{"Content-Type": {"application/json"}, api.CSRFHeader: {ada.Cookie(api.CSRFCookie)}}
			file, _, err := ada.Send(t.Context(), http.MethodPost, "analyses/"+hash+"/called_variants/export/", header, []byte(`{"output_format": "`+format+`"}`))
			require.NoError(t, err)
			assert.Equal(t, []bool{shown == 3, true}, []bool{bytes.Contains(file, []byte("7675088")), bytes.Contains(file, []byte("30000000"))}, format)
		}
	}
	expect("1:chr17 2:chr7 3:chr18")
	post("patientinfo", client.Object{"secondary_findings_consent": "refused"}, nil)
	expect("1:chr7 2:chr18")
	post("disease", client.Object{"diseases": []client.Object{{"id": "OMIM:151623"}}}, nil) // the test was ordered for Li-Fraumeni syndrome
	expect("1:chr17 2:chr7 3:chr18")
}

func TestARefusalHidesNoDriverOfATumour(t *testing.T) {
	t.Parallel()
	ada := signedIn(t, "ada", "analyst")
	l := tumourLab{t, ada}
	// LMNA's p.Arg321Ter harms the heart. Cancer knowledge has the gene only as a partner of NTRK1.
	const lmna, tp53 = "chr1 156135925 . C T . PASS | 25,25 / 50,50\n", "chr17 7675088 . C T . PASS | 50,0 / 80,20\n"
	const sdhd = "chr11 112086908 . A T . PASS | 5,0 / 65,35\n" // a cancer gene of the list, of which cancer knowledge says nothing
	path := l.analyse("somatic_vcf", "vcf-kit", map[string][]byte{"T.vcf.gz": pairedCalls(lmna + sdhd + tp53)})
	for _, step := range [][2]string{{"given", "[LMNA SDHD TP53]"}, {"refused", "[SDHD TP53]"}} {
		var page review.Page
		l.call(path+"patientinfo/", client.Object{"secondary_findings_consent": step[0]}, nil)
		l.call(path+"called_variants/", client.Object{"ordering": []string{"gene_symbol"}}, &page)
		var genes []any
		for _, v := range page.Results {
			genes = append(genes, v["gene_symbol"])
		}
		assert.Equal(t, step[1], fmt.Sprint(genes))
		assert.Equal(t, "possibly_germline", page.Results[len(genes)-2]["likely_source"])
	}

	path = l.analyse("somatic_vcf", "vcf-kit", map[string][]byte{"U.vcf.gz": pairedCalls(lmna)})
	l.call(path+"patientinfo/", client.Object{"secondary_findings_consent": "refused"}, nil)
	report, text, _ := l.preview(path, "negative")
	assert.Empty(t, report.Scope.Uncalled, "a withheld call is a call")
	assert.Contains(t, text, "declined secondary findings")
}
