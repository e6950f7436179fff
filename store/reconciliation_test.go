package store

import (
	"testing"
	"time"

	. "semel/internal/testkit"
	"semel/orders"
	"semel/orders/integration"
	"semel/store/integrationdb"
	"semel/store/orderdb"
)

func (s *shop) addLedger() {
	edit := Webhook("http://127.0.0.1:1")
	edit.ReconcileURL = edit.URL
	must(s, integrationdb.AddDestination("erp", edit))
}

func TestALedgerIsComparedOnceADayAndOneRunAtATime(t *testing.T) {
	s := setup(t)
	s.addLedger()
	must(s, integrationdb.AddDestination("no ledger", Webhook("http://127.0.0.1:1")))
	for _, step := range []struct {
		hours int
		runs  int64
	}{{23, 0}, {1, 1}, {23, 1}, {1, 2}} {
		s.clock.Advance(time.Duration(step.hours) * time.Hour)
		OK(t, s.StartDailyRuns(t.Context()))
		Equal(t, "runs", s.books.Count("reconciliations"), step.runs)
	}
	first := Must(s.ClaimRuns(t.Context()))
	Equal(t, "claimed, then claimed again", []int{len(first), len(Must(s.ClaimRuns(t.Context())))}, []int{1, 0})
	Must(s.FinishRun(t.Context(), first[0], ""))
	Equal(t, "claimed after the first", len(Must(s.ClaimRuns(t.Context()))), 1)
}

func TestARunThatWasCutOffFailsAndConcludesNothing(t *testing.T) {
	s := setup(t)
	s.addLedger()
	s.buy(key("k"))
	for name, cutOff := range map[string]func(){
		"a restart":        s.restart,
		"a killed command": func() { s.clock.Advance(2 * integration.MaxRunTime) },
	} {
		run := must(s, integrationdb.StartRun(integrationdb.RunRequest{DestinationID: "erp", Claimed: true}))
		OK(t, s.CopyLedger(t.Context(), run, []integration.Document{{Reference: "stranger"}}))
		cutOff()
		OK(t, s.sweep(t.Context()))
		wantError(t, s.Compare(t.Context(), run), integrationdb.ErrRunEnded)
		Equal(t, name, Must(s.FinishRun(t.Context(), run, "")).State, integration.RunFailed)
	}
	Equal(t, "rows left", s.books.Count("findings")+s.books.Count("ledger_rows"), 0)
}

func TestALongLedgerIsComparedWhole(t *testing.T) {
	s := setup(t)
	s.addLedger()
	s.restock(1000)
	const count = 2*integrationdb.ComparisonBatch + 20
	var documents []integration.Document
	for _, order := range AtOnce(count, func(int) orders.Order { return must(s, orderdb.PlaceOrder(Draft("MUG", 1))) }) {
		documents = append(documents, integration.Document{Reference: order.ID, Total: 1}, integration.Document{Reference: "x" + order.ID})
	}
	run := must(s, integrationdb.StartRun(integrationdb.RunRequest{DestinationID: "erp", Claimed: true}))
	OK(t, s.CopyLedger(t.Context(), run, documents))
	OK(t, s.Compare(t.Context(), run))
	Equal(t, "differences", Must(s.FinishRun(t.Context(), run, "")).Differences, 2*count)
	Equal(t, "findings", s.books.Column(`select kind || count(*) from findings group by kind`), []string{"mismatch520", "unknown520"})
	Equal(t, "rows left", s.books.Count("ledger_rows"), 0)
}
