package server

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"net/http"
	"time"

	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/collectors"
	"github.com/prometheus/client_golang/prometheus/promhttp"

	"github.com/variantry/variantry/internal/platform/database"
)

// metrics are those that are counted as things happen.
type metrics struct{ requests, jobs *prometheus.HistogramVec }

func newMetrics() metrics {
	return metrics{
		prometheus.NewHistogramVec(prometheus.HistogramOpts{
			Name: "variantry_request_seconds", Help: "The time to answer a request of the API.", Buckets: []float64{0.025, 0.1, 0.5, 2.5, 10, 60},
		}, []string{"route", "status"}),
		prometheus.NewHistogramVec(prometheus.HistogramOpts{
			Name: "variantry_job_seconds", Help: "The time of one attempt at a job.", Buckets: []float64{1, 5, 30, 120, 600, 3600},
		}, []string{"kind"}),
	}
}

// Monitor serves the metrics and the probes, for a listener that only the operator reaches.
func (a *App) Monitor() http.Handler {
	registry := prometheus.NewRegistry()
	registry.MustRegister(
		collectors.NewGoCollector(), collectors.NewProcessCollector(collectors.ProcessCollectorOpts{}), collectors.NewDBStatsCollector(a.Upkeep.DB.Pool(), "records"),
		a.metrics.requests, a.metrics.jobs, gauges{a},
	)
	mux := http.NewServeMux()
	mux.Handle("GET /metrics", promhttp.HandlerFor(registry, promhttp.HandlerOpts{}))
	a.addProbes(mux)
	return mux
}

var (
	jobsGauge    = prometheus.NewDesc("variantry_jobs", "The installation's jobs that have not succeeded yet.", []string{"state"}, nil)
	diskGauge    = prometheus.NewDesc("variantry_disk_free_bytes", "The room on the data folder's disk.", nil, nil)
	waitingGauge = prometheus.NewDesc("variantry_waiting_requests", "The requests on genomes that wait for their turn.", []string{"queue"}, nil)
)

// gauges are read when they are asked for. One that cannot be read is left out.
type gauges struct{ *App }

func (gauges) Describe(chan<- *prometheus.Desc) {}

func (g gauges) Collect(out chan<- prometheus.Metric) {
	ctx, cancel := context.WithTimeout(context.Background(), probeTime)
	defer cancel()
	if counts, err := g.queue.Counts(ctx); err == nil {
		for state, count := range counts {
			out <- prometheus.MustNewConstMetric(jobsGauge, prometheus.GaugeValue, float64(count), state)
		}
	}
	if free, err := g.Upkeep.Dir.Free(); err == nil {
		out <- prometheus.MustNewConstMetric(diskGauge, prometheus.GaugeValue, float64(free))
	}
	out <- prometheus.MustNewConstMetric(waitingGauge, prometheus.GaugeValue, float64(g.queries.Waiting()), "queries")
	out <- prometheus.MustNewConstMetric(waitingGauge, prometheus.GaugeValue, float64(g.exports.Waiting()), "exports")
}

const probeTime = 3 * time.Second

func (a *App) addProbes(mux *http.ServeMux) {
	mux.HandleFunc("GET /healthz", func(response http.ResponseWriter, _ *http.Request) { _, _ = fmt.Fprintln(response, "alive") })
	mux.HandleFunc("GET /readyz", func(response http.ResponseWriter, request *http.Request) {
		response.Header().Set("Cache-Control", "no-store")
		if reason := a.unready(request.Context()); reason != "" {
			http.Error(response, reason, http.StatusServiceUnavailable)
			return
		}
		_, _ = fmt.Fprintln(response, "ready")
	})
}

// unready says why this process should be given no requests, or nothing. Anyone can ask, so it names no address.
func (a *App) unready(ctx context.Context) string {
	ctx, cancel := context.WithTimeout(ctx, probeTime)
	defer cancel()
	if format, err := a.Upkeep.DB.StoredFormat(ctx); err != nil {
		return "the database cannot be reached"
	} else if format != database.Format() {
		return "the database has been upgraded by a newer version"
	}
	if _, err := a.Upkeep.Blobs.Open(ctx, "no-such-file"); !errors.Is(err, fs.ErrNotExist) {
		return "the file store cannot be reached"
	}
	if a.Catalog.Shared && !a.fetched.Load() {
		return "the reference releases are still being fetched"
	}
	return ""
}
