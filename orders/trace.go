package orders

import "time"

// Verdict is what a repeat of a request got.
type Verdict string

// The verdicts.
const (
	Replayed   Verdict = "replayed"    // the stored answer
	StillBusy  Verdict = "in_progress" // 409, as the first request was running
	KeyMisused Verdict = "reused"      // 422, as it was another request
	TookOver   Verdict = "took_over"   // the work, as the first request had stopped
)

// Repeat is a request that came with a known key.
type Repeat struct {
	At      time.Time
	Verdict Verdict
	Status  int // of the answer; 0 where the caller words it
}

// Counts returns what the repeat adds to the signals.
func (r Repeat) Counts() Counts {
	if r.Verdict == Replayed || r.Verdict == StillBusy {
		return Counts{Retries: 1, DuplicatesBlocked: 1}
	}
	return Counts{Retries: 1}
}

// KeyHistory is a key's first request, and those that followed.
type KeyHistory struct {
	KeyRecord

	Number      int64 // names the record while it lasts
	Actor       Actor
	Request     string // method and route
	Status      int    // of the stored answer
	Refusal     Code
	Blocked     bool // a unique rule found the effect there already
	Repeats     []Repeat
	RepeatCount int64 // may be more than are listed
}

// Journey is a delivery with all that was done about it.
type Journey struct {
	Delivery

	Tries []Attempt // oldest first; the newest if there were very many
	Looks []LookUp
}

// Trace is an order's whole way, or that of a key that made no order.
type Trace struct {
	Keys     []KeyHistory
	Order    *Order
	Timeline []Entry
	Journeys []Journey
}

// LastResult is what the newest attempt has shown. It has no outcome if there is none yet.
func (j Journey) LastResult() Result {
	if len(j.Tries) == 0 {
		return Result{}
	}
	return j.Tries[len(j.Tries)-1].Result
}
