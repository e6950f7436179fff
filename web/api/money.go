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

type voidPayment struct {
	ByID

	PaymentID string `path:"payment_id"`
	Body      wire.VoidInput
}

// listing lists one kind of an order's records.
func listing[Record, T any](
	find func(context.Context, string, store.Paging) (store.Page[Record], error), convert func(Record) T,
) func(context.Context, *pagedByID) (wire.List[T], error) {
	return func(ctx context.Context, in *pagedByID) (wire.List[T], error) {
		found, err := find(ctx, in.id(), in.paging())
		return wire.NewList(found.Items, found.NextCursor, convert), err
	}
}

func (a *api) paymentRoutes() {
	const tag = "Orders"
	change(a, route{
		id: "record-payment", pattern: "POST /orders/{id}/payments", tag: tag, summary: "Record a payment",
		description: "Without overpay, up to the greater of due and total - paid. " +
			"Money that arrives for a cancelled order is recorded too: it is owed back, unless the order is reopened.",
		statuses: []int{http.StatusCreated}, refusals: refusingIfFollowed(check.PaymentExceedsTotal, check.DuplicatePayment),
	}, acting[wire.PaymentInput], as(http.StatusCreated, func(o orders.Outcome) wire.Payment { return wire.NewPayment(*o.Events[0].Payment) }))

	view(a, route{id: "list-payments", pattern: "GET /orders/{id}/payments", tag: tag, summary: "List an order's payments, voided ones too"},
		listing(a.store.Payments, wire.NewPayment))

	change(a, route{
		id: "void-payment", pattern: "POST /orders/{id}/payments/{payment_id}/void", tag: tag, summary: "Void a payment",
		description: "For one that was recorded by mistake. No money moves, and its reference is free again.",
		refusals:    refusingIfFollowed(check.PaymentNotVoidable),
	}, func(_ call, in *voidPayment) (store.Change[orders.Outcome], error) {
		action, err := in.Body.ActionOn(ByID{in.PaymentID}.id())
		return orderdb.Act(in.id(), action), err
	}, as(http.StatusOK, orderOf))
}

func (a *api) creditRoutes() {
	const tag = "Orders"
	change(a, route{
		id: "credit-order", pattern: "POST /orders/{id}/credits", tag: tag, summary: "Take goods, shipping or a discount off an order",
		description: "No money moves. An order with Semel's own invoice gets a credit note.",
		statuses:    []int{http.StatusCreated}, refusals: refusingIfFollowed(check.CreditExceedsOrder, check.LineAmbiguous, check.LimitReached),
	}, acting[wire.CreditInput], as(http.StatusCreated, func(o orders.Outcome) wire.Credit {
		// Unlike its event, the order knows the credit note that has followed.
		return wire.NewCredit(o.Order.Credits[len(o.Order.Credits)-1])
	}))

	view(a, route{id: "list-credits", pattern: "GET /orders/{id}/credits", tag: tag, summary: "List an order's credits, undone ones too"},
		listing(a.store.Credits, wire.NewCredit))
}

func (a *api) refundRoutes() {
	const tag = "Orders"
	change(a, route{
		id: "refund-order", pattern: "POST /orders/{id}/refunds", tag: tag, summary: "Refund an order, wholly or in part",
		description: "Lines and shipping are credited first. The money returns what the shop owes, and any rest is a discount. " +
			"A card's refund is pending until Stripe has made it. Any other records money that you have returned.",
		statuses: []int{http.StatusCreated},
		refusals: refusingIfFollowed(check.RefundExceedsPayment, check.DuplicateRefund, check.RefundSpansPayments, check.RestockExceedsOrder,
			check.CreditExceedsOrder, check.LineAmbiguous),
	}, acting[wire.RefundInput], as(http.StatusCreated, func(o orders.Outcome) wire.Refund { return wire.NewRefund(*o.Events[0].Refund) }))

	view(a, route{id: "list-refunds", pattern: "GET /orders/{id}/refunds", tag: tag, summary: "List an order's refunds"},
		listing(a.store.Refunds, wire.NewRefund))
}
