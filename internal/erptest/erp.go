// Package erptest runs the ERPs that the connectors are tested against: a real
// Tryton, and a fake of Odoo.
package erptest

import (
	"math"

	"semel/orders/integration"
)

// Password is that of the user whom Semel signs in as.
const Password = "Quick-Fox-9"

// Codes are those of the products that each ERP sells.
var Codes = []string{"MUG", "PEN", "OIL", "BOOK"}

// allCodes has those for shipping and discounts too.
var allCodes = append([]string{integration.ShippingSKU, integration.DiscountSKU}, Codes...)

// ERP sells the [Codes] in euros, and has taxes of 22, 10 and 4 per cent.
type ERP interface {
	Connection() Connection
	// Sales returns all of them, oldest first.
	Sales() []Sale
	// Customers counts those with an email address, in any letter case.
	Customers(email string) int
	// Delete removes a sale, as a person would.
	Delete(number string)
	// Refer overwrites a sale's reference, as a person would.
	Refer(number, reference string)
	// RefuseSales makes the ERP answer a new sale with 200 and a refusal, or stop doing so.
	RefuseSales(refuse bool)
}

// Connection is what Semel is told about an ERP, and what its calls are named.
type Connection struct {
	Kind, URL, Database, User string

	Taxes                      map[string]int64 // by rate
	CreateSale, CreateCustomer string
}

// State is how far a sale has come.
type State string

// The states.
const (
	Quotation State = "quotation"
	Confirmed State = "confirmed"
	Cancelled State = "cancelled"
)

// Sale is a sale as a person sees it in the ERP.
type Sale struct {
	Number, Reference string
	State             State
	Street            string
	Total             int64
	Note              string
}

func cents(euros float64) int64 { return int64(math.Round(euros * 100)) }
