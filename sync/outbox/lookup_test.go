package outbox

import (
	"net/http"
	"strings"
	"testing"
	"time"

	. "semel/internal/testkit"
	"semel/orders"
	"semel/orders/check"
	"semel/orders/integration"
	"semel/orders/wire"
	"semel/store/integrationdb"
)

// inDoubt sends one order to a receiver that knows no keys, and loses the answer.
func inDoubt(t *testing.T) (*world, *Receiver, *LedgerServer) {
	t.Helper()
	w, ledger := setup(t), NewLedgerServer(t)
	settings := retention(0)
	settings.ReconcileURL = check.Some(ledger.URL)
	receiver := w.connect(HangUp, settings)
	w.sell(1)
	w.after(0)
	receiver.AnswerWith(Receipt)
	return w, receiver, ledger
}

func (w *world) lookUpResults() []string {
	return w.books.Column(`select sighting from look_ups order by number`)
}

func TestAnOrderThatTurnsUpAfterTheFirstLookIsNotSentAgain(t *testing.T) {
	w, receiver, ledger := inDoubt(t)
	w.after(7 * time.Second)
	other := wire.LedgerRow{OrderID: orders.NewID()}
	ledger.Hold(other, other, wire.LedgerRow{OrderID: strings.ToUpper(w.delivery().OrderID), Document: "SO-9", Total: 490})
	w.after(8 * time.Second)
	Equal(t, "look-ups", w.lookUpResults(), []string{"too_early", "found"})
	w.wantDelivery(integration.Confirmed, 1)
	Equal(t, "the document", w.delivery().Document, "SO-9")
	Equal(t, "calls", len(receiver.Calls()), 1)
}

func TestAnOrderIsSentAgainOnlyOnceAWholeLedgerLacksIt(t *testing.T) {
	w, receiver, ledger := inDoubt(t)
	ledger.AnswerWith(func(w http.ResponseWriter, _ *http.Request) { w.WriteHeader(http.StatusBadGateway) })
	w.after(time.Hour)
	w.restart()
	w.after(time.Hour)
	w.wantDelivery(integration.Pending, 1)

	ledger.Hold()
	w.after(time.Hour)
	Equal(t, "look-ups", w.lookUpResults(), []string{"unreadable", "unreadable", "not_found"})
	w.wantDelivery(integration.Confirmed, 2)
	calls := receiver.Calls()
	Equal(t, "the key", calls[1].Key(), calls[0].Key())
}

func TestALedgerWithoutOrderIDsLeavesTheDecisionToAPerson(t *testing.T) {
	w, _, ledger := inDoubt(t)
	ledger.Hold(wire.LedgerRow{Document: "SO-1"})
	w.after(time.Hour)
	w.wantDelivery(integration.Parked, 1)
	must(w, integrationdb.RetryDelivery(w.delivery().ID))
	w.after(0)
	w.wantDelivery(integration.Confirmed, 2)
}
