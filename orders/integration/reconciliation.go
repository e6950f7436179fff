package integration

import (
	"slices"
	"time"

	"semel/orders/calendar"
	"semel/orders/check"
)

const (
	// ReconcileEvery is how often a destination's ledger is compared without anyone asking.
	ReconcileEvery = 24 * time.Hour
	// MaxRunTime ends a run whose ledger never does.
	MaxRunTime = time.Hour
	// MaxDocumentsInFinding is enough to show what went wrong with an order.
	MaxDocumentsInFinding = 20

	// clockSlack widens what a receiver is asked for, as its clock or time zone may be off.
	clockSlack = 24 * time.Hour
)

// Layout says how to read an export as a ledger. Columns are named by their headers.
type Layout struct {
	Reference string
	Total     string
	Document  string // optional
	Encoding  string // empty is UTF-8
	Decimal   string // "," or "."; empty if the file's own amounts are to tell
}

// Document is a row of a ledger: what the far side holds about an order.
type Document struct {
	Reference string // should name one of the shop's orders
	Name      string // the far side's own, such as "SO-17"; may be empty
	Total     int64  // gross, in minor units
}

// LedgerStart returns how far back a destination's ledger can hold anything that it was sent.
func (d Destination) LedgerStart() time.Time { return d.CreatedAt.Add(-clockSlack) }

// HasLedger reports whether a destination can list what it holds.
func (d Destination) HasLedger() bool {
	return d.ReconcileURL != "" || d.Kind.IsERP() || d.Kind == Stripe
}

// CheckReconcilable refuses a destination that has no ledger to ask.
func (d Destination) CheckReconcilable() error {
	if !d.HasLedger() {
		return &check.Refusal{Code: check.NoReconcileURL, Detail: "This destination has no reconcile_url to compare with."}
	}
	return nil
}

// RunState says how far a reconciliation has come.
type RunState string

// The states of a reconciliation.
const (
	RunRunning RunState = "running"
	RunDone    RunState = "done"
	RunFailed  RunState = "failed" // the ledger was not read whole, so nothing was concluded
)

// Reconciliation is one comparison of the shop's orders with a destination's ledger.
type Reconciliation struct {
	ID              string
	DestinationID   string
	DestinationName string
	FileName        string          // of an export; empty if the ledger is the destination's own
	Period          calendar.Period // of the orders that the ledger should hold
	State           RunState
	Failure         string
	Documents       int64 // rows of the ledger that were compared
	Differences     int64 // findings, but for those that had been dismissed
	StartedAt       time.Time
	FinishedAt      time.Time
}

// FindingKind is the way in which the two sides differ.
type FindingKind string

// The kinds of finding.
const (
	FoundMissing   FindingKind = "missing"   // accepted, yet not in the ledger
	FoundDuplicate FindingKind = "duplicate" // in it more than once
	FoundMismatch  FindingKind = "mismatch"  // in it with another total
	FoundUnknown   FindingKind = "unknown"   // in it, yet no order of this shop
)

// FindingState says whether a finding still needs a person.
type FindingState string

// The states of a finding.
const (
	FindingOpen      FindingState = "open"
	FindingResolved  FindingState = "resolved"  // a later look found the difference gone
	FindingDismissed FindingState = "dismissed" // a person accepted it as it is
)

// Finding is a difference between the shop and a destination.
type Finding struct {
	ID              string
	DestinationID   string
	DestinationName string
	Kind            FindingKind
	State           FindingState
	Reference       string // the order's id, or what an unknown document gives as one
	OrderNumber     int64  // 0 if unknown
	OrderTotal      int64
	Documents       []Document
	OpenedAt        time.Time
	ResentAt        time.Time
}

// CheckOpen refuses to act on a finding that is closed.
func (f Finding) CheckOpen() error {
	if f.State != FindingOpen {
		return &check.Refusal{Code: check.FindingClosed, Detail: "This finding is " + string(f.State) + " already."}
	}
	return nil
}

// CheckResendable refuses to resend an order that the destination holds.
func (f Finding) CheckResendable() error {
	if f.Kind != FoundMissing || f.DestinationID == Stripe.ServiceID() {
		return &check.Refusal{Code: check.NotMissing, Detail: "Only a missing order can be resent."}
	}
	return f.CheckOpen()
}

// Comparison is one order as both sides know it.
type Comparison struct {
	Total     int64
	Credited  int64
	Tolerance int64
	Cancelled bool
	InPeriod  bool // the ledger claims to cover the day on which it was placed

	// Of the delivery that carries the order to this destination. The state is empty if there is none.
	Delivery   DeliveryState
	AcceptedAt time.Time

	Documents []Document
}

// Judge returns the differences that hold, and those that were shown not to.
// A kind that is in neither list cannot be decided by this run.
func (c Comparison) Judge(runStartedAt time.Time) (found, gone []FindingKind) {
	decide := func(kind FindingKind, holds bool) {
		switch {
		case holds:
			found = append(found, kind)
		case c.InPeriod || kind == FoundMissing:
			// An export of other days may hold one of two documents.
			gone = append(gone, kind)
		}
	}
	listed := len(c.Documents) > 0
	if !listed && !c.InPeriod {
		return nil, nil
	}
	decide(FoundDuplicate, len(c.Documents) > 1)
	// ERPs void, zero or delete the documents of cancelled orders.
	decide(FoundMismatch, !c.Cancelled && slices.ContainsFunc(c.Documents, c.differsFrom))
	switch {
	case listed || c.Cancelled || c.Delivery == Skipped:
		decide(FoundMissing, false)
	case c.Delivery.Accepted() && c.AcceptedAt.Before(runStartedAt):
		// One that was accepted later may have entered the ledger behind the page being read.
		decide(FoundMissing, true)
	}
	return found, gone
}

// differsFrom accepts two totals: a person may have taken the credits off the document, or have made another for them.
func (c Comparison) differsFrom(d Document) bool {
	isNear := func(total int64) bool { return max(d.Total-total, total-d.Total) <= c.Tolerance }
	return !isNear(c.Total) && !isNear(c.Total-c.Credited)
}

// CompareCards judges what Stripe holds about an order's payments, each net of its refunds, against what the shop has booked.
func CompareCards(booked, held []Document) (found, gone []FindingKind) {
	lacks := func(documents []Document, same func(a, b Document) bool) func(Document) bool {
		return func(a Document) bool {
			return !slices.ContainsFunc(documents, func(b Document) bool { return same(a, b) })
		}
	}
	for kind, holds := range map[FindingKind]bool{
		FoundMissing:   slices.ContainsFunc(booked, lacks(held, func(a, b Document) bool { return a.Name == b.Name })),
		FoundMismatch:  slices.ContainsFunc(held, lacks(booked, func(a, b Document) bool { return a.Name == b.Name && a.Total == b.Total })),
		FoundDuplicate: len(slices.DeleteFunc(slices.Clone(held), func(d Document) bool { return d.Total == 0 })) > 1,
	} {
		if holds {
			found = append(found, kind)
		} else {
			gone = append(gone, kind)
		}
	}
	slices.Sort(found)
	return found, gone
}
