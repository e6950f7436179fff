package integration

import (
	"time"

	"semel/orders"
	"semel/orders/access"
	"semel/orders/catalogue"
	"semel/orders/check"
)

// Source is a system that tells the shop what has happened, by signed webhooks.
type Source struct {
	access.Signing

	ID            string
	Name          string
	DestinationID string // the same system as a receiver of orders, if it is one
	CreatedAt     time.Time
}

// NewSource returns a source that is yet to be stored.
func NewSource(name, destinationID string) (Source, error) {
	var invalid check.Invalid
	invalid.Line("name", name, check.MaxNameLength)
	if destinationID != "" {
		var ok bool
		destinationID, ok = orders.ParseID(destinationID)
		if !ok {
			invalid.Add("destination_id", "must be a destination's id")
		}
	}
	source := Source{Signing: access.Signing{Secret: access.NewSecret()}, ID: orders.NewID(), Name: name, DestinationID: destinationID}
	return source, invalid.Err()
}

// StockCount is the stock of a variant as a source counted it at some time.
type StockCount struct {
	SKU   string
	Stock int64
	At    time.Time
}

// Check lists the malformed fields.
func (c StockCount) Check() check.Invalid {
	return catalogue.VariantEdit{SKU: c.SKU, Stock: check.Some(&c.Stock)}.Check()
}

// Less returns what is left to sell, given the units sold that the source did not know of when it counted.
func (c StockCount) Less(unknownToSource int64) int64 { return max(c.Stock-unknownToSource, 0) }

// HookResult is what became of an incoming webhook.
type HookResult string

// The results of an incoming webhook.
const (
	HookApplied    HookResult = "applied"
	HookIgnored    HookResult = "ignored"    // a stock count older than the last
	HookRefused    HookResult = "refused"    // a rule refused it, and repeats get that answer while its id is kept
	HookUnfinished HookResult = "unfinished" // it was cut off, and its sender has not repeated it yet
	HookRejected   HookResult = "rejected"   // its signature or form was bad; its id can be used again
)

// IncomingHook is an incoming webhook in its source's log.
type IncomingHook struct {
	ID      string // its webhook-id; empty if the signature did not vouch for it
	Type    string
	At      time.Time
	Result  HookResult
	Code    string // the code of the problem that it was answered with
	Detail  string
	OrderID string
	Repeats int64
}
