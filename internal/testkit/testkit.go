// Package testkit holds what the tests of several packages share. It imports
// only the rules, so that every package's own tests can use it.
package testkit

import (
	"net"
	"sync/atomic"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
)

// Patience bounds a wait for something that is about to happen. It is long
// because it only ever runs out in a test that fails.
const Patience = time.Minute

// OK ends the test if there is an error.
func OK(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// Must returns a call's value, and panics with its error.
func Must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

// Equal fails the test if two values differ.
func Equal[T any](t testing.TB, what string, got, want T) {
	t.Helper()
	if diff := cmp.Diff(want, got); diff != "" {
		t.Errorf("%s (-want +got):\n%s", what, diff)
	}
}

// Await returns once a condition holds. It is for what another process or a
// worker does, where there is no signal to wait for.
func Await(t testing.TB, what string, holds func() bool) {
	t.Helper()
	for deadline := time.Now().Add(Patience); !holds(); time.Sleep(5 * time.Millisecond) {
		if time.Now().After(deadline) {
			t.Fatalf("gave up waiting until %s", what)
		}
	}
}

// Clock stands still until it is moved.
type Clock struct{ elapsed atomic.Int64 }

// Now returns the clock's time.
func (c *Clock) Now() time.Time {
	return time.Date(2026, time.March, 2, 9, 0, 0, 0, time.UTC).Add(time.Duration(c.elapsed.Load()))
}

// Advance moves the clock.
func (c *Clock) Advance(by time.Duration) { c.elapsed.Add(int64(by)) }

// Gate stops the first goroutine that passes it after it was armed.
type Gate struct {
	armed   atomic.Bool
	reached chan struct{}
	opened  chan struct{}
}

// NewGate returns a gate that is not armed.
func NewGate() *Gate { return &Gate{reached: make(chan struct{}), opened: make(chan struct{})} }

// Arm makes the gate stop the next goroutine.
func (g *Gate) Arm() { g.armed.Store(true) }

// Pass is called by the goroutine that may be stopped.
func (g *Gate) Pass() {
	if g.armed.CompareAndSwap(true, false) {
		close(g.reached)
		select {
		case <-g.opened:
		case <-time.After(Patience):
		}
	}
}

// AwaitArrival returns once a goroutine stands at the gate.
func (g *Gate) AwaitArrival(t testing.TB) {
	t.Helper()
	select {
	case <-g.reached:
	case <-time.After(Patience):
		t.Fatal("nothing arrived at the gate")
	}
}

// Open lets the goroutine go on.
func (g *Gate) Open() { close(g.opened) }

// Background starts a call, and returns a function that waits for its result.
func Background[T any](call func() T) func() T {
	result := make(chan T, 1)
	go func() { result <- call() }()
	return func() T { return <-result }
}

// AtOnce makes a number of calls in parallel, and returns their results in order.
func AtOnce[T any](count int, call func(i int) T) []T {
	start := make(chan struct{})
	waits := make([]func() T, count)
	for i := range waits {
		waits[i] = Background(func() T {
			<-start
			return call(i)
		})
	}
	close(start)
	results := make([]T, count)
	for i, wait := range waits {
		results[i] = wait()
	}
	return results
}

// FreeAddress returns a loopback address for a program that cannot pick one itself.
func FreeAddress(t testing.TB) string {
	t.Helper()
	listener := Must(new(net.ListenConfig).Listen(t.Context(), "tcp", "127.0.0.1:0"))
	OK(t, listener.Close())
	return listener.Addr().String()
}
