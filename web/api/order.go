package api

import (
	"cmp"
	"context"
	"net/http"
	"strings"
	"time"

	"semel/orders"
	"semel/orders/check"
	"semel/orders/customer"
	"semel/orders/wire"
	"semel/store"
	"semel/store/channeldb"
	"semel/store/orderdb"
)

type postOrder struct {
	Body wire.OrderInput
}

type listOrders struct {
	Paged

	Search      string                   `query:"search" maxLength:"255" doc:"An order's number, id or key, or words of its customer's name, email or phone, its recipient, city, note or external_ref."`
	Status      orders.Status            `query:"status" enum:"open,completed,cancelled"`
	Payment     orders.PaymentStatus     `query:"payment_status" enum:"unpaid,partially_paid,paid,partially_refunded,refunded"`
	Fulfillment orders.FulfillmentStatus `query:"fulfillment_status" enum:"unfulfilled,partially_shipped,shipped,delivered"`

	Channel      string    `query:"channel" maxLength:"100"`
	CustomerID   string    `query:"customer_id" maxLength:"100" doc:"The orders in their name, and those that are gathered under their email."`
	ExternalRef  string    `query:"external_ref" maxLength:"255"`
	UpdatedSince time.Time `query:"updated_since" doc:"Only orders with an event from then on."`
}

type postOutsideOrder struct {
	Body wire.OutsideOrderInput
}

type listFeed struct {
	After int64 `query:"after" minimum:"0" doc:"The position of the last event that you have. Without it, the feed starts at the shop's first."`
	Limit int   `query:"limit" minimum:"1" maximum:"200" default:"50"`
}

func (a *api) orderRoutes() {
	const tag = "Orders"

	changeAfterAsking(a, route{
		id: "place-order", pattern: "POST /orders", tag: tag, summary: "Place an order",
		description: "The shop sets the prices, unless a line has its own, and takes the stock. Two equal orders under two keys are two orders.",
		statuses:    []int{http.StatusCreated},
		refusals: []check.Code{
			check.UnknownSKU, check.OutOfStock, check.DuplicateExternalRef, check.TotalTooLarge,
			check.UnknownShippingMethod, check.CountryNotServed, check.TooHeavy, check.PaymentMethodUnavailable,
			check.UnknownCoupon, check.CouponNotValid, check.CouponUsedUp, check.CouponMinimum, check.CouponNotForGoods, check.CouponUsedByBuyer,
			check.UnknownCustomer,
		},
	}, func(c call, in *postOrder) (store.Prepared[orders.Order], error) {
		draft, err := in.Body.Draft(c.client.ID)
		return func(ctx context.Context) store.Change[orders.Order] { return a.placing(ctx, draft) }, err
	}, as(http.StatusCreated, wire.NewOrder))

	view(a, route{id: "get-order", pattern: "GET /orders/{id}", tag: tag, summary: "Read an order"},
		func(ctx context.Context, in *ByID) (wire.Order, error) {
			order, err := a.store.Order(ctx, in.id())
			return wire.NewOrder(order), err
		})

	view(a, route{id: "list-orders", pattern: "GET /orders", tag: tag, summary: "List orders"},
		func(ctx context.Context, in *listOrders) (wire.List[wire.Order], error) {
			filter := orders.OrderFilter{
				Search: in.Search, Status: in.Status, Payment: in.Payment, Fulfillment: in.Fulfillment,
				Channel: in.Channel, CustomerID: strings.ToLower(in.CustomerID), ExternalRef: in.ExternalRef, ChangedSince: in.UpdatedSince,
			}
			page, err := a.store.Orders(ctx, filter, in.paging())
			return wire.NewList(page.Items, page.NextCursor, wire.NewOrder), err
		})

	view(a, route{id: "list-events", pattern: "GET /orders/{id}/events", tag: tag, summary: "Read an order's timeline"},
		func(ctx context.Context, in *pagedByID) (wire.List[wire.Entry], error) {
			page, err := a.store.Timeline(ctx, in.id(), in.paging())
			return wire.NewList(page.Items, page.NextCursor, wire.NewEntry), err
		})
}

// placing fills in a customer's details first, as VIES is asked about their VAT number before the write.
func (a *api) placing(ctx context.Context, draft orders.Draft) store.Change[orders.Order] {
	if draft.CustomerID != "" {
		record, err := a.store.Customer(ctx, draft.CustomerID)
		if check.IsMissing(err) {
			err = customer.Unknown()
		}
		draft.Details = record.Fill(draft.Details)
		if err := cmp.Or(err, draft.Check().Err()); err != nil {
			return store.Failing[orders.Order](err)
		}
	}
	draft.VATCheck = a.checkVAT(ctx, draft.Billing.VATID)
	return orderdb.PlaceOrder(draft)
}

func (a *api) outsideRoutes() {
	const tag = "Orders"

	change(a, route{
		id: "record-outside-order", pattern: "POST /external-orders", tag: tag, summary: "Record an order that was sold elsewhere",
		description: "Its amounts stay as they were sold. A lack of stock does not refuse it, and its buyer gets no mail.",
		statuses:    []int{http.StatusCreated},
		refusals:    []check.Code{check.TotalsDisagree, check.OtherCurrency, check.DuplicateExternalRef, check.LimitReached},
	}, func(c call, in *postOutsideOrder) (store.Change[orders.Order], error) {
		sale, err := in.Body.Sale(c.client.ID)
		return channeldb.RecordSale(sale), err
	}, as(http.StatusCreated, wire.NewOrder))

	change(a, route{
		id: "release-order", pattern: "POST /orders/{id}/release", tag: tag, summary: "Stop following an order's shop",
		description: "The order is changed in Semel from then on. This cannot be undone.", refusals: []check.Code{check.NotFollowed},
	}, on(channeldb.Release), as(http.StatusOK, orderOf))

	view(a, route{
		id: "read-feed", pattern: "GET /events", tag: tag, summary: "Read all orders' events",
		description: "They come oldest first, as they were committed, and as webhooks carry them. An empty page means that you have them all.",
	}, func(ctx context.Context, in *listFeed) (wire.Feed, error) {
		events, err := a.store.Feed(ctx, in.After, in.Limit)
		feed := wire.Feed{Data: make([]wire.FeedEvent, len(events))}
		for i, event := range events {
			feed.Data[i] = wire.FeedEvent{Position: event.Position, Body: event.Body}
		}
		return feed, err
	})
}
