// Package drill proves the promise: it runs the real program on a throwaway
// folder, makes things go wrong, and counts what came of it.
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
	"semel/orders/wire"
	"semel/store"
)

// patience bounds a wait for something that takes milliseconds unless it is broken.
const patience = 10 * time.Second

// bench is a shop in a child process, the practice ERP, and the network between them.
type bench struct {
	program, folder string
	log             *os.File
	books           *sql.DB // the shop's file, read behind its back
	shop            child
	token           string

	network       *http.Server
	networkURL    string
	beyondNetwork atomic.Pointer[string] // the shop whose answers it loses
	erp           atomic.Pointer[practice.ERP]
	destinationID string

	holdAnswers atomic.Bool  // the ERP acts, but its answer stays on the way
	answersHeld atomic.Int64 // how often that has happened

	// miscount is the first error in counting. A step that met one does not hold, whatever its numbers say.
	miscount error
}

func (b *bench) open(ctx context.Context) (err error) {
	if b.log, err = os.OpenFile(filepath.Join(b.folder, "shop.log"), os.O_CREATE|os.O_APPEND|os.O_WRONLY, 0o600); err != nil {
		return err
	}
	token, err := b.command(ctx, "client", "add", "drill").Output()
	if err != nil {
		return fmt.Errorf("make an API client: %w", err)
	}
	b.token = strings.TrimSpace(string(token))
	source := url.URL{Scheme: "file", Path: filepath.ToSlash(filepath.Join(b.folder, store.FileName)), RawQuery: "_busy_timeout=5000&_pragma=query_only(1)"}
	if b.books, err = sql.Open("sqlite", source.String()); err != nil {
		return err
	}
	b.books.SetMaxIdleConns(0) // A connection that stayed open would spare a killed shop its recovery.
	if err := b.listen(ctx); err != nil {
		return err
	}
	if err := b.restart(ctx, NoTrap); err != nil {
		return err
	}
	destination, err := ask[wire.DestinationWithSecret](ctx, b, "POST /destinations", fmt.Sprintf(
		`{"name": "Practice ERP", "kind": "webhook", "url": "%[1]s/orders", "reconcile_url": "%[1]s/documents", "expects_receipt": true,
			"events": ["order.created", "order.invoiced", "order.refunded"]}`, b.networkURL))
	if err != nil {
		return err
	}
	b.destinationID = destination.ID
	erp, err := practice.Open(ctx, b.folder, practice.Options{Secret: destination.Secret})
	b.erp.Store(erp)
	return err
}

func (b *bench) listen(ctx context.Context) error {
	listener, err := new(net.ListenConfig).Listen(ctx, "tcp", "127.0.0.1:0")
	if err != nil {
		return err
	}
	mux := http.NewServeMux()
	mux.HandleFunc("GET /documents", func(w http.ResponseWriter, r *http.Request) { b.erp.Load().ServeLedger(w, r) })
	mux.HandleFunc("POST /orders", func(w http.ResponseWriter, r *http.Request) {
		// The answer waits in the server's buffer until this handler returns.
		b.erp.Load().ServeHTTP(w, r)
		if b.holdAnswers.Load() {
			b.answersHeld.Add(1)
			<-r.Context().Done()
		}
	})
	mux.HandleFunc("POST /api/", b.loseAnswer)
	b.network = &http.Server{Handler: mux, ReadHeaderTimeout: patience}
	b.networkURL = "http://" + listener.Addr().String()
	go b.network.Serve(listener) //nolint:errcheck // It ends with an error when it is closed.
	return nil
}

func (b *bench) close() error {
	b.kill()
	var errs []error
	if b.network != nil {
		errs = append(errs, b.network.Close())
	}
	if erp := b.erp.Load(); erp != nil {
		errs = append(errs, erp.Close())
	}
	if b.books != nil {
		errs = append(errs, b.books.Close())
	}
	if b.log != nil {
		errs = append(errs, b.log.Close())
	}
	return errors.Join(append(errs, os.RemoveAll(b.folder))...)
}

func (b *bench) note(err error) {
	if b.miscount == nil {
		b.miscount = err
	}
}

// count runs a query on the shop's file.
func (b *bench) count(ctx context.Context, query string, args ...any) (count int64) {
	b.note(b.books.QueryRowContext(ctx, query, args...).Scan(&count))
	return count
}

func (b *bench) logLines() []string {
	text, err := os.ReadFile(b.log.Name())
	b.note(err)
	return strings.Split(string(text), "\n")
}

// logged counts the lines about a key that hold all of some phrases.
func (b *bench) logged(key string, phrases ...string) (lines int64) {
	for _, line := range b.logLines() {
		matches := strings.Contains(line, " key="+key+" ")
		for _, phrase := range phrases {
			matches = matches && strings.Contains(line, phrase)
		}
		lines += oneIf(matches)
	}
	return lines
}

// inERP returns the calls and documents that the ERP has about the orders placed under a key.
func (b *bench) inERP(ctx context.Context, key string) (calls []practice.Call, documents []practice.Document) {
	const allOfThem = 1000
	files, err := b.erp.Load().NewestFiles(ctx, allOfThem)
	b.note(err)
	for _, file := range files {
		if b.count(ctx, `select count(*) from orders where id = ? and key = ?`, file.OrderID, key) > 0 {
			calls = append(calls, file.Calls...)
			documents = append(documents, file.Documents...)
		}
	}
	return calls, documents
}

// await returns once something holds that another process brings about.
func await(ctx context.Context, what string, holds func() bool) error {
	ctx, cancel := context.WithTimeout(ctx, patience)
	defer cancel()
	for !holds() {
		select {
		case <-time.After(10 * time.Millisecond):
		case <-ctx.Done():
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

// distinct counts the different names among some items. An empty name is none.
func distinct[T any](items []T, name func(T) string) int64 {
	names := map[string]bool{}
	for _, item := range items {
		names[name(item)] = true
	}
	delete(names, "")
	return int64(len(names))
}
