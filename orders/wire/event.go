package wire

import (
	"time"

	"semel/orders"
)

// Event is the body of an outgoing webhook.
type Event struct {
	ID        string    `json:"id" format:"uuid"`
	Type      string    `json:"type" example:"order.created"`
	Timestamp time.Time `json:"timestamp" doc:"When it happened, not when it was sent."`
	Sequence  int64     `json:"sequence" example:"1" doc:"Counts one order's events, those that you did not subscribe to included."`
	Data      EventData `json:"data"`
}

// EventData is what an event is about.
type EventData struct {
	Order   Order    `json:"order"`
	Payment *Payment `json:"payment,omitempty" doc:"With order.paid and order.partially_paid."`
	Note    string   `json:"note,omitempty" doc:"With order.noted."`
}

// NewEvent converts an event.
func NewEvent(e orders.Event) Event {
	return Event{
		ID: e.ID, Type: string(e.Type), Timestamp: e.At, Sequence: e.Sequence,
		Data: EventData{Order: NewOrder(e.Order), Payment: ifAny(e.Payment, NewPayment), Note: e.Note},
	}
}

// TestEvent is the body of a webhook that a person sent to try a destination.
type TestEvent struct {
	ID        string    `json:"id"`
	Type      string    `json:"type"`
	Timestamp time.Time `json:"timestamp"`
	Data      struct{}  `json:"data"`
}

// Entry is a line of an order's timeline.
type Entry struct {
	ID        string    `json:"id" format:"uuid" doc:"The event's id."`
	Type      string    `json:"type" example:"order.shipped"`
	Sequence  int64     `json:"sequence" example:"2"`
	Reissue   bool      `json:"reissue" doc:"Whether it stands in for a refused event of the same sequence."`
	Timestamp time.Time `json:"timestamp"`
	Actor     Actor     `json:"actor"`
	Payment   *Payment  `json:"payment,omitempty"`
	Note      string    `json:"note,omitempty"`
}

// Actor is who made a change.
type Actor struct {
	Kind string  `json:"kind" example:"client" doc:"One of buyer, user, client, source, command."`
	Name *string `json:"name" example:"n8n" doc:"A user's address, or the name of an API client or a source."`
}

// NewEntry converts a line of a timeline.
func NewEntry(e orders.Entry) Entry {
	return Entry{
		ID: e.ID, Type: string(e.Type), Sequence: e.Sequence, Reissue: e.Reissue, Timestamp: e.At,
		Actor: Actor{Kind: string(e.Actor.Kind), Name: orNull(e.Actor.Name)}, Payment: ifAny(e.Payment, NewPayment), Note: e.Note,
	}
}

// NoteInput adds a note to an order's timeline.
type NoteInput struct {
	Text string `json:"text" maxLength:"2000" example:"Call before delivery." doc:"The buyer never sees it."`
}

// Receipt is a receiver's proof that it has dealt with an event.
type Receipt struct {
	EventID  string `json:"event_id" format:"uuid"`
	Document string `json:"document,omitempty" example:"SO-17" doc:"The receiver's name for what it made."`
}
