package erptest

import (
	"bytes"
	"context"
	"encoding/json"
	"io"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"strings"
	"sync/atomic"
	"testing"

	"semel/internal/testkit"
)

// Call is a request on its way to an ERP.
type Call struct {
	Name string
	// Deliver hands the call to the ERP, whether or not its caller still waits.
	Deliver func() *httptest.ResponseRecorder
	// Abandoned is closed once the caller has given up.
	Abandoned <-chan struct{}
}

// Fault decides what becomes of a call. It returns the answer, or nil to hang up.
type Fault func(Call) *httptest.ResponseRecorder

// Link is a proxy in front of an ERP.
type Link struct {
	URL string

	erp   http.Handler
	fault atomic.Pointer[Fault]
}

// NewLink returns a link that works.
func NewLink(t testing.TB, erpURL string) *Link {
	t.Helper()
	proxy := httputil.NewSingleHostReverseProxy(testkit.Must(url.Parse(erpURL)))
	proxy.Transport = &http.Transport{DisableKeepAlives: true}
	l := &Link{erp: proxy}
	l.Heal()
	server := httptest.NewServer(l)
	t.Cleanup(func() {
		server.CloseClientConnections()
		server.Close()
	})
	l.URL = server.URL
	return l
}

// Break applies a fault to the calls that follow.
func (l *Link) Break(fault Fault) { l.fault.Store(&fault) }

// Heal lets calls pass.
func (l *Link) Heal() { l.Break(func(call Call) *httptest.ResponseRecorder { return call.Deliver() }) }

func (l *Link) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	body, err := io.ReadAll(r.Body)
	if err != nil {
		return // The caller was killed.
	}
	// Tryton's calls name their method in the body, and Odoo's in the path.
	named := struct{ Method string }{strings.TrimPrefix(r.URL.Path, "/json/2/")}
	_ = json.Unmarshal(body, &named)
	detached, cancel := context.WithTimeout(context.Background(), testkit.Patience)
	request := r.Clone(detached)
	request.Body = io.NopCloser(bytes.NewReader(body))
	deliver := func() *httptest.ResponseRecorder {
		defer cancel()
		answer := httptest.NewRecorder()
		l.erp.ServeHTTP(answer, request)
		return answer
	}
	fault := *l.fault.Load()
	answer := fault(Call{Name: named.Method, Abandoned: r.Context().Done(), Deliver: deliver})
	if answer == nil {
		panic(http.ErrAbortHandler)
	}
	w.WriteHeader(answer.Code)
	_, _ = answer.Body.WriteTo(w) // The caller may be gone.
}
