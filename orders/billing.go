package orders

import (
	"cmp"
	"regexp"
	"strings"
	"unicode"
)

// The recipient codes of a buyer who has none.
const (
	noSDICode      = "0000000"
	foreignSDICode = "XXXXXXX"
)

// Billing is whom an invoice is for. The zero value asks for none.
type Billing struct {
	Name    string
	VATID   string // with its country's prefix
	TaxCode string // Italy's codice fiscale
	SDICode string // where Italy's exchange system delivers the invoice
	PEC     string
	Address Address // zero if it is the shipping address
}

// Wanted reports whether the buyer has asked for an invoice.
func (b Billing) Wanted() bool { return b != Billing{} }

// HasSDICode reports whether the buyer has a recipient code of their own.
func (b Billing) HasSDICode() bool {
	return b.SDICode != "" && b.SDICode != noSDICode && b.SDICode != foreignSDICode
}

// BillingAddress returns the address that an invoice bears.
func (d Details) BillingAddress() Address { return cmp.Or(d.Billing.Address, d.ShippingAddress) }

// WithBilling asks for an invoice. It forgives spaces, letter case and a missing country prefix.
func (d Details) WithBilling(b Billing) Details {
	country := cmp.Or(b.Address, d.ShippingAddress).Country
	b.VATID, b.TaxCode, b.SDICode = tidyVATID(b.VATID, country), compact(b.TaxCode), cmp.Or(compact(b.SDICode), noSDICode)
	if country == Italy && strings.HasPrefix(b.TaxCode, Italy) && isPartitaIVA(b.TaxCode[2:]) {
		b.TaxCode = b.TaxCode[2:]
	}
	if country != Italy && b.SDICode == noSDICode {
		b.SDICode = foreignSDICode
	}
	d.Billing = b
	return d
}

var sdiCodePattern = regexp.MustCompile(`^[A-Z0-9]{7}$`)

func (b Billing) check(country string) (invalid Invalid) {
	invalid.line("name", b.Name, maxNameLength)
	invalid.taxIDs(b.VATID, b.TaxCode, country)
	if country == Italy && b.VATID == "" && b.TaxCode == "" {
		invalid = append(invalid, FieldError{"tax_code", NoTaxID, "is required if there is no vat_id"})
	}
	if !sdiCodePattern.MatchString(b.SDICode) {
		invalid.Add("sdi_code", "must be seven letters or digits")
	}
	if b.PEC != "" {
		invalid.email("pec", b.PEC)
	}
	if b.Address != (Address{}) {
		invalid.within("address", b.Address.check())
	}
	return invalid
}

// compact spells a code without what people put in to read it.
func compact(code string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsSpace(r) || r == '.' || r == '-' {
			return -1
		}
		return unicode.ToUpper(r)
	}, code)
}

var (
	vatIDPattern = regexp.MustCompile(`^[A-Z]{2}[A-Z0-9+*]{2,13}$`)
	vatIDPrefix  = regexp.MustCompile(`^[A-Z]{2}`)
	elevenDigits = regexp.MustCompile(`^\d{11}$`)
	// Where two people would share a code, letters stand in for its digits.
	personalCode = regexp.MustCompile(`^[A-Z]{6}[0-9L-NP-V]{2}[ABCDEHLMPRST][0-9L-NP-V]{2}[A-Z][0-9L-NP-V]{3}[A-Z]$`)
)

func tidyVATID(id, country string) string {
	if id = compact(id); id == "" || vatIDPrefix.MatchString(id) {
		return id
	}
	return strings.Replace(country, "GR", "EL", 1) + id
}

// taxIDs verifies the check digits of Italian ids, and only the form of others.
func (v *Invalid) taxIDs(vatID, taxCode, country string) {
	if number, italian := strings.CutPrefix(vatID, Italy); vatID != "" && (!vatIDPattern.MatchString(vatID) || (italian && !isPartitaIVA(number))) {
		v.Add("vat_id", "must be a VAT number; an Italian one has 11 digits, the last of which checks the others")
	}
	if v.optionalLine("tax_code", taxCode, maxTaxCodeLength) && taxCode != "" && country == Italy && !isPartitaIVA(taxCode) && !isPersonalCode(taxCode) {
		v.Add("tax_code", "must be a codice fiscale of 16 characters or 11 digits, the last of which checks the others")
	}
}

// isPartitaIVA applies Luhn's check.
func isPartitaIVA(number string) bool {
	if !elevenDigits.MatchString(number) || strings.HasPrefix(number, "0000000") {
		return false
	}
	var sum int
	for i, character := range number {
		value := int(character-'0') * (1 + i%2)
		sum += value/10 + value%10
	}
	return sum%10 == 0
}

// oddPlaceValues are what A to Z, and 0 to 9 like A to J, count in a codice fiscale's first, third and so on place.
var oddPlaceValues = [26]int{1, 0, 5, 7, 9, 13, 15, 17, 19, 21, 2, 4, 18, 20, 11, 3, 6, 8, 12, 14, 16, 10, 22, 25, 24, 23}

func isPersonalCode(code string) bool {
	if !personalCode.MatchString(code) {
		return false
	}
	var sum int
	for i, character := range code[:15] {
		value := int(character - 'A')
		if unicode.IsDigit(character) {
			value = int(character - '0')
		}
		if i%2 == 0 {
			value = oddPlaceValues[value]
		}
		sum += value
	}
	return int(code[15]-'A') == sum%26
}
