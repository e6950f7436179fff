package e2e

import (
	"net/http"
	"testing"

	"semel/internal/erptest"
	. "semel/internal/shoptest"
	. "semel/internal/testkit"
	"semel/orders"
	"semel/orders/wire"
)

const (
	business = `{"name": "Esempio Srl", "vat_id": "12345670017", `
	inBerlin = `"address": {"line1": "Weg 1", "postal_code": "10115", "city": "Berlin", "country": "DE"}}`
)

func (c *connected) orderBilled(email, billing string) wire.Order {
	c.t.Helper()
	body := `{"billing": ` + billing + "," + basket(email, orders.Item{SKU: "MUG", Quantity: 1})[1:]
	return Decode[wire.Order](c.t, c.API.Post("/orders", body), http.StatusCreated)
}

func TestConnectorGivesOdooWhatAnItalianInvoiceNeeds(t *testing.T) {
	odoo := erptest.Odoo(t, false)
	c := connectShop(t, Serve(t), odoo)
	wantBilled := func(what string, sale int, want erptest.Contact) {
		c.AwaitDeliveries()
		Equal(t, what, odoo.Billed()[sale], want)
	}
	correct := func(order wire.Order, billing string) {
		Decode[wire.Order](t, c.API.Do("PATCH /orders/"+order.ID, `{"billing": `+billing+"}"), http.StatusOK)
	}

	company := erptest.Contact{Name: "Esempio Srl", VAT: "IT12345670017", IsCompany: true, TaxCode: "12345670017", SDICode: "ABC1234"}
	first := c.orderBilled("office@example.com", business+`"tax_code": "12345670017", "sdi_code": "abc1234"}`)
	wantBilled("a new business", 0, company)
	c.orderBilled("stranger@example.com", business+`"sdi_code": "ZZZ9999", "pec": "e@pec.example.it"}`)
	company.PEC = "e@pec.example.it"
	wantBilled("a later order fills only what is empty", 1, company)
	correct(first, business+`"sdi_code": "ABC1235"}`)
	company.SDICode = "ABC1235"
	wantBilled("a correction replaces", 0, company)

	private := c.orderBilled("a@example.com", `{"name": "Test Buyer", "tax_code": "RSSMRA80A01H501U"}`)
	wantBilled("a private buyer", 2, erptest.Contact{Name: "Test Buyer", TaxCode: "RSSMRA80A01H501U"})
	correct(private, business+`"sdi_code": "ABC1235"}`)
	wantBilled("who then wants the invoice for the business", 2, company)
	c.orderBilled("b@example.com", `{"name": "Mario Rossi", "tax_code": "RSSMRA80A01H501U"}`)
	wantBilled("a buyer does not get another's tax code", 3, erptest.Contact{Name: "Test Buyer"})
	c.orderBilled("c@example.com", `{"name": "Muster GmbH", "vat_id": "DE123456788", "tax_code": "12/345", `+inBerlin)
	wantBilled("a foreign business", 4, erptest.Contact{Name: "Muster GmbH", VAT: "DE123456788", IsCompany: true})
}

func TestConnectorSuitsAnOdooOutsideItalyAndHeedsItsVATCheck(t *testing.T) {
	odoo := erptest.Odoo(t, false)
	odoo.RemoveItaly()
	c := connectShop(t, Serve(t), odoo)
	c.orderBilled("office@example.com", business+`"sdi_code": "ABC1234"}`)
	c.AwaitDeliveries()
	c.orderBilled("c@example.com", `{"name": "Muster GmbH", "vat_id": "DE123456789", `+inBerlin)
	c.awaitParked(c.SetUp(), "DE123456789 is not valid")
	Equal(t, "the billed", odoo.Billed(), []erptest.Contact{{Name: "Esempio Srl", VAT: "IT12345670017", IsCompany: true}})
}

func TestConnectorSaysThatAnOldOdooIsNotSupported(t *testing.T) {
	const path = "/admin/connect-erp/odoo"
	s := Serve(t)
	owner := s.SetUp()
	for series, words := range map[string]string{
		"17.0":      "This is Odoo 17.0, which Semel does not support",
		"18.0":      "This is Odoo 18.0, which Semel does not support",
		"saas~18.2": "This is Odoo saas~18.2, which Semel does not support",
		"19.0":      "not at that address",
	} {
		owner.Submit(path, path, "url", erptest.OldOdoo(t, series), "password", erptest.Password).WantText(t, words)
	}
	Equal(t, "destinations", s.Books.Count("destinations"), 0)
}
