package client

import (
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"sync/atomic"
)

// Balance starts a proxy that gives each request to the next of some servers, as the least helpful load balancer would.
func Balance(origins ...string) *httptest.Server {
	var turn atomic.Int64
	return httptest.NewServer(&httputil.ReverseProxy{
		Rewrite: func(r *httputil.ProxyRequest) {
			target, _ := url.Parse(origins[int(turn.Add(1))%len(origins)])
			r.SetURL(target)
			r.Out.Host = r.In.Host
		},
		ErrorHandler: func(response http.ResponseWriter, _ *http.Request, _ error) {
			response.WriteHeader(http.StatusBadGateway)
		},
	})
}
