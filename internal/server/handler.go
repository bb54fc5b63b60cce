package server

import (
	"net/http"
	"strings"
	"unicode/utf8"

	"github.com/klauspost/compress/gzhttp"

	"github.com/variantry/variantry/internal/lab/viewer"
	"github.com/variantry/variantry/internal/platform/api"
	"github.com/variantry/variantry/internal/platform/problem"
	"github.com/variantry/variantry/internal/server/panel"
)

// contentSecurityPolicy keeps the panel to its own origin, to desktop IGV, and to the object store that takes its uploads.
// The component library sets styles inline, and the checksum of an upload is WebAssembly.
const contentSecurityPolicy = "default-src 'self'; script-src 'self' 'wasm-unsafe-eval'; style-src 'self' 'unsafe-inline'; " +
	"img-src 'self' data:; object-src 'none'; base-uri 'none'; form-action 'self'; frame-ancestors 'none'"

// Handler serves the API and the panel.
func (a *App) Handler() http.Handler {
	routes := http.NewServeMux()
	a.routes(routes)
	routes.HandleFunc("/", func(response http.ResponseWriter, _ *http.Request) {
		api.WriteProblem(response, problem.NotFound("route for this method and path"))
	})

	policy := strings.TrimSpace(contentSecurityPolicy + "; connect-src 'self' " + viewer.DesktopOrigin + " " + a.storeOrigin)
	mux := http.NewServeMux()
	mux.Handle(api.Prefix, a.observe(routes, a.identify(routes)))
	a.addProbes(mux)
	mux.Handle(viewer.LinkPattern, a.viewer.LinkHandler(a.logger))
	mux.Handle("GET "+panel.Path, gzhttp.GzipHandler(panel.Handler()))
	mux.Handle("GET /{$}", http.RedirectHandler(panel.Path, http.StatusFound))
	return http.HandlerFunc(func(response http.ResponseWriter, request *http.Request) {
		response.Header().Set("Content-Security-Policy", policy)
		response.Header().Set("X-Content-Type-Options", "nosniff")
		response.Header().Set("Referrer-Policy", "no-referrer")
		response.Header().Set("X-Frame-Options", "DENY")
		response.Header().Set("Cross-Origin-Opener-Policy", "same-origin")
		response.Header().Set("Cross-Origin-Resource-Policy", "same-origin")
		response.Header().Set("Permissions-Policy", "camera=(), microphone=(), geolocation=()")
		if a.secure(request) {
			response.Header().Set("Strict-Transport-Security", "max-age=31536000")
		}
		if !utf8.ValidString(request.URL.Path) || strings.Contains(request.URL.Path, "\x00") || strings.Contains(request.URL.RawQuery, "%00") {
			api.WriteProblem(response, problem.Invalid("validation_error", "The address is not valid text."))
			return
		}
		mux.ServeHTTP(response, request)
	})
}
