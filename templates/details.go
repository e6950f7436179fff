package templates

import (
	"net/url"
	"strings"

	"semel/orders"
	"semel/orders/check"
	"semel/orders/checkout"
)

// The checkboxes of a form of details, and what the names of an invoice's own address start with.
const (
	InvoiceField      = "invoice"
	OtherAddressField = "other_address"
	BillingPrefix     = "billing_"
)

// DetailsForm is the checkout's form, as it was last filled in.
type DetailsForm struct {
	Review   checkout.Review
	Values   url.Values
	Mistakes check.Invalid // by the form's names
}

// DetailsValues fills a form with details that were stored.
func DetailsValues(d orders.Details) url.Values {
	b := d.Billing
	values := url.Values{"name": {d.Customer.Name}, "email": {d.Customer.Email}, BillingPrefix + "name": {b.Name}, "vat_id": {b.VATID}, "tax_code": {b.TaxCode}, "pec": {b.PEC}}
	if b.HasSDICode() {
		values.Set("sdi_code", b.SDICode)
	}
	if b.Wanted() {
		values.Set(InvoiceField, "true")
	}
	if b.Address != (orders.Address{}) {
		values.Set(OtherAddressField, "true")
	} else {
		b.Address.Country = d.ShippingAddress.Country
	}
	for prefix, a := range map[string]orders.Address{"": d.ShippingAddress, BillingPrefix: b.Address} {
		for name, value := range map[string]string{"line1": a.Line1, "postal_code": a.PostalCode, "city": a.City, "province": a.Province, "country": a.Country} {
			values.Set(prefix+name, value)
		}
	}
	return values
}

// field is one input of the form.
type field struct {
	name         string
	inputType    string
	autocomplete string
	optional     bool // to the browser: one that may be folded away cannot be required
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
