package server_test

import (
	"archive/zip"
	"bytes"
	"cmp"
	"encoding/json"
	"fmt"
	"io"
	"maps"
	"net/http"
	"net/http/httptest"
	"os"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/danielgtaylor/huma/v2"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/variantry/variantry/internal/lab/account"
	"github.com/variantry/variantry/internal/lab/report"
	"github.com/variantry/variantry/internal/platform/api"
	"github.com/variantry/variantry/internal/platform/blob"
	"github.com/variantry/variantry/internal/platform/identity"
	"github.com/variantry/variantry/internal/server"
	"github.com/variantry/variantry/internal/workflow/bucket"
)

// allowed spells the roles out, so that the table does not lean on the code that it checks.
var allowed = map[string][]identity.Role{
	"public": identity.Roles, "signed": identity.Roles, "read": identity.Roles,
	"edit":         {identity.Analyst, identity.Reviewer, identity.SiteAdmin, identity.SystemAdmin},
	"archive":      {identity.Support, identity.SiteAdmin, identity.SystemAdmin},
	"support":      {identity.Support, identity.SystemAdmin},
	"site_admin":   {identity.SiteAdmin, identity.SystemAdmin},
	"system_admin": {identity.SystemAdmin},
}

// moreObjects lets the test file of a feature give our site the objects that its rows name. Their texts should say "secret".
var moreObjects []func(l lab, administrator user)

// routeRow is a line of testdata/routes.txt.
type routeRow struct{ method, path, who, outsiders, body string }

func (r routeRow) String() string { return r.method + " " + r.path }

var parameter = regexp.MustCompile(`\{[a-z_]+\}|\$[a-z]+`)

func routeRows(t *testing.T) (rows []routeRow) {
	text, err := os.ReadFile("testdata/routes.txt")
	require.NoError(t, err)
	unlisted := map[string]bool{}
	for path, item := range server.OpenAPI().Paths {
		for _, operation := range []*huma.Operation{item.Get, item.Post, item.Put, item.Patch, item.Delete} {
			if operation != nil {
				unlisted[operation.Method+" "+strings.TrimPrefix(path, api.Prefix)] = true
			}
		}
	}
	for line := range strings.Lines(string(text)) {
		if words := strings.Fields(line); len(words) > 0 && words[0] != "#" {
			require.GreaterOrEqual(t, len(words), 4, line)
			row := routeRow{words[0], words[1], words[2], words[3], cmp.Or(strings.Join(words[4:], " "), "{}")}
			route, _, _ := strings.Cut(row.String(), "?")
			require.True(t, unlisted[route], "%s is not a route, or has two rows", route)
			require.Contains(t, allowed, row.who, line)
			require.Contains(t, []string{"hidden", "managed", "same", "staff", "clean"}, row.outsiders, line)
			delete(unlisted, route)
			rows = append(rows, row)
		}
	}
	assert.Empty(t, slices.Sorted(maps.Keys(unlisted)), "these routes need a line in internal/server/testdata/routes.txt")
	return rows
}

// try calls a row's route with its parameters filled in, and returns the outcome and the answer's text.
func (u user) try(row routeRow, values map[string]string) (result, answer string) {
	fill := func(text string) string {
		return parameter.ReplaceAllStringFunc(text, func(name string) string { return cmp.Or(values[strings.Trim(name, "{}$")], values[""]) })
	}
	var file []byte
	err := u.Call(u.Context(), fill(row.String()), json.RawMessage(fill(row.body)), &file)
	if row.path == "logout/" && err == nil {
		require.NoError(u, u.SignIn(u.Context(), values["username"], password))
	}
	if archive, err := zip.NewReader(bytes.NewReader(file), int64(len(file))); err == nil { // a workbook
		for _, part := range archive.File {
			reader, _ := part.Open()
			text, _ := io.ReadAll(reader)
			answer += string(text)
		}
	}
	return outcome(err), answer + string(file) + fmt.Sprint(err)
}

func TestEveryRoute(t *testing.T) {
	store := httptest.NewServer(http.NotFoundHandler())
	defer store.Close()
	config := server.Config{Buckets: []bucket.Source{{Site: "lab", Bucket: blob.Bucket{Endpoint: store.URL, Name: "runs", AccessKey: "a", SecretKey: "secret"}}}}
	rows := routeRows(t)
	eachLabOf(t, config, func(l lab) {
		checkOutsiders(l, rows)
		checkRoles(l, rows)
		checkScopes(l, rows)
		checkHeaders(l)

		log, err := os.ReadFile(l.log)
		require.NoError(l, err)
		assert.NotRegexp(l, `(?i)secret|vty_|`+password, string(log), "the log holds patients' data or a credential")
		assert.Regexp(l, `route="GET /api/v1/users/" status=403 .* client=127.0.0.1 user=[1-9]`, string(log))
	})
}

// checkScopes gives tokens to the most powerful role, which must lend them nothing beyond their scope.
func checkScopes(l lab, rows []routeRow) {
	owner := l.addUser("scripted", identity.SystemAdmin, "roles")
	for scope, within := range map[string][]string{"read": {"public", "read"}, "upload": {"public", "read", "edit"}, "edit": {"public", "read", "edit"}} {
		header := http.Header{"Authorization": {"Bearer " + ask[account.Token](owner, "POST tokens/", object{"name": scope, "scope": scope}).Secret}}
		for _, row := range rows {
			ofCases := scope == "upload" && strings.HasPrefix(row.path, "analyses/{hash}/") && row.path != "analyses/{hash}/"
			if row.who != "signed" && (!slices.Contains(within, row.who) || ofCases) {
				_, _, err := l.stranger().Send(l.Context(), row.method, parameter.ReplaceAllString(row.path, "0"), header, nil)
				assert.Equal(l, "403 permission_denied", outcome(err), "%s with a token to %s", row, scope)
			}
		}
	}
}

func checkHeaders(l lab) {
	_, _, err := l.Send(l.Context(), http.MethodGet, "/panel/assets/", nil, nil)
	assert.Error(l, err, "a folder is listed")
	for _, path := range []string{"/panel/", "/nothing", "/igv/a/session.xml", "me/", "nothing/"} {
		_, header, _ := l.Send(l.Context(), http.MethodGet, path, http.Header{"X-Forwarded-Proto": {"https"}, "Origin": {"https://example.org"}}, nil)
		for _, directive := range []string{"default-src 'self';", "script-src 'self' 'wasm-unsafe-eval';", "object-src 'none';", "base-uri 'none';", "frame-ancestors 'none';"} {
			assert.Contains(l, header.Get("Content-Security-Policy"), directive, path)
		}
		for name, value := range map[string]string{
			"X-Content-Type-Options": "nosniff", "Referrer-Policy": "no-referrer", "Strict-Transport-Security": "max-age=31536000", "Access-Control-Allow-Origin": "",
		} {
			assert.Equal(l, value, header.Get(name), path)
		}
		if path != "/panel/" && path != "/nothing" {
			assert.Equal(l, "no-store", header.Get("Cache-Control"), path)
		}
	}
}

// checkRoles names nothing that exists and sends no valid body, because sign-in, CSRF and the role are checked first.
func checkRoles(l lab, rows []routeRow) {
	stranger, users := l.stranger(), map[identity.Role]user{}
	for _, role := range identity.Roles {
		users[role] = l.addUser(string(role), role, "roles")
	}
	for _, row := range rows {
		row.body = `"not even an object"`
		switch result, _ := stranger.try(row, map[string]string{"": "0"}); row.who {
		case "public":
			assert.NotEqual(l, "401 not_authenticated", result, row.String())
		case "signed":
			assert.Equal(l, "401 part_address_error", result, row.String())
			continue
		default:
			assert.Equal(l, "401 not_authenticated", result, row.String())
		}
		if row.method != http.MethodGet {
			_, _, err := l.Send(l.Context(), row.method, row.path, http.Header{api.CSRFHeader: {users[identity.Viewer].Cookie(api.CSRFCookie)}}, nil)
			assert.Equal(l, "403 csrf_error", outcome(err), row.String())
		}
		for role, u := range users {
			if result, _ := u.try(row, map[string]string{"": "0", "username": string(role)}); slices.Contains(allowed[row.who], role) {
				assert.NotContains(l, []string{"401 not_authenticated", "403 permission_denied", "500 server_error"}, result, "%s as %s", row, role)
			} else {
				assert.Equal(l, "403 permission_denied", result, "%s as %s", row, role)
			}
		}
	}
}

// checkOutsiders has another site, a system administrator of a third, our sub-site and our customer ask for our objects.
func checkOutsiders(l lab, rows []routeRow) {
	ours, stranger := l.addUser("sam", identity.SiteAdmin, "lab"), l.stranger()
	ours.do("GET report_templates/", nil) // so that the first template is ours
	outsiders := map[string]user{
		"other": l.addUser("other", identity.SiteAdmin, "elsewhere"), "root": l.addUser("root", identity.SystemAdmin, "operator"),
		"sub": l.addSubSite(ours, "branch", "sub", identity.SiteAdmin),
	}
	roles := map[string]identity.Role{"other": identity.SiteAdmin, "root": identity.SystemAdmin, "sub": identity.SiteAdmin, "customer": identity.Viewer}
	before, variant := map[routeRow]string{}, diseaseAllele(l)
	for _, row := range rows {
		if row.outsiders == "same" || row.outsiders == "staff" {
			_, before[row] = outsiders["other"].try(row, map[string]string{"": strings.Repeat("0", 24), "variant": variant})
			assert.NotContains(l, before[row], "request is not valid", "%s proves nothing", row)
		}
	}

	values := l.addSecrets(ours)
	require.Equal(l, variant, values["variant"])
	outsiders["customer"] = l.stranger()
	require.NoError(l, l.app.Accounts.SetPassword(l.Context(), "customer", password))
	require.NoError(l, outsiders["customer"].SignIn(l.Context(), "customer", password))
	for row, answer := range before {
		_, after := outsiders["other"].try(row, values)
		assert.Equal(l, answer, after, "%s tells another site about our data", row)
	}
	for _, row := range rows {
		if _, answer := stranger.try(row, values); row.who == "public" {
			assert.NotContains(l, strings.ToLower(answer), "secret-", "%s signed out", row)
		}
		for name, outsider := range outsiders {
			if name == "root" && (row.outsiders == "managed" || row.outsiders == "staff" || row.who == "system_admin" && row.method != http.MethodGet) {
				continue
			}
			values["username"] = name
			result, answer := outsider.try(row, values)
			assert.NotContains(l, strings.ToLower(answer), "secret-", "%s as %s", row, name)
			assert.NotContains(l, answer, values["hash"], "%s as %s", row, name)
			if name == "other" || name == "customer" {
				assert.NotRegexp(l, `[",>](ada|sam)[",<]`, answer, "%s names our users to %s", row, name)
			}
			assert.NotEqual(l, "500 server_error", result, "%s as %s", row, name)
			if (row.outsiders == "hidden" || row.outsiders == "managed") && slices.Contains(allowed[row.who], roles[name]) {
				assert.Equal(l, "404 not_found", result, "%s as %s", row, name)
			}
		}
	}

	// A 404 proves something only if the object is there. What removes things comes last, and ending the sign-in after that.
	order := func(row routeRow) int {
		return strings.Count(row.method, "DELETE") + strings.Count(row.path, "{session_id}")
	}
	slices.SortStableFunc(rows, func(a, b routeRow) int { return order(a) - order(b) })
	for _, row := range rows {
		if row.outsiders == "hidden" || row.outsiders == "managed" {
			result, answer := ours.try(row, values)
			assert.NotContains(l, []string{"404 not_found", "500 server_error"}, result, "%s for its owner: %s", row, answer)
		}
	}
}

// diseaseAllele returns the hash of the allele that sample has, without any sample.
func diseaseAllele(l lab) string {
	found := ask[api.List[struct{ Variant object }]](l.user, "GET variants/annotation_search/?genome_version=hg38&synthetic=true&gene_symbol=DEMO7&clinvar=pathogenic", nil)
	return found.Results[0].Variant["variant_hash"].(string)
}

// addSecrets gives our site one of everything, and returns the parameters that name it.
func (l lab) addSecrets(ours user) map[string]string {
	path, variant := l.marked("Secret-sample")
	l.do("POST "+path+"patientinfo/", object{"case_id": "Secret-case", "name": "Secret-patient", "tags": []string{"secret-tag"}})
	l.do("POST "+path+"variant_note/", object{"variant_hash": variant, "note": "secret-note"})
	l.do("POST "+path+"pathogenicity/", object{"variant_hash": variant, "pathogenicity": "P"})
	l.do("POST "+path+"report_versions/", object{})
	l.do("POST report_versions/1/download/", nil) // so that its owner cannot delete it either
	l.do("POST variant_publications/", object{"variant_hash": variant, "publication": object{"title": "secret-article"}})
	ours.do("POST tokens/", object{"name": "secret-token", "scope": "read"})
	l.addKit("Secret-kit", object{})
	l.addLockedSets()
	l.addAssertion()
	require.NoError(l, l.db.Exec(l.Context(), `INSERT INTO cnv_analyses (hash, site_id, name, kit_id, status, created_by, created_at) VALUES ('c', 1, 'secret-cnv', 1, 'failed', 1, 0)`))
	require.NoError(l, l.db.Exec(l.Context(), `UPDATE uploads SET kit_id = 1`))
	customer := ask[report.AddedCustomer](ours, "POST customers/", object{"name": "Clinic", "username": "customer"})
	colleague := ask[account.Handover](ours, "POST users/", object{"username": "colleague", "role": "viewer"})
	for _, add := range moreObjects {
		add(l, ours)
	}
	return map[string]string{
		"": "1", "hash": strings.Split(path, "/")[1], "variant": variant, "variant_hash": variant, "slug": "secret-kit", "image": l.addImage(),
		"customer_id": fmt.Sprint(customer.ID), "user_id": fmt.Sprint(colleague.User.ID), "session_id": ask[[]account.SignIn](ours, "GET sessions/", nil)[0].ID,
	}
}
