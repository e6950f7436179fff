package customer_test

import (
	"strings"
	"testing"
	"time"

	. "semel/internal/testkit"
	"semel/orders/check"
	"semel/orders/customer"
	"semel/orders/party"
)

func TestAMergeKeepsWhatARecordHasAndFillsItsGaps(t *testing.T) {
	kept := customer.Customer{ID: "a", Notes: "Closed on Mondays", Terms: customer.Terms{PaymentDays: 30}, Details: Details()}
	other := customer.Customer{ID: "b", Notes: "Back door", Terms: customer.Terms{PriceList: "bars", PaymentDays: 60}}
	other.Details.Customer = party.Customer{Name: "Other", Email: "Other@example.com", Phone: "06 5555 0100"}
	merged := Must(kept.Merge(other))
	Equal(t, "contact", merged.Details.Customer, party.Customer{Name: kept.Name(), Email: kept.Email(), Phone: "06 5555 0100"})
	Equal(t, "emails", merged.Emails(), []string{kept.Email(), "other@example.com"})
	Equal(t, "terms", merged.Terms, customer.Terms{PriceList: "bars", PaymentDays: 30})
	Equal(t, "notes", merged.Notes, "Closed on Mondays\n\nBack door")
	_, err := kept.Merge(kept)
	Equal(t, "with itself", CodeOf(err), check.SameCustomer)

	other.Notes = strings.Repeat("è", check.MaxNoteLength-len(kept.Notes+"\n\n"))
	Equal(t, "notes that just fit", Must(kept.Merge(other)).Notes, kept.Notes+"\n\n"+other.Notes)
	other.Notes += "!"
	_, err = kept.Merge(other)
	Equal(t, "notes that do not fit", CodeOf(err), check.NotesTooLong)
}

func TestAnInvoiceDoesNotFollowTheGoodsElsewhere(t *testing.T) {
	known := customer.Customer{Details: Details().WithBilling(party.Billing{Name: "Bar Srl", VATID: "01234567897"})}
	elsewhere := party.Address{Line1: "Via Po 2", PostalCode: "10124", City: "Torino", Country: "IT"}
	filled := known.Fill(party.Details{ShippingAddress: elsewhere})
	Equal(
		t,
		"addresses",
		[]party.Address{filled.ShippingAddress, filled.BillingAddress()},
		[]party.Address{elsewhere, Details().ShippingAddress},
	)
	Equal(t, "with nothing given", known.Fill(party.Details{}), known.Details)
}

func TestLinksAreRationedAndALiveOneStays(t *testing.T) {
	start := time.Date(2026, 3, 1, 9, 0, 0, 0, time.UTC)
	first, _ := customer.Link{}.Request("it", start)
	_, isDue := first.Request("it", start.Add(59*time.Second))
	Equal(t, "too soon", isDue, false)
	second, _ := first.Request("it", start.Add(time.Minute))
	Equal(t, "the token of a second request", second.Token, first.Token)
	Equal(t, "live", []bool{first.IsLive(start.Add(29 * time.Minute)), first.IsLive(start.Add(30 * time.Minute))}, []bool{true, false})
	link, mailed := first, 1
	for hour := 1; hour < 24; hour++ {
		if link, isDue = link.Request("it", start.Add(time.Duration(hour)*time.Hour)); isDue {
			mailed++
		}
	}
	Equal(t, "links in a day", mailed, 10)
	Equal(t, "an expired token is replaced", link.Token != first.Token, true)
}
