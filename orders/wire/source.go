package wire

import (
	"encoding/json"
	"time"

	"semel/orders"
	"semel/orders/integration"
)

// Source is a source without its secret.
type Source struct {
	ID             string     `json:"id" format:"uuid" doc:"It posts to /hooks/{id}."`
	Name           string     `json:"name" example:"ERP"`
	DestinationID  *string    `json:"destination_id" format:"uuid"`
	OldSecretUntil *time.Time `json:"old_secret_until" doc:"After a rotation: when the previous secret stops, or stopped, being accepted."`
	CreatedAt      time.Time  `json:"created_at"`
}

// SourceWithSecret is the answer to the calls that make a secret.
type SourceWithSecret struct {
	Source

	Secret string `json:"secret" doc:"Signs its webhooks. No other call shows it."`
}

// NewSource converts a source.
func NewSource(s integration.Source) Source {
	return Source{
		ID:             s.ID,
		Name:           s.Name,
		DestinationID:  orNull(s.DestinationID),
		OldSecretUntil: timeOrNull(s.OverlapUntil()),
		CreatedAt:      s.CreatedAt,
	}
}

// NewSourceWithSecret converts a source whose secret was just made.
func NewSourceWithSecret(s integration.Source) SourceWithSecret {
	return SourceWithSecret{NewSource(s), s.Secret}
}

// SourceInput creates a source.
type SourceInput struct {
	Name          string `json:"name" maxLength:"200" example:"ERP"`
	DestinationID string `json:"destination_id,omitempty" doc:"The same system as a destination. Its stock counts are then lessened by the orders that had not reached it."`
}

// Arrival is an incoming webhook in its source's log.
type Arrival struct {
	WebhookID  *string   `json:"webhook_id" doc:"Null if the signature was not accepted."`
	Type       *string   `json:"type" example:"order.shipped"`
	ReceivedAt time.Time `json:"received_at"`
	Result     string    `json:"result" enum:"applied,ignored,refused,unfinished,rejected"`
	Code       *string   `json:"code" doc:"Of the problem that it was answered with."`
	OrderID    *string   `json:"order_id" format:"uuid"`
	Amount     *int64    `json:"amount" doc:"That an order.paid reported."`
	SKU        *string   `json:"sku" doc:"That a stock.set counted."`
	Stock      *int64    `json:"stock"`
	Repeats    int64     `json:"repeats" doc:"With the very same data. A call with this id and other data is listed by itself, as rejected."`
}

// NewArrival converts a line of the log.
func NewArrival(a integration.IncomingHook) Arrival {
	arrival := Arrival{
		WebhookID: orNull(a.ID), Type: orNull(a.Type), ReceivedAt: a.At, Result: string(a.Result),
		Code: orNull(a.Code), Amount: orNull(a.Amount), SKU: orNull(a.SKU), Repeats: a.Repeats,
	}
	if a.OrderNumber > 0 {
		arrival.OrderID = &a.OrderID
	}
	if a.SKU != "" {
		arrival.Stock = &a.Stock
	}
	return arrival
}

// SummaryOf reads what a source's log shows from the data of any type. The data has been checked.
func SummaryOf(eventType string, data []byte) (integration.HookSummary, error) {
	var all struct {
		AboutOrder
		StockData

		Amount int64 `json:"amount"`
	}
	err := json.Unmarshal(data, &all)
	return integration.HookSummary{Type: eventType, OrderID: all.ID(), Amount: all.Amount, SKU: all.SKU, Stock: all.Stock}, err
}

// Incoming is the body of an incoming webhook, with the data of one type.
type Incoming[Data any] struct {
	Type      string    `json:"type"`
	Timestamp time.Time `json:"timestamp" doc:"When it happened, not when it was sent."`
	Data      Data      `json:"data"`
}

// AboutOrder is part of the data of every type that is about an order.
type AboutOrder struct {
	OrderID string `json:"order_id"`
}

// ID forgives capitals, in which some systems keep UUIDs.
func (a AboutOrder) ID() string {
	id, _ := orders.ParseID(a.OrderID)
	return id
}

// PaidData is the data of order.paid.
type PaidData struct {
	AboutOrder
	PaymentInput
}

// ShippedData is the data of order.shipped.
type ShippedData struct {
	AboutOrder
	ShipmentInput
}

// InvoicedData is the data of order.invoiced.
type InvoicedData struct {
	AboutOrder
	VersionInput

	Number string `json:"number" maxLength:"255" example:"INV/2026/0017" doc:"Of the ERP's own invoice."`
}

// Action checks the data and converts it.
func (in InvoicedData) Action() (orders.Action, error) {
	action := orders.RecordInvoice{Number: in.Number}
	return in.Guard(action), action.Check().Err()
}

// CancelledData is the data of order.cancelled.
type CancelledData struct {
	AboutOrder
	VersionInput
}

// Action converts the data.
func (in CancelledData) Action() (orders.Action, error) { return in.Guard(orders.Cancel{}), nil }

// StockData is the data of stock.set.
type StockData struct {
	SKU   string `json:"sku" maxLength:"100" example:"MUG"`
	Stock int64  `json:"stock" minimum:"0"`
}

// Acknowledgement answers an incoming webhook that was not refused.
type Acknowledgement struct {
	Result integration.HookResult `json:"result" enum:"applied,ignored"`
}
