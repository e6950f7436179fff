// Package intake receives the bodies of requests, so that neither large nor slow ones can fill the memory or hold up others.
//
// A body first arrives whole, on disk if it is long. Only then does it wait for a turn to be worked on, which it keeps
// until its request ends. So a sender who stalls holds no turn.
package intake

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"os"
	"time"

	"github.com/labstack/echo/v4"

	"semel/store"
)

const (
	// maxInMemory is the longest body that arrives in memory.
	maxInMemory = 16 << 10
	// lingerTime is how long the rest of a body may take once its request is answered. The HTTP server reads it before it answers.
	lingerTime = time.Second
)

// ErrIncomplete says that a body broke off.
var ErrIncomplete = errors.New("the body did not arrive whole")

// Middleware readies requests for [Receive], which keeps long bodies in the given folder.
func Middleware(folder string) echo.MiddlewareFunc {
	lanes := newLanes()
	return func(next echo.HandlerFunc) echo.HandlerFunc {
		return func(c echo.Context) error {
			r := c.Request()
			b := &body{ReadCloser: r.Body, folder: folder, lanes: lanes, hasArrived: r.ContentLength == 0}
			r.Body = b
			defer b.release()
			c.Response().Before(func() {
				if !b.hasArrived {
					_ = http.NewResponseController(c.Response()).SetReadDeadline(time.Now().Add(lingerTime)) // It fails only if the caller has left.
				}
			})
			return next(c)
		}
	}
}

// body stands in for a request's own, and holds what that has been given.
type body struct {
	io.ReadCloser

	folder string
	lanes  map[Lane]*lane

	hasArrived bool
	file       *os.File
	turn       *lane
}

func (b *body) Read(p []byte) (int, error) {
	n, err := b.ReadCloser.Read(p)
	b.hasArrived = errors.Is(err, io.EOF)
	return n, err
}

// Receive returns a request's whole body, once it may be worked on.
// Its errors are [http.MaxBytesError], [ErrIncomplete], and those for which [store.IsUnavailable] holds.
func Receive(w http.ResponseWriter, r *http.Request, kind Lane, limit int64) (*io.SectionReader, error) {
	b, ok := r.Body.(*body)
	if !ok {
		return nil, errors.New("the request has not passed the intake's middleware")
	}
	lane := b.lanes[kind]
	if !lane.arriving.TryAcquire(1) {
		return nil, store.ErrOverloaded
	}
	defer lane.arriving.Release(1)
	content, err := b.arrive(http.MaxBytesReader(w, b, limit))
	if err != nil || content.Size() <= lane.freeBytes {
		return content, err
	}
	ctx, cancel := context.WithTimeout(r.Context(), lane.wait)
	defer cancel()
	if lane.turns.Acquire(ctx, 1) != nil {
		return nil, store.ErrOverloaded
	}
	b.turn = lane
	return content, nil
}

// Read is [Receive] for a body that fits in memory.
func Read(w http.ResponseWriter, r *http.Request, kind Lane, limit int64) ([]byte, error) {
	content, err := Receive(w, r, kind, limit)
	if err != nil {
		return nil, err
	}
	whole := make([]byte, content.Size())
	_, err = io.ReadFull(content, whole)
	return whole, err
}

func (b *body) arrive(from io.Reader) (*io.SectionReader, error) {
	start, err := io.ReadAll(io.LimitReader(from, maxInMemory+1))
	var content io.ReaderAt = bytes.NewReader(start)
	size := int64(len(start))
	if err == nil && size > maxInMemory {
		size, err = b.spool(io.MultiReader(bytes.NewReader(start), from))
		content = b.file
	}
	if _, isDisks := errors.AsType[*os.PathError](err); isDisks {
		return nil, fmt.Errorf("%w: %w", store.ErrDiskFull, err)
	}
	if err != nil {
		return nil, fmt.Errorf("%w: %w", ErrIncomplete, err)
	}
	return io.NewSectionReader(content, 0, size), nil
}

func (b *body) spool(from io.Reader) (size int64, err error) {
	if b.file, err = os.CreateTemp(b.folder, "body-"); err != nil {
		return 0, err
	}
	// Without a name, not even a kill leaves it behind. Windows refuses this while it is open.
	_ = os.Remove(b.file.Name()) //nolint:gosec // No part of the name is the sender's.
	// Hiding the file's ReadFrom keeps it from wrapping the sender's errors as its own.
	return io.Copy(struct{ io.Writer }{b.file}, from)
}

func (b *body) release() {
	if b.turn != nil {
		b.turn.turns.Release(1)
	}
	if b.file != nil {
		_ = b.file.Close() // Nothing in it is needed any more.
		_ = os.Remove(b.file.Name())
	}
}
