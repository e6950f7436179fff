package orders_test

import (
	"strings"
	"testing"
	"time"

	. "semel/internal/testkit"
	"semel/orders"
	"semel/orders/check"
	"semel/orders/party"
)

// handedOver is a basket with one destination, named ERP.
func handedOver(t *testing.T, handover orders.Handover) *life {
	t.Helper()
	handover.DestinationID = "erp"
	handover.Name = "ERP"
	l := basket(t, true)
	l.facts.Handovers = []orders.Handover{handover}
	return l
}

var recheck = orders.RecheckHandover{DestinationID: "erp"}

func (l *life) alerts() string {
	var alerts []string
	for _, alert := range l.order.Alerts {
		alerts = append(alerts, string(alert.Kind)+" "+alert.Detail)
	}
	return strings.Join(alerts, ", ")
}

func TestWhatACancellationMeansForADestination(t *testing.T) {
	t.Parallel()
	const told = "cancellation_unsent ERP"
	hears := []orders.EventType{orders.OrderCancelled}
	for name, c := range map[string]struct {
		handover orders.Handover
		withheld bool
		alerts   string
	}{
		"it never got the order":         {orders.Handover{SkipsCancelled: true}, false, ""},
		"the order waits":                {orders.Handover{IsUnfinished: true}, false, told},
		"the order waits, and it skips":  {orders.Handover{IsUnfinished: true, SkipsCancelled: true}, true, ""},
		"it may have the order":          {orders.Handover{IsUnfinished: true, SkipsCancelled: true, MayHaveArrived: true}, false, told},
		"an attempt is under way":        {orders.Handover{IsUnfinished: true, SkipsCancelled: true, IsBeingSent: true}, false, ""},
		"it has the order, and hears":    {orders.Handover{MayHaveArrived: true, Events: hears}, false, ""},
		"an earlier order's event waits": {orders.Handover{IsUnfinished: true, SkipsCancelled: true, IsEarlierOrder: true}, false, ""},
	} {
		l := handedOver(t, c.handover).do(orders.Cancel{})
		Equal(t, name+": withheld", len(l.last.WithheldFrom) == 1, c.withheld)
		Equal(t, name, l.alerts(), c.alerts)
		l.facts.Handovers[0].EndsCancelled = c.handover.Events != nil
		Equal(t, name+", checked again", []string{l.do(recheck).events(), l.alerts()}, []string{"", c.alerts})
	}

	l := handedOver(t, orders.Handover{MayHaveArrived: true})
	l.facts.Actor = orders.Actor{Kind: orders.BySource, DestinationID: "erp"}
	Equal(t, "it has cancelled the order itself", l.do(orders.Cancel{}).alerts(), "")
}

func TestAReopeningWarnsOfACancellationMadeByHand(t *testing.T) {
	t.Parallel()
	has := orders.Handover{MayHaveArrived: true}
	Equal(t, "before the owner has acted", handedOver(t, has).do(orders.Cancel{}, orders.Reopen{}).alerts(), "")
	done := orders.DismissAlert{Kind: orders.AlertCancellationUnsent}
	Equal(t, "afterwards", handedOver(t, has).do(orders.Cancel{}, done, orders.Reopen{}).alerts(), "cancellation_sent ERP")
	again := handedOver(t, has).do(orders.Cancel{}, done, orders.Reopen{}, orders.Cancel{})
	Equal(t, "cancelled again, as it still is there", again.alerts(), "")
	Equal(t, "reopened again", again.do(orders.Reopen{}).alerts(), "cancellation_sent ERP")
}

func TestACorrectionThatIsNotSentRaisesAnAlertUntilItIs(t *testing.T) {
	t.Parallel()
	correct := orders.Correction{Customer: check.Some(party.Customer{Name: "Mended", Email: "buyer@example.com"})}
	hears := orders.Handover{MayHaveArrived: true, Events: []orders.EventType{orders.OrderUpdated}}
	Equal(t, "it hears of corrections", handedOver(t, hears).do(correct).alerts(), "")
	Equal(t, "it never got the order", handedOver(t, orders.Handover{}).do(correct).alerts(), "")

	l := handedOver(t, orders.Handover{IsUnfinished: true}).do(correct)
	Equal(t, "it does not", []string{l.alerts(), l.events()}, []string{"correction_unsent ERP", "updated"})
	l.facts.Handovers[0].LacksCorrection = true
	Equal(t, "while it lacks it", l.do(recheck).alerts(), "correction_unsent ERP")
	l.facts.Handovers[0].LacksCorrection = false
	Equal(t, "after a reissue", l.do(recheck).alerts(), "")
}

func TestALinkIsMailedAtMostEveryTenMinutesAndFiveTimesADay(t *testing.T) {
	t.Parallel()
	for name, c := range map[string]struct {
		count  int
		ago    time.Duration
		events int
	}{
		"never": {0, 0, 1}, "just now": {1, 10*time.Minute - 1, 0}, "a while ago": {4, 10 * time.Minute, 1},
		"too often": {5, time.Hour, 0}, "yesterday": {5, 24 * time.Hour, 1},
	} {
		l := basket(t, true)
		for range c.count {
			l.facts.LinksMailed = append(l.facts.LinksMailed, l.facts.Now.Add(-c.ago))
		}
		Equal(t, name, len(Must(l.order.Do(orders.MailLink{}, l.facts)).Events), c.events)
	}
}

func TestAnOrdersNumberIsReadAsPeopleWriteIt(t *testing.T) {
	t.Parallel()
	for text, want := range map[string]int64{
		"17": 17, "#17": 17, " 0017 ": 17, "Order no. 17": 17, "ORDINE N. 17": 17, "Ordine n° 17": 17, "ord. 17": 17, "order #17": 17,
		"nr 17": 17, "Order\u00a0no.\u00a017": 17, "N17": 0, "SO-17": 0, "17/2026": 0, "-17": 0, "order": 0, "99999999999999999999": 0,
	} {
		number, _ := orders.ParseNumber(text)
		Equal(t, text, number, want)
	}
}
