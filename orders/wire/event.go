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
	Order Order `json:"order"`
}

// NewEvent converts an event.
func NewEvent(e orders.Event) Event {
	return Event{ID: e.ID, Type: string(e.Type), Timestamp: e.At, Sequence: e.Sequence, Data: EventData{NewOrder(e.Order)}}
}

// Receipt is a receiver's proof that it has dealt with an event.
type Receipt struct {
	EventID  string `json:"event_id" format:"uuid"`
	Document string `json:"document,omitempty" example:"SO-17" doc:"The receiver's name for what it made."`
}
