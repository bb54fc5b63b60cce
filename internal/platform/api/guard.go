package api

import (
	"context"
	"crypto/subtle"
	"encoding/json"
	"net/http"
	"slices"

	"github.com/danielgtaylor/huma/v2"
	"github.com/danielgtaylor/huma/v2/adapters/humago"

	"github.com/variantry/variantry/internal/platform/identity"
	"github.com/variantry/variantry/internal/platform/problem"
)

// What a route can need besides a permission.
const (
	// Public routes answer without a session.
	Public identity.Permission = "public"
	// SignedAddress routes check a signature in their address, in place of the session and the CSRF header.
	SignedAddress identity.Permission = "signed_address"
)

// The cookies, and the header that repeats the second of them on every change.
const (
	SessionCookie = "variantry_session"
	CSRFCookie    = "csrftoken"
	CSRFHeader    = "X-CSRFToken"
)

// BackgroundHeader marks a request that no user caused, such as polling. It does not put off the automatic sign-out.
const BackgroundHeader = "X-Background"

// Browser is what the server knows of the client behind a request.
type Browser struct {
	// CSRFToken is the session's token or, before sign-in, the cookie's.
	CSRFToken string
	// Secure means that the client reached the server over HTTPS.
	Secure bool
	// Address is the client's IP address, and Agent its User-Agent.
	Address, Agent string
	// Step, if it is set, is what Held must do to finish signing in. Until then most routes take them for nobody.
	Step Step
	Held identity.Caller
}

// Step is a part of signing in that follows the password.
type Step string

// The steps, in their order.
const (
	StepCode      Step = "code"
	StepTwoFactor Step = "two_factor_setup"
	StepAgreement Step = "agreement"
)

type browserKey struct{}

// WithBrowser returns a context that carries the client's details.
func WithBrowser(ctx context.Context, browser Browser) context.Context {
	return context.WithValue(ctx, browserKey{}, browser)
}

// BrowserOf returns the client's details.
func BrowserOf(ctx context.Context) Browser {
	browser, _ := ctx.Value(browserKey{}).(Browser)
	return browser
}

func (r Route) caller(ctx context.Context) identity.Caller {
	if browser := BrowserOf(ctx); slices.Contains(r.During, browser.Step) {
		return browser.Held
	}
	return identity.From(ctx)
}

// Cookie returns a cookie that ends with the browser's session. Scripts can read the CSRF cookie alone. An empty value
// removes the cookie.
func Cookie(ctx context.Context, name, value string) http.Cookie {
	cookie := http.Cookie{
		Name: name, Value: value, Path: "/", HttpOnly: name != CSRFCookie, Secure: BrowserOf(ctx).Secure, SameSite: http.SameSiteLaxMode,
	}
	if value == "" {
		cookie.MaxAge = -1
	}
	return cookie
}

func guard(route Route) func(huma.Context, func(huma.Context)) {
	return func(ctx huma.Context, next func(huma.Context)) {
		request, response := humago.Unwrap(ctx)
		if refusal := refuse(request, route); refusal != nil {
			WriteProblem(response, refusal)
			return
		}
		next(ctx)
	}
}

// The refusals of someone who is signed in.
var (
	ErrForbidden     = problem.New(http.StatusForbidden, "permission_denied", "Your access is forbidden")
	ErrImpersonating = problem.New(http.StatusForbidden, "impersonation_error", "This cannot be done while acting as another user.")
)

func refuse(request *http.Request, route Route) *problem.Problem {
	needs, caller, browser := route.Needs, route.caller(request.Context()), BrowserOf(request.Context())
	carriesToken := browser.CSRFToken != "" &&
		subtle.ConstantTimeCompare([]byte(request.Header.Get(CSRFHeader)), []byte(browser.CSRFToken)) == 1
	switch {
	case needs == SignedAddress:
	case needs != Public && caller.UserID == 0:
		return problem.New(http.StatusUnauthorized, "not_authenticated", "Sign in first.")
	case request.Method != http.MethodGet && request.Method != http.MethodHead && !carriesToken && caller.Scope == "":
		return problem.New(http.StatusForbidden, "csrf_error", "A change must carry the %s cookie's value in the %s header.", CSRFCookie, CSRFHeader)
	case needs != Public && caller.Scope != "" && !caller.Scope.Allows(needs):
		return problem.New(http.StatusForbidden, ErrForbidden.Code, "%s: this call is outside the token's scope, %s.", ErrForbidden.Detail, caller.Scope)
	case needs != Public && !caller.Can(needs), (route.SessionOnly || route.Credentials) && caller.Scope != "":
		return ErrForbidden
	case route.Credentials && caller.ImpersonatorID != 0:
		return ErrImpersonating
	}
	return nil
}

// WriteProblem answers with a problem, outside a route's handler.
func WriteProblem(response http.ResponseWriter, p *problem.Problem) {
	response.Header().Set("Content-Type", "application/json")
	response.WriteHeader(p.Status)
	_ = json.NewEncoder(response).Encode(p)
}
