package server_test

import (
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"strconv"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/variantry/variantry/internal/lab/analysis"
	"github.com/variantry/variantry/internal/lab/policy"
	"github.com/variantry/variantry/internal/platform/api"
	"github.com/variantry/variantry/internal/platform/database"
	"github.com/variantry/variantry/internal/platform/identity"
	"github.com/variantry/variantry/internal/server"
	"github.com/variantry/variantry/internal/workflow/webhook"
)

// received is a request to a stand-in for the operator's systems.
type received struct {
	header http.Header
	body   string
}

// receiver keeps what it is sent, and refuses some requests at first.
func receiver(t *testing.T, refusals int32) (address string, next func() received) {
	requests, seen := make(chan received, 100), new(atomic.Int32)
	web := httptest.NewServer(http.HandlerFunc(func(response http.ResponseWriter, request *http.Request) {
		body, _ := io.ReadAll(request.Body)
		if requests <- (received{request.Header, string(body)}); seen.Add(1) <= refusals {
			http.Redirect(response, request, "/elsewhere", http.StatusTemporaryRedirect)
		}
	}))
	t.Cleanup(web.Close)
	return web.URL, func() received {
		select {
		case request := <-requests:
			return request
		case <-time.After(time.Minute):
			require.FailNow(t, "nothing arrived")
			return received{}
		}
	}
}

func TestWhatTheOperatorsSystemsAreTold(t *testing.T) {
	hooks, nextHook := receiver(t, 1)
	matomo, nextView := receiver(t, 0)
	key := []byte("a key of at least 24 bytes")
	db, err := database.OpenSQLite(t.Context(), t.TempDir()+"/test.db")
	require.NoError(t, err)
	t.Cleanup(func() { _ = db.Close() })
	l := newLab(t, server.Config{
		Webhooks: webhook.Config{Addresses: []string{hooks + "/?key=hidden"}, Key: key},
		Policies: policy.Config{Analytics: policy.Matomo{Address: matomo, SiteID: 3}},
	}, db)
	path, variant := l.analyse("S1")
	hash := strings.Split(path, "/")[1]
	expect := func(event, more string) string {
		request := nextHook()
		id, stamp := request.header.Get("Webhook-Id"), request.header.Get("Webhook-Timestamp")
		seconds, _ := strconv.ParseInt(stamp, 10, 64)
		assert.WithinDuration(t, time.Now(), time.Unix(seconds, 0), time.Minute)
		assert.Equal(t, webhook.Sign(key, id, stamp, []byte(request.body)), request.header.Get("Webhook-Signature"))
		var sent struct{ Timestamp string }
		require.NoError(t, json.Unmarshal([]byte(request.body), &sent))
		assert.JSONEq(t, fmt.Sprintf(`{"type": %q, "timestamp": %q, "data": {"site": "lab", "analysis_id": 1, "analysis_hash": %q%s}}`, event, sent.Timestamp, hash, more), request.body)
		return id
	}
	assert.Equal(t, expect("analysis.completed", ""), expect("analysis.completed", ""), "a delivery is tried again under its id")

	l.do("POST "+path+"report_checkbox/", object{"variant_hash": variant, "report_checkbox": true})
	l.do("POST "+path+"report_versions/", object{})
	l.addUser("rex", identity.Reviewer, "lab").do("POST report_versions/1/signature/", object{"password": password})
	expect("report.signed", `, "report_version_id": 1`)
	l.do("POST report_versions/1/download/", nil)
	l.do("POST report_versions/1/download/", nil)
	expect("report.frozen", `, "report_version_id": 1`)

	// An analysis that fails is announced, and costs nothing.
	l.exec(`DELETE FROM credit_transactions`)
	l.exec(`UPDATE analyses SET status = 'failed'`)
	l.exec(`UPDATE annotations SET release_id = 'gone', summary = NULL`)
	l.do("POST "+path+"retry/", nil)
	expect("analysis.failed", "")
	assert.Equal(t, analysis.Failed, ask[analysis.Analysis](l.user, "GET "+path, nil).Status)
	assert.Equal(t, []int{0, 4, 0}, []int{
		l.count(`credit_transactions`), l.count(`river_job WHERE kind = 'webhook'`), l.count(`river_job WHERE json(args) || json(coalesce(errors, '[]')) LIKE '%hidden%'`),
	})

	view := func(consent, page string) error {
		header := http.Header{"Cookie": {"variantry_visitor=0123456789abcdef; variantry_consent=" + consent}, api.CSRFHeader: {l.Cookie(api.CSRFCookie)}}
		_, _, err := l.Send(t.Context(), http.MethodPost, "analytics/", header, []byte(`{"page": "`+page+`"}`))
		return err
	}
	require.NoError(t, view("false", "home"))
	assert.Equal(t, "400 validation_error", outcome(view("true", hash)))
	require.NoError(t, view("true", "samples"))
	counted := nextView()
	assert.Equal(t, "_id=0123456789abcdef&action_name=samples&apiv=1&idsite=3&rec=1&send_image=0&url=https%3A%2F%2Fvariantry.invalid%2Fsamples", counted.body)
	assert.Empty(t, counted.header.Get("Cookie")+counted.header.Get("X-Forwarded-For"))
}
