package connections

import (
	"semel/orders/integration"
	"semel/store"
	"semel/store/integrationdb"
	view "semel/templates/admin/connections"
	"semel/templates/admin/ui"
	"semel/web/admin/kit"
)

func showDelivery(r *kit.Request) error {
	r.Frame.Here.Path = ui.DeliveryPath(r.ID())
	history, err := r.Store.DeliveryHistory(r.Ctx(), r.ID())
	if err != nil {
		return err
	}
	destination, err := r.Store.PastDestination(r.Ctx(), history.DestinationID)
	if err != nil {
		return err
	}
	// A delivery that is due will have a result in a moment, so the page waits for it.
	r.Frame.Refresh = history.Due(r.Frame.Now) && !destination.Paused
	return r.Show(view.DeliveryPage(r.Frame, history, destination))
}

func actOnDelivery(r *kit.Request, what string, change store.Change[integration.Delivery]) error {
	return kit.Submit(r, kit.Submission[integration.Delivery]{
		Page: showDelivery, Change: change, Next: func(d integration.Delivery) string { return kit.Done(ui.DeliveryPath(d.ID), what) },
	})
}

func retryDelivery(r *kit.Request) error {
	return actOnDelivery(r, "retried", integrationdb.RetryDelivery(r.ID()))
}

func skipDelivery(r *kit.Request) error {
	return actOnDelivery(r, "skipped", integrationdb.SkipDelivery(r.ID()))
}

func reissueDelivery(r *kit.Request) error {
	return actOnDelivery(r, "reissued", integrationdb.ReissueDelivery(r.ID()))
}

func markArrived(r *kit.Request) error {
	return actOnDelivery(r, "arrived", integrationdb.MarkArrived(r.ID()))
}
