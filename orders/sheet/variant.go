package sheet

import (
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"semel/orders/calendar"
	"semel/orders/catalogue"
	"semel/orders/check"
	"semel/orders/tax"
)

// mangled is what a spreadsheet makes of a code that it takes for a long number or a date.
var mangled = regexp.MustCompile(`^\d([.,]\d+)?[eE]\+\d+$|^\d{4}-\d\d-\d\d \d\d:\d\d:\d\d$`)

func (m merger) check(v listedVariant, before catalogue.Variant) {
	if before.SKU == "" && !v.source.has(Price) {
		m.reportMissing(v.place, Price)
	}
	if before.SKU == "" && mangled.MatchString(v.edit.SKU) {
		m.plan.Problems.add(v.problem(MangledCode, SKU, v.edit.SKU))
	}
	if barcode := v.edit.Barcode.Value; barcode != before.Barcode && mangled.MatchString(barcode) {
		m.plan.Problems.add(v.problem(MangledCode, Barcode, barcode))
	}
}

// variantEdit returns what a row changes of a variant. Before is zero if that is new.
func (m merger) variantEdit(v listedVariant, before catalogue.Variant, rate tax.Rate) catalogue.VariantEdit {
	v.edit = m.inShopsPrices(v, rate)
	edit := v.edit
	edit.Options = m.options(v, before)
	edit.Sale = m.sale(v, before)
	edit.Stock = m.stock(v, before)
	// Lists write 0 for a weight that they do not know.
	if edit.Weight == check.Some[int64](0) && before.Weight > 0 {
		edit.Weight.Set = m.clears(Weight, edit.SKU)
	}
	if edit.Content == check.Some(catalogue.Content("")) && before.Content != "" {
		edit.Content.Set = m.clears(Content, edit.SKU)
	}
	if edit.Barcode == check.Some("") && before.Barcode != "" {
		edit.Barcode.Set = m.clears(Barcode, edit.SKU)
	} else if edit.Barcode.Value != "" && edit.Barcode.Value == strings.TrimLeft(before.Barcode, "0") {
		edit.Barcode.Set = false // A spreadsheet has dropped its zeros.
	}
	return edit
}

// options keeps those that the file has no column for.
func (m merger) options(v listedVariant, before catalogue.Variant) check.Optional[map[string]string] {
	options := v.edit.Options
	if !options.Set || len(before.Options) == 0 {
		return options
	}
	if m.Format != PriceList || v.source.has(Options) {
		options.Set = len(options.Value) > 0 || m.clears(Options, before.SKU)
		return options
	}
	merged := maps.Clone(before.Options)
	for name := range before.Options {
		column := v.source.header.Column(name)
		if column >= 0 && (options.Value[v.source.header.Cell(column)] != "" || m.clears(Options, before.SKU)) {
			delete(merged, name)
		}
	}
	maps.Copy(merged, options.Value)
	return check.Some(merged)
}

// sale keeps the days that the file has no column for.
func (m merger) sale(v listedVariant, before catalogue.Variant) check.Optional[*catalogue.SalePrice] {
	edit, has := v.edit.Sale, v.source.has
	// Shopify's price is what is charged, so a sale that was kept would undercut it.
	if edit.Set && edit.Value == nil && before.Sale != nil && m.Format != Shopify {
		edit.Set = m.clears(SalePrice, before.SKU)
	}
	sale := edit.Or(before.Sale)
	if sale == nil || !slices.ContainsFunc([]Field{SalePrice, SaleStarts, SaleEnds}, has) {
		return edit
	}
	var days calendar.Period
	// A new sale price does not inherit an end that has passed.
	if was := before.Sale; was != nil && (was.Price == sale.Price || was.During.Until.IsZero() || was.During.Until.After(m.shelf.Now())) {
		days = was.During
	}
	listed := v.saleDays
	if has(SaleStarts) && (!listed.From.IsZero() || days.From.IsZero() || m.clears(SaleStarts, before.SKU)) {
		days.From = listed.From
	}
	if has(SaleEnds) && (!listed.Until.IsZero() || days.Until.IsZero() || m.clears(SaleEnds, before.SKU)) {
		days.Until = listed.Until
	}
	return check.Some(&catalogue.SalePrice{Price: sale.Price, During: days})
}

// stock does not let an exported figure undo the sales since the export.
func (m merger) stock(v listedVariant, before catalogue.Variant) check.Optional[*int64] {
	var unchanged check.Optional[*int64]
	stock, shown := v.edit.Stock, v.stockAtExport.Or(before.Stock)
	switch {
	case !stock.Set || before.SKU == "":
		return stock
	case catalogue.SameStock(stock.Value, shown) || catalogue.SameStock(stock.Value, before.Stock):
		return unchanged
	case stock.Value == nil && !m.clears(Stock, before.SKU):
		return unchanged
	case catalogue.SameStock(before.Stock, shown):
		return stock
	}
	switch m.answers.MovedStock {
	case AdjustStock:
		if stock.Value != nil && shown != nil && before.Stock != nil {
			stock.Value = new(min(max(*before.Stock+*stock.Value-*shown, 0), check.MaxStock))
		}
		return stock
	case FilesStock:
		return stock
	case ShopsStock:
	default:
		m.plan.Problems.add(v.problem(StockMoved, Stock, fmt.Sprint(spellStock(shown), " → ", spellStock(before.Stock))))
	}
	return unchanged
}

func spellStock(units *int64) string {
	if units == nil {
		return "∞"
	}
	return strconv.FormatInt(*units, 10)
}

// inShopsPrices adds or removes VAT, if the file's prices are net and the shop's gross, or the reverse.
func (m merger) inShopsPrices(v listedVariant, rate tax.Rate) catalogue.VariantEdit {
	edit, gross := v.edit, m.settings.PricesIncludeVAT
	if m.answers.PricesIncludeVAT.Or(gross) == gross || len(edit.Check()) > 0 {
		return edit
	}
	convert := m.settings.HomeRate(rate).Net
	if gross {
		convert = m.settings.HomeRate(rate).Gross
	}
	edit.Price.Value = convert(edit.Price.Value)
	if edit.Sale.Value != nil {
		edit.Sale.Value = &catalogue.SalePrice{Price: convert(edit.Sale.Value.Price)}
	}
	if len(edit.Check()) > 0 {
		m.plan.Problems.add(v.problem(NotAllowed, Price, v.edit.SKU))
	}
	return edit
}
