package server_test

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/variantry/variantry/internal/lab/analysis"
	"github.com/variantry/variantry/internal/lab/review"
	"github.com/variantry/variantry/internal/platform/api"
)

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

func TestBothInspectionCallsTakeAnAssigneeAndAState(t *testing.T) {
	eachLab(t, func(l lab) {
		path, _ := l.analyse("A")
		hash, me := ask[analysis.Analysis](l.user, "GET "+path, nil).Hash, ask[object](l.user, "GET me/", nil)["id"]
		step := func(call string, to any, state string) []any {
			now := ask[analysis.InspectionState](l.user, "POST "+call, object{"sma_hash": hash, "assigned_to": to, "coming_to": state})
			return []any{now.AssignedTo != nil, now.State}
		}
		assert.Equal(l, []any{true, "in_review"}, step("inspection_assignment/", me, "in_review"))
		assert.Equal(l, []any{true, "diagnosed"}, step("inspection_resolution/", me, "diagnosed"))
		l.refused("409 case_finished_error", "POST inspection_resolution/", object{"sma_hash": hash, "assigned_to": nil, "coming_to": "undiagnosed"})
		assert.Equal(l, []any{true, "undiagnosed"}, step("inspection_resolution/", me, "undiagnosed"))
		assert.Equal(l, []any{false, "new"}, step("inspection_resolution/", nil, "new"))
	})
}
