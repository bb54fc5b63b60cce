package server_test

import (
	"maps"
	"net/http"
	"path/filepath"
	"strings"
	"testing"

	"github.com/danielgtaylor/huma/v2"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/variantry/variantry/internal/lab/account"
	"github.com/variantry/variantry/internal/lab/review"
	"github.com/variantry/variantry/internal/lab/site"
	"github.com/variantry/variantry/internal/platform/api"
	"github.com/variantry/variantry/internal/platform/database"
	"github.com/variantry/variantry/internal/platform/identity"
	"github.com/variantry/variantry/internal/platform/problem"
	"github.com/variantry/variantry/internal/server"
)

// eachRoute visits every route of the API's document, with its path parameters filled in.
func eachRoute(parameters *strings.Replacer, visit func(route string, needs identity.Permission, hasParameter bool)) {
	for path, item := range server.OpenAPI().Paths {
		for _, operation := range []*huma.Operation{item.Get, item.Post, item.Put, item.Patch, item.Delete} {
			if operation != nil {
				visit(operation.Method+" "+parameters.Replace(path), operation.Extensions["x-needs"].(identity.Permission), strings.Contains(path, "{"))
			}
		}
	}
}

func TestEveryRouteChecksSignInThenTheCSRFHeaderThenTheRole(t *testing.T) {
	eachLab(t, func(l lab) {
		stranger, viewer, public := l.stranger(), l.addUser("vera", identity.Viewer, "lab"), []string{}
		eachRoute(strings.NewReplacer("{", "", "}", ""), func(route string, needs identity.Permission, _ bool) {
			method, path, _ := strings.Cut(route, " ")
			if method != http.MethodGet && needs != api.SignedAddress {
				_, _, err := l.Send(l.Context(), method, path, http.Header{api.CSRFHeader: {viewer.Cookie(api.CSRFCookie)}}, nil)
				assert.Equal(l, "403 csrf_error", outcome(err), route)
			}
			switch needs {
			case api.Public:
				public = append(public, route)
			case api.SignedAddress:
				stranger.refused("401 part_address_error", route, nil)
			case identity.Read:
				stranger.refused("401 not_authenticated", route, "not even an object")
			default:
				stranger.refused("401 not_authenticated", route, "not even an object")
				viewer.refused("403 permission_denied", route, "not even an object")
			}
		})
		assert.ElementsMatch(l, append([]string{"GET /api/v1/logged_in/", "POST /api/v1/login/",
			"GET /api/v1/privacy_notice/", "GET /api/v1/cookie_policy/", "GET /api/v1/data_subject_form/", "GET /api/v1/analytics/",
		}, publicVariantRoutes...), public)
		l.refused("403 permission_denied", "PATCH site/info/", object{"name": "Ours"})
	})
}

// moreBodies gives valid request bodies by the last part of a path. The test file of a feature adds its own.
var moreBodies []func(variant string) map[string]object

func TestAnotherSitesObjectsDoNotExist(t *testing.T) {
	eachLab(t, func(l lab) {
		path, variant := l.analyse("S1")
		l.do("POST "+path+"pathogenicity/", object{"variant_hash": variant, "pathogenicity": "P"})
		l.do("POST "+path+"report_checkbox/", object{"variant_hash": variant, "report_checkbox": true})
		l.do("POST "+path+"report_versions/", object{})
		l.do("POST report_versions/1/download/", nil) // so that its owner cannot delete it either

		l.do("POST tokens/", object{"name": "ours", "scope": "read"})
		l.addKit("Our kit", object{})
		l.addLockedSets()
		l.addAssertion()
		require.NoError(l, l.db.Exec(l.Context(), `INSERT INTO cnv_analyses (hash, site_id, name, kit_id, status, created_by, created_at) VALUES ('c', 1, 'Ours', 1, 'failed', 1, 0)`))

		outsider := l.addUser("otto", identity.SystemAdmin, "elsewhere")
		bodies := map[string]object{
			"counts": {"field": "clinvar"}, "unknown_genes": {"genes": []string{"A"}}, "variant_details": {"variant_hash": variant}, "variant_note": {"variant_hash": variant, "note": "x"},
			"pathogenicity": {"variant_hash": variant, "pathogenicity": "B"}, "report_checkbox": {"variant_hash": variant, "report_checkbox": false},
			"multipart_urls": {"part_numbers": []int{1}}, "completion": {"parts": []int{}},
			"bucket_import": {"bucket_name": "runs", "base_path": "a"},
		}
		for _, more := range moreBodies {
			maps.Copy(bodies, more(variant))
		}
		ours := strings.NewReplacer("analyses/{hash}/", path, "{id}", "1", "{cnv_id}", "1", "{slug}", "our-kit", "{run_id}", "1", "{report_version_id}", "1")
		eachRoute(ours, func(route string, needs identity.Permission, hasParameter bool) {
			if body := bodies[filepath.Base(route)]; hasParameter && needs != api.SignedAddress && needs != api.Public && !strings.Contains(route, "/ticket") { // staff see every ticket
				if method, rest, _ := strings.Cut(route, " "+api.Prefix); strings.Count(rest, "/") == 2 && body == nil {
					body = bodies[method+" "+strings.Split(rest, "/")[0]] // the path ends in the object's id
				}
				if body == nil {
					body = object{}
				}
				outsider.refused("404 not_found", route, body)
				assert.NotEqual(l, "404 not_found", outcome(l.Call(l.Context(), route, body, nil)), "for its owner: %s", route)
				l.do("POST "+path+"report_checkbox/", object{"variant_hash": variant, "report_checkbox": true})
			}
		})
		outsider.refused("404 not_found", "POST storage_objects/", object{"upload_id": 1, "file_name": "a.vcf.gz", "size": 1})
		outsider.refused("404 not_found", "POST sequence/", object{"storage_object_id": 1})
		outsider.refused("404 not_found", "POST sma/", object{"sequence_id": 1})
		for _, list := range []string{"GET analyses/", "GET runs/"} {
			assert.Zero(l, ask[api.List[object]](outsider, list, nil).Count)
		}

		theirs, _ := outsider.analyse("S1") // the same run name and allele, and none of our judgements
		details := ask[review.Details](outsider, "POST "+theirs+"variant_details/", object{"variant_hash": variant})
		assert.Equal(l, []any{nil, 0, 0}, []any{details.Variant["my_verdict"], len(details.Notes), len(details.Verdicts)})
	})
}

func TestSessions(t *testing.T) {
	eachLab(t, func(l lab) {
		for _, name := range []string{"ada", "nobody", "a\x00"} {
			assert.Equal(l, "401 wrong_credentials_error", outcome(l.stranger().SignIn(l.Context(), name, "Wrong-password-1")))
		}
		assert.Equal(l, 1, l.count(`users WHERE password_hash LIKE '$argon2id$%'`))
		token := l.Cookie(api.SessionCookie)
		assert.Zero(l, l.count(`sessions WHERE token_hash = '`+token+`'`))
		l.do("POST logout/", nil)
		_, _, err := l.Send(l.Context(), http.MethodGet, "me/", http.Header{"Cookie": {api.SessionCookie + "=" + token}}, nil)
		assert.Equal(l, "401 not_authenticated", outcome(err), "the server must forget a session, not only the browser")

		require.NoError(l, l.SignIn(l.Context(), "ADA", password))
		require.NoError(l, l.db.Exec(l.Context(), `UPDATE sessions SET expires_at = ?`, database.Now()))
		l.refused("401 not_authenticated", "GET me/", nil)

		require.NoError(l, l.SignIn(l.Context(), "ada", password))
		assert.Equal(l, "weak_password_error", problem.CodeOf(l.app.Accounts.SetPassword(l.Context(), "ada", "Only-eleven")))
		require.NoError(l, l.app.Accounts.SetPassword(l.Context(), "ada", "Another-password-2"))
		l.refused("401 not_authenticated", "GET me/", nil)
	})
}

func TestSettings(t *testing.T) {
	eachLab(t, func(l lab) {
		admin := l.addUser("sam", identity.SiteAdmin, "lab")
		admin.do("PATCH site/info/", object{"name": " Größe & Co "})
		admin.do("PATCH site/info/", object{"genome_version": "hg19"})
		info := ask[site.Info](l.user, "GET site/info/", nil)
		assert.Equal(l, []string{"Größe & Co", "hg19"}, []string{info.Name, info.GenomeVersion})
		invented := ask[[]site.Release](admin, "GET reference_releases/", nil)[0]
		admin.refused("400 unsuitable_release_error", "PATCH site/info/", object{"release_grch38": invented.ID})

		l.refused("400 invalid_timezone_error", "PATCH users/me/", object{"timezone": "Mars/Olympus"})
		l.do("PATCH users/me/", object{"timezone": "Europe/Istanbul"})
		assert.Equal(l, "Europe/Istanbul", ask[account.Me](l.user, "GET me/", nil).Timezone)
		assert.Empty(l, ask[account.Me](admin, "GET me/", nil).Timezone)
	})
}
