package testkit

import (
	"encoding/json"
	"net/http"
	"net/http/httptest"
	"strconv"
	"sync/atomic"
	"testing"

	"semel/orders/wire"
)

// LedgerServer is a real reconcile_url that answers as it is told.
type LedgerServer struct {
	URL string

	handler atomic.Pointer[http.HandlerFunc]
}

// NewLedgerServer starts an empty ledger on loopback.
func NewLedgerServer(t testing.TB) *LedgerServer {
	t.Helper()
	l := &LedgerServer{}
	l.Hold()
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) { (*l.handler.Load())(w, r) }))
	t.Cleanup(server.Close)
	l.URL = server.URL
	return l
}

// AnswerWith changes the answer to the calls that follow.
func (l *LedgerServer) AnswerWith(handler http.HandlerFunc) { l.handler.Store(&handler) }

// Hold makes the ledger list some rows.
func (l *LedgerServer) Hold(rows ...wire.LedgerRow) { l.AnswerWith(Pages(rows...)) }

// Pages lists rows two at a time.
func Pages(rows ...wire.LedgerRow) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		from, _ := strconv.Atoi(r.URL.Query().Get("cursor")) // The first page has none.
		until := min(from+2, len(rows))
		page := wire.LedgerPage{Data: append([]wire.LedgerRow{}, rows[from:until]...)}
		if until < len(rows) {
			page.NextCursor = new(strconv.Itoa(until))
		}
		_ = json.NewEncoder(w).Encode(page) // The caller may have given up.
	}
}
