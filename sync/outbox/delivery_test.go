package outbox

import (
	"context"
	"net/http"
	"strings"
	"testing"
	"time"

	. "semel/internal/testkit"
	"semel/orders/check"
	"semel/orders/integration"
	"semel/store/cataloguedb"
	"semel/store/integrationdb"
)

var defaults integration.DestinationEdit

func TestEveryAttemptIsTheSameCallAndIsRecorded(t *testing.T) {
	w := setup(t)
	erp := w.connect(func(w http.ResponseWriter, _ Call) { http.Error(w, "no database", http.StatusInternalServerError) }, defaults)
	w.sell(1)
	w.after(0)
	w.after(5*time.Second - time.Millisecond)
	w.wantDelivery(integration.Pending, 1)

	must(w, cataloguedb.SaveProduct(Product("MUG", 999, 5)))
	erp.AnswerWith(HangUp)
	w.after(2 * time.Second)
	erp.AnswerWith(Receipt)
	w.after(12 * time.Second)
	w.after(24 * time.Hour)
	w.wantDelivery(integration.Confirmed, 3)
	Equal(t, "document", w.delivery().Document, "SO-17")

	must(w, integrationdb.RetryDelivery(w.delivery().ID))
	w.after(0)
	calls := erp.Calls()
	Equal(t, "calls", len(calls), 4)
	for _, call := range calls {
		Equal(t, "body", call.Body, calls[0].Body)
		Equal(t, "key", call.Key(), calls[0].Key())
		Equal(t, "webhook-id", call.Header.Get("Webhook-Id"), calls[0].Event.ID)
	}
	Equal(t, "records", w.books.Column(`select outcome || ' ' || status from attempts order by number`),
		[]string{"unknown 500", "unknown 0", "confirmed 200", "confirmed 200"})
	Equal(t, "the first answer", strings.TrimSpace(w.books.Column(`select answer from attempts where number = 1`)[0]), "no database")
}

func TestAnAttemptIsStoredBeforeItIsMade(t *testing.T) {
	w := setup(t)
	w.connect(func(http.ResponseWriter, Call) {
		Equal(t, "open attempts while the receiver works", w.books.Count(`attempts where outcome = ''`), 1)
	}, defaults)
	w.sell(1)
	w.after(0)
	w.wantDelivery(integration.Delivered, 1)
}

func TestFiveAnswersInARowWithoutTheExpectedReceiptPark(t *testing.T) {
	w := setup(t)
	erp := w.connect(nil, integration.DestinationEdit{ExpectsReceipt: check.Some(true)})
	w.sell(1)
	for _, status := range []int{200, 200, 200, 200, 503, 200, 200, 200, 200} {
		erp.AnswerWith(Status(status))
		w.after(time.Hour)
	}
	w.wantDelivery(integration.Pending, 9)
	w.after(time.Hour)
	w.after(time.Hour)
	w.wantDelivery(integration.Parked, 10)
	Equal(t, "reason", w.delivery().ParkReason, integration.ParkedNoReceipt)
}

func TestARefusalParksUntilAPersonRetries(t *testing.T) {
	w := setup(t)
	erp := w.connect(Status(http.StatusUnprocessableEntity), defaults)
	w.sell(1)
	w.after(0)
	erp.AnswerWith(Receipt)
	w.restart()
	must(w, integrationdb.EditDestination("erp", defaults))
	w.after(72 * time.Hour)
	w.wantDelivery(integration.Parked, 1)

	must(w, integrationdb.RetryDelivery(w.delivery().ID))
	w.after(0)
	w.wantDelivery(integration.Confirmed, 2)
}

func TestGonePausesTheDestinationAndItsEventsQueueUp(t *testing.T) {
	w := setup(t)
	erp := w.connect(Status(http.StatusGone), defaults)
	w.sell(1)
	w.after(0)
	Equal(t, "paused", Must(w.store.Destination(t.Context(), "erp")).Paused, true)
	w.sell(2)
	w.after(72 * time.Hour)
	Equal(t, "calls while paused", len(erp.Calls()), 1)

	erp.AnswerWith(Receipt)
	must(w, integrationdb.EditDestination("erp", integration.DestinationEdit{Paused: check.Some(false)}))
	w.after(0)
	Equal(t, "confirmed", w.confirmed(), 3)
}

func TestRetryAfterIsHonouredUpToAnHourEvenAcrossARestart(t *testing.T) {
	t.Parallel()
	for header, wait := range map[string]time.Duration{"1800": 30 * time.Minute, "86400": time.Hour} {
		t.Run(header, func(t *testing.T) {
			w := setup(t)
			w.connect(func(w http.ResponseWriter, _ Call) {
				w.Header().Set("Retry-After", header)
				w.WriteHeader(http.StatusTooManyRequests)
			}, defaults)
			w.sell(1)
			w.after(0)
			w.restart()
			w.after(wait - time.Millisecond)
			w.wantDelivery(integration.Pending, 1)
			w.after(time.Millisecond)
			w.wantDelivery(integration.Pending, 2)
		})
	}
}

func TestAfterATimeoutEvenAPersonWaitsOneMore(t *testing.T) {
	w := setup(t)
	erp := w.connect(func(http.ResponseWriter, Call) { <-t.Context().Done() }, defaults)
	w.schedule = integration.Schedule{RetryMin: time.Millisecond, RetryMax: time.Millisecond, Timeout: time.Second}
	w.sell(1)
	w.after(0)
	Equal(t, "outcome", w.delivery().LastOutcome, integration.OutcomeTimedOut)

	erp.AnswerWith(Receipt)
	w.restart()
	must(w, integrationdb.RetryDelivery(w.delivery().ID))
	w.after(time.Second - time.Millisecond)
	w.wantDelivery(integration.Pending, 1)
	w.after(time.Millisecond)
	w.wantDelivery(integration.Confirmed, 2)
}

func retention(d time.Duration) integration.DestinationEdit {
	return integration.DestinationEdit{KeyRetention: check.Some(&d)}
}

func TestNothingIsSentBlindlyOnceTheReceiverHasForgottenTheKey(t *testing.T) {
	w := setup(t)
	erp := w.connect(HangUp, retention(24*time.Hour))
	w.sell(1)
	w.after(0)
	erp.AnswerWith(Status(http.StatusServiceUnavailable))
	w.after(23 * time.Hour)
	w.wantDelivery(integration.Pending, 2)

	erp.AnswerWith(Receipt)
	w.after(time.Hour)
	w.wantDelivery(integration.Parked, 2)
	Equal(t, "reason", w.delivery().ParkReason, integration.ParkedKeyForgotten)

	must(w, integrationdb.RetryDelivery(w.delivery().ID))
	w.after(0)
	w.wantDelivery(integration.Confirmed, 3)
}

func TestAReceiverWithoutKeysIsRetriedOnlyIfItDidNothing(t *testing.T) {
	w := setup(t)
	erp := w.connect(Status(http.StatusServiceUnavailable), retention(0))
	w.sell(1)
	w.after(0)
	erp.AnswerWith(HangUp)
	w.after(48 * time.Hour)
	w.after(time.Minute)
	w.wantDelivery(integration.Parked, 2)
}

func TestAnAttemptThatACrashCutShortCountsAsUnknown(t *testing.T) {
	t.Parallel()
	for name, c := range map[string]struct {
		settings integration.DestinationEdit
		state    integration.DeliveryState
		outcomes []string
	}{
		"keys are kept": {defaults, integration.Confirmed, []string{"interrupted", "confirmed"}},
		"no keys":       {retention(0), integration.Parked, []string{"interrupted"}},
	} {
		t.Run(name, func(t *testing.T) {
			w := setup(t)
			w.connect(Receipt, c.settings)
			w.sell(1)
			Must(w.store.BeginStep(t.Context(), w.delivery().ID))
			w.restart()
			w.after(0)
			Equal(t, "state", w.delivery().State, c.state)
			Equal(t, "outcomes", w.books.Column(`select outcome from attempts order by number`), c.outcomes)
		})
	}
}

func TestARestartEndsTheBackoff(t *testing.T) {
	w := setup(t)
	erp := w.connect(Status(http.StatusServiceUnavailable), defaults)
	w.sell(1)
	for range 10 {
		w.after(time.Hour)
	}
	erp.AnswerWith(Receipt)
	w.restart()
	w.after(0)
	w.wantDelivery(integration.Confirmed, 11)
}

func TestAShutdownWaitsForTheAnswerAndStartsNothingNew(t *testing.T) {
	w := setup(t)
	gate := NewGate()
	gate.Arm()
	erp := w.connect(func(w http.ResponseWriter, call Call) {
		gate.Pass()
		Receipt(w, call)
	}, integration.DestinationEdit{Concurrency: check.Some[int64](1)})
	ctx, stop := context.WithCancel(t.Context())
	stopped := Background(func() bool {
		w.Run(ctx)
		return true
	})
	w.sell(2)
	gate.AwaitArrival(t)
	stop()
	gate.Open()
	stopped()

	w.wantDelivery(integration.Confirmed, 1)
	Equal(t, "calls", len(erp.Calls()), 1)
}
