// Package party holds who takes part in a sale: the customer, whom the invoice is for, the seller, and their addresses.
package party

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
	invalid.Within("shipping_address", d.ShippingAddress.CheckPostalCode())
	invalid.Within("billing.address", d.Billing.Address.CheckPostalCode())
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

// CheckPostalCode knows only the form of Italy's.
func (a Address) CheckPostalCode() (invalid check.Invalid) {
	if a.Country == tax.Italy && !italianPostalCode.MatchString(a.PostalCode) {
		invalid.Add("postal_code", "must be five digits in Italy")
	}
	return invalid
}

func (a Address) checkTyped() check.Invalid { return append(a.check(), a.CheckPostalCode()...) }
