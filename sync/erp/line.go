package erp

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"semel/orders"
	"semel/orders/integration"
	"semel/orders/tax"
	"semel/sync/remote"
)

// skuOf gives a custom line the SKU that stands for them all. An ERP takes a line's account from its product.
func skuOf(line orders.Line) string { return cmp.Or(line.SKU, integration.CustomSKU) }

// lines translates the order's goods, shipping and discount.
func (j job) lines(ctx context.Context) ([]Line, error) {
	bill := integration.WithChargesAsLines(j.order.Bill())
	terms, err := j.books.Terms(ctx)
	if err != nil {
		return nil, err
	}
	taxes, exemption := map[tax.Rate]integration.ERPTax{}, j.order.Bill().Treatment.Exemption
	for _, vat := range bill.VAT {
		var known bool
		taxes[vat.Rate], known = terms.Tax(j.settings.TaxFor(vat.Rate, exemption))
		switch {
		case !known:
			return nil, integration.Obstacle{Kind: integration.RateUnmapped, Subject: vat.Rate.String()}
		case taxes[vat.Rate].Rate != vat.Rate:
			// A look at the total would miss this where the tax is included in the price.
			return nil, integration.Obstacle{Kind: integration.RateDiffers, Subject: vat.Rate.String()}
		}
	}
	products, err := j.products(ctx, bill)
	if err != nil {
		return nil, err
	}
	lines := make([]Line, len(bill.Lines))
	for i, price := range integration.ERPPrices(bill, taxes, terms.Decimals) {
		line := bill.Lines[i]
		lines[i] = Line{
			Product: products[skuOf(line)][0], Name: cmp.Or(line.Name, line.SKU), IsCustom: line.SKU == "",
			Quantity: line.Quantity, Price: price, Tax: taxes[line.VATRate].ID,
		}
	}
	return lines, nil
}

// products names all the unknown codes at once, which spares the owner a retry for each.
func (j job) products(ctx context.Context, bill orders.Bill) (map[string][]Product, error) {
	var skus, unknown []string
	for _, line := range bill.Lines {
		skus = append(skus, skuOf(line))
	}
	skus = slices.Compact(slices.Sorted(slices.Values(skus)))
	products, err := productsBySKU(ctx, j.books, j.settings, skus)
	if err != nil {
		return nil, err
	}
	for _, sku := range skus {
		switch code := j.settings.CodeOf(sku); {
		case len(products[sku]) == 0:
			unknown = append(unknown, code)
		case len(products[sku]) > 1:
			return nil, integration.Obstacle{Kind: integration.ProductTwice, Subject: code}
		}
	}
	if len(unknown) > 0 {
		return nil, integration.Obstacle{Kind: integration.ProductUnknown, Subject: remote.Excerpt(strings.Join(unknown, ", "))}
	}
	return products, nil
}
