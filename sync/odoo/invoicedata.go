package odoo

import (
	"context"
	"encoding/json"
	"maps"
	"slices"
	"strings"

	"semel/orders/party"
	"semel/orders/tax"
)

// updatePolicy says what becomes of the invoice data that a contact has already.
type updatePolicy int

const (
	// adding fills empty fields only. Anybody can order under a customer's VAT number, and must not redirect their invoices.
	adding updatePolicy = iota
	// replacing is for a correction, which the shop itself has made.
	replacing
)

// invoiceValues returns what Odoo makes an electronic invoice from.
func invoiceValues(buyer party.Details) arguments {
	billing, values := buyer.Billing, arguments{}
	if billing.VATID != "" {
		values["is_company"] = true
	}
	if buyer.BillingAddress().Country != tax.Italy {
		return values // Odoo would refuse another country's tax code.
	}
	if billing.TaxCode != "" {
		values["l10n_it_codice_fiscale"] = billing.TaxCode
	}
	if billing.HasSDICode() {
		values["l10n_it_pa_index"] = billing.SDICode
	}
	if billing.PEC != "" {
		values["l10n_it_pec_email"] = billing.PEC
	}
	return values
}

// noteInvoiceData starts from what the contact holds, so that it also completes one that an attempt has only just created.
func (b books) noteInvoiceData(ctx context.Context, contact int64, buyer party.Details, policy updatePolicy) error {
	values := invoiceValues(buyer)
	if err := b.dropUnwritable(ctx, "res.partner", values); err != nil || len(values) == 0 {
		return err
	}
	fields := append(slices.Sorted(maps.Keys(values)), "name")
	rows, err := search[map[string]json.RawMessage](ctx, b, "res.partner", []clause{{"id", "=", contact}}, 1, fields...)
	if err != nil || len(rows) == 0 {
		return err
	}
	var name text
	if err := json.Unmarshal(rows[0]["name"], &name); err != nil {
		return err
	}
	if buyer.Billing.VATID == "" && !strings.EqualFold(string(name), buyer.Billing.Name) {
		return nil // The contact was found by its email, and the invoice is for somebody else.
	}
	for field, held := range rows[0] {
		if isEmpty := string(held) == "false" || string(held) == `""`; !isEmpty && policy == adding {
			delete(values, field)
		}
	}
	if len(values) == 0 {
		return nil
	}
	return b.write(ctx, "res.partner", contact, values)
}

// dropUnwritable removes the fields that this Odoo lacks or computes.
// The Italian ones come with the module l10n_it_edi, and Odoo 20 decides for itself who is a company.
func (b books) dropUnwritable(ctx context.Context, model string, values arguments) error {
	if len(values) == 0 {
		return nil
	}
	var fields map[string]struct{ Readonly bool }
	query := arguments{"allfields": slices.Sorted(maps.Keys(values)), "attributes": []string{"readonly"}}
	if err := b.call(ctx, &fields, model, "fields_get", query); err != nil {
		return err
	}
	for name := range values {
		if field, exists := fields[name]; !exists || field.Readonly {
			delete(values, name)
		}
	}
	return nil
}
