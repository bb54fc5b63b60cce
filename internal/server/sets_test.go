package server_test

import (
	"errors"
	"fmt"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/variantry/variantry/internal/lab/analysis"
	"github.com/variantry/variantry/internal/lab/filter"
	"github.com/variantry/variantry/internal/lab/report"
	"github.com/variantry/variantry/internal/lab/review"
	"github.com/variantry/variantry/internal/lab/upload"
	"github.com/variantry/variantry/internal/platform/identity"
	"github.com/variantry/variantry/internal/platform/problem"
)

var rare = object{"field": "public_freq", "max": 0.01}

// addLockedSets makes the site's first gene set and filter set, which nobody can then delete.
func (l lab) addLockedSets() {
	admin := l.addUser("keeper", identity.SiteAdmin, "lab")
	admin.do("POST genesets/", object{"name": "Ours", "genes": "DEMO7"})
	admin.do("POST filtersets/", object{"name": "Our filter", "analysis_type": "germline_vcf", "filter": rare})
	admin.do("POST genesets/1/lock/", object{})
	admin.do("POST filtersets/1/lock/", object{})
}

func TestFilterSets(t *testing.T) {
	eachLab(t, func(l lab) {
		path, _ := l.analyse("S1")
		bob, admin := l.addUser("bob", identity.Analyst, "lab"), l.addUser("sam", identity.SiteAdmin, "lab")
		set := func(name string, content object, more ...string) object {
			request := object{"name": name, "analysis_type": "germline_vcf", "filter": content}
			for _, flag := range more {
				request[flag] = true
			}
			return request
		}
		listed := func(u user) (names []string) {
			for _, set := range ask[[]filter.Set](u, "GET filtersets/?analysis_type=germline_vcf", nil) {
				if set.Source == "user" || set.Default {
					names = append(names, fmt.Sprint(set.Name, " ", set.Version, map[bool]string{true: " default"}[set.Default]))
				}
			}
			return names
		}
		indels := object{"field": "change_type", "in": []string{"deletion"}}
		for code, request := range map[string]object{
			"400 filterset_name_error":    set(" Seven 7 ", rare),
			"400 change_type_alone_error": set("Deletions", object{"all": []object{indels}}),
			"400 filter_range_error":      set("Too common", object{"field": "public_freq", "max": 5}),
			"400 filter_order_error":      set("Upside down", object{"field": "depth", "min": 9, "max": 5}),
			"400 invalid_filter_error":    set("No such field", object{"field": "colour", "in": []string{"red"}}),
			"400 filter_geneset_error":    set("No such genes", object{"field": "genes", "geneset": 7}),
			"409 set_built_in_error":      set("rare loss of function", rare),
		} {
			l.refused(code, "POST filtersets/", request)
		}
		saved := fmt.Sprintf("filtersets/%d/", ask[filter.Set](l.user, "POST filtersets/", set("Rare ones", rare, "is_default")).ID)
		bob.refused("409 filterset_exists_error", "POST filtersets/", set("RARE ONES", rare))
		bob.do("POST filtersets/", set("Rare ones", object{"all": []object{rare, indels}}, "override"))
		l.refused("409 set_changed_error", "PATCH "+saved, object{"filter": rare, "version": 1})
		l.do("POST filtersets/", object{"name": "Rare ones", "analysis_type": "somatic_vcf", "filter": rare})
		temporary := ask[filter.Set](l.user, "POST filtersets/", set("", rare, "is_temporary"))
		l.do("POST filtersets/", set("Now", object{}, "is_temporary"))
		bob.refused("404 not_found", fmt.Sprintf("GET filtersets/%d/", temporary.ID), nil)
		assert.Equal(l, []string{"Now 2", "Rare ones 2 default"}, listed(l.user))
		assert.Equal(l, []string{"Rare ones 2"}, listed(bob))

		admin.refused("409 set_changed_error", "POST "+saved+"lock/", object{"version": 1})
		admin.do("POST "+saved+"lock/", object{"version": 2})
		l.refused("409 set_locked_error", "POST filtersets/", set("Rare ones", rare, "override"))
		l.refused("409 set_locked_error", "DELETE "+saved, nil)
		bob.do("PATCH "+saved, object{"is_default": true})
		admin.do("DELETE "+saved+"lock/", nil)
		versions := ask[[]filter.SetVersion](l.user, "GET "+saved+"versions/", nil)
		assert.Equal(l, []any{"bob", new("sam"), "public_freq up to 0.01"}, []any{versions[0].CreatedBy, versions[0].ValidatedBy, versions[1].Filter.Describe()})
		l.do("DELETE "+saved, nil)
		assert.Empty(l, listed(bob))

		for _, builtIn := range ask[[]filter.Set](bob, "GET filtersets/?analysis_type=germline_vcf", nil) {
			require.NoError(l, builtIn.Filter.Check())
			if builtIn.Key == "rare_altering" {
				bob.do(fmt.Sprintf("PATCH filtersets/%d/", builtIn.ID), object{"is_default": true})
				bob.refused("409 set_built_in_error", fmt.Sprintf("DELETE filtersets/%d/", builtIn.ID), nil)
				page := ask[review.Page](bob, "POST "+path+"called_variants/", object{"filter": builtIn.Filter, "ordering": []string{"rank"}})
				assert.Equal(l, "DEMO7", page.Results[0]["gene_symbol"])
			}
		}
		assert.Equal(l, []string{"Rare and may alter a protein 1 default"}, listed(bob))
	})
}

func (l lab) analyseWithGeneSet(name, geneSet string) string {
	content := compress(sample(name))
	started := ask[upload.Upload](l.user, "POST upload/", object{"run_name": "The run of " + name, "analysis_type": "germline_vcf", "genome_version": "hg38", "geneset": geneSet})
	stored := ask[upload.StorageObject](l.user, "POST storage_objects/", object{"upload_id": started.ID, "file_name": "a.vcf.gz", "size": len(content)})
	require.NoError(l, l.SendParts(l.Context(), &stored, content))
	created, err := l.Analyse(l.Context(), stored.ID)
	require.NoError(l, err)
	_, err = l.Await(l.Context(), created[0].Hash, analysis.StateDone)
	require.NoError(l, err)
	return "analyses/" + created[0].Hash + "/"
}

func TestAnAnalysisKeepsTheVersionOfItsGeneSet(t *testing.T) {
	eachLab(t, func(l lab) {
		made := ask[filter.GeneSetDetails](l.user, "POST genesets/", object{"name": "Heart", "genes": "demo8, DEMO9\nDEMO8 NOTAGENE"})
		assert.Equal(l, []any{2, "NOTAGENE"}, []any{made.GeneCount, made.Content.LeftOut[0].Query})
		refusal, _ := errors.AsType[*problem.Problem](l.Call(l.Context(), "POST genesets/", object{"name": "HEART", "genes": "DEMO1"}, nil))
		assert.Equal(l, []string{"The site already has a gene set with this name."}, refusal.NonFieldErrors)
		l.refused("400 geneset_exists_error", "POST genesets/", object{"name": "exome", "genes": "DEMO1"})
		l.refused("400 geneset_empty_error", "POST genesets/", object{"name": "None", "genes": "NOTAGENE"})
		assert.Contains(l, ask[upload.Options](l.user, "GET upload/options/", nil).GeneSets, "Heart")
		assert.Len(l, ask[[]filter.GeneSet](l.user, "GET genesets/autocomplete/?keyword=ear", nil), 1)
		assert.Len(l, ask[[]filter.GeneSet](l.user, "GET genesets/?source=system", nil), 4)

		path := l.analyseWithGeneSet("S1", "heart")
		l.do("POST filtersets/", object{"name": "In the heart", "analysis_type": "germline_vcf", "filter": object{"not": object{"field": "genes", "geneset": 1}}})
		assert.Equal(l, 1, ask[filter.GeneSetDetails](l.user, "PATCH genesets/1/", object{"description": "The same genes", "genes": "DEMO9 DEMO8"}).Version)
		assert.Equal(l, 2, ask[filter.GeneSetDetails](l.user, "PATCH genesets/1/", object{"genes": "DEMO7"}).Version)
		assert.Equal(l, 1, ask[filter.Set](l.user, "GET filtersets/1/", nil).Filter.Not.Version)
		l.refused("409 geneset_in_use_error", "DELETE genesets/1/", nil)
		l.do("DELETE filtersets/1/", nil)
		l.do("DELETE genesets/1/", nil)
		l.do("POST genesets/", object{"name": "Heart", "genes": "DEMO1"})

		page := func(chosen any) review.Page {
			return ask[review.Page](l.user, "POST "+path+"called_variants/", object{"filter": chosen, "fields": []string{"genes"}})
		}
		opening := func() review.Page {
			return page(ask[review.Opening](l.user, "GET "+path+"opening_filter/", nil).Filter)
		}
		inSet := page(object{"field": "genes", "in": []string{"DEMO8", "DEMO9"}})
		assert.NotZero(l, inSet.Count)
		assert.Equal(l, inSet, opening(), "the pathogenic allele of DEMO7 is outside the set")
		l.addUser("sam", identity.SiteAdmin, "lab").do("PATCH site/info/", object{"show_offgeneset": true})
		assert.Equal(l, page(object{}).Count, opening().Count)

		l.do("POST "+path+"report_checkbox/", object{"variant_hash": inSet.Results[0]["variant_hash"], "report_checkbox": true})
		printed := ask[report.Data](l.user, "POST "+path+"report_data/", object{})
		assert.Equal(l, []any{"Heart (v1)", []string{"DEMO8", "DEMO9"}}, []any{printed.GeneSet.Name, printed.GeneSet.Genes})

		outsider := l.addUser("otto", identity.Analyst, "elsewhere")
		theirs, _ := outsider.analyse("S1")
		outsider.refused("400 filter_geneset_error", "POST "+theirs+"called_variants/", object{"filter": object{"field": "genes", "geneset": 2}})
	})
}

func TestAReportAndAnExportNameTheVersionOfAFilterSet(t *testing.T) {
	eachLab(t, func(l lab) {
		path, variant := l.analyse("S1")
		l.do("POST "+path+"report_checkbox/", object{"variant_hash": variant, "report_checkbox": true})
		named := func() []string { return ask[report.Data](l.user, "POST "+path+"report_data/", object{}).FilterSets }
		l.do("POST genesets/", object{"name": "Heart", "genes": "DEMO7"})
		l.do("POST filtersets/", object{"name": "In the heart", "analysis_type": "germline_vcf", "filter": object{"field": "genes", "geneset": 1}})
		l.do("PATCH genesets/1/", object{"genes": "DEMO8"})
		l.do("PATCH filtersets/1/", object{"filter": rare})
		assert.Empty(l, named())

		l.do("POST "+path+"report_filtersets/", object{"filter_id": 1, "filter_version": 1})
		assert.Equal(l, []string{"In the heart (v1) [Heart (v1)]"}, named())
		file, _ := l.export(path+"called_variants", object{"output_format": "tsv", "filter_id": 1, "filter_version": 1})
		assert.Contains(l, string(file), "# filter_set: In the heart (v1)\n# filter: genes in gene set 1 version 1\n")
		l.do("POST "+path+"report_filtersets/", object{"filter_id": 1})
		l.do("DELETE filtersets/1/", nil)
		assert.Equal(l, []string{"In the heart (v2)"}, named())
		l.do("POST "+path+"report_filtersets/", object{"filter_id": 1, "remove": true})
		assert.Empty(l, named())

		temporary := ask[filter.Set](l.user, "POST filtersets/", object{"is_temporary": true, "analysis_type": "germline_vcf", "filter": rare})
		l.refused("400 reported_filterset_error", "POST "+path+"report_filtersets/", object{"filter_id": temporary.ID})
		l.refused("404 not_found", "POST "+path+"report_filtersets/", object{"filter_id": 1, "filter_version": 3})
	})
}
