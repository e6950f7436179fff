package party

import (
	"semel/orders/check"
	"semel/orders/tax"
)

// Seller is whom buyers contract with.
type Seller struct {
	Name         string
	Address      Address
	Email        string
	Phone        string
	VATID        string
	TaxCode      string
	Registration string // in the register of businesses: Italy's REA
}

// Tidy forgives spaces, letter case and a missing country prefix in the tax ids.
func (s Seller) Tidy() Seller {
	s.VATID = tax.TidyVATID(s.VATID, s.Address.Country)
	s.TaxCode = tax.CompactCode(s.TaxCode)
	return s
}

// Check lists the malformed fields.
func (s Seller) Check() (invalid check.Invalid) {
	invalid.Line("name", s.Name, check.MaxNameLength)
	invalid.Within("address", s.Address.checkTyped())
	invalid.Email("email", s.Email)
	invalid.OptionalLine("phone", s.Phone, check.MaxCodeLength)
	invalid.OptionalLine("registration", s.Registration, check.MaxNameLength)
	if s.Address.Country == tax.Italy {
		invalid.Line("vat_id", s.VATID, check.MaxCodeLength) // It has to stand on the home page.
	}
	tax.CheckIDs(&invalid, s.VATID, s.TaxCode, s.Address.Country)
	return invalid
}
