// Package reconcile compares what the shop believes with what a destination holds.
package reconcile

import (
	"context"
	"errors"
	"fmt"
	"iter"
	"time"

	"semel/orders/integration"
)

// Ledger lists what one kind of destination holds.
type Ledger interface {
	// Documents lists the documents made since a time. An error ends the sequence, and means that the list is incomplete.
	Documents(ctx context.Context, destination integration.Destination, since time.Time) iter.Seq2[integration.Document, error]
}

// Ledgers holds a ledger for each kind of destination.
type Ledgers map[integration.DestinationKind]Ledger

func (l Ledgers) documents(ctx context.Context, to integration.Destination, since time.Time) iter.Seq2[integration.Document, error] {
	ledger, known := l[to.Kind]
	if !known {
		return failing(fmt.Errorf("this version cannot read the kind %q", to.Kind))
	}
	return ledger.Documents(ctx, to, since)
}

func failing(err error) iter.Seq2[integration.Document, error] {
	return func(yield func(integration.Document, error) bool) { yield(integration.Document{}, err) }
}

// LookUp asks whether a destination holds an order. Only a ledger that was read to its end can say no.
func (l Ledgers) LookUp(ctx context.Context, request integration.LookUpRequest) integration.LookUp {
	ctx, cancel := context.WithTimeout(ctx, integration.MaxRunTime)
	defer cancel()
	for document, err := range l.documents(ctx, request.Destination, request.Since) {
		if errors.Is(err, integration.ErrNoIDs) {
			return integration.LookUp{StartedAt: request.StartedAt, Result: integration.LookUpNoIDs}
		}
		if err != nil {
			return integration.LookUp{StartedAt: request.StartedAt, Result: integration.LookUpUnreadable, Answer: err.Error()}
		}
		if request.IsAnsweredBy(document) {
			return integration.LookUp{StartedAt: request.StartedAt, Result: integration.LookUpFound, Answer: document.Name}
		}
	}
	return integration.LookUp{StartedAt: request.StartedAt, Result: integration.LookUpNotFound}
}
