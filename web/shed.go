package web

import (
	"io"
	"net/http"
	"strings"
	"time"

	"github.com/labstack/echo/v4"

	"semel/store"
	"semel/web/api"
)

const (
	// maxRequests bounds memory, and keeps the wait behind other requests to a fraction of a second.
	maxRequests = 512

	// A parsed body takes many times its size, so only a few large ones are read at a time.
	largeBodyBytes = 16 << 10
	maxLargeBodies = 4
	largeBodyWait  = 5 * time.Second
)

// busyText is in both languages and needs no template, so that sending it costs next to nothing.
const busyText = "The shop is very busy. Please reload in a moment.\nIl negozio è molto occupato. Ricarica tra un attimo.\n"

// shed turns requests away at once while the shop is handling too many.
func shed() echo.MiddlewareFunc {
	requests, largeBodies := make(chan struct{}, maxRequests), make(chan struct{}, maxLargeBodies)
	return func(next echo.HandlerFunc) echo.HandlerFunc {
		return func(c echo.Context) error {
			select {
			case requests <- struct{}{}:
				defer func() { <-requests }()
			default:
				return turnAway(c)
			}
			if r := c.Request(); r.ContentLength < 0 || r.ContentLength > largeBodyBytes {
				body := &rationedBody{ReadCloser: r.Body, turns: largeBodies}
				defer body.endTurn()
				r.Body = body
			}
			return next(c)
		}
	}
}

func turnAway(c echo.Context) error {
	if path := c.Request().URL.Path; strings.HasPrefix(path, api.Base) || strings.HasPrefix(path, api.HooksBase) {
		api.WriteOverloaded(c.Response(), c.Request())
		return nil
	}
	c.Response().Header().Set("Retry-After", "1")
	return c.String(http.StatusServiceUnavailable, busyText)
}

// rationedBody waits for a turn before it reads past [largeBodyBytes].
type rationedBody struct {
	io.ReadCloser

	turns   chan struct{}
	read    int
	hasTurn bool
}

func (b *rationedBody) Read(p []byte) (int, error) {
	if b.read > largeBodyBytes && !b.hasTurn {
		select {
		case b.turns <- struct{}{}:
			b.hasTurn = true
		case <-time.After(largeBodyWait):
			return 0, store.ErrOverloaded
		}
	}
	n, err := b.ReadCloser.Read(p)
	b.read += n
	return n, err
}

func (b *rationedBody) endTurn() {
	if b.hasTurn {
		<-b.turns
	}
}
