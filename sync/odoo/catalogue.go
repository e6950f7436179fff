package odoo

import (
	"context"
	"encoding/json"
	"math"

	"semel/orders/integration"
	"semel/orders/tax"
	"semel/sync/erp"
)

// unroundedDecimals is the precision of the prices sent to an Odoo that does not round them.
const unroundedDecimals = 8

// Terms implements [erp.Books].
func (b books) Terms(ctx context.Context) (terms integration.ERPTerms, err error) {
	var fields map[string]struct{ Digits json.RawMessage }
	query := arguments{"allfields": []string{"price_unit"}, "attributes": []string{"digits"}}
	if err := b.call(ctx, &fields, "sale.order.line", "fields_get", query); err != nil {
		return terms, err
	}
	var digits []int
	terms.Decimals = unroundedDecimals
	if json.Unmarshal(fields["price_unit"].Digits, &digits) == nil && len(digits) == 2 {
		terms.Decimals = digits[1]
	}
	type taxRow struct {
		ID       int64
		Name     string
		Amount   float64
		Included bool `json:"price_include"`
	}
	domain := []clause{{"type_tax_use", "=", "sale"}, {"amount_type", "=", "percent"}}
	taxes, err := search[taxRow](ctx, b, "account.tax", domain, 0, "name", "amount", "price_include")
	for _, row := range taxes {
		rate := tax.Rate(math.Round(row.Amount * 100))
		terms.Taxes = append(terms.Taxes, integration.ERPTax{ID: row.ID, Name: row.Name, Rate: rate, Included: row.Included})
	}
	return terms, err
}

// Products implements [erp.Books]. It reads no units, as Odoo gives a line the unit of its product.
func (b books) Products(ctx context.Context, codes []string) (products []erp.Product, err error) {
	type productRow struct {
		ID   int64
		Code string `json:"default_code"`
	}
	domain := []clause{{"default_code", "in", codes}, {"sale_ok", "=", true}}
	rows, err := search[productRow](ctx, b, "product.product", domain, 0, "default_code")
	for _, row := range rows {
		products = append(products, erp.Product{ID: row.ID, Code: row.Code})
	}
	return products, err
}
