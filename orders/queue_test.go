package orders_test

import (
	"fmt"
	"testing"
	"time"

	. "semel/internal/testkit"
	"semel/orders"
	"semel/orders/check"
	"semel/orders/desk"
	"semel/orders/merchant"
)

func TestAnOrdersQueueAndItsNextStep(t *testing.T) {
	t.Parallel()
	pay, shipAll, arrive := orders.PayInFull{}, orders.Ship{}, orders.MarkDelivered{}
	onDelivery := func(l *life) { l.order.PaymentMethod = merchant.OnDelivery }
	pickup := func(l *life) { l.order.ShippingChoice.Pickup = true }
	allWait := func(l *life) { l.order.Lines[0].Waiting, l.order.Lines[1].Waiting = 2, 3 }
	someWait := func(l *life) { l.order.Lines[0].Waiting = 2 }
	cameIn := func(l *life) { l.setStock("MOKA", 1) }
	withdrawn := func(l *life) { l.facts.Withdrawals = []orders.Withdrawal{{ID: "open"}} }
	type setUp = []func(*life)
	for name, c := range map[string]struct {
		setUp   setUp
		actions actions
		queue   orders.Queue
		next    desk.Step
	}{
		"an unpaid transfer":           {nil, nil, orders.AwaitingPayment, desk.Pay},
		"partly paid":                  {nil, actions{orders.RecordPayment{Amount: 1}}, orders.AwaitingPayment, desk.Pay},
		"paid":                         {nil, actions{pay}, orders.ToShip, desk.Ship},
		"partly shipped":               {nil, actions{pay, ship("MOKA", 1)}, orders.ToShip, desk.Ship},
		"shipped, wanting an invoice":  {nil, actions{pay, shipAll}, "", desk.Invoice},
		"shipped and invoiced":         {nil, actions{pay, shipAll, orders.IssueInvoice{}}, "", desk.Deliver},
		"all done":                     {nil, actions{pay, shipAll, orders.IssueInvoice{}, arrive}, "", ""},
		"cancelled":                    {nil, actions{orders.Cancel{}}, "", ""},
		"paid and cancelled":           {nil, actions{pay, orders.Cancel{}}, "", desk.Refund},
		"withdrawn from":               {setUp{withdrawn}, actions{pay}, orders.ToShip, desk.AcceptWithdrawal},
		"on delivery":                  {setUp{onDelivery}, nil, orders.ToShip, desk.Ship},
		"on delivery, shipped":         {setUp{onDelivery}, actions{shipAll}, orders.AwaitingPayment, desk.Pay},
		"an unpaid pickup":             {setUp{pickup}, nil, orders.AwaitingPayment, desk.Pay},
		"a paid pickup":                {setUp{pickup}, actions{pay}, orders.ForPickup, desk.Ship},
		"a pickup that is ready":       {setUp{pickup}, actions{pay, shipAll}, orders.ForPickup, desk.Deliver},
		"ready, to pay on the spot":    {setUp{pickup, onDelivery}, actions{shipAll}, orders.ForPickup, desk.Pay},
		"collected without paying":     {setUp{pickup, onDelivery}, actions{shipAll, arrive}, orders.AwaitingPayment, desk.Pay},
		"some goods wait":              {setUp{someWait}, actions{pay}, orders.ToShip, desk.Ship},
		"all goods wait":               {setUp{allWait}, actions{pay}, orders.OnBackorder, ""},
		"all wait, and one has come":   {setUp{allWait, cameIn}, actions{pay}, orders.OnBackorder, desk.Ship},
		"the rest waits after a first": {setUp{someWait}, actions{pay, orders.ShipReady{}}, orders.OnBackorder, ""},
	} {
		l := basket(t, true)
		for _, prepare := range c.setUp {
			prepare(l)
		}
		l.do(c.actions...)
		Equal(t, name+": queue", l.order.Queue(), c.queue)
		Equal(t, name+": next step", desk.Case{Order: l.order, Facts: l.facts}.NextStep(), c.next)
	}
}

func TestShipReadyShipsWhatIsThereAndATrackingCodeOnce(t *testing.T) {
	t.Parallel()
	tracked := func(code string) orders.ShipReady { return orders.ShipReady{Tracking: orders.Tracking{Code: code}} }
	l := basket(t, true)
	l.order.Lines[0].Waiting = 2
	l.do(orders.ShipReady{})
	Equal(t, "the first parcel", orders.ListUnits(l.order.LastShipment().Lines), "3 × Book")
	Equal(t, "with nothing in stock", l.try(orders.ShipReady{}), check.NothingInStock)

	l.do(tracked("A"))
	Equal(t, "its code comes later", []any{len(l.order.Shipments), l.order.LastShipment().Tracking.Code}, []any{1, "A"})
	Equal(t, "a second code for it", l.try(tracked("B")), check.NothingInStock)

	l.setStock("MOKA", 2)
	Equal(t, "the same file again, once goods have come", l.try(tracked("A")), check.DuplicateShipment)
	l.do(tracked("B"))
	Equal(t, "the second parcel", orders.ListUnits(l.order.LastShipment().Lines), "2 × Moka")
	Equal(t, "a third", l.try(tracked("C")), check.AlreadyShipped)
}

func TestPayInFullTakesWhatIsDue(t *testing.T) {
	t.Parallel()
	l := basket(t, true)
	l.do(orders.RecordPayment{Amount: 6_71}, orders.PayInFull{})
	Equal(t, "the second payment", l.order.Payments[1].Amount, 90_00)
	Equal(t, "again", l.try(orders.PayInFull{}), check.NothingDue)
	l.do(orders.Cancel{})
	Equal(t, "cancelled", l.try(orders.PayInFull{}), check.AlreadyCancelled)
}

func TestParcelsShareStockThatHasComeInAndCollectCashOnce(t *testing.T) {
	t.Parallel()
	var cases []desk.Case
	for number := range int64(3) {
		l := basket(t, true)
		l.order.Number = number + 1
		l.order.PaymentMethod = merchant.OnDelivery
		l.order.Lines[0].Waiting = 2
		if number > 0 {
			l.do(orders.ShipReady{})
		}
		l.setStock("MOKA", 3)
		cases = append(cases, desk.Case{Order: l.order, Facts: l.facts})
	}
	cancelled := basket(t, true)
	cancelled.do(orders.Cancel{})

	parcels, without, err := desk.Parcels(append(cases, desk.Case{Order: cancelled.order, Facts: cancelled.facts}))
	OK(t, err)
	var got []string
	for _, p := range parcels {
		got = append(got, fmt.Sprintf("%s | %s | %d %t", orders.ListUnits(p.Goods), orders.ListUnits(p.Later), p.Cash(), p.HasLeft))
	}
	Equal(t, "goods, later, cash, left", got, []string{
		"2 × Moka, 3 × Book |  | 9671 false", "1 × Moka | 1 × Moka | 0 false", "3 × Book | 2 × Moka | 9671 true",
	})
	Equal(t, "orders without a parcel", len(without), 1)
	Equal(t, "the pick list", desk.PickList(parcels[:2]), []desk.Pick{
		{SKU: "BOOK", Name: "Book", Quantity: 3, Shares: []desk.Share{{OrderNumber: 1, Quantity: 3}}},
		{SKU: "MOKA", Name: "Moka", Quantity: 3, Shares: []desk.Share{{OrderNumber: 1, Quantity: 2}, {OrderNumber: 2, Quantity: 1}}},
	})
}

func TestOnlyABuyerWhoOrderedHereIsMailed(t *testing.T) {
	t.Parallel()
	for name, c := range map[string]struct {
		email, channel      string
		shopMails, isMailed bool
	}{
		"an order of the shop": {"a@example.com", "", true, true},
		"mail is not set up":   {"a@example.com", "", false, false},
		"no email":             {"", "", true, false},
		"sold elsewhere":       {"a@example.com", "woocommerce", true, false},
	} {
		order := desk.Case{Facts: orders.Facts{MailsBuyers: c.shopMails}}
		order.Customer.Email = c.email
		order.Channel = c.channel
		Equal(t, name, order.MailsBuyer(), c.isMailed)
	}
}

func TestWhatAWithdrawalDoesToAskingForMoney(t *testing.T) {
	t.Parallel()
	open, handled := orders.Withdrawal{ID: "all"}, orders.Withdrawal{ID: "all", HandledAt: time.Unix(1, 0)}
	inWords := orders.Withdrawal{ID: "some", Goods: "the blue one"}
	for name, c := range map[string]struct {
		withdrawals         []orders.Withdrawal
		isAsked, isReminded bool
	}{
		"none":            {nil, true, true},
		"from all":        {[]orders.Withdrawal{open}, false, false},
		"from some goods": {[]orders.Withdrawal{inWords}, true, false},
		"dealt with":      {[]orders.Withdrawal{handled}, true, true},
	} {
		l := basket(t, true)
		l.order.DueOn, l.order.Customer.Email = "2001-01-01", "buyer@example.com"
		l.facts.MailsBuyers, l.facts.Withdrawals = true, c.withdrawals
		notAsked := desk.Case{Order: l.order, Facts: l.facts}.NotAsked()
		Equal(t, name+": all is asked for, nothing is", []bool{notAsked == 0, notAsked == l.order.Total}, []bool{c.isAsked, !c.isAsked})
		Equal(t, name+": reminded", l.order.Allows(orders.Remind{}, l.facts), c.isReminded)
	}
}
