package store

import (
	"context"

	"semel/orders"
)

const selectProduct = `select id, slug, name, description, vat_rate, coalesce(image_id, '') from products `

var productColumns = withNumber(func(p *orders.Product) []any {
	return []any{&p.Slug, &p.Name, &p.Description, &p.VATRate, &p.ImageID}
})

func getProduct(c *conn, slug string) (orders.Product, error) {
	row, err := get(c, "product", productColumns, selectProduct+`where slug = ?`, slug)
	if err != nil {
		return orders.Product{}, err
	}
	err = loadVariants(c, &row.record)
	return row.record, err
}

func variantColumns(v *orders.Variant) []any {
	return []any{&v.SKU, &v.Price, &v.Stock, asJSON(&v.Options)}
}

func loadVariants(c *conn, product *orders.Product) (err error) {
	product.Variants, err = all(c, variantColumns, `
		select sku, price, stock, options from variants
		where product_id = (select id from products where slug = ?) and on_sale order by position`, product.Slug)
	return err
}

// Product returns a product with its variants on sale.
func (s *Store) Product(ctx context.Context, slug string) (orders.Product, error) {
	return read(ctx, s, func(c *conn) (orders.Product, error) { return getProduct(c, slug) })
}

// Products lists the catalogue.
func (s *Store) Products(ctx context.Context, paging Paging) (Page[orders.Product], error) {
	return read(ctx, s, func(c *conn) (Page[orders.Product], error) {
		products, err := page(c, paging, productColumns, selectProduct+`where id < ? order by id desc limit ?`)
		for i := 0; err == nil && i < len(products.Items); i++ {
			err = loadVariants(c, &products.Items[i])
		}
		return products, err
	})
}

// offerRow is a variant, on sale or not.
type offerRow struct {
	orders.Offer

	onSale bool
}

// findOffer returns the zero row for a SKU that was never used.
func findOffer(c *conn, sku string) (offerRow, error) {
	row, _, err := find(c, func(o *offerRow) []any {
		return append(variantColumns(&o.Variant), &o.onSale, &o.ProductSlug, &o.ProductName, &o.VATRate, &o.ImageID)
	}, `
		select v.sku, v.price, v.stock, v.options, v.on_sale, p.slug, p.name, p.vat_rate, coalesce(p.image_id, '')
		from variants v join products p on p.id = v.product_id where v.sku = ?`, sku)
	return row, err
}

// findOffers returns those of the items' variants that are on sale.
func findOffers(c *conn, items []orders.Item) (map[string]orders.Offer, error) {
	offers := make(map[string]orders.Offer, len(items))
	for _, item := range items {
		row, err := findOffer(c, item.SKU)
		if err != nil {
			return nil, err
		}
		if row.onSale {
			offers[item.SKU] = row.Offer
		}
	}
	return offers, nil
}

func getVariant(c *conn, sku string) (orders.Variant, error) {
	row, err := findOffer(c, sku)
	if err == nil && !row.onSale {
		err = orders.Missing("variant")
	}
	return row.Variant, err
}

// Variant returns a variant that is on sale.
func (s *Store) Variant(ctx context.Context, sku string) (orders.Variant, error) {
	return read(ctx, s, func(c *conn) (orders.Variant, error) { return getVariant(c, sku) })
}

// SavedProduct is a product as [SaveProduct] left it.
type SavedProduct struct {
	orders.Product

	Created bool
}

// SaveProduct creates or replaces a product.
func SaveProduct(edit orders.ProductEdit) Change[SavedProduct] {
	return Change[SavedProduct]{func(tx *tx) (SavedProduct, error) {
		before, existed, err := find(tx.conn, productColumns, selectProduct+`where slug = ?`, edit.Slug)
		if err != nil {
			return SavedProduct{}, err
		}
		productID, err := get(tx.conn, "product", single[int64], `
			insert into products (slug, name, description, vat_rate) values (?, ?, ?, ?)
			on conflict (slug) do update set name = excluded.name, description = excluded.description, vat_rate = excluded.vat_rate
			returning id`,
			edit.Slug, edit.Name, edit.Description.Or(before.record.Description), edit.VATRate)
		if err != nil {
			return SavedProduct{}, err
		}
		if err := replaceVariants(tx, productID, edit.Variants); err != nil {
			return SavedProduct{}, err
		}
		if edit.Image != nil {
			if err := replaceImage(tx, productID, before.record.ImageID, *edit.Image); err != nil {
				return SavedProduct{}, err
			}
		}
		product, err := getProduct(tx.conn, edit.Slug)
		return SavedProduct{Product: product, Created: !existed}, err
	}}
}

func replaceVariants(tx *tx, productID int64, edits []orders.VariantEdit) error {
	if err := tx.exec(`update variants set on_sale = false where product_id = ?`, productID); err != nil {
		return err
	}
	for position, edit := range edits {
		before, err := findOffer(tx.conn, edit.SKU)
		if err != nil {
			return err
		}
		if before.onSale {
			return orders.SKUBelongsTo(edit.SKU, before.ProductSlug)
		}
		after := edit.Apply(before.Variant)
		if err := tx.exec(`
			insert into variants (sku, product_id, position, on_sale, price, stock, options) values (?, ?, ?, true, ?, ?, ?)
			on conflict (sku) do update set product_id = excluded.product_id, position = excluded.position, on_sale = true,
				price = excluded.price, stock = excluded.stock, options = excluded.options`,
			after.SKU, productID, position, after.Price, after.Stock, asJSON(&after.Options)); err != nil {
			return err
		}
		if err := recordStockCount(tx, before.Variant, after); err != nil {
			return err
		}
	}
	return nil
}

// EditVariant changes the price or the stock of a variant that is on sale.
func EditVariant(edit orders.VariantEdit) Change[orders.Variant] {
	return Change[orders.Variant]{func(tx *tx) (orders.Variant, error) {
		before, err := getVariant(tx.conn, edit.SKU)
		if err != nil {
			return before, err
		}
		after := edit.Apply(before)
		if err := tx.exec(`update variants set price = ?, stock = ? where sku = ?`, after.Price, after.Stock, after.SKU); err != nil {
			return before, err
		}
		return after, recordStockCount(tx, before, after)
	}}
}

// Assortment returns the first SKUs that are on sale, and every VAT rate that a product has, highest first.
func (s *Store) Assortment(ctx context.Context, mostSKUs int) (skus []string, rates []orders.Rate, err error) {
	skus, err = read(ctx, s, func(c *conn) (_ []string, err error) {
		if rates, err = all(c, single[orders.Rate], `select distinct vat_rate from products order by 1 desc`); err != nil {
			return nil, err
		}
		return all(c, single[string], `select sku from variants where on_sale order by sku limit ?`, mostSKUs)
	})
	return skus, rates, err
}
