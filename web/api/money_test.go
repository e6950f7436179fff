package api_test

import (
	"fmt"
	"net/http"
	"slices"
	"strings"
	"testing"
	"time"

	. "semel/internal/shoptest"
	. "semel/internal/testkit"
	"semel/orders"
	"semel/orders/check"
	"semel/orders/merchant"
	"semel/orders/party"
	"semel/orders/wire"
	"semel/store/settingsdb"
)

func TestARefundIsUniqueAndRestocksWhatItNames(t *testing.T) {
	s := Serve(t)
	id := s.API.PlaceWith(t, 5, BillingMember).ID
	path := "/orders/" + id + "/refunds"
	WantProblem(t, s.API.Post(path, `{"amount": 1}`), 422, "refund_exceeds_payment")
	s.API.Act(t, id, "payments", `{"amount": 5000}`)
	const body = `{"amount": 2000, "reference": "RMA-1", "restock": [{"sku": "MUG", "quantity": 2}]}`
	refund := Decode[wire.Refund](t, s.API.Post(path, body), http.StatusCreated)
	Equal(t, "the existing one", WantProblem(t, s.API.Post(path, body), 422, "duplicate_refund").RefundID, refund.ID)
	WantProblem(t, s.API.Post(path, `{"amount": 1, "restock": [{"sku": "MUG", "quantity": 4}]}`), 422, "restock_exceeds_order")
	Equal(t, "stock", s.Books.Stock("MUG"), 7)
	Equal(t, "status", s.Order(id).PaymentStatus(), orders.PartiallyRefunded)

	AtOnce(10, func(int) Response { return s.API.Post(path, `{"amount": 1000}`) })
	Equal(t, "refunds", len(Decode[wire.List[wire.Refund]](t, s.API.Get(path), http.StatusOK).Data), 4)
	Equal(t, "status in the end", s.Order(id).PaymentStatus(), orders.Refunded)
	s.API.Act(t, id, "cancel", "{}")
	Equal(t, "stock in the end", s.Books.Stock("MUG"), 10)
}

func TestFiftyInvoicesAtOnceAreOneToFifty(t *testing.T) {
	s := Serve(t)
	s.Stock(Product("MUG", 10_00, 50))
	ids := AtOnce(50, func(int) string { return s.API.PlaceWith(t, 1, BillingMember).ID })
	WantProblem(t, s.API.Post("/orders/"+ids[0]+"/invoice", "{}"), 422, "invoiced_by_erp")
	s.Invoice(false)
	answers := AtOnce(100, func(i int) Response { return s.API.Post("/orders/"+ids[i/2]+"/invoice", "{}") })
	for pair := range slices.Chunk(answers, 2) {
		slices.SortFunc(pair, func(a, b Response) int { return a.Status - b.Status })
		issued := Decode[wire.Invoice](t, pair[0], http.StatusCreated)
		Equal(t, "the existing one", WantProblem(t, pair[1], 422, "already_invoiced").InvoiceID, issued.ID)
	}
	numbers := s.Books.Column(`select concat_ws(' ', count(distinct sequence), min(sequence), max(sequence)) from invoices`)
	Equal(t, "numbers", numbers, []string{"50 1 50"})
}

func TestTheSeriesHasNoHolesAndTurnsWithTheShopsYear(t *testing.T) {
	s := Serve(t)
	s.Invoice(false)
	s.Skip(time.Until(time.Date(2026, time.December, 31, 22, 30, 0, 0, time.UTC)))
	issue := func(members string) Response {
		return s.API.Post("/orders/"+s.API.PlaceWith(t, 1, members).ID+"/invoice", "{}")
	}
	number := func() string { return Decode[wire.Invoice](t, issue(BillingMember), http.StatusCreated).Number }
	Equal(t, "the first", number(), "1/2026")
	WantProblem(t, issue(`"external_ref": "no tax id"`), 422, "billing_missing")
	OK(t, s.Books.Exec(`create trigger crash before insert on events when new.type = 'order.invoiced'
		begin select raise(abort, 'crash'); end`))
	WantProblem(t, issue(BillingMember), 500, "internal_error")
	OK(t, s.Books.Exec(`drop trigger crash`))
	Equal(t, "the next", number(), "2/2026")
	s.Skip(time.Hour)
	Equal(t, "at 23:30 UTC", number(), "1/2027")

	for _, statement := range []string{
		`update invoices set total = 1`, `delete from invoices`, `insert or replace into invoices select * from invoices`,
		`insert into invoices select 9, 'x', 2, kind, year, 9, total, document, issued_at from invoices limit 1`,
	} {
		Equal(t, statement+" is refused", strings.Contains(fmt.Sprint(s.Books.Exec(statement)), "an invoice"), true)
	}
}

func TestCreditNotesUndoAnInvoiceToTheCent(t *testing.T) {
	s := Serve(t)
	s.Invoice(true)
	s.Stock(Product("MUG", 4_90, 10))
	id, unasked := s.API.PlaceWith(t, 4, BillingMember).ID, s.API.Place(t).ID
	s.API.Act(t, unasked, "payments", `{"amount": 490}`)
	s.API.Act(t, id, "payments", `{"amount": 1960}`)
	pdf := s.API.Get("/invoices/" + s.Order(id).InvoiceID + "/pdf")
	s.API.Act(t, id, "refunds", `{"amount": 490}`)
	s.API.Act(t, id, "cancel", "{}")
	s.API.Act(t, id, "refunds", `{"amount": 1470}`)

	var documents []string
	for _, i := range Decode[wire.List[wire.Invoice]](t, s.API.Get("/invoices"), http.StatusOK).Data {
		documents = append(documents, fmt.Sprint(strings.Split(i.Number, "/")[0], " ", i.VAT[0].Net, i.VAT[0].Tax))
	}
	Equal(t, "documents", documents, []string{"NC2 1205 265", "NC1 402 88", "1 1607 353"})
	Change(s, settingsdb.EditSettings(merchant.SettingsEdit{Country: check.Some("DE"), Seller: check.Some(party.Seller{Name: "Another"})}))
	Equal(t, "the invoice is as it was", s.API.Get("/invoices/"+s.Order(id).InvoiceID+"/pdf").Body == pdf.Body, true)
	Equal(t, "its type", pdf.Header.Get("Content-Type"), "application/pdf")

	guest := NewVisitor(s.URL)
	Equal(t, "from its own order's page, and from another's", []int{
		guest.Open(s.PagePath(id) + "/invoices/" + s.Order(id).InvoiceID).Status,
		guest.Open(s.PagePath(unasked) + "/invoices/" + s.Order(id).InvoiceID).Status,
	}, []int{200, 404})
}
