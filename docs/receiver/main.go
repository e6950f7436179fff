// Command receiver is the least that a safe receiver of Semel's webhooks does.
package main

import (
	"database/sql"
	"encoding/json"
	"fmt"
	"io"
	"log"
	"net/http"
	"os"
	"time"

	standardwebhooks "github.com/standard-webhooks/standard-webhooks/libraries/go"
	_ "modernc.org/sqlite"
)

const schema = `create table if not exists sales (number integer primary key, key text not null unique, order_id text, total integer)`

func main() {
	verifier := must(standardwebhooks.NewWebhook(os.Getenv("SECRET")))
	db := must(sql.Open("sqlite", "receiver.db?_busy_timeout=5000"))
	must(db.Exec(schema)) //nolint:noctx // Nothing could cancel it.

	http.HandleFunc("POST /", func(w http.ResponseWriter, r *http.Request) {
		body, err := io.ReadAll(http.MaxBytesReader(w, r.Body, 4<<20))
		if err != nil || verifier.Verify(body, r.Header) != nil {
			http.Error(w, "The signature does not match.", http.StatusUnauthorized)
			return
		}
		var event struct {
			ID, Type string
			Data     struct {
				Order struct {
					ID    string
					Total int64
				}
			}
		}
		if json.Unmarshal(body, &event) != nil {
			http.Error(w, "This is no event.", http.StatusBadRequest)
			return
		}
		receipt := map[string]string{"event_id": event.ID}
		if event.Type == "order.created" {
			// One statement stores the sales order with its key, or finds the one that has the key already.
			var number int64
			err := db.QueryRowContext(r.Context(), `
				insert into sales (key, order_id, total) values (?, ?, ?)
				on conflict (key) do update set key = key returning number`,
				r.Header.Get("Idempotency-Key"), event.Data.Order.ID, event.Data.Order.Total).Scan(&number)
			if err != nil {
				http.Error(w, "Try again.", http.StatusInternalServerError)
				return
			}
			receipt["document"] = fmt.Sprint("SO-", number)
		}
		_ = json.NewEncoder(w).Encode(receipt) // If this is lost, Semel asks again.
	})
	log.Fatal((&http.Server{Addr: os.Getenv("LISTEN"), ReadTimeout: time.Minute}).ListenAndServe())
}

func must[T any](value T, err error) T {
	if err != nil {
		log.Fatal(err)
	}
	return value
}
