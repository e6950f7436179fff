package practice

import (
	"cmp"
	"encoding/json"
	"net/http"
	"strconv"
	"strings"
	"time"

	"semel/orders/wire"
)

const ledgerPageLength = 100

// ServeLedger is the ERP's reconcile_url.
func (e *ERP) ServeLedger(w http.ResponseWriter, r *http.Request) {
	query := r.URL.Query()
	since, sinceErr := time.Parse(time.RFC3339, cmp.Or(query.Get("since"), "1970-01-01T00:00:00Z"))
	after, cursorErr := strconv.ParseInt(cmp.Or(query.Get("cursor"), "0"), 10, 64)
	if sinceErr != nil || cursorErr != nil {
		http.Error(w, "Send since as an RFC 3339 time, and cursor as it was given.", http.StatusBadRequest)
		return
	}
	faults, err := e.FaultsOn(r.Context())
	if err != nil || faults[Down] {
		http.Error(w, "The practice ERP is down.", http.StatusServiceUnavailable)
		return
	}
	const nextPage = `where created_at >= ? and number > ? order by number limit ?`
	documents, err := e.documents(r.Context(), nextPage, since.UnixMilli(), after, ledgerPageLength)
	if err != nil {
		http.Error(w, err.Error(), http.StatusInternalServerError)
		return
	}
	page := wire.LedgerPage{Data: []wire.LedgerRow{}}
	for _, document := range documents {
		page.Data = append(page.Data, wire.LedgerRow{OrderID: document.OrderID, Document: document.Name, Total: document.Total})
	}
	if len(documents) == ledgerPageLength {
		page.NextCursor = new(strings.TrimPrefix(documents[ledgerPageLength-1].Name, documentPrefix))
	}
	w.Header().Set("Content-Type", "application/json")
	_ = json.NewEncoder(w).Encode(page) // A caller that has left will ask again.
}
