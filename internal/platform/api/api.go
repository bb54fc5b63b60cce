// Package api declares routes. Every route names who may call it, and that is checked before its parameters.
package api

import (
	"cmp"
	"context"
	"errors"
	"log/slog"
	"net/http"
	"net/url"
	"reflect"
	"regexp"
	"strconv"
	"strings"
	"sync"
	"time"

	"github.com/danielgtaylor/huma/v2"
	"github.com/danielgtaylor/huma/v2/adapters/humago"

	"github.com/variantry/variantry/internal/platform/database"
	"github.com/variantry/variantry/internal/platform/identity"
	"github.com/variantry/variantry/internal/platform/outage"
	"github.com/variantry/variantry/internal/platform/problem"
)

// Prefix is in front of every path.
const Prefix = "/api/v1/"

// API is the routes and their OpenAPI document.
type API struct {
	huma.API
	logger *slog.Logger
}

var configureHuma = sync.OnceFunc(func() {
	huma.DefaultArrayNullable = false
	huma.NewError = routerError
})

// New returns an API with no routes, served by mux.
func New(mux *http.ServeMux, logger *slog.Logger) *API {
	configureHuma()
	config := huma.DefaultConfig("Variantry", "1")
	config.OpenAPIPath, config.DocsPath, config.SchemasPath, config.CreateHooks = "", "", "", nil
	config.Components.Schemas = huma.NewMapRegistry("#/components/schemas/", schemaName)
	config.Components.Schemas.RegisterTypeAlias(reflect.TypeFor[database.Time](), reflect.TypeFor[time.Time]())
	config.Components.SecuritySchemes = map[string]*huma.SecurityScheme{
		"session": {Type: "apiKey", In: "cookie", Name: SessionCookie, Description: "Every change also carries the " +
			CSRFCookie + " cookie's value in the " + CSRFHeader + " header."},
		"token": {Type: "http", Scheme: "bearer", Description: "A user's token, within its scope. It needs no CSRF header."},
	}
	return &API{humago.New(exactMux{mux}, config), logger}
}

// exactMux keeps a path that ends in a slash from matching everything below it.
type exactMux struct{ *http.ServeMux }

func (m exactMux) HandleFunc(pattern string, handler func(http.ResponseWriter, *http.Request)) {
	m.ServeMux.HandleFunc(pattern+"{$}", func(w http.ResponseWriter, r *http.Request) {
		joinRepeated(r.URL)
		handler(w, r)
	})
}

// joinRepeated makes a=1&a=2 mean a=1,2. The router would read the first alone.
func joinRepeated(address *url.URL) {
	query := address.Query()
	for name, values := range query {
		if len(values) > 1 {
			query.Set(name, strings.Join(values, ","))
			address.RawQuery = query.Encode()
		}
	}
}

// Route describes one operation.
type Route struct {
	ID, Summary string
	// Pattern is the method and the path below Prefix, such as "GET runs/{hash}/".
	Pattern string
	// Needs is a permission, Public or SignedAddress.
	Needs identity.Permission
	// SessionOnly keeps tokens from a route that concerns the account itself.
	SessionOnly bool
	// Credentials keeps both tokens and impersonators from a route that changes how someone signs in, or speaks for them.
	Credentials bool
	// During lists the steps of signing in at which the route already knows its caller.
	During []Step
	// MaxBody is the most bytes of a JSON body, if that is not 2 MiB.
	MaxBody int64
	// Status is the status of success, if it is not 200, or 204 without a body.
	Status int
	// Takes and Gives are the media types of bodies that are not JSON.
	Takes, Gives string
}

// Handler answers a route for a caller, who is nobody on a public route if they are not signed in.
type Handler[In, Out any] func(ctx context.Context, caller identity.Caller, in *In) (*Out, error)

// Handle adds a route.
func Handle[In, Out any](a *API, route Route, handler Handler[In, Out]) {
	method, path, _ := strings.Cut(route.Pattern, " ")
	operation := huma.Operation{
		OperationID: route.ID, Summary: route.Summary, Method: method, Path: Prefix + path, DefaultStatus: route.Status,
		Extensions: map[string]any{"x-needs": route.Needs}, Middlewares: huma.Middlewares{guard(route)},
		MaxBodyBytes: cmp.Or(route.MaxBody, 2<<20), BodyReadTimeout: time.Minute + time.Duration(route.MaxBody>>17)*time.Second,
	}
	if route.Needs != Public && route.Needs != SignedAddress {
		operation.Security = []map[string][]string{{"session": {}}}
		if !route.SessionOnly && !route.Credentials && identity.Scope(identity.Edit).Allows(route.Needs) {
			operation.Security = append(operation.Security, map[string][]string{"token": {}})
		}
	}
	binary := func(mediaType string) map[string]*huma.MediaType {
		return map[string]*huma.MediaType{mediaType: {Schema: &huma.Schema{Type: huma.TypeString, Format: "binary"}}}
	}
	if route.Gives != "" {
		operation.Responses = map[string]*huma.Response{"200": {Description: "The file", Content: binary(route.Gives)}}
	}
	huma.Register(a.API, operation, func(ctx context.Context, in *In) (*Out, error) {
		caller := route.caller(ctx)
		if route.Needs == identity.Upload { // only its own site continues an upload
			caller = caller.Own()
		}
		out, err := handler(ctx, caller, in)
		if _, expected := errors.AsType[*problem.Problem](err); err == nil || expected {
			return out, err
		}
		if ctx.Err() == nil {
			a.logger.ErrorContext(ctx, "request failed", "route", route.Pattern, "error", err)
		}
		return nil, Failure(err)
	})
	if route.Takes != "" {
		a.OpenAPI().Paths[operation.Path].Put.RequestBody = &huma.RequestBody{Required: true, Content: binary(route.Takes)}
	}
}

// ErrServer is all that a client learns of an unexpected failure. The cause goes to the log.
var ErrServer = problem.New(http.StatusInternalServerError, "server_error", "The server could not do this. Its log has the cause.")

// Failure returns what a client is told of an error that is no problem of its own.
func Failure(err error) *problem.Problem { return cmp.Or(outage.Of(err), ErrServer) }

var exponent = regexp.MustCompile(`\b\d(\.\d+)?e\+\d\d$`)

func inDigits(number string) string {
	value, _ := strconv.ParseFloat(number, 64)
	return strconv.FormatFloat(value, 'f', -1, 64)
}

// routerError words the router's own refusals. It never repeats a value, which could be a password.
func routerError(status int, message string, causes ...error) huma.StatusError {
	if status >= http.StatusInternalServerError {
		return ErrServer
	}
	if status == http.StatusUnprocessableEntity {
		status = http.StatusBadRequest
	}
	var details []string
	for _, cause := range causes {
		if detail, ok := errors.AsType[*huma.ErrorDetail](cause); ok {
			details = append(details, detail.Location+": "+exponent.ReplaceAllStringFunc(detail.Message, inDigits))
		}
	}
	if len(details) > 0 {
		message = strings.Join(details, "; ")
	}
	return problem.New(status, "validation_error", "The request is not valid: %s.", message).With("cause", message)
}
