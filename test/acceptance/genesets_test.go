package acceptance

import (
	"bytes"
	"compress/gzip"
	"io"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/variantry/variantry/internal/lab/analysis"
	"github.com/variantry/variantry/internal/lab/filter"
	"github.com/variantry/variantry/internal/lab/review"
	"github.com/variantry/variantry/internal/lab/upload"
	"github.com/variantry/variantry/test/client"
)

func TestGeneSetsOnRealGenes(t *testing.T) {
	ada := signedIn(t, "ada", "analyst")
	call := func(route string, body client.Object, into any) {
		require.NoError(t, ada.Call(t.Context(), route, body, into))
	}
	add := func(name string, list client.Object) filter.Content {
		var set filter.GeneSetDetails
		list["name"] = name
		call("POST genesets/", list, &set)
		return set.Content.Content
	}

	t.Run("former symbols resolve to stable ids", func(t *testing.T) {
		set := add("Renamed", client.Object{"genes": "C5orf42, PROSC, PLPBP\nNOTAGENE"})
		assert.Equal(t, []filter.Gene{{ID: "HGNC:25801", Symbol: "CPLANE1"}, {ID: "HGNC:9457", Symbol: "PLPBP"}}, set.Genes)
		assert.Equal(t, []filter.Match{{Query: "NOTAGENE", Line: 2, Status: "unknown"}}, set.LeftOut)
		assert.Len(t, set.Renamed, 2)
	})
	t.Run("dates are flagged and never guessed", func(t *testing.T) {
		set := add("Dates", client.Object{"genes": "9-Sep, 1-Mar, SEPT9, 1"})
		assert.Equal(t, []filter.Gene{{ID: "HGNC:7323", Symbol: "SEPTIN9"}}, set.Genes)
		assert.Equal(t, []filter.Match{
			{Query: "9-Sep", Line: 1, Status: "date", Candidates: []string{"SEPTIN9"}},
			{Query: "1-Mar", Line: 1, Status: "date", Candidates: []string{"MARCHF1", "MTARC1"}},
			{Query: "1", Line: 1, Status: "unknown"},
		}, set.LeftOut)
	})
	t.Run("a panel gives the genes from a rating", func(t *testing.T) {
		panel := []byte("Gene Symbol\tGEL_Status\tHGNC\nBRCA1\t3\tHGNC:1100\nBRCA2\t2\tHGNC:1101\nTP53\t1\tHGNC:11998\n")
		assert.Len(t, add("Green", client.Object{"file": panel}).Genes, 1)
		assert.Equal(t, "red", add("Amber", client.Object{"file": panel, "min_rating": "amber"}).LeftOut[0].Status)
	})
	t.Run("look-ups", func(t *testing.T) {
		var bySymbol, byID []filter.Match
		var info filter.GeneInfo
		var suggested, former []filter.Suggestion
		call("POST genes/symbol_lookup/", client.Object{"genes": []string{"tp53"}}, &bySymbol)
		call("POST genes/uid_lookup/", client.Object{"uids": []string{"7157", "HGNC:11998", "ENSG00000141510.18"}}, &byID)
		for _, match := range append(byID, bySymbol...) {
			assert.Equal(t, []any{"current", &filter.Gene{ID: "HGNC:11998", Symbol: "TP53"}}, []any{match.Status, match.Gene})
		}
		call("GET genes/gene_info/?gene=tp53", nil, &info)
		assert.Contains(t, info.Transcripts, "NM_000546.6")
		call("POST genes/autocomplete/", client.Object{"keyword": "brca"}, &suggested)
		call("POST genes/autocomplete/", client.Object{"keyword": "c5orf42"}, &former)
		assert.Equal(t, []string{"BRCA1", "BRCA2", "CPLANE1"}, []string{suggested[0].Symbol, suggested[1].Symbol, former[0].Symbol})
	})
	t.Run("a refusal of secondary findings spares the ordered genes", func(t *testing.T) {
		add("Li-Fraumeni", client.Object{"genes": "TP53"})
		var file bytes.Buffer
		out := gzip.NewWriter(&file)
		must(io.WriteString(out, readText(calls(t, "chr17 7675088 C T GT:DP 0/1:50", "chr13 32340300 GT G GT:DP 0/1:50", "chr18 30000000 A C GT:DP 0/1:50"))))
		require.NoError(t, out.Close())
		var started upload.Upload
		var stored upload.StorageObject
		call("POST upload/", client.Object{"run_name": "With a gene set", "analysis_type": "germline_vcf", "genome_version": "hg38", "geneset": "Li-Fraumeni"}, &started)
		call("POST storage_objects/", client.Object{"upload_id": started.ID, "file_name": "a.vcf.gz", "size": file.Len()}, &stored)
		require.NoError(t, ada.SendParts(t.Context(), &stored, file.Bytes()))
		hash := must(ada.Analyse(t.Context(), stored.ID))[0].Hash
		must(ada.Await(t.Context(), hash, analysis.StateDone))
		call("POST analyses/"+hash+"/patientinfo/", client.Object{"secondary_findings_consent": "refused"}, nil)
		var page review.Page
		call("POST analyses/"+hash+"/called_variants/", client.Object{}, &page)
		assert.Equal(t, []any{2, "17", "18"}, []any{page.Count, page.Results[0]["chrom"], page.Results[1]["chrom"]})
	})
}
