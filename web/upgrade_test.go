package web_test

import (
	"bytes"
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"os"
	"testing"
	"time"

	. "semel/internal/shoptest"
	. "semel/internal/testkit"
	"semel/orders/access"
	"semel/orders/calendar"
	"semel/orders/sheet"
)

// moneyFixture is a shop of format 1 whose orders were paid, refunded, cancelled and invoiced in every way that it knew.
// Each order is the basket of [Client.PlaceBasket], and its external_ref says what happened to it.
const moneyFixture = "testdata/format-1-money"

func upgraded(t *testing.T) *Shop {
	t.Helper()
	s := Empty(t)
	s.Skip(time.Until(time.Date(2026, time.December, 7, 17, 0, 0, 0, time.UTC))) // Just after it was stored.
	s.Become(moneyFixture + "/data")
	s.API = s.NewClient(access.MayAdminister)
	return s
}

func takingsFile(t *testing.T, s *Shop) string {
	t.Helper()
	var file bytes.Buffer
	rows := Must(s.Store.Takings(t.Context(), calendar.Period{}))
	OK(t, sheet.WriteTakings(&file, sheet.CSV, Must(s.Store.Settings(t.Context())), rows))
	return file.String()
}

func TestFormat1KeepsItsTakingsAndDocuments(t *testing.T) {
	s := upgraded(t)
	Equal(t, "takings", takingsFile(t, s), string(Must(os.ReadFile(moneyFixture+"/takings.csv"))))

	var digests map[string]string
	OK(t, json.Unmarshal(Must(os.ReadFile(moneyFixture+"/files.json")), &digests))
	Equal(t, "files", int64(len(digests)), 2*s.Books.Count("invoices"))
	for path, digest := range digests {
		Equal(t, path, fmt.Sprintf("%x", sha256.Sum256([]byte(s.API.Get(path).Body))), digest)
	}
	s.WantVerified()
}

func TestFormat1KeepsItsAnswersAndWebhookBodies(t *testing.T) {
	s := upgraded(t)
	folder := t.TempDir()
	OK(t, os.CopyFS(folder, os.DirFS(moneyFixture+"/data")))
	before := OpenOldBooks(t, folder)
	for _, query := range []string{
		`select id || outward_key || hex(body) from events where order_number is not null order by number`,
		`select id || state from deliveries where order_number is not null order by number`,
		`select id || document from invoices order by number`,
		`select key || status || hex(answer) from keys where expires_at > unixepoch('2026-12-08') * 1000 order by id`,
	} {
		was := before.Column(query)
		Equal(t, "there are rows", len(was) > 0, true)
		Equal(t, query, s.Books.Column(query), was)
	}
}
