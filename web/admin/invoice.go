package admin

import (
	"semel/orders"
	"semel/orders/calendar"
	"semel/orders/check"
	"semel/store/orderdb"
	view "semel/templates/admin"
	"semel/web/page"
)

func showInvoicing(r *request) error {
	r.frame.Here.Path = view.InvoicingPath
	return r.show(view.InvoicingPage(r.frame))
}

func editInvoicing(r *request) error {
	invoicing := orders.Invoicing{BySemel: r.isChecked("by_semel"), OnPayment: r.isChecked("on_payment"), ZeroVAT: r.field("zero_vat")}
	return saveSettings(r.entry(), showInvoicing, view.InvoicingPath, orders.SettingsEdit{Invoicing: check.Some(invoicing)})
}

func issueInvoice(r *request) error {
	return save(r, showOrder, nil, orderdb.IssueInvoice(r.id()), view.OrderPath(r.id()), "invoiced")
}

// period reads a page's filter, and has the page show it.
func (r *request) period() (calendar.Period, check.Invalid) {
	query := r.frame.Here.Query()
	period, mistakes := calendar.ParsePeriod(query.Get("from"), query.Get("to"), r.frame.Zone)
	r.frame.Posted = view.Posted{Action: r.frame.Here.Path, Values: query, Mistakes: mistakes}
	return period, mistakes
}

func showInvoices(r *request) error {
	period, _ := r.period() // The page shows its mistakes.
	found, err := r.store.Invoices(r.ctx(), period, r.paging())
	if err != nil {
		return err
	}
	return r.show(view.InvoicesPage(r.frame, found.Items, found.NextCursor))
}

func downloadInvoice(r *request) error {
	invoice, err := r.store.Invoice(r.ctx(), r.id())
	if err != nil {
		return err
	}
	file, err := page.InvoiceFile(invoice, r.Param("form"))
	if err == nil {
		file.Send(r.Response())
	}
	return err
}

// showTakings starts with this month.
func showTakings(r *request) error {
	if query := r.frame.Here.Query(); !query.Has("from") {
		query.Set("from", r.frame.Now.In(r.frame.Zone).Format("2006-01")+"-01")
		r.frame.Here.RawQuery = query.Encode()
	}
	period, _ := r.period() // The page shows its mistakes.
	rows, err := r.store.Takings(r.ctx(), period)
	if err != nil {
		return err
	}
	return r.show(view.TakingsPage(r.frame, rows))
}
