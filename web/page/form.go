package page

import (
	"errors"
	"maps"
	"net/http"

	"github.com/labstack/echo/v4"

	"semel/orders"
	"semel/store"
	"semel/templates"
)

// maxFormBytes is many times the largest honest form.
const maxFormBytes = 64 << 10

var sameOrigin = http.NewCrossOriginProtection()

// Form is the middleware of every form's route. It refuses other sites' posts, and parses the fields.
func Form(next echo.HandlerFunc) echo.HandlerFunc {
	return func(c echo.Context) error {
		r := c.Request()
		if sameOrigin.Check(r) != nil {
			return echo.ErrForbidden
		}
		r.Body = http.MaxBytesReader(c.Response(), r.Body, maxFormBytes)
		err := r.ParseForm()
		if _, tooLarge := errors.AsType[*http.MaxBytesError](err); tooLarge {
			return echo.ErrStatusRequestEntityTooLarge
		}
		if err != nil {
			return echo.ErrBadRequest
		}
		return next(c)
	}
}

// Field returns a field of the form that was posted.
func Field(c echo.Context, name string) string { return c.Request().PostForm.Get(name) }

// Destinations say where a form leads.
type Destinations[T any] struct {
	Done    func(T) string
	Refused func(*orders.Refusal) string
}

// Submit makes a form's change once per key, and returns the address to go to.
// A repeat waits for the original and is sent to the same place.
func Submit[T any](c echo.Context, db *store.Store, scope string, change store.Change[T], to Destinations[T]) (string, error) {
	r := c.Request()
	fields := maps.Clone(r.PostForm)
	fields.Del(templates.KeyField)
	key := store.Key{Scope: scope, Fingerprint: store.Fingerprint(r.Method, r.URL.Path, []byte(fields.Encode())), Wait: true}
	if text := Field(c, templates.KeyField); text != "" {
		var ok bool
		if key.Value, ok = orders.ParseKey(text); !ok {
			return "", echo.ErrBadRequest
		}
	}
	seeOther := func(location string) (store.Answer, error) {
		return store.Answer{Status: http.StatusSeeOther, Body: []byte(location)}, nil
	}
	answer, err := store.Once(r.Context(), db, key, change, store.Reply[T]{
		Done:    func(value T) (store.Answer, error) { return seeOther(to.Done(value)) },
		Refused: func(refusal *orders.Refusal) (store.Answer, error) { return seeOther(to.Refused(refusal)) },
	})
	if answer.Replayed {
		c.Response().Header().Set("Idempotent-Replayed", "true")
	}
	return string(answer.Body), err
}
