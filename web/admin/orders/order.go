package orders

import (
	"semel/orders"
	"semel/orders/calendar"
	"semel/orders/check"
	"semel/orders/sheet"
	"semel/store/orderdb"
	view "semel/templates/admin/orders"
	"semel/templates/admin/ui"
	"semel/web/admin/kit"
	"semel/web/page"
)

func orderFilter(r *kit.Request) (orders.OrderFilter, check.Invalid) {
	period, mistakes := calendar.ParsePeriod(r.QueryParam("from"), r.QueryParam("to"), r.Frame.Zone)
	return orders.OrderFilter{
		Search: r.QueryParam("q"), Status: orders.Status(r.QueryParam("status")), Period: period,
		Payment: orders.PaymentStatus(r.QueryParam("payment")), Fulfillment: orders.FulfillmentStatus(r.QueryParam("fulfillment")),
	}, mistakes
}

func showOrders(r *kit.Request) error {
	filter, mistakes := orderFilter(r)
	r.Frame.Posted = ui.Posted{Action: ui.OrdersPath, Values: r.QueryParams(), Mistakes: mistakes}
	found, err := r.Store.Orders(r.Ctx(), filter, r.Paging())
	if err != nil {
		return err
	}
	return r.Show(view.OrdersPage(r.Frame, filter, found.Items, found.NextCursor))
}

func showOrder(r *kit.Request) error {
	r.Frame.Here.Path = ui.OrderPath(r.ID())
	trace, err := r.Store.TraceOrder(r.Ctx(), r.ID())
	if err != nil {
		return err
	}
	facts, err := r.Store.Facts(r.Ctx(), *trace.Order)
	if err != nil {
		return err
	}
	return r.Show(view.OrderPage(r.Frame, trace, facts))
}

func correctOrder(r *kit.Request) error {
	details := page.Details(r)
	correction := orders.Correction{Customer: check.Some(details.Customer), ShippingAddress: check.Some(details.ShippingAddress)}
	correction.Billing.Set = true
	if details.Billing.Wanted() {
		correction.Billing.Value = &details.Billing
	}
	return act(r, correction, page.CheckDetails(details), "corrected")
}

func exportOrders(r *kit.Request) error {
	filter, mistakes := orderFilter(r)
	if len(mistakes) > 0 {
		return mistakes
	}
	return r.Download("orders", func(fileType sheet.FileType) error {
		return sheet.WriteOrders(r.Response(), fileType, r.Frame.Shop, r.Store.EveryOrder(r.Ctx(), filter))
	})
}

func showTrace(r *kit.Request) error {
	query := r.QueryParam("q")
	traces, err := r.Store.Trace(r.Ctx(), query)
	if err != nil {
		return err
	}
	return r.Show(view.TracePage(r.Frame, query, traces))
}

// act carries out the form of an action, and leads back to the order.
func act(r *kit.Request, action orders.Action, mistakes check.Invalid, done string) error {
	return kit.Save(r, showOrder, mistakes, orderdb.Act(r.ID(), action), ui.OrderPath(r.ID()), done)
}

func recordPayment(r *kit.Request) error {
	e := r.Reader()
	action := orders.RecordPayment{Amount: e.Amount("amount"), Reference: r.Typed("reference")}
	return act(r, action, e.With(action.Check()), "paid")
}

func refund(r *kit.Request) error {
	e := r.Reader()
	action := orders.GiveRefund{Amount: e.Amount("amount"), Reference: r.Typed("reference")}
	action.ToCard = check.Optional[bool]{Set: r.Field("way") != "", Value: r.Field("way") == "card"}
	for row := range e.Rows("sku") {
		units := e.Integer("units" + row)
		e.CheckRead("units"+row, units >= 0 && units <= check.MaxQuantity)
		if units > 0 {
			action.Restock = append(action.Restock, orders.Item{SKU: r.Field("sku" + row), Quantity: units})
		}
	}
	return kit.Submit(r, kit.Submission[orders.Outcome]{
		Page: showOrder, Mistakes: e.With(action.Check()), Change: orderdb.Act(r.ID(), action),
		Next: func(outcome orders.Outcome) string {
			return kit.Done(ui.OrderPath(r.ID()), "refund_"+string(outcome.Events[0].Refund.State))
		},
	})
}

func ship(r *kit.Request) error {
	action := orders.Ship{Carrier: r.Typed("carrier"), Tracking: r.Typed("tracking")}
	return act(r, action, action.Check(), "shipped")
}

func markDelivered(r *kit.Request) error { return act(r, orders.MarkDelivered{}, nil, "delivered") }

func cancelOrder(r *kit.Request) error { return act(r, orders.Cancel{}, nil, "cancelled") }

func issueInvoice(r *kit.Request) error { return act(r, orders.IssueInvoice{}, nil, "invoiced") }

func addNote(r *kit.Request) error {
	action := orders.AddNote{Text: r.Paragraphs("text")}
	return act(r, action, action.Check(), "noted")
}
