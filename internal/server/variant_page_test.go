package server_test

import (
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"sync"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/variantry/variantry/internal/lab/report/literature"
	"github.com/variantry/variantry/internal/lab/review"
	"github.com/variantry/variantry/internal/platform/api"
	"github.com/variantry/variantry/internal/platform/identity"
	"github.com/variantry/variantry/internal/server"
	"github.com/variantry/variantry/internal/workflow/search"
)

func TestVariantPagesAndSearch(t *testing.T) {
	eachLab(t, func(l lab) {
		path, variant := l.analyse("Sample-one")
		l.do("POST "+path+"pathogenicity/", object{"variant_hash": variant, "pathogenicity": "B"})
		stranger := l.stranger()
		stranger.do("GET logged_in/", nil)
		page := ask[search.Page](stranger, "POST variants/"+variant+"/variant_page_json/", object{"synthetic": true})
		assert.Equal(l, []any{"DEMO7", nil, nil, nil, false}, []any{page.Variant["gene_symbol"], page.Variant["my_verdict"], page.Variant["depth"], page.Variant["cohort_freq"], page.Novel})
		assert.Equal(l, page.Variant["acmg"], page.Evidence.Automatic.Class)
		second, pathogenic := page.Diagram.Exons[1], 0
		if page.Diagram.Minus {
			second = page.Diagram.Exons[len(page.Diagram.Exons)-2]
		}
		assert.True(l, second.From < page.Diagram.Variant && page.Diagram.Variant < second.To, "the allele is in the second exon along the genome")
		for _, bin := range page.Diagram.Bins {
			pathogenic += bin.Pathogenic
		}
		assert.Equal(l, 1, pathogenic)
		assert.NotEmpty(l, ask[[]review.RelatedDisease](stranger, "GET variants/"+variant+"/diseases/?synthetic=true", nil))
		assert.NotEmpty(l, ask[[]review.RelatedPhenotype](stranger, "GET variants/"+variant+"/phenotypes/?synthetic=true", nil))
		stranger.refused("400 transcript_elsewhere_error", "GET variants/"+variant+"/annotation_detail/?synthetic=true&transcript=NM_1", nil)
		novel := "POST variants/" + hashOfSubstitution(1, 100) + "/variant_page_json/"
		stranger.refused("404 novel_variant_error", novel, object{"synthetic": true, "variant_id": "1-101-A-G"})
		assert.True(l, ask[search.Page](stranger, novel, object{"synthetic": true, "variant_id": "1-100-A-G"}).Novel)
		stranger.do("GET variants/1-100-A-G/annotation_detail/?synthetic=true", nil)

		const find = "GET variants/annotation_search/?genome_version=hg38&synthetic=true&"
		known := ask[api.List[search.Hit]](stranger, find+"query=demo7&ordering=-clinvar&pagesize=2", nil)
		assert.Equal(l, []any{true, 2, variant}, []any{known.Count > 2, len(known.Results), known.Results[0].Variant["variant_hash"]})
		for query, count := range map[string]int{
			"gene_symbol=DEMO7&clinvar=pathogenic&change_type=deletion": 1, "gene_symbol=DEMO7&clinvar=pathogenic&change_type=snv": 0,
			fmt.Sprintf("query=7:%.0f", page.Variant["pos"]): 1, fmt.Sprint("gene_symbol=DEMO8&query=", page.Variant["variant_id"]): 0,
		} {
			assert.Equal(l, count, ask[api.List[search.Hit]](stranger, find+query, nil).Count, query)
		}
		stranger.refused("400 change_type_alone_error", find+"change_type=snv", nil)
		stranger.refused("400 validation_error", find, nil)

		found := ask[search.Anything](l.user, "GET search/?query=e-ONE", nil)
		assert.Equal(l, []int{1, 1, 0}, []int{len(found.Samples), len(found.Runs), len(found.Genes)})
		assert.Empty(l, ask[search.Anything](l.addUser("otto", identity.Analyst, "elsewhere"), "GET search/?query=e-one", nil).Samples)
		assert.Equal(l, "DEMO7", ask[search.Anything](l.user, "GET search/?query=demo7", nil).Genes[0].Name)
		assert.Equal(l, variant, ask[search.Anything](l.user, fmt.Sprint("GET search/?query=DEMO7:", page.Variant["hgvsc"]), nil).Variants[0].VariantHash)
	})
}

func TestLiteratureOfAVariant(t *testing.T) {
	var mutex sync.Mutex
	var asked []time.Time
	pubMed := httptest.NewServer(http.HandlerFunc(func(out http.ResponseWriter, in *http.Request) {
		mutex.Lock()
		defer mutex.Unlock()
		asked = append(asked, time.Now())
		assert.Equal(t, "pubmed variantry lab@example.org", in.FormValue("db")+" "+in.FormValue("tool")+" "+in.FormValue("email"))
		switch {
		case in.URL.Path == "/esummary.fcgi":
			_, _ = io.WriteString(out, `{"result": {"7": {"title": "Invented"}}}`)
		case in.FormValue("term") == "a & b":
			_, _ = io.WriteString(out, `{"esearchresult": {"count": "42"}}`)
		default:
			http.Error(out, `{"error": "API rate limit exceeded"}`, http.StatusTooManyRequests)
		}
	}))
	defer pubMed.Close()
	eachLabWith(t, server.Config{PubMed: pubMed.URL, PubMedEmail: "lab@example.org"}, func(l lab) {
		asked = nil
		variant, start := hashOfSubstitution(1, 100), time.Now()
		for range 2 {
			assert.Equal(l, 42, ask[literature.ArticleCount](l.user, "GET article_count/?term=a+%26+b", nil).Count)
		}
		l.refused("502 literature_fetch_error", "GET article_count/?term=c", nil)
		l.do("POST variant_publications/", object{"variant_hash": variant, "pubmed": "https://pubmed.ncbi.nlm.nih.gov/7/"})
		l.refused("400 invalid_pubmed_query_error", "POST variant_publications/", object{"variant_hash": variant, "pubmed": "BRCA1"})
		require.Len(l, asked, 3, "a count is remembered")
		assert.Greater(l, asked[2].Sub(start), 2*time.Second/3, "at most three requests a second")

		l.refused("400 title_missing_error", "POST variant_publications/", object{"variant_hash": variant, "publication": object{"title": " "}})
		for _, title := range []string{"Typed", "TYPED"} {
			l.do("POST variant_publications/", object{"variant_hash": variant, "publication": object{"title": title}})
		}
		list := "GET variant_publications/?variant_hash=" + variant
		kept := ask[literature.ReadingList](l.user, list, nil).Results
		require.Len(l, kept, 2)
		assert.Equal(l, []any{true, "Invented"}, []any{kept[0].Publication.Manual, kept[1].Publication.Title})
		outsider, remove := l.addUser("otto", identity.Analyst, "elsewhere"), fmt.Sprint("DELETE variant_publications/?id=", kept[0].ID)
		assert.Empty(l, ask[literature.ReadingList](outsider, list, nil).Results)
		outsider.refused("404 not_found", remove, nil)
		l.do(remove, nil)
		assert.Len(l, ask[literature.ReadingList](l.user, list, nil).Results, 1)
	})
}
