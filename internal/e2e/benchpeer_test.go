package e2e

import (
	"bufio"
	"encoding/json"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/http/httptest"
	"net/url"
	"strconv"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/schollz/progressbar/v3"

	. "semel/internal/testkit"
	"semel/orders/wire"
)

// rawClient speaks HTTP on one kept connection. Go's own client would take much of the processor time that the shop needs.
type rawClient struct {
	net.Conn
	answers *bufio.Reader
}

func (s *benchShop) dial() *rawClient {
	conn := Must(new(net.Dialer).DialContext(s.b.Context(), "tcp", strings.TrimPrefix(s.URL, "http://")))
	return &rawClient{conn, bufio.NewReader(conn)}
}

type answer struct {
	*http.Response
	body string
}

// want sends a request, and ends the benchmark if it gets another status.
func (c *rawClient) want(status int, route, header, body string) *answer {
	Must(fmt.Fprintf(c, "%s HTTP/1.1\r\nHost: shop\r\n%s\r\nContent-Length: %d\r\n\r\n%s", route, header, len(body), body))
	response, err := http.ReadResponse(c.answers, nil)
	if err != nil {
		panic(err)
	}
	defer response.Body.Close()
	a := &answer{response, string(Must(io.ReadAll(response.Body)))}
	if a.StatusCode != status {
		panic(fmt.Sprint(route, " answered ", a.Status, ": ", a.body))
	}
	return a
}

// hiddenFields adds the hidden fields of a page that has one form.
func (a *answer) hiddenFields(fields url.Values) url.Values {
	for _, input := range strings.Split(a.body, `<input type="hidden" name="`)[1:] {
		parts := strings.SplitN(input, `"`, 4)
		fields.Set(parts[0], parts[2])
	}
	return fields
}

// quickERP gives receipts, and lists its documents, from memory.
type quickERP struct {
	URL string

	mutex     sync.Mutex
	documents []wire.LedgerRow
	lastAt    time.Time
}

func newQuickERP(b *testing.B) *quickERP {
	e, mux := &quickERP{}, http.NewServeMux()
	mux.HandleFunc("POST /", e.receive)
	mux.HandleFunc("GET /", e.list)
	server := httptest.NewServer(mux)
	b.Cleanup(server.Close)
	e.URL = server.URL
	return e
}

func (e *quickERP) receive(w http.ResponseWriter, r *http.Request) {
	var event struct {
		ID   string
		Data struct {
			Order struct {
				ID            string
				Number, Total int64
			}
		}
	}
	if json.NewDecoder(r.Body).Decode(&event) != nil {
		return
	}
	order := event.Data.Order
	e.mutex.Lock()
	defer e.mutex.Unlock()
	e.documents = append(e.documents, wire.LedgerRow{OrderID: order.ID, Document: fmt.Sprint("SO-", order.Number), Total: order.Total})
	e.lastAt = time.Now()
	fmt.Fprintf(w, `{"event_id": %q, "document": "SO-%d"}`, event.ID, order.Number)
}

func (e *quickERP) list(w http.ResponseWriter, r *http.Request) {
	from, _ := strconv.Atoi(r.URL.Query().Get("cursor")) // The first page has none.
	e.mutex.Lock()
	defer e.mutex.Unlock()
	until := min(from+1000, len(e.documents))
	page := wire.LedgerPage{Data: e.documents[from:until]}
	if until < len(e.documents) {
		page.NextCursor = new(strconv.Itoa(until))
	}
	_ = json.NewEncoder(w).Encode(page) // The shop reports a page that did not arrive.
}

// await waits until the ERP holds a number of documents, and returns when the last one came.
func (e *quickERP) await(documents int) time.Time {
	var bar *progressbar.ProgressBar
	for began := time.Now(); ; time.Sleep(5 * time.Millisecond) {
		e.mutex.Lock()
		count, lastAt := len(e.documents), e.lastAt
		e.mutex.Unlock()
		if bar != nil {
			_ = bar.Set(min(count, documents)) // A terminal that fails spoils no figure.
		} else if time.Since(began) > time.Second {
			bar = newBar("deliveries", documents)
		}
		if count >= documents {
			return lastAt
		}
		if min(time.Since(began), time.Since(lastAt)) > Patience {
			panic("the deliveries have stopped")
		}
	}
}
