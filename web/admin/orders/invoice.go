package orders

import (
	"net/http"

	"semel/orders"
	"semel/store/orderdb"
	view "semel/templates/admin/orders"
	"semel/templates/admin/ui"
	"semel/templates/invoice"
	"semel/web/admin/kit"
	"semel/web/page"
)

func showInvoices(r *kit.Request) error {
	period, _ := r.FilterPeriod() // The page shows its mistakes.
	found, err := r.Store.Invoices(r.Ctx(), period, r.Paging())
	if err != nil {
		return err
	}
	_, toDownload, err := r.Store.InvoicesToDownload(r.Ctx(), 0)
	if err != nil {
		return err
	}
	return r.Show(view.InvoicesPage(r.Frame, found.Items, found.NextCursor, toDownload))
}

func downloadInvoice(r *kit.Request) error {
	return page.SendInvoice(r.Response(), r.Request(), r.Store, r.Log, r.ID(), r.Param("form"))
}

// mostNewInArchive bounds what is held in memory. The page then offers the rest.
const mostNewInArchive = 2000

// exportInvoices sends a period's documents, or those that were never downloaded.
func exportInvoices(r *kit.Request) error {
	period, mistakes := r.FilterPeriod()
	if len(mistakes) > 0 {
		return mistakes
	}
	name, invoices := r.NameWithPeriod("invoices"), r.Store.EveryInvoice(r.Ctx(), period)
	if r.QueryParam("new") != "" {
		oldest, _, err := r.Store.InvoicesToDownload(r.Ctx(), mostNewInArchive)
		if err != nil {
			return err
		}
		name = r.NameWithToday("invoices-new")
		invoices = func(yield func(orders.Invoice, error) bool) {
			for _, i := range oldest {
				if !yield(i, nil) {
					return
				}
			}
		}
	}
	return r.SendNamed(name+".zip", "application/zip", func() error {
		firstTime, err := invoice.Archive(r.Response(), invoices)
		if err != nil || r.Request().Method == http.MethodHead {
			return err
		}
		return r.Store.NoteDownloaded(r.Ctx(), firstTime)
	})
}

func showInvoiceCorrection(r *kit.Request) error {
	r.Frame.Here.Path = ui.InvoiceCorrectionPath(r.ID())
	rejected, order, err := loadInvoice(r)
	if err != nil {
		return err
	}
	return r.Show(view.InvoiceCorrectionPage(r.Frame, rejected, order))
}

func loadInvoice(r *kit.Request) (orders.Invoice, orders.Order, error) {
	found, err := r.Store.Invoice(r.Ctx(), r.ID())
	if err != nil {
		return found, orders.Order{}, err
	}
	order, err := r.Store.Order(r.Ctx(), found.OrderID)
	return found, order, err
}

func correctInvoice(r *kit.Request) error {
	_, order, err := loadInvoice(r)
	if err != nil {
		return err
	}
	billing, mistakes := readBilling(r, order)
	change := orderdb.CorrectInvoice(orders.CorrectInvoice{InvoiceID: r.ID(), Billing: billing})
	return kit.Save(r, showInvoiceCorrection, mistakes, change, ui.OrderPath(order.ID), "invoice_corrected")
}
