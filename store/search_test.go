package store

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"time"

	. "semel/internal/testkit"
	"semel/orders"
	"semel/orders/calendar"
	"semel/orders/check"
	"semel/orders/party"
	"semel/store/orderdb"
)

// listed returns the numbers on all pages of a list.
func (s *shop) listed(filter orders.OrderFilter) (numbers []int64) {
	for paging := (Paging{Limit: 7}); ; {
		found := Must(s.Orders(s.t.Context(), filter, paging))
		for _, order := range found.Items {
			numbers = append(numbers, order.Number)
		}
		paging.Cursor = found.NextCursor
		if paging.Cursor == "" {
			return numbers
		}
	}
}

func passes(o orders.Order, f orders.OrderFilter) bool {
	return f.Period.Includes(o.CreatedAt) && (f.Status == "" || f.Status == o.Status) && (f.Payment == "" || f.Payment == o.PaymentStatus()) &&
		!slices.ContainsFunc(orders.SearchTerms(f.Search), func(term string) bool { return !strings.Contains(o.SearchText(), term) })
}

func TestTheIndexesFindWhatReadingEveryOrderWould(t *testing.T) {
	s, random := setup(t), rand.New(rand.NewPCG(8, 8))
	s.restock(1000)
	pick := func(from ...string) string { return from[random.IntN(len(from))] }
	const email = "a@example.com"
	customer := func() party.Customer {
		return party.Customer{Name: pick("Anna", "Li", "Niccolò", "李") + " " + pick("Rossi", "Rossini", `D"Or`, "Sirois"), Email: email}
	}
	var ids []string
	for i := range 120 {
		draft := Draft("MUG", 1)
		draft.Customer = customer()
		ids = append(ids, must(s, orderdb.PlaceOrder(draft)).ID)
		switch id := pick(ids...); random.IntN(6) {
		case 0:
			refusalOf(s, orderdb.Act(id, orders.Cancel{}))
		case 1:
			refusalOf(s, orderdb.Act(id, orders.RecordPayment{Amount: 4_90}))
		case 2:
			refusalOf(s, orderdb.Act(id, orders.Correction{Customer: check.Some(customer())}))
		}
		s.clock.Advance(time.Duration(random.IntN(100)-35) * time.Minute)
		if i%25 == 0 {
			OK(t, s.IndexOrders(t.Context()))
		}
	}
	var newestFirst []orders.Order
	for _, id := range slices.Backward(ids) {
		newestFirst = append(newestFirst, Must(s.Order(t.Context(), id)))
	}
	found := 0
	for range 300 {
		f := orders.OrderFilter{
			Search: pick("", "", "ROSSI", "ossin", "niccolo ross", "li", "r", "李", `d"or`, `" OR *`, "rois\x00anna", "sirossi"),
			Status: orders.Status(pick("", "", "open", "cancelled")), Payment: orders.PaymentStatus(pick("", "", "paid")),
		}
		for _, end := range []*time.Time{&f.Period.From, &f.Period.Until} {
			if random.IntN(3) == 0 {
				*end = newestFirst[random.IntN(len(ids))].CreatedAt
			}
		}
		var want []int64
		for _, order := range newestFirst {
			if passes(order, f) {
				want = append(want, order.Number)
			}
		}
		Equal(t, fmt.Sprintf("%+v", f), s.listed(f), want)
		found += min(len(want), 1)
	}
	Equal(t, "many filters find something", found > 100, true)
	Equal(t, "the last order that is indexed", s.books.Number(`select last_indexed from settings`), 101)
}

func TestInvoicesArePagedThroughTheirPeriod(t *testing.T) {
	s := setup(t)
	first := s.db.Now()
	s.trade()
	s.clock.Advance(time.Hour)
	s.trade()
	for want, period := range map[int]calendar.Period{6: {}, 3: {From: first, Until: s.db.Now()}, 0: {Until: first}} {
		seen := map[string]bool{}
		for paging, pages := (Paging{Limit: 1}), 0; pages == 0 || paging.Cursor != ""; pages++ {
			found := Must(s.Invoices(t.Context(), period, paging))
			for _, invoice := range found.Items {
				Equal(t, "seen before", seen[invoice.ID], false)
				seen[invoice.ID] = true
			}
			paging.Cursor = found.NextCursor
		}
		Equal(t, fmt.Sprint("documents in ", period), len(seen), want)
	}
}
