// Package drill proves that ten attempts have one consequence: it runs the real program on a
// throwaway folder, makes things go wrong, and counts the results.
package drill

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"net"
	"net/http"
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"sync/atomic"
	"time"

	"semel/internal/practice"
	"semel/internal/practiceshop"
	"semel/internal/wait"
	"semel/orders/wire"
	"semel/store"
)

// waitTimeout bounds a wait for something that takes milliseconds unless it is broken.
const waitTimeout = 10 * time.Second

// harness is a shop in a child process, the practice ERP, and a faulty network in front of both.
type harness struct {
	program, folder string
	log             *os.File
	db              *sql.DB // the shop's database, read directly
	shop            child
	token           string

	network       *http.Server
	networkURL    string
	networkTarget atomic.Pointer[string] // the URL of the shop whose answers the network loses
	erp           atomic.Pointer[practice.ERP]
	destinationID string
	outside       *practiceshop.Shop

	holdAnswers atomic.Bool  // the ERP acts, but the network holds its answer back
	answersHeld atomic.Int64 // how often that has happened

	// countErr is the first error in counting. A step that met one does not hold, whatever its numbers say.
	countErr error
}

func (h *harness) open(ctx context.Context) (err error) {
	if h.log, err = os.OpenFile(filepath.Join(h.folder, "shop.log"), os.O_CREATE|os.O_APPEND|os.O_WRONLY, 0o600); err != nil {
		return err
	}
	token, err := h.command(ctx, "client", "add", "drill").Output()
	if err != nil {
		return fmt.Errorf("make an API client: %w", err)
	}
	h.token = strings.TrimSpace(string(token))
	file := filepath.ToSlash(filepath.Join(h.folder, store.FileName))
	source := url.URL{Scheme: "file", Path: file, RawQuery: "_busy_timeout=5000&_pragma=query_only(1)"}
	if h.db, err = sql.Open("sqlite", source.String()); err != nil {
		return err
	}
	h.db.SetMaxIdleConns(0) // A connection that stayed open would spare a killed shop its recovery.
	if err := h.listen(ctx); err != nil {
		return err
	}
	if err := h.restart(ctx, NoTrap); err != nil {
		return err
	}
	destination, err := callAPI[wire.DestinationWithSecret](ctx, h, "POST /destinations", fmt.Sprintf(
		`{"name": "Practice ERP", "kind": "webhook", "url": "%[1]s/orders", "reconcile_url": "%[1]s/documents", "expects_receipt": true,
			"events": ["order.created", "order.invoiced", "order.refunded"]}`, h.networkURL))
	if err != nil {
		return err
	}
	h.destinationID = destination.ID
	erp, err := practice.Open(ctx, h.folder, practice.Options{Secret: destination.Secret})
	h.erp.Store(erp)
	return err
}

func (h *harness) listen(ctx context.Context) error {
	listener, err := new(net.ListenConfig).Listen(ctx, "tcp", "127.0.0.1:0")
	if err != nil {
		return err
	}
	mux := http.NewServeMux()
	mux.HandleFunc("GET /documents", func(w http.ResponseWriter, r *http.Request) { h.erp.Load().ServeLedger(w, r) })
	mux.HandleFunc("POST /orders", func(w http.ResponseWriter, r *http.Request) {
		// The answer waits in the server's buffer until this handler returns.
		h.erp.Load().ServeHTTP(w, r)
		if h.holdAnswers.Load() {
			h.answersHeld.Add(1)
			<-r.Context().Done()
		}
	})
	h.outside = practiceshop.New(practiceshop.WooCommerce{}, time.Now)
	mux.Handle("/wp-json/", h.outside)
	mux.HandleFunc("POST /api/", h.loseAnswer)
	h.network = &http.Server{Handler: mux, ReadHeaderTimeout: waitTimeout}
	h.networkURL = "http://" + listener.Addr().String()
	go h.network.Serve(listener) //nolint:errcheck // It ends with an error when it is closed.
	return nil
}

func (h *harness) close() error {
	h.kill()
	var errs []error
	if h.network != nil {
		errs = append(errs, h.network.Close())
	}
	if erp := h.erp.Load(); erp != nil {
		errs = append(errs, erp.Close())
	}
	if h.db != nil {
		errs = append(errs, h.db.Close())
	}
	if h.log != nil {
		errs = append(errs, h.log.Close())
	}
	return errors.Join(append(errs, os.RemoveAll(h.folder))...)
}

func (h *harness) noteCountErr(err error) {
	if h.countErr == nil {
		h.countErr = err
	}
}

// count runs a query on the shop's file.
func (h *harness) count(ctx context.Context, query string, args ...any) (count int64) {
	h.noteCountErr(h.db.QueryRowContext(ctx, query, args...).Scan(&count))
	return count
}

func (h *harness) logLines() []string {
	text, err := os.ReadFile(h.log.Name())
	h.noteCountErr(err)
	return strings.Split(string(text), "\n")
}

// logged counts the log's lines about a key that contain every one of the phrases.
func (h *harness) logged(key string, phrases ...string) (lines int64) {
	for _, line := range h.logLines() {
		matches := strings.Contains(line, " key="+key+" ")
		for _, phrase := range phrases {
			matches = matches && strings.Contains(line, phrase)
		}
		lines += oneIf(matches)
	}
	return lines
}

// inERP returns the calls and documents that the ERP has about the orders placed under a key.
func (h *harness) inERP(ctx context.Context, key string) (calls []practice.Call, documents []practice.Document) {
	const allOfThem = 1000
	files, err := h.erp.Load().NewestFiles(ctx, allOfThem)
	h.noteCountErr(err)
	for _, file := range files {
		if h.count(ctx, `select count(*) from orders where id = ? and key = ?`, file.OrderID, key) > 0 {
			calls = append(calls, file.Calls...)
			documents = append(documents, file.Documents...)
		}
	}
	return calls, documents
}

// await waits until another process has made a condition true.
func await(ctx context.Context, what string, holds func() bool) error {
	ctx, cancel := context.WithTimeout(ctx, waitTimeout)
	defer cancel()
	for !holds() {
		if !wait.For(ctx, 10*time.Millisecond) {
			return fmt.Errorf("gave up waiting until %s", what)
		}
	}
	return nil
}

func countIf[T any](items []T, matches func(T) bool) (count int64) {
	for _, item := range items {
		count += oneIf(matches(item))
	}
	return count
}

// distinct counts the different names among the items, apart from the empty name.
func distinct[T any](items []T, name func(T) string) int64 {
	names := map[string]bool{}
	for _, item := range items {
		names[name(item)] = true
	}
	delete(names, "")
	return int64(len(names))
}
