package outbox

import (
	"net/http"
	"net/http/httptest"
	"testing"
	"time"

	"semel/internal/practice"
	. "semel/internal/testkit"
	"semel/orders/check"
	"semel/orders/integration"
	"semel/store/integrationdb"
)

func TestAnOutageOfThreeDaysLosesAndDoublesNothing(t *testing.T) {
	w := setup(t)
	secret := must(w, integrationdb.AddDestination("erp", Webhook("http://localhost/"))).Secret
	erp := Must(practice.Open(t.Context(), t.TempDir(), practice.Options{Secret: secret}))
	server := httptest.NewServer(erp)
	t.Cleanup(func() {
		server.Close()
		OK(t, erp.Close())
	})
	must(w, integrationdb.EditDestination("erp", integration.DestinationEdit{URL: check.Some(server.URL), ExpectsReceipt: check.Some(true)}))

	OK(t, erp.Switch(t.Context(), practice.Down, true))
	for hour := range 72 {
		if hour < 20 {
			w.sell(1)
		}
		if hour == 40 {
			w.restart()
		}
		w.after(30 * time.Minute)
		w.after(30 * time.Minute)
	}
	Equal(t, "deliveries that are still tried", w.books.Count(`deliveries where state = 'pending' and attempts > 0`), 20)
	Equal(t, "documents during the outage", Must(erp.Totals(t.Context())).Documents, 0)

	OK(t, erp.Switch(t.Context(), practice.Down, false))
	w.after(w.schedule.RetryMin)
	Equal(t, "confirmed after one probe", w.confirmed(), 20)
	Equal(t, "the ERP's totals", Must(erp.Totals(t.Context())), practice.Totals{Calls: w.books.Count("attempts"), Documents: 20})
}

func TestADeadDestinationGetsSingleProbesThatRotateAndThenDrains(t *testing.T) {
	w := setup(t)
	erp := w.connect(Status(http.StatusServiceUnavailable), integration.DestinationEdit{Concurrency: check.Some[int64](1)})
	w.sell(12)
	w.after(0)
	Equal(t, "calls until it counts as down", len(erp.Calls()), strikesToGoDown)

	for probe := 1; probe <= 24; probe++ {
		w.after(time.Minute)
		Equal(t, "calls", len(erp.Calls()), strikesToGoDown+probe)
	}
	Equal(t, "orders that were probed with less than twice", w.books.Count(`deliveries where attempts < 2`), 0)

	erp.AnswerWith(Receipt)
	w.after(w.schedule.RetryMin)
	Equal(t, "confirmed, though some were backing off", w.confirmed(), 12)
}

func TestOrdersThatAlwaysFailDoNotMakeADestinationLookDead(t *testing.T) {
	w := setup(t)
	const bad = strikesToGoDown + 1
	w.connect(func(w http.ResponseWriter, call Call) {
		if call.Order().Number <= bad {
			w.WriteHeader(http.StatusInternalServerError)
			return
		}
		Receipt(w, call)
	}, defaults)
	w.sell(bad + 1)
	for range 3 {
		w.after(w.schedule.RetryMin)
	}
	Equal(t, "confirmed", w.confirmed(), 1)

	for round := range int64(3) {
		w.after(time.Hour)
		w.sell(1)
		w.after(0)
		Equal(t, "confirmed at once, right after the bad ones failed again", w.confirmed(), 2+round)
	}
}

func TestAStalledDestinationKeepsItsLimitAndHoldsUpNoOther(t *testing.T) {
	w := setup(t)
	release := make(chan struct{})
	stalled := w.connect(func(w http.ResponseWriter, call Call) {
		<-release
		Receipt(w, call)
	}, integration.DestinationEdit{Concurrency: check.Some[int64](3)})
	must(w, integrationdb.AddDestination("other", Webhook(NewReceiver(t, Receipt).URL)))
	w.sell(8)

	w.dispatchUntil(3)
	Equal(t, "confirmed by the other", w.confirmed(), 8)
	Await(t, "three calls are stalled", func() bool { return len(stalled.Calls()) == 3 })
	Equal(t, "attempts under way", w.books.Count(`attempts where outcome = ''`), 3)

	close(release)
	w.after(0)
	Equal(t, "confirmed", w.confirmed(), 16)
}

func TestAMendedDestinationIsTriedAtOnce(t *testing.T) {
	w := setup(t)
	w.connect(Status(http.StatusNotFound), defaults)
	w.sell(8)
	w.after(0)
	must(w, integrationdb.EditDestination("erp", Webhook(NewReceiver(t, Receipt).URL)))
	w.after(0)
	Equal(t, "confirmed", w.confirmed(), 8)
}
