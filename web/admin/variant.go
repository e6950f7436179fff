package admin

import (
	"cmp"
	"net/url"

	"semel/orders"
	"semel/orders/catalogue"
	"semel/orders/check"
	"semel/store/cataloguedb"
	view "semel/templates/admin"
)

const (
	shownPriceChanges = 10
	maxLowStockRows   = 200

	// anySKU lets a variant's other fields be checked.
	anySKU = "any"
)

// A SKU may hold any character, so it is a parameter rather than a part of the path.
func (r *request) sku() string { return r.FormValue("sku") }

func showVariant(r *request) (err error) {
	r.frame.Here.Path = view.VariantBase
	if r.QueryParam("sku") == "" {
		r.frame.Here.RawQuery = url.Values{"sku": {r.sku()}}.Encode()
	}
	var v view.Variant
	if v.Offer, err = r.store.Offer(r.ctx(), r.sku()); err != nil {
		return err
	}
	if v.Product, err = r.store.Product(r.ctx(), v.ProductSlug); err != nil {
		return err
	}
	if v.History, err = r.store.PriceHistory(r.ctx(), v.SKU, shownPriceChanges); err != nil {
		return err
	}
	movements, err := r.store.StockMovements(r.ctx(), v.SKU, r.paging())
	if err != nil {
		return err
	}
	v.Movements, v.NextCursor = movements.Items, movements.NextCursor
	return r.show(view.VariantPage(r.frame, v))
}

// variant has no stock: a form that was opened before a sale would undo it.
func (e *entry) variant(sku string) catalogue.VariantEdit {
	e.require("price")
	edit := catalogue.VariantEdit{SKU: sku, Price: check.Some(e.amount("price")), Weight: check.Some(e.grams("weight")), Options: check.Some(map[string]string{})}
	for row := range e.rows("option_name") {
		name, value := e.typed("option_name"+row), e.typed("option_value"+row)
		if value == "" {
			continue
		}
		if _, twice := edit.Options.Value[name]; twice || len(catalogue.VariantEdit{SKU: anySKU, Options: check.Some(map[string]string{name: value})}.Check()) > 0 {
			e.mistakes.Add("option_name"+row, "is missing, too long, or there twice")
		}
		edit.Options.Value[name] = value
	}
	return edit
}

// newVariant may have no SKU, which the store then makes.
func (e *entry) newVariant() catalogue.VariantEdit {
	edit := e.variant(cmp.Or(e.typed("sku"), anySKU))
	if e.typed("stock") != "" {
		edit.Stock = check.Some(new(e.count("stock")))
	}
	e.mistakes, edit.SKU = e.with(edit.Check()), e.typed("sku")
	return edit
}

func addVariant(r *request) error {
	e := r.entry()
	edit := e.newVariant()
	if len(edit.Options.Value) == 0 {
		e.require("option_value-0")
	}
	return save(r, showProduct, e.mistakes, cataloguedb.AddVariant(r.id(), edit), view.ProductPath(r.id()), "variant_added")
}

func editVariant(r *request) error {
	e := r.entry()
	edit := e.variant(r.sku())
	if edit.Barcode, edit.Sale.Set = check.Some(r.typed("barcode")), true; r.typed("sale_price") != "" {
		edit.Sale.Value = &catalogue.SalePrice{Price: e.amount("sale_price"), During: e.period()}
		if edit.Sale.Value.Price >= edit.Price.Value {
			e.mistakes.Add("sale_price", "must be below the price")
		}
	}
	return save(r, showVariant, e.with(edit.Check()), cataloguedb.EditVariant(edit), view.VariantPath(r.sku()), "stored")
}

func removeVariant(r *request) error {
	return submit(r, submission[catalogue.Offer]{
		page: showVariant, change: cataloguedb.RemoveVariant(r.sku()),
		next: func(o catalogue.Offer) string { return done(view.ProductPath(o.ProductSlug), "removed") },
	})
}

func enterStock(r *request) error {
	e := r.entry()
	stock := catalogue.StockEntry{SKU: r.sku(), Reason: catalogue.StockReason(r.field("reason")), Quantity: e.count("units"), Note: r.typed("note")}
	if stock.Reason != catalogue.Untracked {
		e.require("units")
	}
	return save(r, showVariant, e.with(stock.Check()), cataloguedb.EnterStock(stock), view.VariantPath(r.sku()), "stock_entered")
}

func showLowStock(r *request) error {
	r.frame.Here.Path = view.StockPath
	low, err := r.store.LowStock(r.ctx(), r.frame.Shop.LowStock, maxLowStockRows)
	if err != nil {
		return err
	}
	return r.show(view.LowStockPage(r.frame, low, len(low) == maxLowStockRows))
}

func setLowStock(r *request) error {
	e := r.entry()
	return saveSettings(e, showLowStock, view.StockPath, orders.SettingsEdit{LowStock: check.Some(e.count("low_stock"))})
}
