package orders

import (
	"net/mail"
	"regexp"
	"slices"
	"strings"

	"golang.org/x/text/language"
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

// Details are what a buyer enters at the checkout.
type Details struct {
	Customer        Customer
	ShippingAddress Address
}

// CheckoutCountries are those that the storefront delivers to: the EU's members.
func CheckoutCountries() []string {
	return strings.Fields("AT BE BG CY CZ DE DK EE ES FI FR GR HR HU IE IT LT LU LV MT NL PL PT RO SE SI SK")
}

// Check lists the malformed fields.
func (d Details) Check() (invalid Invalid) {
	invalid.within("customer", d.Customer.check())
	invalid.within("shipping_address", d.ShippingAddress.check())
	return invalid
}

var italianPostalCode = regexp.MustCompile(`^\d{5}$`)

// CheckTyped is Check for details that a buyer typed, and can still correct.
// An API caller's address is its own affair, and may be anywhere.
func (d Details) CheckTyped() Invalid {
	invalid, address := d.Check(), d.ShippingAddress
	if !slices.Contains(CheckoutCountries(), address.Country) {
		invalid.Add("shipping_address.country", "is not a country that the shop delivers to")
	}
	if address.Country == "IT" && !italianPostalCode.MatchString(address.PostalCode) {
		invalid.Add("shipping_address.postal_code", "must be five digits in Italy")
	}
	return invalid
}

func (c Customer) check() (invalid Invalid) {
	invalid.line("name", c.Name, maxNameLength)
	invalid.email(c.Email)
	return invalid
}

func (v *Invalid) email(text string) {
	if v.line("email", text, maxEmailLength) && !isEmail(text) {
		v.Add("email", "must be an email address, such as buyer@example.com")
	}
}

// isEmail accepts a bare address at a domain with a dot, which catches "name@gmail".
func isEmail(text string) bool {
	parsed, err := mail.ParseAddress(text)
	return err == nil && parsed.Address == text && strings.Contains(text[strings.LastIndex(text, "@"):], ".")
}

func (a Address) check() (invalid Invalid) {
	invalid.line("line1", a.Line1, maxNameLength)
	invalid.line("postal_code", a.PostalCode, maxPostalCodeLength)
	invalid.line("city", a.City, maxNameLength)
	invalid.optionalLine("province", a.Province, maxNameLength)
	if !isCountry(a.Country) {
		invalid.Add("country", "must be an ISO 3166-1 code of two capital letters, such as IT")
	}
	return invalid
}

func isCountry(code string) bool {
	region, err := language.ParseRegion(code)
	return err == nil && region.IsCountry() && region.Canonicalize().String() == code
}
