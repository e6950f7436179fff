package catalogue

import (
	"cmp"
	"net/url"

	"semel/orders"
	"semel/orders/catalogue"
	"semel/orders/check"
	"semel/store/cataloguedb"
	view "semel/templates/admin/catalogue"
	"semel/templates/admin/ui"
	"semel/web/admin/kit"
)

const (
	shownPriceChanges = 10
	maxLowStockRows   = 200

	// anySKU lets a variant's other fields be checked.
	anySKU = "any"
)

// A SKU may hold any character, so it is a parameter rather than a part of the path.
func sku(r *kit.Request) string { return r.FormValue("sku") }

func showVariant(r *kit.Request) (err error) {
	r.Frame.Here.Path = ui.VariantBase
	if r.QueryParam("sku") == "" {
		r.Frame.Here.RawQuery = url.Values{"sku": {sku(r)}}.Encode()
	}
	var v view.Variant
	if v.Offer, err = r.Store.Offer(r.Ctx(), sku(r)); err != nil {
		return err
	}
	if v.Product, err = r.Store.Product(r.Ctx(), v.ProductSlug); err != nil {
		return err
	}
	if v.History, err = r.Store.PriceHistory(r.Ctx(), v.SKU, shownPriceChanges); err != nil {
		return err
	}
	movements, err := r.Store.StockMovements(r.Ctx(), v.SKU, r.Paging())
	if err != nil {
		return err
	}
	v.Movements = movements.Items
	v.NextCursor = movements.NextCursor
	return r.Show(view.VariantPage(r.Frame, v))
}

// variant has no stock: a form that was opened before a sale would undo it.
func variant(e *kit.Reader, sku string) catalogue.VariantEdit {
	e.Require("price")
	edit := catalogue.VariantEdit{SKU: sku, Price: check.Some(e.Amount("price")), Weight: check.Some(e.Grams("weight")), Options: check.Some(map[string]string{})}
	for row := range e.Rows("option_name") {
		name, value := e.Typed("option_name"+row), e.Typed("option_value"+row)
		if value == "" {
			continue
		}
		if _, twice := edit.Options.Value[name]; twice || len(catalogue.CheckOption(name, value)) > 0 {
			e.Mistakes.Add("option_name"+row, "is missing, too long, or there twice")
		}
		edit.Options.Value[name] = value
	}
	return edit
}

// newVariant may have no SKU, which the store then makes.
func newVariant(e *kit.Reader) catalogue.VariantEdit {
	edit := variant(e, cmp.Or(e.Typed("sku"), anySKU))
	if e.Typed("stock") != "" {
		edit.Stock = check.Some(new(e.Integer("stock")))
	}
	e.Mistakes, edit.SKU = e.With(edit.Check()), e.Typed("sku")
	return edit
}

func addVariant(r *kit.Request) error {
	e := r.Reader()
	edit := newVariant(e)
	if len(edit.Options.Value) == 0 {
		e.Require("option_value-0")
	}
	return kit.Save(r, showProduct, e.Mistakes, cataloguedb.AddVariant(r.ID(), edit), ui.ProductPath(r.ID()), "variant_added")
}

func editVariant(r *kit.Request) error {
	e := r.Reader()
	edit := variant(e, sku(r))
	edit.Barcode = check.Some(r.Typed("barcode"))
	edit.Sale.Set = true
	if r.Typed("sale_price") != "" {
		edit.Sale.Value = &catalogue.SalePrice{Price: e.Amount("sale_price"), During: e.Period()}
	}
	prices := catalogue.Prices{Price: edit.Price.Value, Sale: edit.Sale.Value}
	e.Mistakes = e.With(prices.CheckSale())
	change := kit.Guard(r, cataloguedb.CurrentOffer(edit.SKU), view.VariantDigest, cataloguedb.EditVariant(edit))
	return kit.Save(r, showVariant, e.With(edit.Check()), change, ui.VariantPath(sku(r)), "stored")
}

func removeVariant(r *kit.Request) error {
	return kit.Submit(r, kit.Submission[catalogue.Offer]{
		Page: showVariant, Change: cataloguedb.RemoveVariant(sku(r)),
		Next: func(o catalogue.Offer) string { return kit.Done(ui.ProductPath(o.ProductSlug), "removed") },
	})
}

func enterStock(r *kit.Request) error {
	e := r.Reader()
	stock := catalogue.StockEntry{SKU: sku(r), Reason: catalogue.StockReason(r.Field("reason")), Quantity: e.Integer("units"), Note: r.Typed("note")}
	if stock.Reason != catalogue.Untracked {
		e.Require("units")
	}
	return kit.Save(r, showVariant, e.With(stock.Check()), cataloguedb.EnterStock(stock), ui.VariantPath(sku(r)), "stock_entered")
}

func showLowStock(r *kit.Request) error {
	r.Frame.Here.Path = ui.StockPath
	low, err := r.Store.LowStock(r.Ctx(), r.Frame.Shop.LowStock, maxLowStockRows)
	if err != nil {
		return err
	}
	return r.Show(view.LowStockPage(r.Frame, low, len(low) == maxLowStockRows))
}

func setLowStock(r *kit.Request) error {
	e := r.Reader()
	return kit.SaveSettings(e, showLowStock, ui.StockPath, orders.SettingsEdit{LowStock: check.Some(e.Integer("low_stock"))})
}
