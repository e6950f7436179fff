package follower_test

import (
	"fmt"
	"net/http"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"semel/internal/practiceshop"
	. "semel/internal/shoptest"
	. "semel/internal/testkit"
	"semel/orders/channel"
	"semel/orders/check"
	"semel/orders/wire"
)

// The tests of this package are the suite that every kind of shop has to pass.

type (
	books = practiceshop.Books
	order = practiceshop.Order
)

func withEveryShop(t *testing.T, test func(t *testing.T, s *Shop, kind channel.Kind)) {
	t.Helper()
	t.Parallel()
	for _, kind := range channel.ShopKinds() {
		t.Run(string(kind), func(t *testing.T) {
			s := Serve(t)
			test(t, s, kind)
			s.WantVerified()
		})
	}
}

// sums spells what an order comes to.
func sums(o wire.Order) string {
	return fmt.Sprintf(
		"%s, %s: total %d, credited %d, paid %d, refunded %d",
		o.Status,
		o.FulfillmentStatus,
		o.Total,
		o.Credited,
		o.Paid,
		o.Refunded,
	)
}

func refundOneUnit(b *books, o *order) { b.Refund(o, map[uint64]int64{o.Lines[0].ID: 1}, 0) }

func TestTenAnnouncementsMakeOneOrderAndOneDocument(t *testing.T) {
	withEveryShop(t, func(t *testing.T, s *Shop, kind channel.Kind) {
		erp, _ := s.API.ConnectPracticeERP(t)
		mail, o := s.SendMail(), s.Outside(kind)
		id := o.Place(Mugs(3))
		o.Change(id, practiceshop.Pay)
		webhooks := o.TakeWebhooks()
		statuses := AtOnce(10, func(i int) int { return Must(webhooks[i%2].Send(t.Context(), o.HookURL())) })
		Equal(t, "answers", slices.Compact(statuses), []int{http.StatusOK})
		o.Send()
		s.AwaitOutbox()

		booked := o.Booked(id)
		Equal(t, "the order", sums(booked), "open, unfulfilled: total 2080, credited 0, paid 2080, refunded 0")
		Equal(t, "its VAT", ByRate(booked.VAT), ByRate([]wire.VAT{{Rate: "22", Net: 1705, Tax: 375}}))
		Equal(t, "its line", booked.Lines[0].Name, "Mug & saucer")
		Equal(t, "where it goes", booked.ShippingAddress.Line1+booked.ShippingAddress.Province, "Via Roma 1RM")
		Equal(t, "stock", s.Books.Stock("MUG"), 7)
		Equal(t, "stored webhooks", len(o.Events()), 2)
		Equal(t, "takings", s.Books.Number(`select sum(net + tax) from takings`), 2080)
		Equal(t, "documents", len(Must(erp.Documents(t.Context()))), 1)
		Equal(t, "mails to the buyer", mail.Subjects("buyer@example.com"), nil)
		s.Skip(400 * 24 * time.Hour)
		o.Send(webhooks...)
		Equal(t, "orders after the keys have expired", s.Books.Count("orders"), 1)
	})
}

func TestABadSignatureStoresNothing(t *testing.T) {
	withEveryShop(t, func(t *testing.T, s *Shop, kind channel.Kind) {
		o := s.Outside(kind)
		o.With(func(b *books) { b.HookSecret = "another" })
		o.Place(Mugs(1))
		Equal(t, "the answer", Must(o.TakeWebhooks()[0].Send(t.Context(), o.HookURL())), http.StatusUnauthorized)
		Equal(t, "events", o.Events(), nil)
	})
}

func TestWhicheverWebhooksArriveTheOrderEndsAsTheLastSays(t *testing.T) {
	withEveryShop(t, func(t *testing.T, s *Shop, kind channel.Kind) {
		o := s.Outside(kind)
		s.Stock(Product("MUG", 4_90, 1000))
		// All of it happens within a second or two, so the shop's clock seldom tells the states apart.
		for _, arrival := range [][]int{{0, 1, 2, 3, 4}, {4, 3, 2, 1, 0}, {4}, {0, 4, 2}, {2, 0, 3, 1, 4, 1}} {
			id := o.Place(Mugs(3))
			o.Change(id, practiceshop.Pay)
			o.Change(id, practiceshop.ShipAll)
			o.Change(id, refundOneUnit)
			o.Change(id, func(b *books, o *order) { b.Refund(o, nil, 1_00) })
			webhooks := o.TakeWebhooks()
			for _, i := range arrival {
				o.Send(webhooks[i])
			}
			booked := o.Booked(id)
			Equal(t, fmt.Sprint(arrival), sums(booked), "completed, shipped: total 2080, credited 590, paid 2080, refunded 590")
			Equal(t, "its records", s.Events(booked.ID), []string{
				"order.created", "order.paid", "order.shipped",
				"order.credit_recorded", "order.refunded", "order.credit_recorded", "order.refunded",
			})
		}
	})
}

func TestEditsCancellationsAndReopeningsAreFollowed(t *testing.T) {
	withEveryShop(t, func(t *testing.T, s *Shop, kind channel.Kind) {
		o := s.OutsideToAsk(kind)
		id := o.Place(Mugs(1))
		step := func(change func(*books, *order), want string, stock int64) {
			t.Helper()
			o.Change(id, change)
			o.Announce()
			Equal(t, "the order", sums(o.Booked(id)), want)
			Equal(t, "stock", s.Books.Stock("MUG"), stock)
		}
		step(func(_ *books, o *order) { o.Street = "Via Po 2" }, "open, unfulfilled: total 1100, credited 0, paid 0, refunded 0", 9)
		step(func(b *books, o *order) {
			o.Street = "Via Po 3"
			o.Lines[0].Quantity = 3
			o.Lines = append(o.Lines, practiceshop.Line{ID: b.NewID(), Name: "Oil", Quantity: 1, Price: 10_40, Rate: 4_00})
		}, "open, unfulfilled: total 3120, credited 0, paid 0, refunded 0", 7)
		step(practiceshop.Cancel, "cancelled, unfulfilled: total 3120, credited 3120, paid 0, refunded 0", 10)
		step(func(b *books, o *order) {
			o.CancelledAt = time.Time{}
			practiceshop.Pay(b, o)
		}, "open, unfulfilled: total 3120, credited 0, paid 3120, refunded 0", 7)
		step(refundOneUnit, "open, unfulfilled: total 3120, credited 490, paid 3120, refunded 490", 8)
		step(func(b *books, o *order) { b.Refund(o, nil, 26_30) }, "open, unfulfilled: total 3120, credited 3120, paid 3120, refunded 3120", 10)
		Equal(t, "the street", o.Booked(id).ShippingAddress.Line1, "Via Po 3")
		Equal(t, "orders to ship", s.Books.Count(`orders where queue != ''`), 0)
		Equal(t, "takings by rate", s.Books.Column(`select sum(net) || ' ' || sum(tax) from takings group by rate`), []string{"0 0", "0 0"})
	})
}

func TestWhatOnlyTheShopCanDoIsRefusedUntilTheOrderIsReleased(t *testing.T) {
	withEveryShop(t, func(t *testing.T, s *Shop, kind channel.Kind) {
		o := s.Outside(kind)
		id := o.Place(Mugs(2))
		o.Announce()
		path := "/orders/" + o.Booked(id).ID
		for what, body := range map[string]string{
			"payments": `{"amount": 1}`, "cancel": `{}`, "credits": `{"amount": 1}`, "refunds": `{"amount": 1}`,
			"edits": `{"lines": [{"sku": "MUG", "quantity": 1}]}`,
		} {
			WantProblem(t, s.API.Post(path+"/"+what, body), 422, "kept_by_channel")
		}
		WantProblem(t, s.API.Do("PATCH "+path, `{"note": "x"}`), 422, "kept_by_channel")
		Decode[wire.Order](t, s.API.Do("PATCH "+path, `{"billing": {"name": "Cliente Srl", "vat_id": "01234567897"}}`), 200)
		s.Skip(time.Second)
		o.Change(id, practiceshop.Pay)
		o.Announce()
		Equal(t, "invoice data that was given here", o.Booked(id).Billing.Name, "Cliente Srl")

		Equal(t, "released", Decode[wire.Order](t, s.API.Post(path+"/release", `{}`), 200).Released, true)
		o.Change(id, practiceshop.ShipAll)
		o.Announce()
		Equal(t, "events", o.Events(), []string{"applied", "applied", "ignored released"})
		Decode[wire.Order](t, s.API.Post(path+"/cancel", `{}`), 200)
	})
}

func TestWhatCannotBeBookedIsHeldAndTheRestIsIgnoredVisibly(t *testing.T) {
	withEveryShop(t, func(t *testing.T, s *Shop, kind channel.Kind) {
		o := s.Outside(kind, `"since": "2026-01-01T00:00:00Z"`)
		place := func(change func(*order)) uint64 {
			mugs := Mugs(1)
			change(&mugs)
			return o.Place(mugs)
		}
		place(func(o *order) { o.Currency = "USD" })
		place(func(o *order) { o.Status = "in-the-oven" })
		wrong := place(func(o *order) { o.Gap = 3 })
		rounded := place(func(o *order) { o.Gap = -1 })
		place(func(o *order) { o.IsTest = true })
		place(func(o *order) { o.CancelledAt = time.Now() })
		place(func(o *order) { o.PlacedAt = time.Date(2025, time.December, 31, 23, 59, 59, 0, time.UTC) })
		o.Announce()
		held := []string{"held other_currency", "held unknown_status", "held totals_disagree"}
		Equal(t, "events", o.Events(), append(held, "applied", "ignored test", "ignored cancelled", "ignored too_early"))
		Equal(t, "a total that is a cent off", o.Booked(rounded).Total, 1099)
		Equal(t, "bodies that are kept", s.Books.Count(`channel_events where body is not null`), 3)

		events := Decode[wire.List[wire.ChannelEvent]](t, s.API.Get(o.Path()+"/events?result=held"), 200).Data
		Decode[wire.ChannelEvent](t, s.API.Post(o.Path()+"/events/"+events[2].ID+"/retry", `{}`), 200)
		Decode[wire.ChannelEvent](t, s.API.Post(o.Path()+"/events/"+events[1].ID+"/dismiss", `{}`), 200)
		WantProblem(t, s.API.Post(o.Path()+"/events/"+events[1].ID+"/retry", `{}`), 422, "not_held")
		o.Change(wrong, func(_ *books, o *order) { o.Gap = 0 })
		o.Announce()
		Equal(t, "events afterwards", o.Events()[:3], []string{"held other_currency", "ignored dismissed", "ignored superseded"})
		Equal(t, "orders", s.Books.Count("orders"), 2)
	})
}

func TestAnEditAfterTheInvoiceAndADeletionAreHeld(t *testing.T) {
	withEveryShop(t, func(t *testing.T, s *Shop, kind channel.Kind) {
		s.Invoice(true)
		o, mugs := s.Outside(kind), Mugs(2)
		mugs.VATID = "it 012 345 678 97"
		mugs.PaidAt = time.Now()
		first := o.Place(mugs)
		o.Announce()
		Equal(t, "the VAT number", o.Booked(first).Billing.VATID, "IT01234567897")
		Equal(t, "invoices while that is off", s.Books.Count("invoices"), 0)

		Decode[wire.Channel](t, s.API.Do("PATCH "+o.Path(), `{"invoice_on_payment": true}`), 200)
		second := o.Place(mugs)
		o.Change(second, refundOneUnit)
		o.Change(second, func(_ *books, o *order) { o.Lines[0].Quantity++ })
		o.Change(first, func(_ *books, o *order) { o.IsDeleted = true })
		o.Announce()
		Equal(t, "documents", s.Books.Column(`select kind || ' ' || total from invoices`), []string{"invoice 1590", "credit_note 490"})
		Equal(t, "events", o.Events()[3:], []string{"held already_invoiced", "held deleted"})
		Equal(t, "the deleted order", o.Booked(first).Status, "open")
	})
}

func TestAPollFindsWhatNoWebhookHasToldAndWarns(t *testing.T) {
	withEveryShop(t, func(t *testing.T, s *Shop, kind channel.Kind) {
		s.Stock(Product("MUG", 4_90, 1000))
		mail, o := s.SendMail(), s.OutsideToAsk(kind)
		o.With(func(b *books) {
			b.Faults = practiceshop.Faults{IsWebhookOff: true, ThrottleEvery: 7, DropsHeader: true}
		})
		for i := range 130 {
			o.Place(Mugs(1))
			if i < 10 || i > 120 {
				s.Skip(time.Second) // The others fill pages within one second.
			}
		}
		if o.Shopify != nil {
			o.With(func(*books) { o.Shopify.Day++ })
		}
		o.Poll()
		Equal(t, "orders", s.Books.Count("orders"), 130)
		o.Poll()
		Equal(t, "events after a second poll", len(o.Events()), 130)
		Equal(t, "quiet at once", o.Standing().Quiet, false)

		s.Skip(20 * time.Minute)
		Equal(t, "quiet later", o.Standing().Quiet, true)
		OK(t, s.Store.RaiseAlerts(t.Context()))
		s.AwaitOutbox()
		Equal(t, "the owner is told", slices.Contains(mail.Subjects(OwnerEmail), "Gli ordini di "+string(kind)+" richiedono attenzione"), true)
		o.With(func(b *books) { b.Faults.IsWebhookOff = false })
		o.Place(Mugs(1))
		o.Announce()
		Equal(t, "quiet after a webhook", o.Standing().Quiet, false)
	})
}

func TestWebhooksWaitWhileTheShopCannotBeAsked(t *testing.T) {
	withEveryShop(t, func(t *testing.T, s *Shop, kind channel.Kind) {
		o := s.OutsideToAsk(kind)
		o.With(func(b *books) { b.Faults.IsDown = true })
		id := o.Place(Mugs(1))
		Equal(t, "the answer", Must(o.TakeWebhooks()[0].Send(t.Context(), o.HookURL())), http.StatusOK)
		Await(t, "the trouble is known", func() bool { return o.Standing().Trouble != nil })
		s.Restart()
		Equal(t, "events", o.Events(), []string{"pending"})
		o.With(func(b *books) { b.Faults.IsDown = false })
		Await(t, "the trouble has ended", func() bool { return o.Standing().Trouble == nil })
		Equal(t, "the total", o.Booked(id).Total, 1100)
		Equal(t, "credentials in the log", strings.Contains(s.Log(), practiceshop.Secret), false)
	})
}

func TestHistoryTakesNoStockAndGoesNowhereUnlessAsked(t *testing.T) {
	withEveryShop(t, func(t *testing.T, s *Shop, kind channel.Kind) {
		erp, destination := s.API.ConnectPracticeERP(t)
		since := func(days int) string {
			return fmt.Sprintf(`"since": %q`, time.Now().AddDate(0, 0, -days).Format(time.RFC3339))
		}
		o := s.OutsideToAsk(kind, since(0))
		placeAgo := func(days int) uint64 {
			mugs := Mugs(2)
			mugs.PlacedAt = time.Now().AddDate(0, 0, -days)
			mugs.PaidAt = mugs.PlacedAt
			return o.Place(mugs)
		}
		recent, older := placeAgo(5), placeAgo(50)
		placeAgo(500)
		o.Announce()
		Equal(t, "what is compared", o.Compare("history", "{"+since(10)+"}"), wire.ChannelComparison{Agreed: 1, Ignored: 2})
		o.Change(recent, refundOneUnit)
		o.Announce()
		Equal(t, "it is history, and followed", fmt.Sprint(o.Booked(recent).History, o.Booked(recent).Refunded), "true 490")
		Equal(t, "stock, takings, sales and deliveries",
			[]int64{s.Books.Stock("MUG"), s.Books.Count("takings"), s.Books.Count("sales"), s.Books.Count("deliveries")}, []int64{10, 0, 0, 0})

		o.Compare("history", "{"+since(100)+`, "take_stock": true, "send": true}`)
		s.AwaitOutbox()
		documents := Must(erp.Documents(t.Context()))
		Equal(t, "what the ERP has", len(documents) == 1 && documents[0].OrderID == o.Booked(older).ID, true)
		Equal(t, "stock and takings", []int64{s.Books.Stock("MUG"), s.Books.Count("takings")}, []int64{8, 0})
		s.API.Reconcile(t, destination.ID)
		Equal(t, "findings", s.Books.Count("findings"), 0)
	})
}

func TestTheDailyComparisonMendsWhatPollsMissAndFindsWhatIsGone(t *testing.T) {
	withEveryShop(t, func(t *testing.T, s *Shop, kind channel.Kind) {
		o := s.OutsideToAsk(kind)
		s.Skip(time.Second)
		_, silent, gone := o.Place(Mugs(1)), o.Place(Mugs(1)), o.Place(Mugs(1))
		o.Announce()
		s.Skip(time.Hour)
		o.Poll()
		// A plugin writes to the database, and so changes no date.
		o.With(func(b *books) {
			changed := b.Orders[silent]
			practiceshop.Pay(b, &changed)
			b.Orders[silent] = changed
			delete(b.Orders, gone)
		})
		s.Skip(24 * time.Hour)
		o.Poll()
		Await(t, "the comparison", func() bool { return o.Standing().Comparison != nil && o.Standing().Held == 1 })
		found := *o.Standing().Comparison
		Equal(t, "agreed and mended", []int64{found.Agreed, found.Mended}, []int64{1, 1})
		Equal(t, "paid", o.Booked(silent).Paid, 1100)
		Equal(t, "events", o.Events()[3:], []string{"applied", "held deleted"})
		o.Compare("comparison", `{}`)
		Equal(t, "events after another comparison", len(o.Events()), 5)
	})
}

func TestShippingHereMarksTheOrderThereOnceThoughAnswersAreLost(t *testing.T) {
	withEveryShop(t, func(t *testing.T, s *Shop, kind channel.Kind) {
		o := s.OutsideToAsk(kind)
		id := o.Place(Mugs(4))
		o.Change(id, practiceshop.Pay)
		o.Announce()
		ours := o.Booked(id).ID
		ship := func(body string) wire.Shipment {
			o.With(func(b *books) { b.Faults.LostAnswers = 2 })
			s.API.Act(t, ours, "shipments", body)
			s.AwaitOutbox()
			o.Announce()
			return *o.Booked(id).Shipment
		}
		ship(`{"lines": [{"sku": "MUG", "quantity": 1}], "carrier": "Poste", "tracking": "RR1IT"}`)
		Equal(t, "shipped there after a part", o.Order(id).IsShipped(), false)
		second := ship(`{"lines": [{"sku": "MUG", "quantity": 1}]}`)
		ship(`{"tracking": "RR3IT"}`)
		Decode[wire.Shipment](t, s.API.Do("PATCH /orders/"+ours+"/shipments/"+second.ID, `{"tracking": "RR2IT"}`), 200)
		s.AwaitOutbox()
		o.Announce()

		theirs := o.Order(id)
		Equal(t, "shipped there", theirs.IsShipped(), true)
		for _, code := range []string{"RR1IT", "RR2IT", "RR3IT"} {
			told := strings.Count(fmt.Sprint(theirs.Parcels), code)
			for _, note := range theirs.Notes {
				told += min(strings.Count(note, code), 1)
			}
			Equal(t, "how often the shop has "+code, told, 1)
		}
		// WooCommerce mails three codes and the completion. Shopify mails three parcels and the correction.
		o.With(func(b *books) { Equal(t, "mails", b.Mails, 4) })
		Equal(t, "events here", s.Events(ours), []string{
			"order.created", "order.paid", "order.partially_shipped", "order.partially_shipped", "order.shipped", "order.tracking_corrected",
		})
	})
}

func TestAnOrderOfTheMostLinesIsMarkedAsShippedThere(t *testing.T) {
	withEveryShop(t, func(t *testing.T, s *Shop, kind channel.Kind) {
		s.Stock(Product("MUG", 4_90, check.MaxLines))
		o := s.OutsideToAsk(kind)
		id := o.Place(order{Lines: slices.Repeat(Mugs(1).Lines, check.MaxLines)})
		o.Change(id, practiceshop.Pay)
		o.Announce()
		s.API.Act(t, o.Booked(id).ID, "shipments", `{}`)
		s.AwaitOutbox()
		Equal(t, "shipped there", o.Order(id).IsShipped(), true)
	})
}

func TestAnOrderThatWasCancelledThereIsNotMarkedAsShipped(t *testing.T) {
	withEveryShop(t, func(t *testing.T, s *Shop, kind channel.Kind) {
		o := s.OutsideToAsk(kind)
		id := o.Place(Mugs(1))
		o.Change(id, practiceshop.Pay)
		o.Announce()
		o.Change(id, practiceshop.Cancel)
		s.API.Act(t, o.Booked(id).ID, "shipments", `{}`)
		s.AwaitStates("parked")
		Equal(t, "parcels there", len(o.Order(id).Parcels), 0)
		o.Announce()
		Equal(t, "the order", sums(o.Booked(id)), "completed, shipped: total 1100, credited 1100, paid 1100, refunded 0")
		Equal(t, "alerts", o.Booked(id).Alerts, []wire.Alert{{Kind: "cancelled_after_shipping"}, {Kind: "money_to_return"}})
		Equal(t, "stock", s.Books.Stock("MUG"), 9)
	})
}

func TestAnErasureReachesWhatIsHeldAndNoWebhookUndoesIt(t *testing.T) {
	withEveryShop(t, func(t *testing.T, s *Shop, kind channel.Kind) {
		o, owner, mugs := s.Outside(kind), s.SetUp(), Mugs(1)
		mugs.Email = "Rare.Name@example.com"
		mugs.Street = "Vicolo Segreto 9"
		id := o.Place(mugs)
		mugs.Currency = "USD"
		o.Place(mugs)
		o.Announce()
		const asked = "?email=rare.name@example.com"
		file := Decode[wire.BuyerFile](t, owner.Visitor.Open("/admin/export/buyer"+asked), http.StatusOK)
		Equal(t, "orders, booked and not", []int{len(file.Orders), len(file.Unbooked)}, []int{1, 1})
		owner.Submit("/admin/personal-data"+asked, "/admin/personal-data")
		s.WantNotStored("Vicolo Segreto", "Rare.Name")

		o.Change(id, practiceshop.Pay)
		o.Change(id, func(_ *books, o *order) { o.Gap = 50 })
		o.Announce()
		Equal(t, "events", o.Events(), []string{"applied", "ignored erased", "applied", "held totals_disagree"})
		Equal(t, "paid, and still erased", fmt.Sprint(o.Booked(id).Paid, o.Booked(id).Customer), fmt.Sprint(1100, wire.Customer{}))
		Equal(t, "bodies", s.Books.Count(`channel_events where body is not null or email != ''`), 0)
	})
}

func TestAnOrderThatARestoreHasForgottenComesBackAsItself(t *testing.T) {
	withEveryShop(t, func(t *testing.T, s *Shop, kind channel.Kind) {
		erp, _ := s.API.ConnectPracticeERP(t)
		o := s.OutsideToAsk(kind)
		file := filepath.Join(t.TempDir(), "backup.db")
		OK(t, s.Store.Backup(t.Context(), file))
		id := o.Place(Mugs(1))
		o.Announce()
		s.AwaitOutbox()
		before := o.Booked(id)
		s.Restore(file, true)
		OK(t, s.Books.Exec(`update settings set waits_since = 0`))
		o.Poll()
		s.AwaitOutbox()
		Equal(t, "its id", o.Booked(id).ID, before.ID)
		Equal(t, "documents", len(Must(erp.Documents(t.Context()))), 1)
	})
}

func TestADisconnectedShopIsNeitherHeardNorTold(t *testing.T) {
	withEveryShop(t, func(t *testing.T, s *Shop, kind channel.Kind) {
		o := s.OutsideToAsk(kind)
		id := o.Place(Mugs(1))
		o.Announce()
		WantProblem(t, s.API.Post("/channels", fmt.Sprintf(`{"name": %[1]q, "kind": %[1]q}`, kind)), 422, "name_taken")
		WantProblem(t, s.API.Do("PATCH "+o.Path(), `{"url": "https://elsewhere.example.com"}`), 422, "password_needed")
		Equal(t, "the answer", s.API.Do("DELETE "+o.Path(), "").Status, http.StatusNoContent)
		o.Change(id, practiceshop.Pay)
		Equal(t, "a webhook", Must(o.TakeWebhooks()[0].Send(t.Context(), o.HookURL())), http.StatusUnauthorized)
		s.API.Act(t, o.Booked(id).ID, "shipments", `{}`)
		Equal(t, "deliveries", s.Books.Count("deliveries"), 0)

		o.Connect(&s.API, o.Credentials()).Poll()
		Equal(t, "the same order, once it is connected again", o.Booked(id).Paid, 1100)
	})
}
