package settings

import (
	"semel/orders/check"
	"semel/orders/merchant"
	view "semel/templates/admin/settings"
	"semel/templates/admin/ui"
	"semel/web/admin/kit"
)

func showInvoicing(r *kit.Request) error {
	r.Frame.Here.Path = ui.InvoicingPath
	return r.Show(view.InvoicingPage(r.Frame))
}

func editInvoicing(r *kit.Request) error {
	invoicing := merchant.Invoicing{BySemel: r.IsChecked("by_semel"), OnPayment: r.IsChecked("on_payment"), ZeroVAT: r.Field("zero_vat")}
	return kit.SaveSettings(r.Reader(), showInvoicing, ui.InvoicingPath, merchant.SettingsEdit{Invoicing: check.Some(invoicing)})
}
