package acceptance

import (
	"fmt"
	"slices"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/variantry/variantry/internal/engine/pipeline/process"
	"github.com/variantry/variantry/internal/lab/analysis"
	"github.com/variantry/variantry/internal/lab/quality"
	"github.com/variantry/variantry/internal/platform/api"
	"github.com/variantry/variantry/internal/platform/testenv"
)

func TestTheFullDemoShowsWhatItsTourPromises(t *testing.T) {
	for _, tool := range process.Tools {
		testenv.Tool(t, tool)
	}
	server, demo := serve(t, t.TempDir(), "--demo", "--demo-cases", "all")
	require.NoError(t, demo.SignIn(t.Context(), server.Printed["Username"], server.Printed["Password"]))
	var list api.List[analysis.Analysis]
	require.NoError(t, demo.Call(t.Context(), "GET analyses/", nil, &list))
	paths := map[string]string{}
	for _, a := range list.Results {
		assert.True(t, a.Synthetic, a.SampleName)
		paths[a.SampleName] = "analyses/" + a.Hash + "/"
	}
	require.Len(t, paths, 12)
	require.Eventually(t, func() bool {
		var reads analysis.Analysis
		return demo.Call(t.Context(), "GET "+paths["INVENTED-READS"], nil, &reads) == nil && reads.State == analysis.StateDone
	}, 3*time.Minute, 100*time.Millisecond)
	type object = map[string]any
	// cells returns some fields of each row of a case's table.
	cells := func(sample, method, table string, request any, fields ...string) (found []any) {
		var page struct{ Results []object }
		require.NoError(t, demo.Call(t.Context(), method+" "+paths["INVENTED-"+sample]+table+"/", request, &page))
		for _, row := range page.Results {
			for _, field := range fields {
				found = append(found, row[field])
			}
		}
		return found
	}
	best := func(rows int) object { return object{"ordering": []string{"rank"}, "pagesize": rows} }
	for expected, found := range map[string][]any{
		"[DEMO20 in_trans DEMO20 in_trans]": cells("CHILD", "POST", "multisample_variants", best(2), "gene_symbol", "compound"),
		"[DEMO26 VUS]":                      cells("CHILD", "POST", "multisample_variants", object{"filter": object{"field": "segregation", "in": []string{"de_novo"}}}, "gene_symbol", "acmg"),
		"[DEMO42 P]":                        cells("02", "POST", "called_variants", best(1), "gene_symbol", "acmg"),
		"[DEMO19 P]":                        cells("READS", "POST", "called_variants", best(1), "gene_symbol", "acmg"),
		"[DEMO33 P]":                        cells("DELETION", "POST", "germline_copy_number_variants", object{}, "gene_symbol", "acmg"),
		"[DEMO58]":                          cells("DELETION", "POST", "structural_variants", object{}, "gene_symbol"),
		"[DEMO64 VUS]":                      cells("DELETION", "POST", "repeat_variants", object{}, "gene_symbol", "acmg"),
		"[DEMO101 1]":                       cells("TUMOUR", "POST", "somatic_variants", best(1), "gene_symbol", "therapy_level"),
		"[DEMO104 3A]":                      cells("TUMOUR", "POST", "somatic_fusion_variants", object{}, "gene_symbol", "therapy_level"),
		"[DEMO106 2B]":                      cells("TUMOUR", "POST", "somatic_copy_number_variants", object{}, "gene_symbol", "therapy_level"),
		"[DEMO12]":                          cells("NEGATIVE", "POST", "coverage_gaps", object{}, "gene_symbol"),
		"[DEMO98 LP]":                       cells("RECLASSIFIED", "POST", "called_variants", best(1), "gene_symbol", "my_verdict"),
		"[true]":                            cells("REPORTED", "GET", "report_versions", nil, "frozen"),
	} {
		assert.Equal(t, expected, fmt.Sprint(found))
	}
	for sample, path := range paths {
		var measured quality.Report
		require.NoError(t, demo.Call(t.Context(), "GET "+path+"fastqc/", nil, &measured))
		assert.False(t, slices.ContainsFunc(measured.Checks, func(c quality.Check) bool { return c.Outcome == quality.Failed }), sample)
	}
	assert.Eventually(t, func() bool {
		var tasks api.List[object]
		return demo.Call(t.Context(), "GET reanalysis/tasks/", nil, &tasks) == nil && tasks.Count == 1
	}, time.Minute, 50*time.Millisecond, "the changed verdict opens a task")
}
