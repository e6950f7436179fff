package admin

import (
	"errors"
	"net/http"
	"strconv"
	"strings"

	"github.com/labstack/echo/v4"

	"semel/orders"
	"semel/orders/check"
	"semel/store"
	"semel/store/integrationdb"
	"semel/templates"
	view "semel/templates/admin"
	"semel/web/page"
)

// submission is what a form asks for.
type submission[T any] struct {
	page     handler // shows the form again, if it is not accepted
	mistakes check.Invalid
	change   store.Change[T]
	next     func(T) string // the address to go to

	// arrive, if set, stands in for the redirect. First is false on a repeat.
	arrive func(location string, first bool) error
}

// keyed turns a form without a key away before its handler looks at anything.
func keyed(act handler) handler {
	return func(r *request) error {
		if r.field(templates.KeyField) == "" {
			return echo.ErrBadRequest
		}
		return act(r)
	}
}

// submit carries a form out once. A form that is not accepted comes back as it
// was filled in, with the reason and a new key.
func submit[T any](r *request, s submission[T]) error {
	if len(s.mistakes) > 0 {
		return r.showMistakes(s.page, s.mistakes)
	}
	answer, err := page.Once(r, r.store, r.caller(), s.change, store.Reply[T]{
		Done: func(value T) (store.Answer, error) { return page.SeeOther(s.next(value)) },
		Refused: func(refusal *check.Refusal) (store.Answer, error) {
			return store.Answer{Status: http.StatusUnprocessableEntity, Body: []byte(view.RefusalText(refusal))}, nil
		},
	})
	switch {
	case errors.Is(err, store.ErrKeyReused):
		return r.showAgain(s.page, http.StatusUnprocessableEntity, r.frame.T("refused.form_sent"))
	case err != nil:
		return err
	case answer.Status != http.StatusSeeOther:
		return r.showAgain(s.page, answer.Status, r.frame.Refusal(string(answer.Body)))
	case s.arrive != nil:
		return s.arrive(string(answer.Body), !answer.Replayed)
	default:
		return r.seeOther(string(answer.Body))
	}
}

func (r *request) caller() page.Caller {
	if r.signIn.ID == "" {
		return page.Caller{Scope: page.VisitorName(r), Actor: orders.Actor{Kind: orders.ByUser}}
	}
	return page.Caller{Scope: "user:" + r.signIn.User.ID, Actor: r.signIn.User.Actor()}
}

// showAgain shows the page of the form that was posted, with what was typed.
func (r *request) showAgain(show handler, status int, problem string) error {
	r.status, r.frame.Problem = status, problem
	r.frame.Posted.Action, r.frame.Posted.Values = r.Request().URL.Path, page.WithoutPasswords(r.Request().PostForm)
	return show(r)
}

func (r *request) showMistakes(show handler, mistakes check.Invalid) error {
	r.frame.Posted.Mistakes = mistakes
	return r.showAgain(show, http.StatusBadRequest, r.frame.Locale.T("details.mistakes"))
}

// showSecret is the arrive of a form that makes a secret. The secret is not stored, so a repeat cannot show it.
func (r *request) showSecret(show handler, secret view.Secret) func(string, bool) error {
	return func(_ string, first bool) error {
		if !first {
			r.frame.Problem = r.frame.T("secret.shown_already")
		} else {
			r.frame.Secret = secret
		}
		return show(r)
	}
}

// reveal carries out a form that makes a signing secret, and then shows its record's page with that secret, this once.
func reveal[T any](r *request, s submission[T], show handler, secretOf func(T) (id string, _ view.Secret)) error {
	var id string
	var secret view.Secret
	next := s.next
	s.next = func(value T) string {
		id, secret = secretOf(value)
		return done(next(value), "secret_gone")
	}
	s.arrive = func(location string, first bool) error {
		if !first {
			return r.seeOther(location)
		}
		r.madeID, r.frame.Secret = id, secret
		return show(r)
	}
	return submit(r, s)
}

func (r *request) field(name string) string { return page.Field(r, name) }

func (r *request) typed(name string) string { return page.Typed(r, name) }

// done is the address of a page that says what was done.
func done(path, what string) string {
	if strings.Contains(path, "?") {
		return path + "&done=" + what
	}
	return path + "?done=" + what
}

func doneTo[T any](path, what string) func(T) string {
	return func(T) string { return done(path, what) }
}

// queuedAt leads to a page that says how many deliveries were queued.
func queuedAt(path string) func(integrationdb.Batch) string {
	return func(batch integrationdb.Batch) string {
		what := "queued"
		if batch.More {
			what = "queued_more"
		}
		return done(path, what) + "&count=" + strconv.FormatInt(batch.Deliveries, 10)
	}
}

// mistakesOf returns the list that a rule gave as its error.
func mistakesOf(err error) check.Invalid {
	invalid, _ := errors.AsType[check.Invalid](err)
	return invalid
}

// save carries out a form that leads to a page which says what was done.
func save[T any](r *request, show handler, mistakes check.Invalid, change store.Change[T], path, what string) error {
	return submit(r, submission[T]{page: show, mistakes: mistakes, change: change, next: doneTo[T](path, what)})
}
