package admin

import (
	"semel/orders"
	"semel/orders/calendar"
	"semel/orders/check"
	"semel/store"
	"semel/store/orderdb"
	view "semel/templates/admin"
	"semel/web/page"
)

func (r *request) orderFilter() (orders.OrderFilter, check.Invalid) {
	period, mistakes := calendar.ParsePeriod(r.QueryParam("from"), r.QueryParam("to"), r.frame.Zone)
	return orders.OrderFilter{
		Search: r.QueryParam("q"), Status: orders.Status(r.QueryParam("status")), Period: period,
		Payment: orders.PaymentStatus(r.QueryParam("payment")), Fulfillment: orders.FulfillmentStatus(r.QueryParam("fulfillment")),
	}, mistakes
}

func showOrders(r *request) error {
	filter, mistakes := r.orderFilter()
	r.frame.Posted = view.Posted{Action: view.OrdersPath, Values: r.QueryParams(), Mistakes: mistakes}
	found, err := r.store.Orders(r.ctx(), filter, r.paging())
	if err != nil {
		return err
	}
	return r.show(view.OrdersPage(r.frame, filter, found.Items, found.NextCursor))
}

func showOrder(r *request) error {
	r.frame.Here.Path = view.OrderPath(r.id())
	trace, err := r.store.TraceOrder(r.ctx(), r.id())
	if err != nil {
		return err
	}
	dossier, err := r.store.Dossier(r.ctx(), *trace.Order)
	if err != nil {
		return err
	}
	return r.show(view.OrderPage(r.frame, trace, dossier))
}

func actOnOrder(r *request, what string, change store.Change[orders.Event], mistakes check.Invalid) error {
	return submit(r, submission[orders.Event]{page: showOrder, mistakes: mistakes, change: change, next: doneTo[orders.Event](view.OrderPath(r.id()), what)})
}

func recordPayment(r *request) error {
	e := r.entry()
	payment := orders.Payment{OrderID: r.id(), Amount: e.amount("amount"), Reference: r.typed("reference")}
	return actOnOrder(r, "paid", orderdb.RecordPayment(payment), e.with(payment.Check()))
}

func refund(r *request) error {
	e := r.entry()
	refund := orders.Refund{OrderID: r.id(), Amount: e.amount("amount"), Reference: r.typed("reference")}
	refund.ToCard = check.Optional[bool]{Set: r.field("way") != "", Value: r.field("way") == "card"}
	for row := range e.rows("sku") {
		units := e.count("units" + row)
		if e.checkRead("units"+row, units >= 0 && units <= check.MaxQuantity); units > 0 {
			refund.Restock = append(refund.Restock, orders.Item{SKU: r.field("sku" + row), Quantity: units})
		}
	}
	return submit(r, submission[orders.Event]{
		page: showOrder, mistakes: e.with(refund.Check()), change: orderdb.Refund(refund),
		next: func(event orders.Event) string {
			return done(view.OrderPath(r.id()), "refund_"+string(event.Refund.State))
		},
	})
}

func ship(r *request) error {
	shipment := orders.Shipment{OrderID: r.id(), Carrier: r.typed("carrier"), Tracking: r.typed("tracking")}
	return actOnOrder(r, "shipped", orderdb.Ship(shipment), shipment.Check())
}

func markDelivered(r *request) error {
	return actOnOrder(r, "delivered", orderdb.MarkDelivered(r.id()), nil)
}

func cancelOrder(r *request) error {
	return actOnOrder(r, "cancelled", orderdb.CancelOrder(r.id()), nil)
}

func correctOrder(r *request) error {
	details := page.Details(r)
	correction := orders.Correction{Customer: check.Some(details.Customer), ShippingAddress: check.Some(details.ShippingAddress)}
	if correction.Billing.Set = true; details.Billing.Wanted() {
		correction.Billing.Value = &details.Billing
	}
	return actOnOrder(r, "corrected", orderdb.CorrectOrder(r.id(), correction), page.CheckDetails(details))
}

func addNote(r *request) error {
	text := r.paragraphs("text")
	return actOnOrder(r, "noted", orderdb.AddNote(r.id(), text), orders.CheckNote(text))
}
