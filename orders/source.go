package orders

import "time"

// Source is a system that tells the shop what has happened, by signed webhooks.
type Source struct {
	Signing

	ID            string
	Name          string
	DestinationID string // the same system as a receiver of orders, if it is one
	CreatedAt     time.Time
}

// NewSource returns a source that is yet to be stored.
func NewSource(name, destinationID string) (Source, error) {
	var invalid Invalid
	invalid.line("name", name, maxNameLength)
	if destinationID != "" {
		var ok bool
		if destinationID, ok = ParseID(destinationID); !ok {
			invalid.Add("destination_id", "must be a destination's id")
		}
	}
	return Source{Signing: Signing{Secret: NewSecret()}, ID: NewID(), Name: name, DestinationID: destinationID}, invalid.Err()
}

// StockCount is a source's word on how many of a variant it had at some time.
type StockCount struct {
	SKU   string
	Stock int64
	At    time.Time
}

// Check lists the malformed fields.
func (c StockCount) Check() Invalid { return VariantEdit{SKU: c.SKU, Stock: To(&c.Stock)}.Check() }

// Less returns what is left to sell, given the units sold that the source did not know of when it counted.
func (c StockCount) Less(unknownToSource int64) int64 { return max(c.Stock-unknownToSource, 0) }

// Fate is what became of an incoming webhook.
type Fate string

// The fates.
const (
	Applied    Fate = "applied"
	Ignored    Fate = "ignored"    // a stock count older than the last
	Declined   Fate = "refused"    // by a rule, for as long as its id is kept
	Unfinished Fate = "unfinished" // its sender has yet to ask again
	Rejected   Fate = "rejected"   // for its signature or its form; its id is still free
)

// Arrival is an incoming webhook in its source's log.
type Arrival struct {
	ID      string // its webhook-id; empty if the signature did not vouch for it
	Type    string
	At      time.Time
	Fate    Fate
	Code    string // of the problem that it was answered with
	Detail  string
	OrderID string
	Repeats int64
}
