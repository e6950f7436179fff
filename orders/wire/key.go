package wire

import (
	"time"

	"semel/orders/access"
)

// Key is the record of an idempotency key.
type Key struct {
	Key       string    `json:"key"`
	State     string    `json:"state" enum:"in_progress,completed,failed,expired"`
	CreatedAt time.Time `json:"created_at"`
	ExpiresAt time.Time `json:"expires_at"`
	OrderID   *string   `json:"order_id" format:"uuid" doc:"The order that the request made or concerned."`
}

// NewKey converts a key's record.
func NewKey(k access.KeyRecord) Key {
	if k.State == access.KeyFailed {
		k.OrderID = "" // A failed request made no order, even if its refusal names one.
	}
	return Key{Key: k.Key, State: string(k.State), CreatedAt: k.CreatedAt, ExpiresAt: k.ExpiresAt, OrderID: orNull(k.OrderID)}
}
