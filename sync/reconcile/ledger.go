// Package reconcile compares what the shop believes with what a destination holds.
package reconcile

import (
	"context"
	"errors"
	"fmt"
	"iter"
	"time"

	"semel/orders"
)

// Ledger lists what one kind of destination holds.
type Ledger interface {
	// Documents lists those made from some time on. An error ends the sequence, and means that it is not whole.
	Documents(ctx context.Context, destination orders.Destination, since time.Time) iter.Seq2[orders.Document, error]
}

// Ledgers holds a ledger for each kind of destination.
type Ledgers map[orders.DestinationKind]Ledger

func (l Ledgers) documents(ctx context.Context, destination orders.Destination, since time.Time) iter.Seq2[orders.Document, error] {
	ledger, known := l[destination.Kind]
	if !known {
		return failing(fmt.Errorf("this version cannot read the kind %q", destination.Kind))
	}
	return ledger.Documents(ctx, destination, since)
}

func failing(err error) iter.Seq2[orders.Document, error] {
	return func(yield func(orders.Document, error) bool) { yield(orders.Document{}, err) }
}

// LookUp asks whether a destination holds an order. Only a ledger that was read to its end can say no.
func (l Ledgers) LookUp(ctx context.Context, question orders.Question) orders.LookUp {
	ctx, cancel := context.WithTimeout(ctx, orders.MaxRunTime)
	defer cancel()
	for document, err := range l.documents(ctx, question.Destination, question.Since) {
		if errors.Is(err, orders.ErrNoIDs) {
			return orders.LookUp{StartedAt: question.StartedAt, Sighting: orders.NoIDs}
		}
		if err != nil {
			return orders.LookUp{StartedAt: question.StartedAt, Sighting: orders.NoView, Answer: err.Error()}
		}
		if question.IsAnsweredBy(document) {
			return orders.LookUp{StartedAt: question.StartedAt, Sighting: orders.Seen, Answer: document.Name}
		}
	}
	return orders.LookUp{StartedAt: question.StartedAt, Sighting: orders.NotSeen}
}
