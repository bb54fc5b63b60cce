package acceptance

import (
	"fmt"
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/variantry/variantry/internal/lab/analysis"
	"github.com/variantry/variantry/internal/lab/review"
	"github.com/variantry/variantry/internal/lab/upload"
	"github.com/variantry/variantry/internal/platform/testenv"
	"github.com/variantry/variantry/test/client"
)

func TestARealSampleWithItsCNVFileOpensWithEachParametersFilter(t *testing.T) {
	ada := signedIn(t, "ada", "analyst")
	call := func(route string, body, into any) {
		require.NoError(t, ada.Call(t.Context(), route, body, into), route)
	}

	parameters := client.Object{
		"max_allele_frequency": 0.01, "loeuf_threshold": 0.35, "gene_disease_cooccurrence": true, "clinvar_min_star": 3,
		"clingen_classifications": []string{"definitive"}, "acmg_classes": []string{"VUS"}, "consequences": []string{"missense_variant"},
	}
	var started upload.Upload
	call("POST upload/", client.Object{"run_name": "Opening filter", "analysis_type": "germline_vcf", "genome_version": "hg19", "parameters": parameters}, &started)
	for _, name := range []string{"exomes/" + exomes[0], "exomedepth/Exome1.rownames.hg19.csv"} {
		content, object := must(os.ReadFile(testenv.Data(t, "callers/"+name))), upload.StorageObject{}
		call("POST storage_objects/", client.Object{"upload_id": started.ID, "file_name": filepath.Base(name), "size": len(content)}, &object)
		require.NoError(t, ada.SendParts(t.Context(), &object, content))
	}
	var made []analysis.Analysis
	call(fmt.Sprintf("POST upload/%d/analyses/", started.ID), client.Object{}, &made)
	done := must(ada.Await(t.Context(), made[0].Hash, analysis.StateDone))
	path := "analyses/" + done.Hash + "/"

	var metadata analysis.Metadata
	call("GET "+path+"metadata/", nil, &metadata)
	assert.Equal(t, []any{"ExomeDepth", 25}, []any{metadata.Files[1].Summary.Caller, metadata.Files[1].Summary.Variants})
	var opening review.Opening
	call("GET "+path+"opening_filter/", nil, &opening)
	require.Len(t, opening.Steps, len(parameters))
	for _, step := range opening.Steps {
		var page review.Page
		call("POST "+path+"called_variants/", client.Object{"filter": step.Filter, "pagesize": 1}, &page)
		assert.True(t, 0 < page.Count && page.Count < *done.Variants, "%s shows %d of %d", step.Name, page.Count, *done.Variants)
	}
}
