package orders

import (
	"net/mail"
	"regexp"
	"strings"
	"sync"

	"github.com/bojanz/currency"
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

// Details say whom an order is for.
type Details struct {
	Customer        Customer
	ShippingAddress Address
	Billing         Billing
}

// Italy is the one country whose addresses and tax ids are checked closely.
const Italy = "IT"

// EUCountries returns the members of the European Union.
func EUCountries() []string {
	return strings.Fields("AT BE BG CY CZ DE DK EE ES FI FR GR HR HU IE IT LT LU LV MT NL PL PT RO SE SI SK")
}

// Countries returns every country's code.
var Countries = sync.OnceValue(func() (codes []string) {
	for first := 'A'; first <= 'Z'; first++ {
		for second := 'A'; second <= 'Z'; second++ {
			if code := string(first) + string(second); isCountry(code) {
				codes = append(codes, code)
			}
		}
	}
	return codes
})

// Check lists the malformed fields.
func (d Details) Check() (invalid Invalid) {
	invalid.within("customer", d.Customer.check())
	invalid.within("shipping_address", d.ShippingAddress.check())
	if d.Billing.Wanted() {
		invalid.within("billing", d.Billing.check(d.BillingAddress().Country))
	}
	return invalid
}

// CheckTyped is Check for details that a person typed, and can still correct. An API caller's address is its own affair.
func (d Details) CheckTyped() Invalid {
	invalid := d.Check()
	invalid.within("shipping_address", d.ShippingAddress.checkPostalCode())
	invalid.within("billing.address", d.Billing.Address.checkPostalCode())
	return invalid
}

func (c Customer) check() (invalid Invalid) {
	invalid.line("name", c.Name, maxNameLength)
	invalid.email("email", c.Email)
	return invalid
}

func (v *Invalid) email(field, text string) {
	if v.line(field, text, maxEmailLength) && !isEmail(text) {
		v.Add(field, "must be an email address, such as buyer@example.com")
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
	invalid.country("country", a.Country)
	return invalid
}

var italianPostalCode = regexp.MustCompile(`^\d{5}$`)

func (a Address) checkPostalCode() (invalid Invalid) {
	if a.Country == Italy && !italianPostalCode.MatchString(a.PostalCode) {
		invalid.Add("postal_code", "must be five digits in Italy")
	}
	return invalid
}

func (a Address) checkTyped() Invalid { return append(a.check(), a.checkPostalCode()...) }

func (v *Invalid) country(field, code string) {
	if !isCountry(code) {
		v.Add(field, "must be an ISO 3166-1 code of two capital letters, such as IT")
	}
}

func isCountry(code string) bool {
	region, err := language.ParseRegion(code)
	_, hasCurrency := currency.ForCountryCode(code) // One that has none has ceased to exist.
	return err == nil && hasCurrency && region.IsCountry() && region.Canonicalize().String() == code
}
