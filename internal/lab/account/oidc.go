package account

import (
	"cmp"
	"context"
	"crypto/rand"
	"encoding/json"
	"errors"
	"fmt"
	"log/slog"
	"net"
	"net/http"
	"net/url"
	"strings"
	"sync/atomic"
	"time"

	"github.com/coreos/go-oidc/v3/oidc"
	"golang.org/x/oauth2"

	"github.com/variantry/variantry/internal/platform/api"
	"github.com/variantry/variantry/internal/platform/database"
	"github.com/variantry/variantry/internal/platform/identity"
	"github.com/variantry/variantry/internal/platform/problem"
)

// OIDC is the operator's OpenID Connect provider. It vouches for users who exist, and makes none.
type OIDC struct {
	Issuer, ClientID, ClientSecret string
	// Name is on the button, if the issuer's host is not.
	Name string
	// TrustEmail is for a provider that hands out addresses itself, but sends no email_verified claim.
	TrustEmail bool
	Logger     *slog.Logger
}

// Check refuses settings with which nobody could sign in safely.
func (o OIDC) Check(publicURL string) error {
	issuer, err := url.Parse(o.Issuer)
	switch {
	case o.Issuer == "" && o.ClientID != "":
		return errors.New("--oidc-client-id needs --oidc-issuer")
	case o.Issuer == "":
	case err != nil || issuer.Scheme != "https" && (issuer.Scheme != "http" || issuer.Hostname() != "localhost" && !net.ParseIP(issuer.Hostname()).IsLoopback()):
		return errors.New("--oidc-issuer is an https address")
	case o.ClientID == "" || publicURL == "":
		return errors.New("--oidc-issuer needs --oidc-client-id and --public-url")
	}
	return nil
}

func (o OIDC) name() string {
	if issuer, err := url.Parse(o.Issuer); err == nil && o.Issuer != "" {
		return cmp.Or(o.Name, issuer.Hostname())
	}
	return ""
}

// discovery is fetched at the first sign-in, so that the server starts while the provider is away.
type discovery = atomic.Pointer[oidc.Provider]

const (
	oidcCookie   = "variantry_oidc"
	callbackPath = "oidc/callback/"
	attemptLasts = 10 * time.Minute
)

var (
	errOIDC        = problem.New(http.StatusBadGateway, "oidc_error", "Signing in through the identity provider did not work.")
	errOIDCUnknown = problem.New(http.StatusForbidden, "oidc_unknown_error", "No account here belongs to that identity. Ask an administrator.")
)

func withOIDCClient(ctx context.Context) context.Context {
	return oidc.ClientContext(ctx, &http.Client{Timeout: 20 * time.Second})
}

func (s *Service) provider(ctx context.Context) (*oidc.Provider, oauth2.Config, error) {
	if s.OIDC.Issuer == "" {
		return nil, oauth2.Config{}, problem.Invalid("oidc_error", "This installation has no identity provider.")
	}
	provider := s.discovery.Load()
	if provider == nil {
		var err error
		if provider, err = oidc.NewProvider(withOIDCClient(ctx), s.OIDC.Issuer); err != nil {
			return nil, oauth2.Config{}, s.failOIDC(err)
		}
		s.discovery.Store(provider)
	}
	return provider, oauth2.Config{
		ClientID: s.OIDC.ClientID, ClientSecret: s.OIDC.ClientSecret, Endpoint: provider.Endpoint(),
		RedirectURL: s.Mail.Origin() + api.Prefix + callbackPath, Scopes: []string{oidc.ScopeOpenID, "email"},
	}, nil
}

func (s *Service) failOIDC(cause error) error {
	s.OIDC.Logger.Warn("OpenID Connect failed", "error", cause)
	return errOIDC
}

// attempt is what the callback needs of a sign-in that has gone to the provider.
type attempt struct{ Nonce, Verifier, Next string }

type oidcStart struct {
	Next string `json:"next,omitempty" maxLength:"8000" doc:"The panel's route to return to"`
}

type oidcAddress struct {
	URL string `json:"url"`
}

// startOIDC binds the state to this browser by a cookie, so that nobody can hand a victim their own sign-in.
func (s *Service) startOIDC(ctx context.Context, _ identity.Caller, in *api.Body[oidcStart]) (*withCookies[oidcAddress], error) {
	if err := signInsOfAddress.Take(ctx, s.DB.Conn, api.BrowserOf(ctx).Address); err != nil {
		return nil, err
	}
	_, config, err := s.provider(ctx)
	if err != nil {
		return nil, err
	}
	state, begun := rand.Text(), attempt{rand.Text(), oauth2.GenerateVerifier(), safeNext(in.Body.Next)}
	text, err := json.Marshal(begun)
	err = cmp.Or(err, s.DB.Exec(ctx, `INSERT INTO oidc_attempts (state_hash, sealed, expires_at) VALUES (?, ?, ?)`,
		HashToken(state), s.Secrets.Seal(state, string(text)), database.Time{Time: time.Now().Add(attemptLasts)}))
	return &withCookies[oidcAddress]{
		[]http.Cookie{api.Cookie(ctx, oidcCookie, state)},
		oidcAddress{config.AuthCodeURL(state, oidc.Nonce(begun.Nonce), oauth2.S256ChallengeOption(begun.Verifier))},
	}, err
}

type callback struct {
	Code   string `query:"code"`
	State  string `query:"state"`
	Cookie string `cookie:"variantry_oidc" hidden:"true"`
}

type redirect struct {
	Cookies  []http.Cookie `header:"Set-Cookie"`
	Location string        `header:"Location"`
}

// finishOIDC always leads back to the panel, whose sign-in page words a refusal or asks for the step that is left.
func (s *Service) finishOIDC(ctx context.Context, _ identity.Caller, in *callback) (*redirect, error) {
	var session Session
	var user userRow
	begun, err := s.takeAttempt(ctx, in)
	if err == nil {
		user, err = s.identify(ctx, in.Code, begun)
	}
	if err == nil {
		session, err = s.admit(ctx, user)
	}
	answer, query := &redirect{Cookies: []http.Cookie{api.Cookie(ctx, oidcCookie, "")}}, url.Values{"next": {safeNext(begun.Next)}}
	if code := problem.CodeOf(err); code != "" {
		query.Set("error", code)
	} else if err = cmp.Or(err, signInsOfAddress.Refund(ctx, s.DB.Conn, api.BrowserOf(ctx).Address)); err != nil {
		return nil, err
	} else {
		answer.Cookies = append(answer.Cookies, session.cookies(ctx)...)
	}
	if answer.Location = "/panel/#/login?" + query.Encode(); session.Token != "" && session.Step == "" {
		answer.Location = "/panel/#" + begun.Next
	}
	return answer, nil
}

func (s *Service) takeAttempt(ctx context.Context, in *callback) (begun attempt, err error) {
	if in.State == "" || in.State != in.Cookie {
		return begun, errOIDC
	}
	var sealed string
	if err := s.DB.Get(ctx, &sealed, `DELETE FROM oidc_attempts WHERE state_hash = ? AND expires_at > ? RETURNING sealed`, HashToken(in.State), database.Now()); err != nil {
		return begun, cmp.Or[error](unlessNoRows(err), errOIDC)
	}
	text, err := s.Secrets.Open(in.State, sealed)
	err = cmp.Or(err, json.Unmarshal([]byte(text), &begun))
	return begun, err
}

// identify trades a code for the provider's word on who is there.
func (s *Service) identify(ctx context.Context, code string, begun attempt) (userRow, error) {
	provider, config, err := s.provider(ctx)
	if err != nil || code == "" {
		return userRow{}, cmp.Or[error](err, errOIDC)
	}
	ctx = withOIDCClient(ctx)
	tokens, err := config.Exchange(ctx, code, oauth2.VerifierOption(begun.Verifier))
	if err != nil {
		return userRow{}, s.failOIDC(err)
	}
	raw, _ := tokens.Extra("id_token").(string)
	token, err := provider.Verifier(&oidc.Config{ClientID: config.ClientID}).Verify(ctx, raw)
	if err != nil || token.Nonce != begun.Nonce || token.Subject == "" {
		return userRow{}, s.failOIDC(cmp.Or(err, errors.New("the ID token has another nonce, or no subject")))
	}
	who := token.Issuer + " " + token.Subject
	if user, err := userWhere(ctx, s.DB.Conn, `u.oidc_identity = ?`, who); err != nil || user.ID != 0 {
		return user, err
	}
	var claims struct {
		Email    string `json:"email"`
		Verified any    `json:"email_verified"` // some providers send it as text
	}
	if err = token.Claims(&claims); err == nil && claims.Email == "" {
		var info *oidc.UserInfo
		if info, err = provider.UserInfo(ctx, oauth2.StaticTokenSource(tokens)); err == nil && info.Subject == token.Subject {
			err = info.Claims(&claims)
		}
	}
	if err != nil {
		return userRow{}, s.failOIDC(err)
	} else if verified := fmt.Sprint(claims.Verified) == "true" || claims.Verified == nil && s.OIDC.TrustEmail; !verified || claims.Email == "" {
		return userRow{}, errOIDCUnknown
	}
	return s.linkIdentity(ctx, who, claims.Email)
}

// linkIdentity gives an identity to the one account that has its address confirmed. From then on the address plays no part.
func (s *Service) linkIdentity(ctx context.Context, who, email string) (user userRow, err error) {
	err = s.DB.InTx(ctx, func(tx *database.Tx) error {
		var ids []int64
		err := tx.Select(ctx, &ids, `
			UPDATE users SET oidc_identity = ? WHERE email_key = ? AND email_confirmed AND active AND oidc_identity IS NULL RETURNING id`, who, strings.ToLower(email))
		if database.IsDuplicate(err) || err == nil && len(ids) != 1 {
			return errOIDCUnknown
		} else if err != nil {
			return err
		}
		if user, err = userWhere(ctx, tx.Conn, `u.id = ?`, ids[0]); err != nil {
			return err
		}
		return record(ctx, tx, user.caller(), user.ID, "identity_linked")
	})
	return user, err
}

func (s *Service) oidcRoutes(a *api.API) {
	api.Handle(a, api.Route{ID: "startOIDC", Pattern: "POST oidc/start/", Needs: api.Public, SessionOnly: true, Summary: "The address at which to sign in with the identity provider"}, s.startOIDC)
	api.Handle(a, api.Route{ID: "finishOIDC", Pattern: "GET " + callbackPath, Needs: api.Public, SessionOnly: true, Status: http.StatusSeeOther, Summary: "Where the identity provider sends the browser back"}, s.finishOIDC)
}
