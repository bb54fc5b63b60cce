package server

import (
	"context"
	"crypto/rand"
	"net/http"
	"net/netip"
	"slices"
	"strings"
	"time"

	"github.com/riverqueue/river"

	"github.com/variantry/variantry/internal/lab/account"
	"github.com/variantry/variantry/internal/platform/api"
	"github.com/variantry/variantry/internal/platform/datadir"
	"github.com/variantry/variantry/internal/platform/identity"
	"github.com/variantry/variantry/internal/platform/jobs"
	"github.com/variantry/variantry/internal/platform/secret"
)

// wireAccess gives the accounts their mail, their key and their identity provider.
func (a *App) wireAccess(c Config, dir datadir.Dir) (err error) {
	a.mail.Config, a.mail.Jobs, a.mail.Logger, a.proxies = c.Mail, a.queue, a.logger, c.TrustedProxies
	a.secrets, err = secret.Load(string(dir))
	c.OIDC.Logger = a.logger
	a.Accounts.Mail, a.Accounts.Secrets, a.Accounts.OIDC = &a.mail, a.secrets, c.OIDC
	a.Accounts.Refused = c.RefusedPasswords
	a.Accounts.ComposeMail()
	river.AddWorker(a.queue.Workers, a.mail.Worker())
	river.AddWorker(a.queue.Workers, a.Accounts.Sweeper())
	a.queue.Every(time.Hour, jobs.SweepAccess{})
	return err
}

// identify finds the caller behind a token or the session cookie, and sees to it that a browser has the right CSRF cookie.
func (a *App) identify(next http.Handler) http.Handler {
	return http.HandlerFunc(func(response http.ResponseWriter, request *http.Request) {
		response.Header().Set("Cache-Control", "no-store")
		ctx, sent := request.Context(), cookieValue(request, api.CSRFCookie)
		browser := api.Browser{CSRFToken: sent, Secure: a.secure(request), Address: a.address(request), Agent: agent(request)}
		if scheme, token, _ := strings.Cut(request.Header.Get("Authorization"), " "); strings.EqualFold(scheme, "Bearer") {
			// A proxy that signs people in may send a bearer token of its own, beside our cookie.
			if caller, err := a.Accounts.Bearer(ctx, strings.TrimSpace(token)); err != nil {
				a.failToIdentify(response, request, err)
				return
			} else if caller.UserID != 0 {
				noteCaller(response, caller)
				next.ServeHTTP(response, request.WithContext(identity.With(ctx, caller)))
				return
			}
		}
		ctx, err := a.resume(request, &browser)
		if err != nil {
			a.failToIdentify(response, request, err)
			return
		}
		if browser.CSRFToken == "" {
			browser.CSRFToken = rand.Text()
		}
		if ctx = api.WithBrowser(ctx, browser); browser.CSRFToken != sent {
			http.SetCookie(response, new(api.Cookie(ctx, api.CSRFCookie, browser.CSRFToken)))
		}
		noteCaller(response, identity.From(ctx))
		next.ServeHTTP(response, request.WithContext(ctx))
	})
}

// resume adds the request's session to its context, and counts the request as activity unless it is polling.
func (a *App) resume(request *http.Request, browser *api.Browser) (context.Context, error) {
	ctx, token := request.Context(), cookieValue(request, api.SessionCookie)
	if token == "" {
		return ctx, nil
	}
	session, err := a.Accounts.Resume(ctx, token)
	if err != nil || session.Caller.UserID == 0 {
		return ctx, err
	}
	ctx, browser.CSRFToken = account.WithSession(ctx, session), session.CSRFToken
	if browser.Step = session.Step; session.Step == "" {
		ctx = identity.With(ctx, session.Caller)
	} else {
		browser.Held = session.Caller
	}
	if request.Header.Get(api.BackgroundHeader) == "" && request.URL.Path != api.Prefix+"logged_in/" {
		if err := a.Accounts.KeepAlive(ctx, session); err != nil && ctx.Err() == nil {
			a.logger.Error("extending a session failed", "error", err)
		}
	}
	return ctx, nil
}

func (a *App) failToIdentify(response http.ResponseWriter, request *http.Request, err error) {
	if request.Context().Err() == nil {
		a.logger.ErrorContext(request.Context(), "finding the caller failed", "error", err)
	}
	api.WriteProblem(response, api.Failure(err))
}

func cookieValue(request *http.Request, name string) string {
	if cookie, err := request.Cookie(name); err == nil {
		return cookie.Value
	}
	return ""
}

// secure reports whether the client came over HTTPS. A client that claims so falsely only loses its own cookies.
func (a *App) secure(request *http.Request) bool {
	return request.TLS != nil || request.Header.Get("X-Forwarded-Proto") == "https" || strings.EqualFold(a.mail.Origin(), "https://"+request.Host)
}

// address returns the client's IP address. It follows X-Forwarded-For from the right, and only through this machine and the
// operator's proxies, because a client can write the rest. IPv6 counts by network, of which one client has a whole /64.
func (a *App) address(request *http.Request) string {
	peer, _ := netip.ParseAddrPort(request.RemoteAddr)
	client := peer.Addr().Unmap()
	for _, hop := range slices.Backward(strings.Split(strings.Join(request.Header.Values("X-Forwarded-For"), ","), ",")) {
		trusted := client.IsLoopback() || slices.ContainsFunc(a.proxies, func(network netip.Prefix) bool { return network.Contains(client) })
		earlier, err := netip.ParseAddr(strings.TrimSpace(hop))
		if !trusted || err != nil {
			break
		}
		client = earlier.Unmap()
	}
	if network, err := client.Prefix(64); err == nil && !client.IsLoopback() {
		return network.String()
	}
	return client.String()
}

func agent(request *http.Request) string {
	text := request.UserAgent()
	return strings.ToValidUTF8(text[:min(len(text), 300)], "")
}
