package orders

import (
	"semel/orders"
	"semel/orders/calendar"
	"semel/orders/check"
	"semel/orders/sheet"
	view "semel/templates/admin/orders"
	"semel/templates/admin/ui"
	"semel/web/admin/kit"
)

func orderFilter(r *kit.Request) (orders.OrderFilter, check.Invalid) {
	period, mistakes := calendar.ParsePeriod(r.QueryParam("from"), r.QueryParam("to"), r.Frame.Zone)
	filter := orders.OrderFilter{
		Search:      r.QueryParam("q"),
		Status:      orders.Status(r.QueryParam("status")),
		Payment:     orders.PaymentStatus(r.QueryParam("payment")),
		Fulfillment: orders.FulfillmentStatus(r.QueryParam("fulfillment")),
		Period:      period,
		Alert:       orders.AlertKind(r.QueryParam("alert")),
	}
	// The admin calls it "To ship", which an order with nothing left is not.
	filter.ToShip = filter.Fulfillment == orders.Unfulfilled && filter.Status != orders.Cancelled
	return filter, mistakes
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

func loadOrder(r *kit.Request) (view.Order, error) {
	trace, err := r.Store.TraceOrder(r.Ctx(), r.ID())
	if err != nil {
		return view.Order{}, err
	}
	facts, err := r.Store.Facts(r.Ctx(), *trace.Order)
	return view.Order{Order: *trace.Order, Facts: facts, Timeline: trace.Timeline, Deliveries: trace.Deliveries}, err
}

func showOrder(r *kit.Request) error {
	r.Frame.Here.Path = ui.OrderPath(r.ID())
	order, err := loadOrder(r)
	if err != nil {
		return err
	}
	return r.Show(view.OrderPage(r.Frame, order))
}
