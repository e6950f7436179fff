package admin

import (
	"semel/orders/integration"
	"semel/store"
	"semel/store/integrationdb"
	view "semel/templates/admin"
)

func showDelivery(r *request) error {
	r.frame.Here.Path = view.DeliveryPath(r.id())
	journey, err := r.store.DeliveryHistory(r.ctx(), r.id())
	if err != nil {
		return err
	}
	destination, err := r.store.Destination(r.ctx(), journey.DestinationID)
	if err != nil {
		return err
	}
	// The result of what was just asked for is a moment away.
	r.frame.Refresh = journey.Due(r.frame.Now) && !destination.Paused
	return r.show(view.DeliveryPage(r.frame, journey, destination))
}

func actOnDelivery(r *request, what string, change store.Change[integration.Delivery]) error {
	return submit(r, submission[integration.Delivery]{
		page: showDelivery, change: change, next: func(d integration.Delivery) string { return done(view.DeliveryPath(d.ID), what) },
	})
}

func retryDelivery(r *request) error {
	return actOnDelivery(r, "retried", integrationdb.RetryDelivery(r.id()))
}

func skipDelivery(r *request) error {
	return actOnDelivery(r, "skipped", integrationdb.SkipDelivery(r.id()))
}

func reissueDelivery(r *request) error {
	return actOnDelivery(r, "reissued", integrationdb.ReissueDelivery(r.id()))
}

func markArrived(r *request) error {
	return actOnDelivery(r, "arrived", integrationdb.MarkArrived(r.id()))
}
