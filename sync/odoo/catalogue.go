package odoo

import (
	"context"
	"encoding/json"
	"math"

	"semel/orders/integration"
	"semel/orders/tax"
	"semel/sync/erp"
)

// unroundedDecimals are sent to an Odoo that keeps a price as it is given.
const unroundedDecimals = 8

// Terms implements [erp.Books].
func (b books) Terms(ctx context.Context) (terms integration.ERPTerms, err error) {
	var fields map[string]struct{ Digits json.RawMessage }
	if err := b.call(ctx, &fields, "sale.order.line", "fields_get", arguments{"allfields": []string{"price_unit"}, "attributes": []string{"digits"}}); err != nil {
		return terms, err
	}
	var digits []int
	terms.Decimals = unroundedDecimals
	if json.Unmarshal(fields["price_unit"].Digits, &digits) == nil && len(digits) == 2 {
		terms.Decimals = digits[1]
	}
	taxes, err := search[struct {
		ID       int64
		Name     string
		Amount   float64
		Included bool `json:"price_include"`
	}](ctx, b, "account.tax", []clause{{"type_tax_use", "=", "sale"}, {"amount_type", "=", "percent"}}, 0, "name", "amount", "price_include")
	for _, row := range taxes {
		terms.Taxes = append(terms.Taxes, integration.ERPTax{ID: row.ID, Name: row.Name, Rate: tax.Rate(math.Round(row.Amount * 100)), Included: row.Included})
	}
	return terms, err
}

// Products implements [erp.Books]. A line takes its product's unit by itself.
func (b books) Products(ctx context.Context, codes []string) (products []erp.Product, err error) {
	rows, err := search[struct {
		ID   int64
		Code string `json:"default_code"`
	}](ctx, b, "product.product", []clause{{"default_code", "in", codes}, {"sale_ok", "=", true}}, 0, "default_code")
	for _, row := range rows {
		products = append(products, erp.Product{ID: row.ID, Code: row.Code})
	}
	return products, err
}
