package server_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/variantry/variantry/internal/lab/report"
	"github.com/variantry/variantry/internal/lab/review"
	"github.com/variantry/variantry/internal/lab/site"
	"github.com/variantry/variantry/internal/platform/api"
	"github.com/variantry/variantry/internal/platform/identity"
)

func notations(c review.Calculation) (codes []string) {
	for _, counted := range c.Counted {
		codes = append(codes, counted.Notation)
	}
	return codes
}

func TestTheCalculatorStandsAlone(t *testing.T) {
	eachLab(t, func(l lab) {
		viewer := l.addUser("vera", identity.Viewer, "lab")
		assert.Len(l, ask[review.Explanation](viewer, "POST acmg_explanations/", nil).Criteria, 28)
		c := ask[review.Calculation](viewer, "POST autopat/", object{
			"codes": []string{"PVS1", "PM2_Supporting", "PP3", "BP5"}, "changes": []object{{"code": "BP5", "strength": "none"}},
		})
		assert.Equal(l, []any{"P", 10, [][]review.Code{{"PVS1", "PP3"}}}, []any{c.Class, c.Points, c.Overlaps})
		for rules, class := range map[string]string{"standard": "VUS+", "clingen": "B"} {
			assert.Equal(l, class, ask[review.Calculation](viewer, "POST autopat/", object{"codes": []string{"PP5_Strong", "BA1"}, "rules": rules}).Class)
		}
		for _, codes := range [][]string{{"PX9"}, {"PM2", "PM2_Supporting"}, {"PS3_StandAlone"}} {
			viewer.refused("400 invalid_evidence_error", "POST autopat/", object{"codes": codes})
		}
	})
}

func TestCaseEvidenceBelongsToOneCase(t *testing.T) {
	eachLab(t, func(l lab) {
		path, variant := l.analyse("S1")
		other, _ := l.analyse("S22")
		explain := func(path string) review.Explanation {
			return ask[review.Explanation](l.user, "POST "+path+"acmg_explanations/", object{"variant_hash": variant})
		}
		before := explain(path)
		stored := ask[review.Details](l.user, "POST "+path+"variant_details/", object{"variant_hash": variant}).Variant
		assert.Equal(l, []any{stored["acmg"], stored["acmg_points"]}, []any{before.Automatic.Class, float64(before.Automatic.Points)})
		assert.Nil(l, before.Stored)

		deNovo := object{"code": "PS2", "strength": "strong"}
		request := object{"variant_hash": variant, "changes": []object{deNovo}, "replaces": 0}
		l.refused("400 reason_missing_error", "POST "+path+"case_evidence/", request)
		deNovo["reason"] = "Absent from both parents"
		l.do("POST "+path+"case_evidence/", request)
		l.refused("409 evidence_changed_error", "POST "+path+"case_evidence/", request)
		after := explain(path)
		require.NotNil(l, after.ForCase)
		assert.Equal(l, before.Automatic.Points+4, after.ForCase.Points)
		assert.Equal(l, *after.ForCase, ask[review.Calculation](l.user, "POST "+path+"autopat/", object{"variant_hash": variant, "changes": []object{deNovo}}))
		assert.Equal(l, before, explain(other))

		l.do("POST "+path+"case_evidence/", object{"variant_hash": variant})
		after = explain(path)
		assert.Nil(l, after.ForCase)
		assert.Equal(l, "Absent from both parents", after.History[1].Changes[0].Reason)
	})
}

func TestAnAnalysisKeepsTheRulesThatItWasMadeWith(t *testing.T) {
	eachLab(t, func(l lab) {
		first, variant := l.analyse("S1")
		admin := l.addUser("root", identity.SiteAdmin, "lab")
		choose := func(limits ...object) object { return object{"acmg_rules": "clingen", "gene_limits": limits} }
		l.refused("403 permission_denied", "PUT site/classification/", choose(object{"gene": "DEMO7"}))
		admin.refused("400 limits_unknown_gene_error", "PUT site/classification/", choose(object{"gene": "NOTAGENE"}))
		admin.refused("400 repeated_gene_error", "PUT site/classification/", choose(object{"gene": "DEMO7"}, object{"gene": "demo7"}))
		admin.refused("400 gene_limits_error", "PUT site/classification/", choose(object{"gene": "DEMO7", "pm2": 0.01, "bs1": 0.001}))
		admin.do("PUT site/classification/", choose(object{"gene": "demo7", "pm2": 0.04}))
		assert.Equal(l, "DEMO7", ask[site.Classification](l.user, "GET site/classification/", nil).GeneLimits[0].Gene)

		second, _ := l.analyse("S22")
		explain := func(path string) review.Explanation {
			return ask[review.Explanation](l.user, "POST "+path+"acmg_explanations/", object{"variant_hash": variant})
		}
		old, current := explain(first), explain(second)
		assert.Regexp(l, "PP5", notations(old.Automatic))
		assert.NotRegexp(l, "PP5", notations(current.Automatic))
		assert.Equal(l, []*review.Stored{nil, nil}, []*review.Stored{old.Stored, current.Stored})

		l.do("POST "+second+"report_checkbox/", object{"variant_hash": variant, "report_checkbox": true, "pathogenicity": current.Automatic.Class})
		data := ask[report.Data](l.user, "POST "+second+"report_data/", object{})
		f := data.Variants[0]
		assert.Equal(l, []any{"clingen", current.Automatic.Class, "computed", true}, []any{data.RuleSet, f.Pathogenicity, f.ClassOrigin, f.Confirmed})

		// To the explanation, options that differ from those used look like rules that have changed.
		require.NoError(l, l.db.Exec(l.Context(), `UPDATE annotations SET options = '{"rules":"clingen","rules_version":1}'`))
		require.NotNil(l, explain(first).Stored)
		assert.Equal(l, notations(old.Automatic), explain(first).Stored.Codes)
	})
}

func TestAVerdictRecordsItsGroundsAndWhoDiffers(t *testing.T) {
	eachLab(t, func(l lab) {
		path, variant := l.analyse("S1")
		judge := func(u user, path string, verdict object) review.Details {
			verdict["variant_hash"] = variant
			return ask[review.Details](u, "POST "+path+"pathogenicity/", verdict)
		}
		l.refused("400 validation_error", "POST "+path+"pathogenicity/", object{"variant_hash": variant, "pathogenicity": "--"})
		assert.Equal(l, []string{"computed", "clinvar"}, judge(l.user, path, object{"pathogenicity": "LB"}).Standing.Disagreements)
		assert.Empty(l, judge(l.user, path, object{"pathogenicity": "N"}).Standing.Disagreements)
		l.do("POST "+path+"report_checkbox/", object{"variant_hash": variant, "report_checkbox": true})
		details := judge(l.user, path, object{"pathogenicity": "P--", "condition": " Invented disease ", "evidence": []string{"ps3", "PM3_Very Strong"}})
		assert.NotContains(l, details.Standing.Disagreements, "clinvar")
		v := details.Verdicts[0]
		assert.Equal(l, []any{"P", "Invented disease", []string{"PS3", "PM3_VeryStrong"}}, []any{v.Pathogenicity, v.Condition, v.Evidence})
		f := ask[report.Data](l.user, "POST "+path+"report_data/", object{}).Variants[0]
		assert.Equal(l, []any{"P", v.Condition, v.Evidence, true}, []any{f.Pathogenicity, f.Condition, f.Evidence, f.Confirmed})

		outsider := l.addUser("otto", identity.Analyst, "elsewhere")
		theirs, _ := outsider.analyse("S1")
		judge(outsider, theirs, object{"pathogenicity": "B"})
		judge(outsider, theirs, object{"pathogenicity": "LP"})
		assert.Equal(l, review.Stats{Site: map[string]int{"P": 1}, Variants: map[string]review.VariantStats{variant: {
			Pathogenicity: "P", History: map[string]int{"LB": 1, "N": 1, "P": 1}, Community: map[string]int{"LP": 1},
		}}}, ask[review.Stats](l.user, "GET pathogenicity/stats/?synthetic=true&variant_identifiers="+variant, nil))
		assert.Empty(l, ask[review.Stats](l.user, "POST pathogenicity/stats/", object{"variant_identifiers": []string{variant}}).Site)
		listed := ask[api.List[review.SiteVerdict]](l.user, "GET pathogenicity/", nil)
		assert.Equal(l, []any{1, v}, []any{listed.Count, listed.Results[0].Verdict})

		assert.Equal(l, "computed", judge(l.user, path, object{"pathogenicity": ""}).Standing.Origin)
		assert.Zero(l, ask[api.List[review.SiteVerdict]](l.user, "GET pathogenicity/", nil).Count)
	})
}

func TestVerdictsCanBeAskedForByTheirVariants(t *testing.T) {
	eachLab(t, func(l lab) {
		path, _ := l.analyse("A")
		var hashes []string
		for _, row := range ask[review.Page](l.user, "POST "+path+"called_variants/", object{"pagesize": 3}).Results {
			hashes = append(hashes, row["variant_hash"].(string))
			l.do("POST "+path+"pathogenicity/", object{"variant_hash": row["variant_hash"], "pathogenicity": "VUS"})
		}
		count := func(call string, body any) int {
			return len(ask[api.List[review.SiteVerdict]](l.user, call, body).Results)
		}
		assert.Equal(l, []int{3, 1, 2, 2, 2}, []int{
			count("GET pathogenicity/", nil),
			count("GET pathogenicity/?variant_hash="+hashes[0], nil),
			count("GET pathogenicity/?variant_identifiers="+hashes[0]+","+hashes[1], nil),
			count("GET pathogenicity/?variant_identifiers="+hashes[0]+"&variant_identifiers="+hashes[1], nil),
			count("POST pathogenicity/", object{"variant_identifiers": hashes[1:]}),
		})
	})
}
