package admin

import (
	"strings"

	"semel/orders"
	"semel/orders/catalogue"
	"semel/orders/check"
	"semel/orders/tax"
	"semel/store/settingsdb"
	view "semel/templates/admin"
	"semel/web/page"
)

func saveSettings(e *entry, show handler, path string, edit orders.SettingsEdit) error {
	return save(e.request, show, e.with(edit.Check()), settingsdb.EditSettings(edit), path, "saved")
}

func showShopSettings(r *request) error {
	r.frame.Here.Path = view.SettingsPath
	return r.show(view.ShopSettingsPage(r.frame))
}

func editShopSettings(r *request) error {
	text := func(name string) check.Optional[string] { return check.Some(r.typed(name)) }
	return saveSettings(r.entry(), showShopSettings, view.SettingsPath, orders.SettingsEdit{
		Name: text("name"), Tagline: text("tagline"), Accent: text("accent"), Currency: text("currency"), Country: text("country"), TimeZone: text("time_zone"),
	})
}

func showSeller(r *request) error {
	r.frame.Here.Path = view.SellerPath
	return r.show(view.SellerPage(r.frame))
}

func editSeller(r *request) error {
	return saveSettings(r.entry(), showSeller, view.SellerPath, orders.SettingsEdit{Seller: check.Some(orders.Seller{
		Name: r.typed("name"), Address: page.Address(r, ""), Email: r.typed("email"), Phone: r.typed("phone"),
		VATID: r.typed("vat_id"), TaxCode: r.typed("tax_code"), Registration: r.typed("registration"),
	})})
}

func showVAT(r *request) error {
	r.frame.Here.Path = view.VATPath
	rates, err := r.store.VATRates(r.ctx())
	if err != nil {
		return err
	}
	methods, err := r.store.ShippingMethods(r.ctx())
	if err != nil {
		return err
	}
	return r.show(view.VATPage(r.frame, rates, catalogue.ServedCountries(methods)))
}

func editVAT(r *request) error {
	e := r.entry()
	edit := orders.SettingsEdit{PricesIncludeVAT: check.Some(r.field("prices") != view.WithoutVAT), NoVATNote: check.Some("")}
	if r.isChecked("no_vat") {
		e.require("no_vat_note")
		edit.NoVATNote.Value = r.typed("no_vat_note")
	}
	return saveSettings(e, showVAT, view.VATPath, edit)
}

func editDestinationRates(r *request) error {
	e, rates := r.entry(), map[string]map[tax.Rate]tax.Rate{}
	for name := range r.Request().PostForm {
		country, text, _ := strings.Cut(name, "-")
		if home, isRate := tax.ParseRate(text); isRate && r.typed(name) != "" {
			if rates[country] == nil {
				rates[country] = map[tax.Rate]tax.Rate{}
			}
			rates[country][home] = e.rate(name)
		}
	}
	return saveSettings(e, showVAT, view.VATPath, orders.SettingsEdit{DestinationRates: check.Some(rates)})
}
