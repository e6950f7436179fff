package api

import (
	"context"
	"net/http"
	"strings"

	"github.com/danielgtaylor/huma/v2"

	"semel/orders"
	"semel/orders/calendar"
	"semel/orders/check"
	"semel/orders/wire"
	"semel/store"
	"semel/store/orderdb"
	"semel/web/page"
)

func (a *api) invoiceRoutes() {
	const tag = "Invoices"
	unfit := []check.Code{
		check.SellerMissing, check.BillingMissing, check.ZeroVATUnexplained, check.RestoreUnconfirmed, check.Erased,
		check.VATIDDoubtful, check.SellerIDDoubtful, check.PECUnfit, check.BuyerIsSeller, check.LatinSpellingNeeded,
	}
	change(a, route{
		id: "issue-invoice", pattern: "POST /orders/{id}/invoice", tag: tag, summary: "Issue an order's invoice",
		description: "It takes the year's next number, and never changes.", statuses: []int{http.StatusCreated},
		refusals: refusing(append(unfit, check.AlreadyInvoiced, check.InvoicedByERP, check.AlreadyCancelled)...),
	}, doing(orders.IssueInvoice{}), as(http.StatusCreated, func(o orders.Outcome) wire.Invoice { return wire.NewInvoice(o.Invoices[0]) }))

	change(a, route{
		id: "correct-invoice", pattern: "POST /invoices/{id}/correction", tag: tag, summary: "Correct a document that SdI has rejected",
		description: "The new one has the same number, date and amounts, and a new id and file name. The seller is as the settings have it now.",
		statuses:    []int{http.StatusCreated}, refusals: append(unfit, check.InvoiceReplaced, check.NotElectronic, check.VATWouldChange),
	}, func(_ call, in *withBody[wire.InvoiceCorrectionInput]) (store.Change[orders.Invoice], error) {
		return orderdb.CorrectInvoice(in.Body.Action(in.id())), nil
	}, as(http.StatusCreated, wire.NewInvoice))

	view(a, route{id: "list-invoices", pattern: "GET /invoices", tag: tag, summary: "List invoices and credit notes"},
		func(ctx context.Context, in *Paged) (wire.List[wire.Invoice], error) {
			found, err := a.store.Invoices(ctx, calendar.Period{}, in.paging())
			return wire.NewList(found.Items, found.NextCursor, wire.NewInvoice), err
		})

	view(a, route{id: "get-invoice", pattern: "GET /invoices/{id}", tag: tag, summary: "Read an invoice or a credit note"},
		func(ctx context.Context, in *ByID) (wire.Invoice, error) {
			invoice, err := a.store.Invoice(ctx, in.id())
			return wire.NewInvoice(invoice), err
		})

	for _, form := range []string{"pdf", "xml"} {
		a.download(route{id: "get-invoice-" + form, pattern: "GET /invoices/{id}/" + form, tag: tag}, form,
			func(w http.ResponseWriter, r *http.Request, id string) error {
				return page.SendInvoice(w, r, a.store, a.log, id, form)
			})
	}
}

// download registers an operation that answers with a record as a file. Send returns an error only if it has sent nothing.
func (a *api) download(r route, form string, send func(w http.ResponseWriter, r *http.Request, id string) error) {
	r.summary = "Download its " + strings.ToUpper(form)
	op := describe[Empty](a.huma.OpenAPI(), r)
	op.Responses["200"].Content = map[string]*huma.MediaType{"application/" + form: {}}
	huma.Register(a.huma, op, func(_ context.Context, in *ByID) (*huma.StreamResponse, error) {
		return a.respond(func(w http.ResponseWriter, r *http.Request) error { return send(w, r, in.id()) }), nil
	})
}

func (a *api) deliveryNoteRoutes() {
	const tag = "Invoices"
	change(a, route{
		id: "issue-delivery-note", pattern: "POST /orders/{id}/delivery-notes", tag: tag, summary: "Issue a shipment's delivery note",
		description: "It takes the year's next number, and never changes. The order's invoice cites it.", statuses: []int{http.StatusCreated},
		refusals: refusing(
			check.DuplicateDeliveryNote, check.ShipmentUndone, check.SellerMissing, check.SeriesStarted, check.RestoreUnconfirmed, check.Erased),
	}, acting[wire.DeliveryNoteInput], as(http.StatusCreated, func(o orders.Outcome) wire.DeliveryNote {
		return wire.NewDeliveryNote(o.DeliveryNotes[0])
	}))

	view(a, route{id: "list-delivery-notes", pattern: "GET /delivery-notes", tag: tag, summary: "List delivery notes"},
		func(ctx context.Context, in *Paged) (wire.List[wire.DeliveryNote], error) {
			found, err := a.store.DeliveryNotes(ctx, in.paging())
			return wire.NewList(found.Items, found.NextCursor, wire.NewDeliveryNote), err
		})

	a.download(route{id: "get-delivery-note-pdf", pattern: "GET /delivery-notes/{id}/pdf", tag: tag}, "pdf",
		func(w http.ResponseWriter, r *http.Request, id string) error {
			note, err := a.store.DeliveryNote(r.Context(), id)
			if err != nil {
				return err
			}
			file, err := page.DeliveryNoteFile(note)
			if err == nil {
				file.Send(w)
			}
			return err
		})
}
