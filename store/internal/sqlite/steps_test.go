package sqlite

import (
	"context"
	"fmt"
	"sync"
	"testing"
	"time"

	. "semel/internal/testkit"
)

func TestAnotherProcessWritesBetweenTheStepsOfEndlessWork(t *testing.T) {
	n := setup(t)
	ctx, stop := context.WithCancel(t.Context())
	var working sync.WaitGroup
	defer working.Wait()
	defer stop()
	holding := make(chan struct{})
	working.Go(func() {
		for range Steps(ctx) {
			_ = n.Write(ctx, func(*Tx) error { // It fails only when the test ends.
				select {
				case holding <- struct{}{}:
				default:
				}
				time.Sleep(maxYield)
				return nil
			})
		}
	})
	// A single write may slip in by luck.
	const writes = 40
	OK(t, WithFile(t.Context(), n.path, writerSettings, func(other *Conn) error {
		for i := range writes {
			<-holding
			if err := other.Exec(`insert into notes (name) values (?)`, fmt.Sprint(i)); err != nil {
				return err
			}
		}
		return nil
	}))
	Equal(t, "notes", len(n.names()), writes)
}
