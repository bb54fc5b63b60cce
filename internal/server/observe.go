package server

import (
	"cmp"
	"crypto/rand"
	"net/http"
	"regexp"
	"strconv"
	"strings"
	"time"

	"github.com/variantry/variantry/internal/platform/admission"
	"github.com/variantry/variantry/internal/platform/identity"
	"github.com/variantry/variantry/internal/platform/logging"
)

const requestIDHeader = "X-Request-ID"

// fitRequestID is an id from a proxy that can go into the log as it is.
var fitRequestID = regexp.MustCompile(`^[\w-]{8,64}$`)

// observe gives each request of the API an id, its turn, the audit of its reads, a line in the log and its place in the
// metrics. Those name the route and never the address, which may hold a search for a patient.
func (a *App) observe(routes *http.ServeMux, next http.Handler) http.Handler {
	return http.HandlerFunc(func(response http.ResponseWriter, request *http.Request) {
		start, id := time.Now(), request.Header.Get(requestIDHeader)
		if !fitRequestID.MatchString(id) {
			id = rand.Text()
		}
		response.Header().Set(requestIDHeader, id)
		ctx, recordReads := a.reads.Collect(logging.WithRequestID(request.Context(), id))
		_, route := routes.Handler(request)
		route = strings.TrimSuffix(route, "{$}")
		if gate := a.gateOf(route); gate != nil {
			var leave func()
			ctx, leave = gate.Expect(ctx)
			defer leave()
		}
		answer := &answer{ResponseWriter: response, before: func() {
			if err := recordReads(); err != nil { // a full disk must not keep a result from its doctor
				a.logger.ErrorContext(ctx, "a read was not audited", "route", route, "error", err)
			}
		}}
		defer func() {
			status, took := cmp.Or(answer.status, http.StatusOK), time.Since(start)
			a.metrics.requests.WithLabelValues(route, strconv.Itoa(status)).Observe(took.Seconds())
			a.logger.InfoContext(ctx, "request", "route", route, "status", status, "milliseconds", took.Milliseconds(),
				"client", a.address(request), "user", answer.userID)
		}()
		next.ServeHTTP(answer, request.WithContext(ctx))
	})
}

// gateOf returns where a route waits if its sample is large. Exports have their own queue, so that no page waits for one.
func (a *App) gateOf(route string) *admission.Gate {
	switch post := strings.HasPrefix(route, http.MethodPost); {
	case post && strings.HasSuffix(route, "/export/"):
		return a.exports
	case post, strings.HasSuffix(route, "/dashboard/"):
		return a.queries
	}
	return nil
}

// answer notes a response's status, and calls a function before any of it is sent.
type answer struct {
	http.ResponseWriter
	before func()
	status int
	userID int64
}

// noteCaller names the user in the request's line of the log. For an impersonation that is the administrator.
func noteCaller(response http.ResponseWriter, caller identity.Caller) {
	if noted, ok := response.(*answer); ok {
		noted.userID = cmp.Or(caller.ImpersonatorID, caller.UserID)
	}
}

func (a *answer) WriteHeader(status int) {
	if a.status == 0 {
		a.status = status
		a.before()
		a.ResponseWriter.WriteHeader(status)
	}
}

func (a *answer) Write(p []byte) (int, error) {
	if a.status == 0 {
		a.WriteHeader(http.StatusOK)
	}
	return a.ResponseWriter.Write(p)
}

func (a *answer) Unwrap() http.ResponseWriter { return a.ResponseWriter }
