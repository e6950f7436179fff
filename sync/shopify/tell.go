package shopify

import (
	"context"
	"encoding/json"
	"errors"

	"semel/orders"
	"semel/orders/channel"
	"semel/orders/integration"
	"semel/sync/remote"
	"semel/sync/shop"
)

// Tell implements [shop.Adapter].
func (a *Adapter) Tell(ctx context.Context, c channel.Channel, ours orders.Order) error {
	notice, err := a.Fetch(ctx, c, ours.ExternalRef)
	if errors.Is(err, shop.ErrGone) {
		return shop.Closed(ours)
	}
	if err != nil {
		return err
	}
	var theirs order
	if err := json.Unmarshal(notice.Body, &theirs); err != nil {
		return shop.Unreadable(err)
	}
	parcels, err := theirs.parcels()
	if err != nil {
		return err
	}
	matched := ours.MatchParcels(parcels)
	for _, shipment := range ours.ShipmentsToTell() {
		parcel, isThere := matched[shipment.ID]
		switch {
		case !isThere && !theirs.CancelledAt.IsZero():
			err = shop.Closed(ours)
		case !isThere:
			err = a.fulfill(ctx, c, ours, shipment)
		case !parcel.IsCancelled && shipment.Tracking.Code != "" && shipment.Tracking.Code != parcel.Tracking.Code:
			err = a.mutate(ctx, c, updateTracking, variables{"id": globalID("Fulfillment", parcel.Ref), "tracking": trackingOf(shipment)})
		}
		if err != nil {
			return err
		}
	}
	return nil
}

const (
	createFulfillment = `mutation Create($fulfillment: FulfillmentInput!) {
		result: fulfillmentCreate(fulfillment: $fulfillment) { userErrors { message } } }`
	updateTracking = `mutation Track($id: ID!, $tracking: FulfillmentTrackingInput!) {
		result: fulfillmentTrackingInfoUpdate(fulfillmentId: $id, trackingInfoInput: $tracking, notifyCustomer: true) {
			userErrors { message } } }`
)

type tracking struct {
	Company string `json:"company,omitempty"`
	Number  string `json:"number,omitempty"`
	URL     string `json:"url,omitempty"`
}

func trackingOf(s orders.Shipment) tracking {
	return tracking{Company: s.Tracking.Carrier, Number: s.Tracking.Code, URL: s.Tracking.Link()}
}

func (a *Adapter) fulfill(ctx context.Context, c channel.Channel, ours orders.Order, shipment orders.Shipment) error {
	units := ours.ShopUnits(shipment)
	if len(units) == 0 {
		return nil
	}
	works, err := a.workFor(ctx, c, ours.ExternalRef, units)
	if err != nil {
		return err
	}
	fulfillment := variables{"lineItemsByFulfillmentOrder": works, "trackingInfo": trackingOf(shipment), "notifyCustomer": true}
	return a.mutate(ctx, c, createFulfillment, variables{"fulfillment": fulfillment})
}

func (a *Adapter) mutate(ctx context.Context, c channel.Channel, document string, values variables) error {
	var answer struct {
		Result struct {
			Errors []struct {
				Message string `json:"message"`
			} `json:"userErrors"`
		} `json:"result"`
	}
	err := a.graphQL(ctx, c, document, values, &answer)
	if refused := answer.Result.Errors; len(refused) > 0 {
		return integration.Obstacle{Kind: integration.ShopRefused, Subject: remote.Excerpt(refused[0].Message)}
	}
	return err
}
