package testkit

import (
	"encoding/json"
	"io"
	"net/http"
	"net/http/httptest"
	"slices"
	"sync"
	"testing"

	"semel/orders/wire"
)

// Call is a webhook as it arrived.
type Call struct {
	Header http.Header
	Body   []byte
	Event  wire.Event
}

// Key returns the call's idempotency key.
func (c Call) Key() string { return c.Header.Get("Idempotency-Key") }

// Order returns the order that the call is about.
func (c Call) Order() wire.Order { return c.Event.Data.Order }

// Reaction is how a receiver deals with a call.
type Reaction func(http.ResponseWriter, Call)

// Status answers with a status and no body.
func Status(status int) Reaction {
	return func(w http.ResponseWriter, _ Call) { w.WriteHeader(status) }
}

// Receipt answers with a receipt for the document SO-17.
func Receipt(w http.ResponseWriter, call Call) {
	_ = json.NewEncoder(w).Encode(wire.Receipt{EventID: call.Event.ID, Document: "SO-17"}) // The sender may have given up.
}

// HangUp closes the connection without an answer.
func HangUp(http.ResponseWriter, Call) { panic(http.ErrAbortHandler) }

// Receiver is a real HTTP server that records webhooks and answers as it is told.
type Receiver struct {
	URL string

	mutex    sync.Mutex
	reaction Reaction
	calls    []Call
}

// NewReceiver starts a receiver on loopback.
func NewReceiver(t testing.TB, reaction Reaction) *Receiver {
	t.Helper()
	r := &Receiver{reaction: reaction}
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, request *http.Request) {
		call := Call{Header: request.Header, Body: Must(io.ReadAll(request.Body))}
		if err := json.Unmarshal(call.Body, &call.Event); err != nil {
			t.Errorf("a webhook's body is not an event: %v", err)
		}
		r.mutex.Lock()
		r.calls = append(r.calls, call)
		reaction := r.reaction
		r.mutex.Unlock()
		reaction(w, call)
	}))
	t.Cleanup(server.Close)
	r.URL = server.URL
	return r
}

// AnswerWith changes the answer to the calls that follow.
func (r *Receiver) AnswerWith(reaction Reaction) {
	r.mutex.Lock()
	defer r.mutex.Unlock()
	r.reaction = reaction
}

// Calls returns the calls so far, in the order of their arrival.
func (r *Receiver) Calls() []Call {
	r.mutex.Lock()
	defer r.mutex.Unlock()
	return slices.Clone(r.calls)
}
