package server_test

import (
	"net/http"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/variantry/variantry/internal/lab/account"
	"github.com/variantry/variantry/internal/lab/review"
	"github.com/variantry/variantry/internal/lab/site"
	"github.com/variantry/variantry/internal/platform/api"
	"github.com/variantry/variantry/internal/platform/database"
	"github.com/variantry/variantry/internal/platform/identity"
	"github.com/variantry/variantry/internal/platform/problem"
)

func TestAnotherSiteHasNoneOfOurJudgements(t *testing.T) {
	eachLab(t, func(l lab) {
		path, variant := l.marked("S1")
		l.do("POST "+path+"variant_note/", object{"variant_hash": variant, "note": "Ours"})
		outsider := l.addUser("otto", identity.SystemAdmin, "elsewhere")
		theirs, _ := outsider.analyse("S1") // the same run name and allele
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
