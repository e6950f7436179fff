package shoptest

import (
	"fmt"
	"net/http"
	"strings"
	"testing"

	"semel/internal/testkit"
	"semel/orders/calendar"
	"semel/orders/catalogue"
	"semel/orders/wire"
	"semel/store/cataloguedb"
	"semel/store/settingsdb"
)

// SellTwoRates adds 100 of MOKA at 29.90 (22% VAT) and of BOOK at 13.33 (4%),
// the coupon TEN for 10%, and the shipping method "courier" at 6.90.
func (s *Shop) SellTwoRates() {
	s.Stock(testkit.Product("MOKA", 29_90, 100))
	book := testkit.Product("BOOK", 13_33, 100)
	book.VATRate.Value = 4_00
	s.Stock(book)
	Change(s, cataloguedb.SaveCoupon(catalogue.Coupon{Code: "TEN", Percent: 10_00}))
	courier := testkit.Post(6_90)
	courier.Code = "courier"
	Change(s, settingsdb.SaveShippingMethod(courier))
}

// PlaceBasket orders 2 MOKA and 3 BOOK with the coupon and the courier of [Shop.SellTwoRates], and any further members.
// With prices that include VAT, that comes to 96.71.
func (c Client) PlaceBasket(t testing.TB, members ...string) wire.Order {
	t.Helper()
	members = append(members, `"coupon": "TEN"`, `"shipping_method": "courier"`)
	body := OrderBodyWith("BOOK", 3, strings.Join(members, ", "))
	body = strings.Replace(body, `"lines": [`, `"lines": [{"sku": "MOKA", "quantity": 2}, `, 1)
	return Decode[wire.Order](t, c.Post("/orders", body), http.StatusCreated)
}

// Euros spells cents, as in "-26.91".
func Euros(cents int64) string { return fmt.Sprintf("%.2f", float64(cents)/100) }

// ByRate spells each rate's net and tax, as in "22%: 22.06 + 4.85".
func ByRate(rates []wire.VAT) string {
	var parts []string
	for _, vat := range rates {
		parts = append(parts, fmt.Sprintf("%s%%: %s + %s", vat.Rate, Euros(vat.Net), Euros(vat.Tax)))
	}
	return strings.Join(parts, ", ")
}

// Documents spells every invoice and credit note, oldest first, as in "credit_note 22%: 22.06 + 4.85".
func (s *Shop) Documents() (documents []string) {
	for _, id := range s.Books.Column(`select id from invoices order by number`) {
		invoice := Decode[wire.Invoice](s.t, s.API.Get("/invoices/"+id), http.StatusOK)
		documents = append(documents, invoice.Kind+" "+ByRate(invoice.VAT))
	}
	return documents
}

// Takings spells the takings of each day that has any, oldest first, as [ByRate] does.
func (s *Shop) Takings() (days []string) {
	var lastDay string
	for _, row := range testkit.Must(s.Store.Takings(s.t.Context(), calendar.Period{})) {
		text := ByRate([]wire.VAT{{Rate: row.Rate.String(), Net: row.Net, Tax: row.Tax}})
		if row.Date == lastDay {
			days[len(days)-1] += ", " + text
		} else {
			days = append(days, text)
		}
		lastDay = row.Date
	}
	return days
}
