package odoo

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"semel/orders"
	"semel/sync/erp"
)

var addressFields = []string{"name", "street", "zip", "city", "state_id/.id", "country_id/.id"}

// Customer implements [erp.Books].
func (b books) Customer(ctx context.Context, buyer orders.Details) (int64, error) {
	email, vatID := buyer.Customer.Email, buyer.Billing.VATID
	// A private buyer is not the business that shares their email.
	same := []clause{{"email_normalized", "=", strings.ToLower(email)}, {"vat", "=", false}}
	if vatID != "" {
		same = []clause{{"vat", "=", vatID}, {"parent_id", "=", false}}
	}
	if id, err := b.findID(ctx, "res.partner", same...); id != 0 || err != nil {
		return id, err
	}
	address, err := b.addressOf(ctx, erp.Payer(buyer))
	if err != nil {
		return 0, err
	}
	externalID := "semel_customer_" + erp.Mark(cmp.Or(vatID, email))
	fields := slices.Concat([]string{"id", "email", "vat"}, addressFields)
	cells := slices.Concat([]string{externalID, email, vatID}, address)
	return b.loadOnce(ctx, "res.partner", fields, cells)
}

// Address implements [erp.Books]. In Odoo an address is the customer itself, or one of its contacts.
func (b books) Address(ctx context.Context, customer int64, buyer orders.Details) (int64, error) {
	address, err := b.addressOf(ctx, buyer)
	if err != nil {
		return 0, err
	}
	same := []clause{{"id", "child_of", customer}, {"country_id.code", "=", buyer.ShippingAddress.Country}}
	for i, field := range addressFields[:4] {
		same = append(same, clause{field, "=", address[i]})
	}
	if id, err := b.findID(ctx, "res.partner", same...); id != 0 || err != nil {
		return id, err
	}
	externalID := "semel_address_" + cell(customer) + "_" + erp.Mark(address...)
	fields := slices.Concat([]string{"id", "parent_id/.id", "type"}, addressFields)
	cells := slices.Concat([]string{externalID, cell(customer), "delivery"}, address)
	return b.loadOnce(ctx, "res.partner", fields, cells)
}

// addressOf returns the cells of addressFields. A province that Odoo does not know is appended to the city.
func (b books) addressOf(ctx context.Context, buyer orders.Details) ([]string, error) {
	to := buyer.ShippingAddress
	country, err := b.findID(ctx, "res.country", clause{"code", "=", to.Country})
	if err != nil {
		return nil, err
	}
	var province int64
	if to.Province != "" {
		province, err = b.findID(ctx, "res.country.state", clause{"country_id", "=", country}, clause{"code", "=", strings.ToUpper(to.Province)})
		if err != nil {
			return nil, err
		}
	}
	if province == 0 {
		to.City = strings.TrimSpace(to.City + " " + to.Province)
	}
	return []string{buyer.Customer.Name, to.Line1, to.PostalCode, to.City, cell(province), cell(country)}, nil
}
