package admin

import (
	"slices"
	"strings"

	"semel/orders"
	"semel/store"
	view "semel/templates/admin"
	"semel/web/page"
)

func showOrders(r *request) error {
	period, mistakes := orders.ParsePeriod(r.QueryParam("from"), r.QueryParam("to"), r.frame.Zone)
	filter := orders.OrderFilter{
		Search: r.QueryParam("q"), Status: orders.Status(r.QueryParam("status")), Period: period,
		Payment: orders.PaymentStatus(r.QueryParam("payment")), Fulfillment: orders.FulfillmentStatus(r.QueryParam("fulfillment")),
	}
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
	return r.show(view.OrderPage(r.frame, trace))
}

func actOnOrder(r *request, what string, change store.Change[orders.Event], mistakes orders.Invalid) error {
	return submit(r, submission[orders.Event]{page: showOrder, mistakes: mistakes, change: change, next: doneTo[orders.Event](view.OrderPath(r.id()), what)})
}

func recordPayment(r *request) error {
	// What is no amount, or could be two, stays 0 and so is a mistake.
	amount, _ := orders.NewTypedAmount(r.field("amount"), r.frame.Shop.Currency).MinorUnits("")
	payment := orders.Payment{OrderID: r.id(), Amount: amount, Reference: r.typed("reference")}
	return actOnOrder(r, "paid", store.RecordPayment(payment), payment.Check())
}

func ship(r *request) error {
	shipment := orders.Shipment{OrderID: r.id(), Carrier: r.typed("carrier"), Tracking: r.typed("tracking")}
	return actOnOrder(r, "shipped", store.Ship(shipment), shipment.Check())
}

func markDelivered(r *request) error {
	return actOnOrder(r, "delivered", store.MarkDelivered(r.id()), nil)
}

func cancelOrder(r *request) error { return actOnOrder(r, "cancelled", store.CancelOrder(r.id()), nil) }

func correctOrder(r *request) error {
	details := page.Details(r)
	correction := orders.Correction{Customer: orders.To(details.Customer), ShippingAddress: orders.To(details.ShippingAddress)}
	return actOnOrder(r, "corrected", store.CorrectOrder(r.id(), correction), checkDetails(details))
}

// checkDetails lets an API caller's address stay in a country that the checkout does not offer.
func checkDetails(details orders.Details) orders.Invalid {
	if slices.Contains(orders.CheckoutCountries(), details.ShippingAddress.Country) {
		return details.CheckTyped()
	}
	return details.Check()
}

func addNote(r *request) error {
	text := strings.TrimSpace(strings.ReplaceAll(r.field("text"), "\r\n", "\n"))
	return actOnOrder(r, "noted", store.AddNote(r.id(), text), orders.CheckNote(text))
}
