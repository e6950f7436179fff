package integration

import (
	"slices"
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

// maxCountAhead allows for a source's clock. A count from further ahead would outrank every real one until then.
const maxCountAhead = 5 * time.Minute

// Supersedes reports whether the count is newer than the last that was applied, or refuses it.
func (c StockCount) Supersedes(lastAt, now time.Time) (bool, error) {
	latest := now.Add(maxCountAhead)
	if c.At.After(latest) {
		detail := "The timestamp is more than five minutes ahead of the shop's clock. Correct it, and send it under a new id."
		return false, &check.Refusal{Code: check.TimestampInFuture, SKU: c.SKU, Detail: detail}
	}
	// A last count from the future was taken before such counts were refused, or while the shop's own clock was wrong.
	return !c.At.Before(lastAt) || lastAt.After(latest), nil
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
	HookRejected   HookResult = "rejected"   // its signature or form was bad, or its id was taken by other data
)

// HookSummary is what an incoming webhook reported, as far as its type has it. It holds no personal data.
type HookSummary struct {
	Type    string
	OrderID string
	Amount  int64
	SKU     string
	Stock   int64
}

// IncomingHook is an incoming webhook in its source's log.
type IncomingHook struct {
	HookSummary

	ID          string // its webhook-id; empty if the signature did not vouch for it
	At          time.Time
	Result      HookResult
	Code        string // the code of the problem that it was answered with
	Detail      string
	OrderNumber int64 // 0 if it names no order of the shop
	Repeats     int64 // of the very same data
}

// KeyReusedCode is the problem of a request that comes with another's key.
const KeyReusedCode = "idempotency_key_reused"

// WithRepeats returns the webhook's lines in the log, newest first. A call that came with its id and other data is no repeat,
// and has a line of its own. Only the first repeats are listed, so the count may be higher.
func (h IncomingHook) WithRepeats(repeats []Repeat, count int64) (lines []IncomingHook) {
	h.Repeats = count
	for _, repeat := range repeats {
		if repeat.Result != KeyMisused {
			continue
		}
		h.Repeats--
		if len(lines) > 0 && lines[0].HookSummary == repeat.Summary {
			lines[0].Repeats++
			continue
		}
		reuse := IncomingHook{HookSummary: repeat.Summary, ID: h.ID, At: repeat.At, Result: HookRejected, Code: KeyReusedCode}
		lines = slices.Insert(lines, 0, reuse)
	}
	return append(lines, h)
}
