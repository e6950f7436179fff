package tryton

import (
	"context"
	"strings"

	"semel/orders"
	"semel/sync/erp"
)

// Customer implements [erp.Books]. A party's code is unique, so one that is made of the email is its fence.
func (b books) Customer(ctx context.Context, buyer orders.Details) (int64, error) {
	email := buyer.Customer.Email
	contacts, err := search[struct {
		Party int64
		Value string
	}](ctx, b, "party.contact_mechanism", []clause{{"type", "=", "email"}, {"value", "ilike", email}, {"party.active", "=", true}}, 0, "party", "value")
	for _, contact := range contacts {
		// An underscore in the address has matched any letter.
		if strings.EqualFold(contact.Value, email) {
			return contact.Party, nil
		}
	}
	if err != nil {
		return 0, err
	}
	address, err := b.addressOf(ctx, buyer)
	if err != nil {
		return 0, err
	}
	code := "S-" + erp.Mark(email)
	id, err := b.create(ctx, "party.party", record{
		"code": code, "name": buyer.Customer.Name, "addresses": nested(address),
		"contact_mechanisms": nested(record{"type": "email", "value": email}),
	})
	if err != nil {
		if existing, _ := b.findID(ctx, "party.party", clause{"code", "=", code}, activeOrNot); existing != 0 {
			return existing, nil
		}
	}
	return id, err
}

var activeOrNot = clause{"active", "in", []bool{true, false}}

// Address implements [erp.Books].
func (b books) Address(ctx context.Context, customer int64, buyer orders.Details) (int64, error) {
	address, err := b.addressOf(ctx, buyer)
	if err != nil {
		return 0, err
	}
	address["party"] = customer
	var same []clause
	for field, value := range address {
		same = append(same, clause{field, "=", value})
	}
	if id, err := b.findID(ctx, "party.address", same...); id != 0 || err != nil {
		return id, err
	}
	return b.create(ctx, "party.address", address)
}

// addressOf puts the province behind the town, as the post does. So goes the country, if none were loaded into Tryton.
func (b books) addressOf(ctx context.Context, buyer orders.Details) (record, error) {
	to := buyer.ShippingAddress
	town := strings.TrimSpace(to.City + " " + to.Province)
	address := record{"party_name": buyer.Customer.Name, "street": to.Line1, "postal_code": to.PostalCode, "city": town + ", " + to.Country}
	country, err := b.findID(ctx, "country.country", clause{"code", "=", to.Country})
	if country != 0 {
		address["country"], address["city"] = country, town
	}
	return address, err
}
