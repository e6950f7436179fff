package templates

import (
	"net/url"
	"strings"

	"semel/orders/check"
	"semel/orders/checkout"
	"semel/orders/party"
)

// The names of the details form's checkboxes, and the prefix of its billing fields.
const (
	InvoiceField      = "invoice"
	OtherAddressField = "other_address"
	BillingPrefix     = "billing_"
)

// DetailsForm is the checkout's form, as it was last filled in.
type DetailsForm struct {
	Review   checkout.Review
	Values   url.Values
	Mistakes check.Invalid // by the names of the form's fields
}

// DetailsValues fills a form with details that were stored.
func DetailsValues(d party.Details) url.Values {
	b := d.Billing
	values := url.Values{
		"name":                 {d.Customer.Name},
		"email":                {d.Customer.Email},
		BillingPrefix + "name": {b.Name},
		"vat_id":               {b.VATID},
		"tax_code":             {b.TaxCode},
		"pec":                  {b.PEC},
	}
	if b.HasSDICode() {
		values.Set("sdi_code", b.SDICode)
	}
	if b.Wanted() {
		values.Set(InvoiceField, "true")
	}
	if b.Address != (party.Address{}) {
		values.Set(OtherAddressField, "true")
	} else {
		b.Address.Country = d.ShippingAddress.Country
	}
	for prefix, a := range map[string]party.Address{"": d.ShippingAddress, BillingPrefix: b.Address} {
		values.Set(prefix+"line1", a.Line1)
		values.Set(prefix+"postal_code", a.PostalCode)
		values.Set(prefix+"city", a.City)
		values.Set(prefix+"province", a.Province)
		values.Set(prefix+"country", a.Country)
	}
	return values
}

// field is one input of the form.
type field struct {
	name         string
	inputType    string
	autocomplete string
	optional     bool // not marked as required, which a field that can be hidden must never be
}

// mistake words a field's first mistake, or returns "".
func (form DetailsForm) mistake(f Frame, name string) string {
	mistake, found := form.Mistakes.Find(name)
	own := "mistake." + strings.TrimPrefix(name, BillingPrefix)
	switch {
	case !found:
		return ""
	case mistake.Fault == check.Malformed && f.Has(own):
		return f.T(own)
	default:
		return f.T("mistake." + string(mistake.Fault))
	}
}
