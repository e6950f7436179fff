package ui

import "slices"

// place is a page that the navigation leads to. Its label is the message "nav." and its name.
type place struct{ name, path string }

// group is some places under one label. It leads to the first.
type group struct {
	name   string
	places []place
}

var groups = []group{
	{"dashboard", []place{{"dashboard", Base}}},
	{"orders", []place{{"orders", OrdersPath}, {"withdrawals", WithdrawalsPath}, {"invoices", InvoicesPath}, {"takings", TakingsPath}, {"buyers", BuyersPath}, {"trace", Base + "/trace"}}},
	{"catalogue", []place{{"products", ProductsPath}, {"stock", StockPath}, {"categories", CategoriesPath}, {"coupons", CouponsPath}, {"import", ImportPath}}},
	{"connections", []place{{"destinations", Base + "/destinations"}, {"sources", SourcesPath}, {"reconciliation", ReconciliationPath}, {"clients", Base + "/clients"}}},
	{"settings", []place{{"storefront", SettingsPath}, {"seller", SellerPath}, {"vat", VATPath}, {"shipping", ShippingPath}, {"payment", PaymentPath}, {"invoicing", InvoicingPath}, {"mail", MailPath}, {"pages", LegalPagesPath}, {"backups", BackupsPath}}},
	{"account", []place{{"account", Base + "/account"}}},
}

func (g group) holds(name string) bool {
	return slices.ContainsFunc(g.places, func(p place) bool { return p.name == name })
}
