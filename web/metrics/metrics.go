// Package metrics offers the signals, the backlog and the latency of requests to Prometheus.
package metrics

import (
	"context"
	"log/slog"
	"net/http"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/labstack/echo/v4"
	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/collectors"
	"github.com/prometheus/client_golang/prometheus/promhttp"

	"semel/store"
)

// Metrics is a shop's metrics. Users' dashboards depend on their names and labels.
type Metrics struct {
	http.Handler

	latency *prometheus.HistogramVec
}

// New returns the metrics of a shop. A scrape fails as a whole if the store cannot be read.
func New(db *store.Store, log *slog.Logger) *Metrics {
	latency := prometheus.NewHistogramVec(prometheus.HistogramOpts{
		Name: "semel_http_request_duration_seconds", Help: "Time to answer a request.",
		Buckets: []float64{.001, .0025, .005, .01, .025, .05, .1, .25, .5, 1, 2.5, 10},
	}, []string{"method", "route", "status"})
	registry := prometheus.NewRegistry()
	registry.MustRegister(latency, shopCollector{db})
	registry.MustRegister(collectors.NewGoCollector(), collectors.NewProcessCollector(collectors.ProcessCollectorOpts{}))
	return &Metrics{
		Handler: promhttp.HandlerFor(registry, promhttp.HandlerOpts{ErrorLog: slog.NewLogLogger(log.Handler(), slog.LevelError)}),
		latency: latency,
	}
}

var methods = []string{http.MethodGet, http.MethodHead, http.MethodPost, http.MethodPut, http.MethodPatch, http.MethodDelete}

// Time is the middleware that measures requests. Its labels hold only the
// shop's own words, so a caller can neither multiply them nor put a token there.
func (m *Metrics) Time(next echo.HandlerFunc) echo.HandlerFunc {
	return func(c echo.Context) error {
		start := time.Now()
		if err := next(c); err != nil {
			c.Error(err)
		}
		r := c.Request()
		method, route := r.Method, c.Path()
		if !slices.Contains(methods, method) {
			method = "other"
		}
		if _, inner, routedAgain := strings.Cut(r.Pattern, " "); routedAgain {
			route = inner
		}
		m.latency.WithLabelValues(method, route, strconv.Itoa(c.Response().Status)).Observe(time.Since(start).Seconds())
		return nil
	}
}

func describe(name, help string, labels ...string) *prometheus.Desc {
	return prometheus.NewDesc(name, help, labels, nil)
}

var (
	ordersTotal = describe("semel_orders_total", "Orders placed.")
	retries     = describe("semel_retries_total", "Requests with a known key, and delivery attempts after the first.")
	duplicates  = describe("semel_duplicates_blocked_total", "Second effects prevented.")
	stuck       = describe("semel_stuck", "Keys past their lease, parked deliveries, and overdue ones.", "kind")
	findings    = describe("semel_open_findings", "Differences that a reconciliation found.")
	backlog     = describe("semel_backlog", "Deliveries that a destination has yet to accept.", "destination_id", "state")
	backlogAge  = describe("semel_backlog_age_seconds", "Age of the oldest of those.", "destination_id")
)

type shopCollector struct{ store *store.Store }

func (shopCollector) Describe(descriptions chan<- *prometheus.Desc) {
	for _, description := range []*prometheus.Desc{ordersTotal, retries, duplicates, stuck, findings, backlog, backlogAge} {
		descriptions <- description
	}
}

func (s shopCollector) Collect(metrics chan<- prometheus.Metric) {
	report := func(description *prometheus.Desc, kind prometheus.ValueType, value int64, labels ...string) {
		metrics <- prometheus.MustNewConstMetric(description, kind, float64(value), labels...)
	}
	signals, err := s.store.Signals(context.Background())
	if err != nil {
		metrics <- prometheus.NewInvalidMetric(retries, err)
		return
	}
	report(ordersTotal, prometheus.CounterValue, signals.Orders)
	report(retries, prometheus.CounterValue, signals.Retries)
	report(duplicates, prometheus.CounterValue, signals.DuplicatesBlocked)
	report(stuck, prometheus.GaugeValue, signals.Stuck.Keys, "key")
	report(stuck, prometheus.GaugeValue, signals.Stuck.Parked, "parked")
	report(stuck, prometheus.GaugeValue, signals.Stuck.Overdue, "overdue")
	report(findings, prometheus.GaugeValue, signals.OpenFindings)

	backlogs, err := s.store.Backlogs(context.Background())
	if err != nil {
		metrics <- prometheus.NewInvalidMetric(backlog, err)
	}
	for id, b := range backlogs {
		var age time.Duration
		if !b.OldestAt.IsZero() {
			age = s.store.Now().Sub(b.OldestAt)
		}
		report(backlog, prometheus.GaugeValue, b.Pending, id, "pending")
		report(backlog, prometheus.GaugeValue, b.Parked, id, "parked")
		report(backlogAge, prometheus.GaugeValue, int64(age.Seconds()), id)
	}
}
