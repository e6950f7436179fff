package erp

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"

	"semel/orders"
	"semel/orders/calendar"
	"semel/orders/integration"
	"semel/orders/wire"
	"semel/sync/remote"
)

// Send brings an order's sale up to an event. Each step starts from what the
// ERP holds, so an attempt takes up wherever the last one was cut off.
func (c *Connector) Send(ctx context.Context, message integration.Message) integration.Result {
	var event wire.Event
	if err := json.Unmarshal(message.Body, &event); err != nil {
		return remote.ResultOf(err)
	}
	if orders.EventType(event.Type) == orders.DestinationTest {
		if failure := c.Inspect(ctx, message.Destination, nil).Failure; failure.Outcome != "" {
			return failure
		}
		return integration.Result{Outcome: integration.OutcomeConfirmed}
	}
	// The event says what to do, and the newest one what the order is. So nothing old is written over something newer,
	// and an order that was mended by an edit is not held up by what it once was.
	var newest wire.Event
	if err := json.Unmarshal(message.NewestBody, &newest); err != nil {
		return remote.ResultOf(err)
	}
	j := job{books: c.books(message.Destination), settings: message.Destination.ERP, order: newest.Data.Order, message: message}
	sale, found, err := j.find(ctx)
	if err != nil {
		return remote.ResultOf(err)
	}
	switch eventType := orders.EventType(event.Type); {
	case eventType == orders.OrderCreated:
		sale, err = j.place(ctx, sale, found)
	case !found:
		const answer = "The ERP holds no sale for this order, so there was nothing to change."
		return integration.Result{Outcome: integration.OutcomeDelivered, Answer: answer}
	case eventType == orders.OrderReopened:
		sale, err = j.place(ctx, sale, found)
	case eventType == orders.OrderEdited && orders.Status(j.order.Status) != orders.Cancelled:
		sale, err = j.place(ctx, sale, found)
	case eventType == orders.OrderEdited: // Its cancellation follows, and a reopening would bring the lines.
	case sale.Stage == Cancelled:
	case eventType == orders.OrderCancelled:
		sale, err = j.advance(ctx, sale, Cancelled, j.books.Cancel)
	case eventType == orders.OrderCreditRecorded:
		err = j.noteCredit(ctx, sale, *event.Data.Credit)
	default:
		sale, err = j.correct(ctx, sale)
	}
	if err != nil {
		return remote.ResultOf(err)
	}
	return integration.Result{Outcome: integration.OutcomeConfirmed, Document: sale.name()}
}

// job is one attempt at one order.
type job struct {
	books    Books
	settings integration.ERPSettings
	order    wire.Order
	message  integration.Message
}

func (j job) reference() string { return integration.SaleReference(j.order.Number, j.order.ID) }

func (j job) buyer() Buyer { return Buyer{Details: j.order.Details(), OrderID: j.order.ID} }

// find prefers a sale that stands: a person may have cancelled one and copied it.
func (j job) find(ctx context.Context) (sale SalesOrder, found bool, err error) {
	sales, err := j.books.Sales(ctx, j.reference())
	if err == nil && len(sales) == 0 && j.message.Document != "" {
		// A person may have overwritten the reference. But a restored ERP may have given the number to another sale.
		sales, err = j.books.Numbered(ctx, j.message.Document)
		sales = slices.DeleteFunc(sales, func(s SalesOrder) bool {
			isItsTotal := func(total int64) bool { return j.isNear(s.Total, total) }
			hasTotal := isItsTotal(j.order.Total) || slices.ContainsFunc(j.message.EarlierTotals, isItsTotal)
			return !hasTotal || strings.HasPrefix(s.Reference, integration.SaleReferencePrefix)
		})
	}
	if len(sales) == 0 {
		return SalesOrder{}, false, err
	}
	return sales[max(slices.IndexFunc(sales, func(s SalesOrder) bool { return s.Stage != Cancelled }), 0)], true, err
}

// place makes the sale if there is none, and takes it as far as it is to go.
func (j job) place(ctx context.Context, sale SalesOrder, found bool) (_ SalesOrder, err error) {
	if !found {
		if sale, err = j.create(ctx); err != nil {
			return sale, err
		}
	}
	switch {
	case sale.Stage == Cancelled:
		return sale, integration.Obstacle{Kind: integration.SaleCancelled, Subject: sale.name()}
	case sale.Currency != j.order.Currency:
		return sale, integration.Obstacle{Kind: integration.OtherCurrency, Subject: j.order.Currency}
	}
	if sale.Stage != Confirmed && len(sale.remarks()) == 0 {
		if sale, err = j.writeRemarks(ctx, sale); err != nil {
			return sale, err
		}
	}
	// Even a sale that has just been made may be that of a late call from before an edit.
	if len(j.message.EarlierTotals) > 0 {
		if sale, err = j.followEdits(ctx, sale); err != nil {
			return sale, err
		}
	}
	if sale.Stage == Drafted {
		if sale, err = j.advance(ctx, sale, Quoted, j.quote); err != nil {
			return sale, err
		}
	}
	return j.confirm(ctx, sale)
}

func (j job) correct(ctx context.Context, sale SalesOrder) (SalesOrder, error) {
	sale, err := j.amend(ctx, sale)
	if err != nil {
		return sale, err
	}
	return j.confirm(ctx, sale)
}

func (j job) create(ctx context.Context) (SalesOrder, error) {
	draft, err := j.draft(ctx)
	if err != nil {
		return SalesOrder{}, err
	}
	sale, err := j.books.Create(ctx, draft)
	if obstacle, ok := errors.AsType[integration.Obstacle](err); ok && obstacle.Kind == integration.ERPRefused {
		// An earlier attempt's call may have arrived since the look, and the ERP has refused the second.
		if late, found, err := j.find(ctx); found || err != nil {
			return late, err
		}
	}
	return sale, err
}

// draft leaves the customer for last, so that an order which cannot be translated leaves nothing behind.
func (j job) draft(ctx context.Context) (draft Draft, err error) {
	zone, err := calendar.Zone(j.message.TimeZone)
	if err != nil {
		return draft, err
	}
	draft = Draft{
		OrderID: j.order.ID, Reference: j.reference(), PlacedAt: j.order.CreatedAt.In(zone),
		Currency: j.order.Currency, Remarks: remarksOf(j.order),
	}
	if draft.Lines, err = j.lines(ctx); err != nil {
		return draft, err
	}
	if draft.Customer, err = j.books.Customer(ctx, j.buyer()); err != nil {
		return draft, err
	}
	draft.Address, err = j.books.Address(ctx, draft.Customer, j.order.Details())
	return draft, err
}

func (j job) quote(ctx context.Context, sale SalesOrder) error {
	return j.books.Quote(ctx, sale, j.order.Details())
}

// advance takes a step, and believes only the sale's state: an ERP answers alike to a step that it took and one that it ignored.
func (j job) advance(ctx context.Context, sale SalesOrder, to Stage, step func(context.Context, SalesOrder) error) (SalesOrder, error) {
	stepErr := step(ctx, sale)
	if _, refused := errors.AsType[integration.Obstacle](stepErr); stepErr != nil && !refused {
		return sale, stepErr
	}
	switch sale, err := j.books.Reread(ctx, sale); {
	case err != nil || sale.Stage >= to:
		return sale, err
	case stepErr != nil:
		return sale, stepErr
	default:
		return sale, fmt.Errorf("the ERP answered, but has not changed the sale %s", sale.name())
	}
}
