package orders

import (
	"regexp"

	"semel/orders/check"
	"semel/orders/tax"
)

// Customer is who placed an order.
type Customer struct {
	Name  string
	Email string
}

// Address is where goods go. Postal codes are text: "00184" keeps its zeros.
type Address struct {
	Line1      string
	PostalCode string
	City       string
	Province   string
	Country    string // ISO 3166-1 alpha-2
}

// Details say whom an order is for.
type Details struct {
	Customer        Customer
	ShippingAddress Address
	Billing         Billing
}

// Check lists the malformed fields.
func (d Details) Check() (invalid check.Invalid) {
	invalid.Within("customer", d.Customer.check())
	invalid.Within("shipping_address", d.ShippingAddress.check())
	if d.Billing.Wanted() {
		invalid.Within("billing", d.Billing.check(d.BillingAddress().Country))
	}
	return invalid
}

// CheckTyped is Check for details that a person typed, and can still correct. An API caller's address is its own affair.
func (d Details) CheckTyped() check.Invalid {
	invalid := d.Check()
	invalid.Within("shipping_address", d.ShippingAddress.checkPostalCode())
	invalid.Within("billing.address", d.Billing.Address.checkPostalCode())
	return invalid
}

func (c Customer) check() (invalid check.Invalid) {
	invalid.Line("name", c.Name, check.MaxNameLength)
	invalid.Email("email", c.Email)
	return invalid
}

func (a Address) check() (invalid check.Invalid) {
	invalid.Line("line1", a.Line1, check.MaxNameLength)
	invalid.Line("postal_code", a.PostalCode, check.MaxPostalCodeLength)
	invalid.Line("city", a.City, check.MaxNameLength)
	invalid.OptionalLine("province", a.Province, check.MaxNameLength)
	invalid.Country("country", a.Country)
	return invalid
}

var italianPostalCode = regexp.MustCompile(`^\d{5}$`)

func (a Address) checkPostalCode() (invalid check.Invalid) {
	if a.Country == tax.Italy && !italianPostalCode.MatchString(a.PostalCode) {
		invalid.Add("postal_code", "must be five digits in Italy")
	}
	return invalid
}

func (a Address) checkTyped() check.Invalid { return append(a.check(), a.checkPostalCode()...) }

// Erasure says how far the erasure of an order's buyer has come. It is empty if none was asked for.
type Erasure string

// The stages.
const (
	ErasureWanted Erasure = "wanted" // it waits for what is under way
	ErasureDone   Erasure = "done"
)

// BuyerErased refuses what would need an erased buyer's data.
func BuyerErased(orderID string) *check.Refusal {
	return &check.Refusal{Code: check.Erased, OrderID: orderID, Detail: "This order's buyer has been erased."}
}

// unlessErased drops text that may lead to the buyer, once they were erased: nothing would erase it later.
func (o Order) unlessErased(text string) string {
	if o.Erasure == ErasureDone {
		return ""
	}
	return text
}
