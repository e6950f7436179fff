package api

import (
	"net/http"

	"semel/orders"
	"semel/orders/check"
	"semel/orders/wire"
	"semel/store"
	"semel/store/orderdb"
)

func orderOf(event orders.Event) wire.Order { return wire.NewOrder(event.Order) }

// fulfillmentRoutes are what happens to an order after it was placed.
func (a *api) fulfillmentRoutes() {
	const tag = "Orders"
	created := []int{http.StatusCreated}
	offShelf := []check.Code{check.AlreadyShipped, check.AlreadyCancelled}

	change(a, route{
		id: "correct-order", pattern: "PATCH /orders/{id}", tag: tag, summary: "Correct an order's customer, address or billing",
		description: "Until it is shipped or invoiced. The total never changes.", refusals: append(offShelf, check.AlreadyInvoiced, check.VATWouldChange),
	}, func(_ call, in *withBody[wire.OrderPatch]) (store.Change[orders.Event], error) {
		return orderdb.CorrectOrder(in.id(), in.Body.Correction()), nil
	}, as(http.StatusOK, orderOf))

	change(a, route{
		id: "record-payment", pattern: "POST /orders/{id}/payments", tag: tag, summary: "Record a payment",
		description: "Money that arrives for a cancelled order is recorded too, and flagged in the admin.",
		statuses:    created, refusals: []check.Code{check.PaymentExceedsTotal, check.DuplicatePayment},
	}, func(_ call, in *withBody[wire.PaymentInput]) (store.Change[orders.Event], error) {
		payment, err := in.Body.Payment(in.id())
		return orderdb.RecordPayment(payment), err
	}, as(http.StatusCreated, func(event orders.Event) wire.Payment { return wire.NewPayment(*event.Payment) }))

	change(a, route{
		id: "ship-order", pattern: "POST /orders/{id}/shipments", tag: tag, summary: "Ship an order",
		description: "An order has one shipment. It need not be paid first.", statuses: created, refusals: offShelf,
	}, func(_ call, in *withBody[wire.ShipmentInput]) (store.Change[orders.Event], error) {
		shipment, err := in.Body.Shipment(in.id())
		return orderdb.Ship(shipment), err
	}, as(http.StatusCreated, func(event orders.Event) wire.Shipment { return wire.NewShipment(*event.Order.Shipment) }))

	change(a, route{
		id: "mark-delivered", pattern: "POST /orders/{id}/delivered", tag: tag, summary: "Mark an order as delivered",
		refusals: []check.Code{check.NotShipped, check.AlreadyDelivered},
	}, on(orderdb.MarkDelivered), as(http.StatusOK, orderOf))

	change(a, route{
		id: "cancel-order", pattern: "POST /orders/{id}/cancel", tag: tag, summary: "Cancel an order",
		description: "Its stock is returned. Its payments stay recorded.", refusals: offShelf,
	}, on(orderdb.CancelOrder), as(http.StatusOK, orderOf))

	change(a, route{id: "add-note", pattern: "POST /orders/{id}/notes", tag: tag, summary: "Add a note to an order's timeline", statuses: created, refusals: []check.Code{check.Erased}},
		func(_ call, in *withBody[wire.NoteInput]) (store.Change[orders.Event], error) {
			return orderdb.AddNote(in.id(), in.Body.Text), orders.CheckNote(in.Body.Text).Err()
		}, as(http.StatusCreated, func(event orders.Event) wire.Entry { return wire.NewEntry(event.Entry) }))
}
