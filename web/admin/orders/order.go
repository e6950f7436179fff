package orders

import (
	"semel/orders"
	"semel/orders/calendar"
	"semel/orders/check"
	"semel/orders/sheet"
	"semel/store"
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
	dossier, err := r.Store.Dossier(r.Ctx(), *trace.Order)
	if err != nil {
		return err
	}
	return r.Show(view.OrderPage(r.Frame, trace, dossier))
}

func actOnOrder(r *kit.Request, what string, change store.Change[orders.Event], mistakes check.Invalid) error {
	return kit.Submit(r, kit.Submission[orders.Event]{Page: showOrder, Mistakes: mistakes, Change: change, Next: kit.DoneTo[orders.Event](ui.OrderPath(r.ID()), what)})
}

func recordPayment(r *kit.Request) error {
	e := r.Reader()
	payment := orders.Payment{OrderID: r.ID(), Amount: e.Amount("amount"), Reference: r.Typed("reference")}
	return actOnOrder(r, "paid", orderdb.RecordPayment(payment), e.With(payment.Check()))
}

func refund(r *kit.Request) error {
	e := r.Reader()
	refund := orders.Refund{OrderID: r.ID(), Amount: e.Amount("amount"), Reference: r.Typed("reference")}
	refund.ToCard = check.Optional[bool]{Set: r.Field("way") != "", Value: r.Field("way") == "card"}
	for row := range e.Rows("sku") {
		units := e.Integer("units" + row)
		e.CheckRead("units"+row, units >= 0 && units <= check.MaxQuantity)
		if units > 0 {
			refund.Restock = append(refund.Restock, orders.Item{SKU: r.Field("sku" + row), Quantity: units})
		}
	}
	return kit.Submit(r, kit.Submission[orders.Event]{
		Page: showOrder, Mistakes: e.With(refund.Check()), Change: orderdb.Refund(refund),
		Next: func(event orders.Event) string {
			return kit.Done(ui.OrderPath(r.ID()), "refund_"+string(event.Refund.State))
		},
	})
}

func ship(r *kit.Request) error {
	shipment := orders.Shipment{OrderID: r.ID(), Carrier: r.Typed("carrier"), Tracking: r.Typed("tracking")}
	return actOnOrder(r, "shipped", orderdb.Ship(shipment), shipment.Check())
}

func markDelivered(r *kit.Request) error {
	return actOnOrder(r, "delivered", orderdb.MarkDelivered(r.ID()), nil)
}

func cancelOrder(r *kit.Request) error {
	return actOnOrder(r, "cancelled", orderdb.CancelOrder(r.ID()), nil)
}

func correctOrder(r *kit.Request) error {
	details := page.Details(r)
	correction := orders.Correction{Customer: check.Some(details.Customer), ShippingAddress: check.Some(details.ShippingAddress)}
	correction.Billing.Set = true
	if details.Billing.Wanted() {
		correction.Billing.Value = &details.Billing
	}
	return actOnOrder(r, "corrected", orderdb.CorrectOrder(r.ID(), correction), page.CheckDetails(details))
}

func addNote(r *kit.Request) error {
	text := r.Paragraphs("text")
	return actOnOrder(r, "noted", orderdb.AddNote(r.ID(), text), orders.CheckNote(text))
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
