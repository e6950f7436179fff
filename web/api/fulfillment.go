package api

import (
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
func doing(action orders.Action) func(call, *withBody[Empty]) (store.Change[orders.Outcome], error) {
	return on(func(id string) store.Change[orders.Outcome] { return orderdb.Act(id, action) })
}

func orderOf(outcome orders.Outcome) wire.Order { return wire.NewOrder(outcome.Order) }

// fulfillmentRoutes are what happens to an order after it was placed.
func (a *api) fulfillmentRoutes() {
	const tag = "Orders"
	created := []int{http.StatusCreated}
	offShelf := []check.Code{check.AlreadyShipped, check.AlreadyCancelled}

	change(a, route{
		id: "correct-order", pattern: "PATCH /orders/{id}", tag: tag, summary: "Correct an order's customer, address or billing",
		description: "Until it is shipped or invoiced. The total never changes.", refusals: append(offShelf, check.AlreadyInvoiced, check.VATWouldChange),
	}, acting[wire.OrderPatch], as(http.StatusOK, orderOf))

	change(a, route{
		id: "record-payment", pattern: "POST /orders/{id}/payments", tag: tag, summary: "Record a payment",
		description: "Money that arrives for a cancelled order is recorded too, and flagged in the admin.",
		statuses:    created, refusals: []check.Code{check.PaymentExceedsTotal, check.DuplicatePayment},
	}, acting[wire.PaymentInput], as(http.StatusCreated, func(o orders.Outcome) wire.Payment { return wire.NewPayment(*o.Events[0].Payment) }))

	change(a, route{
		id: "ship-order", pattern: "POST /orders/{id}/shipments", tag: tag, summary: "Ship an order",
		description: "An order has one shipment. It need not be paid first.", statuses: created, refusals: offShelf,
	}, acting[wire.ShipmentInput], as(http.StatusCreated, func(o orders.Outcome) wire.Shipment { return wire.NewShipment(*o.Order.Shipment) }))

	change(a, route{
		id: "mark-delivered", pattern: "POST /orders/{id}/delivered", tag: tag, summary: "Mark an order as delivered",
		refusals: []check.Code{check.NotShipped, check.AlreadyDelivered},
	}, doing(orders.MarkDelivered{}), as(http.StatusOK, orderOf))

	change(a, route{
		id: "cancel-order", pattern: "POST /orders/{id}/cancel", tag: tag, summary: "Cancel an order",
		description: "Its stock is returned. Its payments stay recorded.", refusals: offShelf,
	}, doing(orders.Cancel{}), as(http.StatusOK, orderOf))

	change(a, route{id: "add-note", pattern: "POST /orders/{id}/notes", tag: tag, summary: "Add a note to an order's timeline", statuses: created, refusals: []check.Code{check.Erased}},
		acting[wire.NoteInput], as(http.StatusCreated, func(o orders.Outcome) wire.Entry { return wire.NewEntry(o.Events[0].Entry) }))
}
