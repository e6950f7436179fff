package intake

import (
	"time"

	"golang.org/x/sync/semaphore"
)

// Lane is a kind of body. Each has turns of its own, so that strangers cannot take those of the owner or of API clients.
type Lane int

// The lanes.
const (
	Visitors Lane = iota // forms that anyone may send
	Webhooks             // anyone's too, until their signature is checked
	Clients
	Users
	Files
)

type lane struct {
	arriving  *semaphore.Weighted // bodies that are on their way, or wait for a turn
	turns     *semaphore.Weighted
	freeBytes int64 // a body up to this size costs too little to need a turn
	wait      time.Duration
}

// newLanes sizes each lane by what its bodies cost: parsed JSON can take 300 times its bytes, and a photo 100 MiB.
// The two lanes of strangers together cannot take all the requests that the shop handles at once.
func newLanes() map[Lane]*lane {
	places := semaphore.NewWeighted
	return map[Lane]*lane{
		Visitors: {arriving: places(256), turns: places(4), freeBytes: 16 << 10, wait: 5 * time.Second},
		Webhooks: {arriving: places(128), turns: places(2), freeBytes: 4 << 10, wait: 5 * time.Second},
		Clients:  {arriving: places(512), turns: places(4), freeBytes: 4 << 10, wait: 5 * time.Second},
		Users:    {arriving: places(128), turns: places(2), freeBytes: 16 << 10, wait: 5 * time.Second},
		Files:    {arriving: places(8), turns: places(1), wait: time.Minute},
	}
}
