package sheet

import (
	"cmp"
	"maps"
	"regexp"
	"slices"
	"strings"
	"time"

	"semel/orders/calendar"
	"semel/orders/catalogue"
	"semel/orders/check"
	"semel/orders/tax"
)

// merger joins what the file says of a product with what the shop has.
type merger struct {
	*Catalogue
	*target

	plan *Plan // collects the problems and remarks
	now  time.Time
}

func (m merger) edit() catalogue.ProductEdit {
	edit := m.productEdit()
	known := variantsBySKU(m.before)
	count, labels := len(known), map[string]string{}
	for _, variant := range m.before.Variants {
		labels[variant.Label()] = variant.SKU
	}
	for _, e := range m.target.entries {
		for _, listed := range e.variants {
			before, exists := known[listed.edit.SKU]
			m.check(listed, before)
			if !exists {
				if twin := labels[listed.edit.Apply(before).Label()]; twin != "" {
					m.plan.Problems.add(listed.problem(SameOptions, SKU, twin))
				}
				count++
				if count == check.MaxVariants+1 {
					m.plan.Problems.add(listed.problem(FullProduct, SKU, ""))
				}
			}
			edit.Variants = append(edit.Variants, m.variantEdit(listed, before, edit.VATRate.Or(m.before.VATRate)))
		}
	}
	return edit
}

func (m merger) productEdit() catalogue.ProductEdit {
	first := m.target.entries[0]
	edit, isNew := first.edit, m.before.Slug == ""
	edit.Name = unlessSame(edit.Name, m.before.Name)
	edit.Description = unlessSame(edit.Description, m.before.Description)
	inFile := edit
	nameIsDescription := strings.Contains(headerKey(first.source.title(Name)), "descr")
	switch {
	case first.loose && len(m.before.Variants) > 1:
		// The row describes one variant of several, so its texts must not replace the whole product's.
		edit = catalogue.ProductEdit{VATRate: edit.VATRate}
	case !isNew && nameIsDescription && (m.before.Description != "" || !first.source.has(Price)):
		// An ERP's item description may name a new product, but does not replace a name that was written for buyers.
		edit.Name.Set = false
	}
	if inFile.Name.Set != edit.Name.Set || inFile.Published.Or(m.before.Published) != edit.Published.Or(m.before.Published) {
		m.plan.Remarks.add(first.problem(ProductKept, "", m.before.Name))
	}
	edit.Slug = m.slug
	edit.KeepOthers = !isNew
	edit.PhotoLinks = firstDistinct(edit.PhotoLinks, check.MaxPhotos)
	for _, e := range m.target.entries[1:] {
		if rate := e.edit.VATRate; rate.Set && edit.VATRate.Set && rate != edit.VATRate {
			problem := e.problem(Differs, VAT, rate.Value.String())
			problem.OtherRow = first.row
			m.plan.Problems.add(problem)
		}
		edit.VATRate = cmp.Or(edit.VATRate, e.edit.VATRate)
	}
	if isNew {
		m.complete(&edit, first)
	}
	return edit
}

// complete fills in or reports what a new product needs: a name and a VAT rate.
func (m merger) complete(edit *catalogue.ProductEdit, e *entry) {
	if edit.Name.Value == "" {
		m.reportMissing(e.place, Name)
	}
	switch {
	case edit.VATRate.Set:
	case e.taxClass != "":
		m.plan.Problems.addOnce(e.problem(NoClassRate, taxClass, e.taxClass))
	case m.answers.VATRate.Set || m.settings.NoVATNote != "":
		edit.VATRate = check.Some(m.answers.VATRate.Value)
		if e.source.has(VAT) {
			m.plan.Remarks.add(e.problem(DefaultRate, VAT, edit.VATRate.Value.String()+"%"))
		}
	default:
		m.plan.Problems.addOnce(e.problem(NoRate, VAT, ""))
	}
}

// reportMissing reports an empty cell, or else that the file has no column for the field.
func (m merger) reportMissing(at place, field Field) {
	if at.source.has(field) {
		m.plan.Problems.add(at.problem(Empty, field, ""))
		return
	}
	headers := at.source.header.listed()
	m.plan.Problems.addOnce(&Problem{Cause: FieldMissing, Sheet: at.source.sheet, Row: at.row, Field: field, Value: headers})
}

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
	if before.Stock != nil && v.edit.Stock.Or(before.Stock) == nil {
		m.plan.Remarks.add(v.problem(Untracked, Stock, v.edit.SKU))
	}
}

// variantEdit keeps the options and the days of a sale that the file has no column for.
func (m merger) variantEdit(v listedVariant, before catalogue.Variant, rate tax.Rate) catalogue.VariantEdit {
	edit, has := m.inShopsPrices(v, rate), v.source.has
	if m.Format == PriceList && !has(Options) && edit.Options.Set && len(before.Options) > 0 {
		kept := maps.Clone(before.Options)
		maps.DeleteFunc(kept, func(name, _ string) bool { return v.source.header.Column(name) >= 0 })
		maps.Copy(kept, edit.Options.Value)
		edit.Options.Value = kept
	}
	sale := edit.Sale.Or(before.Sale)
	if sale == nil || !slices.ContainsFunc([]Field{SalePrice, SaleStarts, SaleEnds}, has) {
		return edit
	}
	var days calendar.Period
	// A new sale price does not inherit an end that has passed.
	if was := before.Sale; was != nil && (was.Price == sale.Price || was.During.Until.IsZero() || was.During.Until.After(m.now)) {
		days = was.During
	}
	if has(SaleStarts) {
		days.From = v.saleDays.From
	}
	if has(SaleEnds) {
		days.Until = v.saleDays.Until
	}
	edit.Sale = check.Some(&catalogue.SalePrice{Price: sale.Price, During: days})
	return edit
}

// inShopsPrices adds or removes VAT, if the file's prices are net and the shop's gross, or the reverse.
func (m merger) inShopsPrices(v listedVariant, rate tax.Rate) catalogue.VariantEdit {
	edit, gross := v.edit, m.settings.PricesIncludeVAT
	if m.answers.PricesIncludeVAT.Or(gross) == gross || len(edit.Check()) > 0 {
		return edit
	}
	convert := m.settings.RateFor(rate, m.settings.Country).Net
	if gross {
		convert = m.settings.RateFor(rate, m.settings.Country).Gross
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

// unlessSame drops an edit that differs only in line ends or surrounding space, which a file cannot keep.
func unlessSame(edit check.Optional[string], current string) check.Optional[string] {
	edit.Set = edit.Set && lineEnds.Replace(edit.Value) != lineEnds.Replace(strings.TrimSpace(current))
	return edit
}

func firstDistinct(texts []string, most int) (distinct []string) {
	for _, text := range texts {
		if len(distinct) < most && !slices.Contains(distinct, text) {
			distinct = append(distinct, text)
		}
	}
	return distinct
}
