package api

import (
	"context"
	"net/http"

	"semel/orders"
	"semel/orders/check"
	"semel/orders/wire"
	"semel/store"
	"semel/store/orderdb"
)

// actionInput is the body of a call that does an action to an order.
type actionInput interface {
	Action() (orders.Action, error)
}

// acting prepares the action that a call's body describes.
func acting[Input actionInput](_ call, in *withBody[Input]) (store.Change[orders.Outcome], error) {
	action, err := in.Body.Action()
	return orderdb.Act(in.id(), action), err
}

// doing prepares an action that needs no members.
func doing(action orders.Action) func(call, *withBody[wire.VersionInput]) (store.Change[orders.Outcome], error) {
	return func(_ call, in *withBody[wire.VersionInput]) (store.Change[orders.Outcome], error) {
		return orderdb.Act(in.id(), in.Body.Guard(action)), nil
	}
}

// withVATCheck has VIES check the number that a correction gives. If the order cannot be read, the change itself says why.
func (a *api) withVATCheck(ctx context.Context, orderID string, correction orders.Correction) orders.Correction {
	if correction.Billing.Value == nil {
		return correction
	}
	if order, err := a.store.Order(ctx, orderID); err == nil {
		correction.VATCheck = a.checkVAT(ctx, correction.VATID(order))
	}
	return correction
}

func (a *api) correcting(_ call, in *withBody[wire.OrderPatch]) (store.Prepared[orders.Outcome], error) {
	return func(ctx context.Context) store.Change[orders.Outcome] {
		return orderdb.Act(in.id(), in.Body.Guard(a.withVATCheck(ctx, in.id(), in.Body.Correction())))
	}, nil
}

func (a *api) editing(_ call, in *withBody[wire.EditInput]) (store.Prepared[orders.Outcome], error) {
	edit, err := in.Body.Edit()
	return func(ctx context.Context) store.Change[orders.Outcome] {
		edit.Correction = a.withVATCheck(ctx, in.id(), edit.Correction)
		return orderdb.Act(in.id(), in.Body.Guard(edit))
	}, err
}

// refusing lists the refusals of an action, with the one that every action has.
func refusing(codes ...check.Code) []check.Code { return append(codes, check.OrderChanged) }

// refusingIfFollowed is [refusing] for an action on goods or money, which a connected shop keeps for its own orders.
func refusingIfFollowed(codes ...check.Code) []check.Code {
	return refusing(append(codes, check.KeptByChannel)...)
}

func orderOf(outcome orders.Outcome) wire.Order { return wire.NewOrder(outcome.Order) }

// fulfillmentRoutes are what happens to an order's goods and details after it was placed.
func (a *api) fulfillmentRoutes() {
	const tag = "Orders"
	created := []int{http.StatusCreated}

	changeAfterAsking(a, route{
		id: "correct-order", pattern: "PATCH /orders/{id}", tag: tag, summary: "Correct an order's customer, address, note or billing",
		description: "Until it is invoiced. Once all of it is shipped, only billing can change. The total never changes.",
		refusals:    refusingIfFollowed(check.AlreadyShipped, check.AlreadyCancelled, check.AlreadyInvoiced, check.VATWouldChange),
	}, a.correcting, as(http.StatusOK, orderOf))

	changeAfterAsking(a, route{
		id: "edit-order", pattern: "POST /orders/{id}/edits", tag: tag, summary: "Edit an order's lines or shipping",
		description: "Until it is invoiced. Stock moves by the difference. A percentage coupon applies again, and a fixed one stays. " +
			"With a shipping_address or billing, the order is taxed anew.",
		refusals: refusingIfFollowed(
			check.OutOfStock, check.BelowShipped, check.CreditExceedsOrder, check.AlreadyInvoiced, check.AlreadyCancelled,
			check.UnknownSKU, check.UnknownLine, check.LineAmbiguous, check.TotalTooLarge, check.Erased,
			check.UnknownShippingMethod, check.CountryNotServed, check.TooHeavy, check.AddressMissing, check.VATWouldChange, check.AlreadyShipped,
		),
	}, a.editing, as(http.StatusOK, orderOf))

	change(a, route{
		id: "mark-delivered", pattern: "POST /orders/{id}/delivered", tag: tag, summary: "Mark an order as delivered, or as collected",
		refusals: refusing(check.NotShipped, check.AlreadyDelivered),
	}, doing(orders.MarkDelivered{}), as(http.StatusOK, orderOf))

	change(a, route{
		id: "cancel-order", pattern: "POST /orders/{id}/cancel", tag: tag, summary: "Cancel an order",
		description: "All that is left of it is credited, and its stock is returned. What was paid is then owed back.",
		refusals:    refusingIfFollowed(check.AlreadyShipped, check.AlreadyCancelled),
	}, doing(orders.Cancel{}), as(http.StatusOK, orderOf))

	change(a, route{
		id: "reopen-order", pattern: "POST /orders/{id}/reopen", tag: tag, summary: "Reopen a cancelled order",
		description: "It undoes only the cancellation's credit. The order takes its stock and its coupon again, and gets a new hold.",
		refusals:    refusingIfFollowed(check.NotCancelled, check.OutOfStock, check.AlreadyInvoiced, check.CouponUsedUp, check.Erased),
	}, doing(orders.Reopen{}), as(http.StatusOK, orderOf))

	change(a, route{
		id: "add-note", pattern: "POST /orders/{id}/notes", tag: tag, summary: "Add a note to an order's timeline",
		statuses: created, refusals: refusing(check.Erased),
	}, acting[wire.NoteInput], as(http.StatusCreated, func(o orders.Outcome) wire.Entry { return wire.NewEntry(o.Events[0].Entry) }))
}
