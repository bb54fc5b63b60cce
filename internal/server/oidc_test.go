package server_test

import (
	"crypto/rand"
	"crypto/rsa"
	"encoding/json"
	"maps"
	"net/http"
	"net/http/httptest"
	"net/url"
	"testing"
	"time"

	"github.com/coreos/go-oidc/v3/oidc"
	"github.com/coreos/go-oidc/v3/oidc/oidctest"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/oauth2"

	"github.com/variantry/variantry/internal/lab/account"
	"github.com/variantry/variantry/internal/platform/api"
	"github.com/variantry/variantry/internal/platform/identity"
	"github.com/variantry/variantry/internal/server"
)

// identityProvider takes as a code the JSON of the claims that it is to sign, with the PKCE challenge among them.
func identityProvider(t *testing.T) string {
	key, err := rsa.GenerateKey(rand.Reader, 2048)
	require.NoError(t, err)
	keys, mux := &oidctest.Server{PublicKeys: []oidctest.PublicKey{{PublicKey: key.Public(), KeyID: "k", Algorithm: oidc.RS256}}}, http.NewServeMux()
	mux.Handle("/", keys)
	mux.HandleFunc("POST /token", func(response http.ResponseWriter, request *http.Request) {
		var claims object
		_ = json.Unmarshal([]byte(request.FormValue("code")), &claims)
		if claims["challenge"] != oauth2.S256ChallengeFromVerifier(request.FormValue("code_verifier")) {
			response.WriteHeader(http.StatusBadRequest)
			return
		}
		response.Header().Set("Content-Type", "application/json")
		_ = json.NewEncoder(response).Encode(object{"access_token": "a", "id_token": oidctest.SignIDToken(key, "k", oidc.RS256, request.FormValue("code"))})
	})
	provider := httptest.NewServer(mux)
	t.Cleanup(provider.Close)
	keys.SetIssuer(provider.URL)
	return provider.URL
}

func TestOpenIDConnect(t *testing.T) {
	issuer := identityProvider(t)
	eachLabOf(t, server.Config{OIDC: account.OIDC{Issuer: issuer, ClientID: "panel", ClientSecret: "s"}}, func(l lab) {
		admin := l.addUser("sam", identity.SiteAdmin, "lab")
		admin.do("POST users/", object{"username": "olga", "role": "analyst", "email": "olga@example.org"})
		l.do("PATCH users/me/", object{"email": "claimed@example.org"})
		// arrive returns where the callback leads, and who is then signed in.
		arrive := func(next string, changes object, edit func(url.Values, http.Header)) (string, string) {
			visitor := l.visitor()
			address, err := url.Parse(ask[map[string]string](visitor, "POST oidc/start/", object{"next": next})["url"])
			require.NoError(l, err)
			asked := address.Query()
			claims := object{
				"iss": issuer, "aud": "panel", "sub": "1", "exp": time.Now().Add(time.Hour).Unix(), "nonce": asked.Get("nonce"),
				"challenge": asked.Get("code_challenge"), "email": "Olga@example.org", "email_verified": true,
			}
			maps.Copy(claims, changes)
			code, _ := json.Marshal(claims)
			query, header := url.Values{"code": {string(code)}, "state": {asked.Get("state")}}, http.Header{"Cookie": {"variantry_oidc=" + visitor.Cookie("variantry_oidc")}}
			if edit != nil {
				edit(query, header)
			}
			call := func() *httptest.ResponseRecorder {
				request, answer := httptest.NewRequestWithContext(l.Context(), http.MethodGet, api.Prefix+"oidc/callback/?"+query.Encode(), nil), httptest.NewRecorder()
				request.Header = header
				l.handler.ServeHTTP(answer, request)
				return answer
			}
			answer, name := call(), ""
			for _, cookie := range answer.Result().Cookies() {
				if cookie.Name == api.SessionCookie {
					session, err := l.app.Accounts.Resume(l.Context(), cookie.Value)
					require.NoError(l, err)
					name = session.Caller.Username
					assert.Contains(l, call().Header().Get("Location"), "error=oidc_error", "a state works once")
				}
			}
			return answer.Header().Get("Location"), name
		}
		refused := func(code string, changes object, edit func(url.Values, http.Header)) {
			location, name := arrive("", changes, edit)
			assert.Equal(l, []string{"/panel/#/login?error=" + code + "&next=%2F", ""}, []string{location, name}, "%v", changes)
		}
		for _, changes := range []object{{"nonce": "x"}, {"challenge": "x"}, {"aud": "other"}, {"iss": issuer + "/other"}, {"exp": 1}} {
			refused("oidc_error", changes, nil)
		}
		refused("oidc_error", nil, func(_ url.Values, header http.Header) { header.Del("Cookie") })
		for _, changes := range []object{{"email_verified": false}, {"email_verified": nil}, {"email": "nobody@example.org"}, {"email": "claimed@example.org"}} {
			refused("oidc_unknown_error", changes, nil)
		}
		for next, route := range map[string]string{"/runs?page=2": "/runs?page=2", "//example.org": "/", "https://example.org": "/", "/\\example.org": "/"} {
			location, name := arrive(next, nil, nil)
			assert.Equal(l, []string{"/panel/#" + route, "olga"}, []string{location, name})
		}
		_, name := arrive("", object{"email": "moved@example.org"}, nil)
		assert.Equal(l, "olga", name, "the subject decides from then on")
		refused("oidc_unknown_error", object{"sub": "2"}, nil)

		admin.do("PATCH site/info/", object{"require_two_factor": true})
		location, _ := arrive("/runs", nil, nil)
		assert.Equal(l, "/panel/#/login?next=%2Fruns", location, "the site's second factor is still asked for")
	})
}
