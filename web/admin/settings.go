package admin

import (
	"strings"

	"semel/orders"
	"semel/store"
	view "semel/templates/admin"
	"semel/web/page"
)

func saveSettings(e *entry, show handler, path string, edit orders.SettingsEdit) error {
	return save(e.request, show, e.with(edit.Check()), store.EditSettings(edit), path, "saved")
}

func showShopSettings(r *request) error {
	r.frame.Here.Path = view.SettingsPath
	return r.show(view.ShopSettingsPage(r.frame))
}

func editShopSettings(r *request) error {
	text := func(name string) orders.Edit[string] { return orders.To(r.typed(name)) }
	return saveSettings(r.entry(), showShopSettings, view.SettingsPath, orders.SettingsEdit{
		Name: text("name"), Tagline: text("tagline"), Accent: text("accent"), Currency: text("currency"), Country: text("country"), TimeZone: text("time_zone"),
	})
}

func showSeller(r *request) error {
	r.frame.Here.Path = view.SellerPath
	return r.show(view.SellerPage(r.frame))
}

func editSeller(r *request) error {
	return saveSettings(r.entry(), showSeller, view.SellerPath, orders.SettingsEdit{Seller: orders.To(orders.Seller{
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
	return r.show(view.VATPage(r.frame, rates, orders.ServedCountries(methods)))
}

func editVAT(r *request) error {
	e := r.entry()
	edit := orders.SettingsEdit{PricesIncludeVAT: orders.To(r.field("prices") != view.WithoutVAT), NoVATNote: orders.To("")}
	if r.isChecked("no_vat") {
		e.require("no_vat_note")
		edit.NoVATNote.Value = r.typed("no_vat_note")
	}
	return saveSettings(e, showVAT, view.VATPath, edit)
}

func editDestinationRates(r *request) error {
	e, rates := r.entry(), map[string]map[orders.Rate]orders.Rate{}
	for name := range r.Request().PostForm {
		country, text, _ := strings.Cut(name, "-")
		if home, isRate := orders.ParseRate(text); isRate && r.typed(name) != "" {
			if rates[country] == nil {
				rates[country] = map[orders.Rate]orders.Rate{}
			}
			rates[country][home] = e.rate(name)
		}
	}
	return saveSettings(e, showVAT, view.VATPath, orders.SettingsEdit{DestinationRates: orders.To(rates)})
}
