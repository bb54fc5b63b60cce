package server_test

import (
	"fmt"
	"net/http"
	"regexp"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/pquerna/otp/totp"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/variantry/variantry/internal/lab/account"
	"github.com/variantry/variantry/internal/platform/api"
	"github.com/variantry/variantry/internal/platform/identity"
	"github.com/variantry/variantry/internal/platform/mail"
	"github.com/variantry/variantry/internal/platform/testenv"
	"github.com/variantry/variantry/internal/server"
)

const newPassword = "Another-horse-43"

var linkToken = regexp.MustCompile(`/panel/#/password_reset\?token=(\w+)`)

func resetWith(text, chosen string) object {
	return object{"token": linkToken.FindStringSubmatch(text)[1], "new_password": chosen, "new_password2": chosen}
}

// visitor is a browser that has the CSRF cookie, and is not signed in.
func (l lab) visitor() user {
	visitor := l.stranger()
	visitor.do("GET logged_in/", nil)
	return visitor
}

func (l lab) signedIn(name, typed string) user {
	u := l.stranger()
	require.NoError(l, u.SignIn(l.Context(), name, typed))
	return u
}

// from signs in as if through a proxy on this machine.
func (l lab) from(address, name, typed string) string {
	visitor, header := l.visitor(), http.Header{"Content-Type": {"application/json"}, "X-Forwarded-For": {address}}
	header.Set(api.CSRFHeader, visitor.Cookie(api.CSRFCookie))
	_, _, err := visitor.Send(l.Context(), http.MethodPost, "login/", header, fmt.Appendf(nil, `{"username": %q, "password": %q}`, name, typed))
	return outcome(err)
}

func (l lab) audited(action string) int {
	return l.count(`audit_events WHERE action = '` + action + `'`)
}

func TestSigningIn(t *testing.T) {
	inbox := testenv.SMTP(t)
	config := server.Config{Mail: mail.Config{Server: inbox.Address, From: "panel@example.org", PublicURL: "http://panel.example.org"}}
	config.RefusedPasswords, _ = account.ReadPasswordList(strings.NewReader("\uFEFFpassword1234\r\n123456\r\n"))
	eachLabWith(t, config, func(l lab) {
		admin := l.addUser("sam", identity.SiteAdmin, "lab")
		checkLimits(l, admin)
		checkIdleTime(l, admin)
		checkTwoFactor(l, admin)
		checkMail(l, admin, inbox)
	})
}

func checkLimits(l lab, admin user) {
	var attempts sync.WaitGroup
	for i := range 10 {
		for _, name := range []string{"ada", "nobody"} {
			// Only the last address is the proxy's own word.
			attempts.Go(func() {
				assert.Equal(l, "401 wrong_credentials_error", l.from(fmt.Sprint("192.0.2.", i, ", 198.51.100.1"), name, "x"))
			})
		}
	}
	attempts.Wait()
	for _, name := range []string{"ADA", "nobody"} {
		assert.Equal(l, "429 rate_limit_error", l.from("198.51.100.1", name, password), name)
	}
	assert.Equal(l, "<nil>", l.from("198.51.100.2", "ada", password), "one address locks nobody out")
	failures := ask[api.List[object]](admin, "GET audit_events/?username=ada&action=sign_in_failed", nil)
	assert.Equal(l, []any{10, "ada"}, []any{failures.Count, failures.Results[0]["object_name"]})

	signIns := ask[[]account.SignIn](l.user, "GET sessions/", nil)
	require.Len(l, signIns, 2)
	assert.Equal(l, []any{true, "198.51.100.2"}, []any{signIns[0].Current, signIns[1].Address})
	l.do("DELETE sessions/"+signIns[1].ID+"/", nil)
	assert.Len(l, ask[[]account.SignIn](l.user, "GET sessions/", nil), 1)
}

func checkIdleTime(l lab, admin user) {
	idle := l.addUser("ida", identity.Analyst, "lab")
	pass := func(time time.Duration) {
		n := time.Milliseconds()
		require.NoError(l, l.db.Exec(l.Context(), `
			UPDATE sessions SET created_at = created_at - ?, seen_at = seen_at - ?, expires_at = expires_at - ?
			WHERE user_id = (SELECT id FROM users WHERE username = 'ida')`, n, n, n))
	}
	left := func(route string) any { return ask[object](idle, route, nil)["expires_in"] }
	pass(4 * time.Minute)
	_, _, err := idle.Send(l.Context(), http.MethodGet, "analyses/", http.Header{api.BackgroundHeader: {"1"}}, nil)
	require.NoError(l, err)
	assert.LessOrEqual(l, left("GET logged_in/"), 60.0, "polling is no activity")
	assert.Greater(l, left("GET extend_session/"), 240.0)
	pass(4 * time.Minute)
	idle.do("GET upload/", nil)
	assert.Greater(l, left("GET logged_in/"), 240.0)
	pass(5 * time.Minute)
	admin.refused("400 validation_error", "PATCH site/info/", object{"auto_logout_minutes": 4})
	admin.do("PATCH site/info/", object{"auto_logout_minutes": 720})
	idle.refused("401 not_authenticated", "GET extend_session/", nil)

	require.NoError(l, idle.SignIn(l.Context(), "ida", password))
	pass(11 * time.Hour)
	assert.LessOrEqual(l, left("GET extend_session/"), 3600.0, "no session outlasts 12 hours")
	idle.refused("403 proof_needed_error", "PATCH users/me/", object{"email": "ida@example.org"})
	idle.refused("403 proof_needed_error", "POST one_time_code/", nil)
	idle.refused("403 password_confirmation_error", "PATCH users/me/", object{"email": "ida@example.org", "password": "x"})
	idle.refused("400 invalid_email_error", "PATCH users/me/", object{"email": "Ida <ida@example.org>", "password": password})
	me := ask[account.Me](idle, "PATCH users/me/", object{"email": " ida@example.org", "first_name": "Ida", "password": password, "default_machine": "ont"})
	assert.Equal(l, []string{"ida@example.org", "Ida", "ont"}, []string{me.Email, me.FirstName, me.DefaultMachine})
	assert.Zero(l, l.count(`settings WHERE name IN ('password', 'email')`))
}

func checkTwoFactor(l lab, admin user) {
	owner := l.addUser("tom", identity.SiteAdmin, "strict")
	branch := l.addSubSite(owner, "strict-branch", "bea", identity.Analyst)
	customer := l.signedIn("clinic", ask[object](owner, "POST customers/", object{"name": "Clinic", "username": "clinic"})["password"].(string))
	owner.do("PATCH site/info/", object{"require_two_factor": true, "require_agreement": true})
	step := func(u user) any { return ask[object](u, "GET logged_in/", nil)["step"] }
	assert.Equal(l, []any{"two_factor_setup", "two_factor_setup", "two_factor_setup", nil}, []any{step(owner), step(branch), step(customer), step(admin)})
	owner.refused("401 not_authenticated", "GET analyses/", nil)
	offer := ask[account.Offer](owner, "POST one_time_code/", nil)
	code := func(offset time.Duration) object {
		text, err := totp.GenerateCode(offer.Secret, time.Now().Add(offset))
		require.NoError(l, err)
		return object{"code": text[:3] + " " + text[3:]}
	}
	owner.refused("400 wrong_otp_token", "POST verify_code/", code(-5*time.Minute))
	first := code(0)
	recovery := ask[account.Verified](owner, "POST verify_code/", first).RecoveryCodes
	require.Len(l, recovery, 10)
	assert.Equal(l, 1, l.count(`users WHERE otp_secret LIKE 'v1:%'`))
	assert.Equal(l, "agreement", step(owner))
	owner.do("POST users/agree_policy/", object{"is_accepted_agreement": true})
	assert.True(l, ask[account.Me](owner, "GET me/", nil).Agreed)

	second := l.signedIn("tom", password)
	assert.Equal(l, "code", step(second))
	for _, route := range []string{"GET me/", "POST one_time_code/", "DELETE one_time_code/", "POST tokens/", "POST users/agree_policy/"} {
		second.refused("401 not_authenticated", route, object{})
	}
	second.refused("400 wrong_otp_token", "POST verify_code/", first)
	cookie := second.Cookie(api.SessionCookie)
	second.do("POST verify_code/", code(30*time.Second))
	assert.NotEqual(l, cookie, second.Cookie(api.SessionCookie))
	l.signedIn("tom", password).do("POST verify_code/", object{"code": recovery[0]})
	assert.Equal(l, account.TwoFactor{Enabled: true, Required: true, CodesLeft: 9}, ask[account.TwoFactor](second, "GET one_time_code/", nil))

	guesser := l.signedIn("tom", password)
	for range 3 { // two codes were wrong before
		guesser.refused("400 wrong_otp_token", "POST verify_code/", object{"code": recovery[0]})
	}
	guesser.refused("429 rate_limit_error", "POST verify_code/", object{"code": recovery[1]})
	admin.refused("404 not_found", fmt.Sprintf("DELETE users/%d/one_time_code/", ask[account.Me](second, "GET me/", nil).ID), nil)
	require.NoError(l, l.app.Accounts.ResetTwoFactor(l.Context(), "tom"))
	second.refused("401 not_authenticated", "GET me/", nil)
	assert.Equal(l, "two_factor_setup", step(l.signedIn("tom", password)))
}

func checkMail(l lab, admin user, inbox *testenv.Inbox) {
	visitor := l.visitor()
	invited := ask[account.Handover](admin, "POST users/", object{"username": "jörg", "role": "analyst", "email": "Joerg@example.org", "preferred_language": "de"})
	assert.Equal(l, []any{true, "", true}, []any{invited.Mailed, invited.Link, invited.User.Invited})
	letter := inbox.Next(l.T)
	assert.Equal(l, "Variantry: lab lädt Sie ein", letter.Subject)
	assert.Equal(l, "401 wrong_credentials_error", l.from("", "jörg", ""))
	visitor.refused("400 weak_password_error", "POST password_reset/", resetWith(letter.Body, "short"))
	visitor.refused("400 common_password_error", "POST password_reset/", resetWith(letter.Body, "Password1234"))
	visitor.do("POST password_reset/", resetWith(letter.Body, password))
	visitor.refused("400 password_link_error", "POST password_reset/", resetWith(letter.Body, newPassword))
	joerg, elsewhere := l.signedIn("jörg", password), l.signedIn("jörg", password)

	joerg.refused("400 invalid_password_error", "POST users/me/", object{"old_password": "x", "new_password": newPassword, "new_password2": newPassword})
	joerg.refused("400 password_mismatch_error", "POST users/me/", object{"old_password": password, "new_password": newPassword, "new_password2": "x"})
	joerg.do("POST users/me/", object{"old_password": password, "new_password": newPassword, "new_password2": newPassword})
	assert.Contains(l, inbox.Next(l.T).Subject, "Passwort wurde geändert")
	elsewhere.refused("401 not_authenticated", "GET me/", nil)

	visitor.do("POST password_remind/", object{"email": "nobody@example.org"})
	var letters []testenv.Letter
	for range 3 {
		visitor.do("POST password_remind/", object{"email": "joerg@EXAMPLE.org"})
		letters = append(letters, inbox.Next(l.T))
	}
	visitor.do("POST password_remind/", object{"username": "JÖRG"})
	assert.Equal(l, 3, l.audited("reset_asked"), "a fourth reminder is dropped without a word")
	visitor.refused("400 password_link_error", "POST password_reset/", resetWith(letters[0].Body, password))
	visitor.do("POST password_reset/", resetWith(letters[2].Body, password))
	inbox.Next(l.T)
	joerg.refused("401 not_authenticated", "GET me/", nil)
	assert.Zero(l, l.count(`password_links`))

	admin.do("PATCH users/me/", object{"email": "sam@example.org"})
	joerg, path := l.signedIn("jörg", password), fmt.Sprintf("users/%d/", invited.User.ID)
	token := ask[account.Token](joerg, "POST tokens/", object{"name": "script", "scope": "read"})
	admin.do("PATCH "+path, object{"is_active": false})
	joerg.refused("401 not_authenticated", "GET me/", nil)
	_, _, err := visitor.Send(l.Context(), http.MethodGet, "me/", http.Header{"Authorization": {"Bearer " + token.Secret}}, nil)
	assert.Equal(l, "401 not_authenticated", outcome(err))
	assert.Equal(l, []string{"401 wrong_credentials_error", "403 account_deactivated_error"}, []string{l.from("", "jörg", "x"), l.from("", "jörg", password)})
	visitor.do("POST activation_email/", object{"username": "jörg", "password": password})
	assert.Equal(l, []string{"sam@example.org"}, inbox.Next(l.T).To)
	assert.True(l, ask[account.User](admin, "GET "+path, nil).ActivationAsked)
	admin.do("PATCH "+path, object{"is_active": true})
	assert.Equal(l, "Variantry: Ihr Konto ist aktiv", inbox.Next(l.T).Subject)
	l.signedIn("jörg", password).do("PATCH users/me/", object{"email": "new@example.org"})
	assert.Equal(l, []string{"Joerg@example.org"}, inbox.Next(l.T).To, "the old address is told")
	assert.Zero(l, inbox.Waiting())
}
