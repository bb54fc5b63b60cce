package server_test

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/variantry/variantry/internal/lab/account"
	"github.com/variantry/variantry/internal/lab/analysis"
	"github.com/variantry/variantry/internal/lab/report"
	"github.com/variantry/variantry/internal/lab/review"
	"github.com/variantry/variantry/internal/lab/site"
	"github.com/variantry/variantry/internal/platform/api"
	"github.com/variantry/variantry/internal/platform/blob"
	"github.com/variantry/variantry/internal/platform/identity"
	"github.com/variantry/variantry/internal/server"
	"github.com/variantry/variantry/internal/workflow/bucket"
)

func (u user) me() account.Me { return ask[account.Me](u, "GET me/", nil) }

func (u user) path() string { return fmt.Sprintf("users/%d/", u.me().ID) }

func TestAdministration(t *testing.T) {
	store := httptest.NewServer(http.HandlerFunc(func(response http.ResponseWriter, request *http.Request) {
		if !strings.HasPrefix(request.URL.Path, "/runs") {
			response.WriteHeader(http.StatusForbidden)
		}
		_, _ = response.Write([]byte(`<ListBucketResult></ListBucketResult>`))
	}))
	defer store.Close()
	var config server.Config
	for _, name := range []string{"runs", "locked"} {
		config.Buckets = append(config.Buckets, bucket.Source{Site: "lab", Bucket: blob.Bucket{Endpoint: store.URL, Name: name, AccessKey: "a", SecretKey: "s"}})
	}
	eachLabWith(t, config, func(l lab) {
		admin, root := l.addUser("sam", identity.SiteAdmin, "lab"), l.addUser("root", identity.SystemAdmin, "lab")
		admin.do("PATCH site/info/", object{"auto_logout_minutes": 30, "igv_app": true, "machine_settings": object{"ont": object{"minimum_coverage_filter": 9}}})
		sub := l.addSubSite(admin, "branch", "sue", identity.SiteAdmin)
		inherited := ask[site.Info](sub, "GET site/info/", nil)
		assert.Equal(l, []any{30, 9, true}, []any{inherited.IdleMinutes, inherited.Machines["ont"].MinimumDepth, sub.me().IGVApp})
		checkRanks(l, admin, root, sub)
		checkSubSites(l, root, sub)
		checkImpersonation(l, root)
		checkClosing(l, admin, root, sub)
	})
}

func checkRanks(l lab, admin, root, sub user) {
	for _, role := range []string{"system_admin", "support"} {
		admin.refused("403 role_rank_error", "POST users/", object{"username": "new", "role": role})
		admin.refused("403 role_rank_error", "PATCH "+l.path(), object{"role": role})
	}
	for _, route := range []string{"PATCH " + root.path(), "POST " + root.path() + "password_link/", "DELETE " + root.path() + "one_time_code/", "PATCH " + admin.path()} {
		admin.refused("403 role_rank_error", route, object{})
	}
	sub.refused("404 not_found", "PATCH "+l.path(), object{"role": "viewer"})
	sub.refused("400 sub_site_depth_error", "POST sites/", object{"slug": "twig", "name": "Twig"})
	admin.refused("400 slug_exists_error", "POST sites/", object{"slug": "branch", "name": "Again"})
	names := func(u user, query string) (found []string) {
		for _, each := range ask[api.List[account.User]](u, "GET users/?"+query, nil).Results {
			found = append(found, each.Username)
		}
		return found
	}
	assert.Equal(l, []string{"sue", "sam", "root", "ada"}, names(admin, "ordering=-username"))
	assert.Equal(l, []string{"sue"}, names(sub, ""))
	admin.do("PATCH "+sub.path(), object{"last_name": "Ünal"})
	assert.Equal(l, []string{"sue"}, names(admin, "search=%C3%BCN"))

	// Without mail the administrator hands the link over. It dies if the account is raised.
	invited := ask[account.Handover](admin, "POST users/", object{"username": "vera", "role": "viewer", "email": "vera@example.org"})
	vera := fmt.Sprintf("users/%d/", invited.User.ID)
	root.do("PATCH "+vera, object{"role": "support"})
	l.visitor().refused("400 password_link_error", "POST password_reset/", resetWith(invited.Link, password))
	l.visitor().do("POST password_reset/", resetWith(ask[account.Handover](root, "POST "+vera+"password_link/", nil).Link, password))
	session := l.signedIn("vera", password)
	root.do("DELETE "+vera+"sessions/", nil)
	session.refused("401 not_authenticated", "GET me/", nil)

	customer := ask[report.AddedCustomer](admin, "POST customers/", object{"name": "Clinic", "username": "clinic"})
	admin.refused("403 role_rank_error", "POST users/", object{"username": "new", "role": "analyst", "site_id": customer.ID})
	admin.refused("403 permission_denied", "POST sites/", object{"slug": "below", "name": "Below", "parent_id": customer.ID})
	admin.do("POST users/", object{"username": "nurse", "role": "viewer", "site_id": customer.ID})
	root.do("POST users/", object{"username": "theirs", "role": "analyst", "site_id": customer.ID})
	assert.Empty(l, names(admin, fmt.Sprint("site_id=", customer.ID)), "a customer that is a laboratory keeps its users to itself")
	admin.do(fmt.Sprintf("DELETE customers/%d/", customer.ID), nil)
	assert.Len(l, ask[[]site.Entry](admin, "GET sites/", nil), 2)
}

func checkSubSites(l lab, root, sub user) {
	other := l.addUser("otto", identity.Analyst, "elsewhere")
	ours, variant := l.analyse("S1")
	theirs, _ := sub.analyse("S2")
	foreign, _ := other.analyse("S3")
	count := func(u user) int { return ask[api.List[analysis.Analysis]](u, "GET analyses/", nil).Count }
	assert.Equal(l, []int{2, 1, 1}, []int{count(l.user), count(sub), count(other)})
	details := func(u user, path string) review.Details {
		return ask[review.Details](u, "POST "+path+"variant_details/", object{"variant_hash": variant})
	}
	verdicts := func() []any {
		return []any{details(l.user, ours).Variant["my_verdict"], details(sub, theirs).Variant["my_verdict"], details(other, foreign).Variant["my_verdict"]}
	}
	l.do("POST "+ours+"pathogenicity/", object{"variant_hash": variant, "pathogenicity": "LP"})
	assert.Equal(l, []any{"LP", "LP", nil}, verdicts())
	assert.Empty(l, details(sub, theirs).Verdicts[0].MadeIn, "the parent's case is not the sub-site's to know")
	assert.Equal(l, 1, ask[api.List[object]](sub, "GET pathogenicity/", nil).Count)
	sub.do("POST "+theirs+"pathogenicity/", object{"variant_hash": variant, "pathogenicity": "P"})
	assert.Equal(l, []any{"LP", "P", nil}, verdicts())
	root.do("PATCH installation/", object{"shared_verdicts": true})
	assert.Equal(l, []any{"P", "P", "P"}, verdicts())
	root.do("PATCH installation/", object{"shared_verdicts": false})
	assert.Equal(l, []any{"LP", "P", nil}, verdicts())

	// The parent works on the sub-site's case with its own gene set, and the sub-site can go on from there.
	set := ask[object](l.user, "POST genesets/", object{"name": "Parent's", "genes": "DEMO7"})
	assert.Positive(l, ask[review.Page](l.user, "POST "+theirs+"called_variants/", object{"filter": object{"field": "genes", "geneset": set["id"]}}).Count)
	assert.NotContains(l, fmt.Sprint(ask[any](sub, "GET genesets/", nil)), "Parent's")
	l.do("POST inspection_assignment/", object{"sma_hash": strings.Split(theirs, "/")[1], "assigned_to": l.me().ID})
	l.do("POST "+theirs+"report_checkbox/", object{"variant_hash": variant, "report_checkbox": true})
	draft := ask[report.Version](l.user, "POST "+theirs+"report_versions/", object{})
	sub.do(fmt.Sprintf("GET report_versions/%d/preview/", draft.ID), nil)
	assert.Equal(l, ask[api.List[object]](sub, "GET report_templates/", nil), ask[api.List[object]](l.user, "GET report_templates/?site_slug=branch", nil))
	l.refused("404 not_found", "POST storage_objects/", object{"upload_id": 2, "file_name": "a.vcf.gz", "size": 1})
}

func checkImpersonation(l lab, root user) {
	reviewer, rootID := l.addUser("rita", identity.Reviewer, "lab"), root.me().ID
	root.refused("400 impersonation_target_error", "POST hijack/acquire/", object{"user_pk": rootID})
	assert.Equal(l, object{"next": "/"}, ask[object](root, "POST hijack/acquire/", object{"user_pk": reviewer.me().ID, "next": "//example.org"}))
	me := root.me()
	assert.Equal(l, []any{"rita", "root"}, []any{me.Username, me.Impersonator})
	assert.NotContains(l, me.Permissions, identity.Sign)
	root.refused("403 impersonation_error", "POST report_versions/1/signature/", object{"password": password})
	for _, route := range []string{"POST users/me/", "POST tokens/", "POST one_time_code/", "DELETE one_time_code/", "POST recovery_codes/", "POST users/agree_policy/", "GET sessions/"} {
		root.refused("403 impersonation_error", route, object{})
	}
	root.refused("403 impersonation_error", "PATCH users/me/", object{"email": "root@example.org"})
	root.refused("403 permission_denied", "POST hijack/acquire/", object{"user_pk": 1})
	root.do("POST hijack/release/", nil)
	assert.Equal(l, rootID, root.me().ID)
	assert.Equal(l, []int{1, 1}, []int{l.audited("impersonation_started"), l.audited("impersonation_ended")})
	reviewer.do("POST report_versions/1/signature/", object{"password": password})
}

func checkClosing(l lab, admin, root, sub user) {
	admin.do("POST site_buckets/check/", object{"site_id": 1, "name": "runs"})
	assert.Contains(l, outcome(admin.Call(l.Context(), "POST site_buckets/check/", object{"site_id": 1, "name": "locked"}, nil)), "bucket_")
	admin.do("PATCH site_buckets/", object{"site_id": 1, "name": "locked", "closed": true})
	assert.Equal(l, []bucket.Choice{{Name: "runs"}}, ask[[]bucket.Choice](l.user, "GET bucket/", nil))

	root.do("PATCH installation/", object{"global_warning": object{"message": "Maintenance at noon", "until": time.Now().Add(time.Hour)}})
	assert.Equal(l, "Maintenance at noon", ask[site.Warning](sub, "GET get_global_warning/", nil).Message)
	root.do("PATCH installation/", object{"global_warning": object{"message": "Over", "until": time.Now()}})
	assert.Empty(l, ask[site.Warning](sub, "GET get_global_warning/", nil).Message)

	admin.refused("403 permission_denied", "PATCH sites/1/", object{"access_closed": false})
	root.do("PATCH sites/1/", object{"uploads_closed": true})
	sub.refused("403 upload_closed_for_provider_error", "POST upload/", object{"run_name": "A closed run", "analysis_type": "germline_vcf", "genome_version": "hg38"})
	for _, closing := range []func(closed bool){
		func(closed bool) { root.do("PATCH sites/1/", object{"access_closed": closed}) },
		func(closed bool) {
			root.do("PATCH upload_access/", object{"providers": []site.Provider{{Slug: "in-house", Name: "In-house", AccessClosed: &closed}}})
		},
	} {
		closing(true)
		sub.refused("401 not_authenticated", "GET me/", nil)
		assert.Equal(l, "403 access_closed_error", l.from("", "ada", password))
		closing(false)
		require.Equal(l, "<nil>", l.from("", "sue", password))
	}
}
