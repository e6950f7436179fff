package kit

import (
	"errors"
	"net/http"
	"net/url"
	"strconv"
	"strings"

	"github.com/labstack/echo/v4"

	"semel/orders"
	"semel/orders/check"
	"semel/store"
	"semel/store/integrationdb"
	"semel/store/settingsdb"
	"semel/templates"
	"semel/templates/admin/ui"
	"semel/web/page"
)

// Submission is what a form asks for.
type Submission[T any] struct {
	Page     Handler // shows the form again, if it is not accepted
	Mistakes check.Invalid
	Change   store.Change[T]
	Next     func(T) string // the address to go to

	// arrive, if set, stands in for the redirect. First is false on a repeat.
	Arrive func(location string, first bool) error
}

// Keyed turns a form without a key away before its handler looks at anything.
func Keyed(act Handler) Handler {
	return func(r *Request) error {
		if r.Field(templates.KeyField) == "" {
			return echo.ErrBadRequest
		}
		return act(r)
	}
}

// Submit carries a form out once. A form that is not accepted comes back as it
// was filled in, with the reason and a new key.
func Submit[T any](r *Request, s Submission[T]) error {
	if len(s.Mistakes) > 0 {
		return r.ShowMistakes(s.Page, s.Mistakes)
	}
	answer, err := page.Once(r, r.Store, r.Caller(), s.Change, store.Reply[T]{
		Done: func(value T) (store.Answer, error) { return page.SeeOther(s.Next(value)) },
		Refused: func(refusal *check.Refusal) (store.Answer, error) {
			return store.Answer{Status: http.StatusUnprocessableEntity, Body: []byte(ui.RefusalText(refusal))}, nil
		},
	})
	switch {
	case errors.Is(err, store.ErrKeyReused):
		return r.ShowAgain(s.Page, http.StatusUnprocessableEntity, r.Frame.T("refused.form_sent"))
	case err != nil:
		return err
	case answer.Status != http.StatusSeeOther:
		return r.showRefusal(s.Page, answer)
	case s.Arrive != nil:
		return s.Arrive(string(answer.Body), !answer.Replayed)
	default:
		return r.SeeOther(string(answer.Body))
	}
}

func (r *Request) showRefusal(show Handler, answer store.Answer) error {
	refusal := string(answer.Body)
	if refusal == ui.RefusalText(&check.Refusal{Code: check.ChangedMeanwhile}) {
		return r.showConflict(show, r.Frame.Refusal(refusal))
	}
	return r.ShowAgain(show, answer.Status, r.Frame.Refusal(refusal))
}

func (r *Request) Caller() page.Caller {
	if r.SignIn.ID == "" {
		return page.Caller{Scope: page.VisitorName(r), Actor: orders.Actor{Kind: orders.ByUser}}
	}
	return page.Caller{Scope: "user:" + r.SignIn.User.ID, Actor: r.SignIn.User.Actor()}
}

// ShowAgain shows the page of the form that was posted, with what was typed.
func (r *Request) ShowAgain(show Handler, status int, problem string) error {
	r.Status = status
	r.Frame.Problem = problem
	r.Frame.Posted.Action, r.Frame.Posted.Values = r.Request().URL.Path, page.WithoutPasswords(r.PostedFields())
	return show(r)
}

func (r *Request) ShowMistakes(show Handler, mistakes check.Invalid) error {
	r.Frame.Posted.Mistakes = mistakes
	return r.ShowAgain(show, http.StatusBadRequest, r.Frame.Locale.T("details.mistakes"))
}

// ShowSecret is the arrive of a form that makes a secret. The secret is not stored, so a repeat cannot show it.
func (r *Request) ShowSecret(show Handler, secret ui.Secret) func(string, bool) error {
	return func(_ string, first bool) error {
		if !first {
			r.Frame.Problem = r.Frame.T("secret.shown_already")
		} else {
			r.Frame.Secret = secret
		}
		return show(r)
	}
}

// Reveal carries out a form that makes a signing secret, and then shows its record's page with that secret, this once.
func Reveal[T any](r *Request, s Submission[T], show Handler, secretOf func(T) (id string, _ ui.Secret)) error {
	var id string
	var secret ui.Secret
	next := s.Next
	s.Next = func(value T) string {
		id, secret = secretOf(value)
		return Done(next(value), "secret_gone")
	}
	s.Arrive = func(location string, first bool) error {
		if !first {
			return r.SeeOther(location)
		}
		r.madeID = id
		r.Frame.Secret = secret
		return show(r)
	}
	return Submit(r, s)
}

func (r *Request) Field(name string) string { return page.Field(r, name) }

func (r *Request) Typed(name string) string { return page.Typed(r, name) }

// Done is the address of a page that says what was done.
func Done(path, what string) string {
	if strings.Contains(path, "?") {
		return path + "&done=" + what
	}
	return path + "?done=" + what
}

func DoneTo[T any](path, what string) func(T) string {
	return func(T) string { return Done(path, what) }
}

// QueuedAt leads to a page that says how many deliveries were queued.
func QueuedAt(path string) func(integrationdb.Batch) string {
	return func(batch integrationdb.Batch) string {
		what := "queued"
		if batch.More {
			what = "queued_more"
		}
		return Done(path, what) + "&count=" + strconv.FormatInt(batch.Deliveries, 10)
	}
}

// MistakesOf returns the list that a rule gave as its error.
func MistakesOf(err error) check.Invalid {
	invalid, _ := errors.AsType[check.Invalid](err)
	return invalid
}

// Save carries out a form that leads to a page which says what was done.
func Save[T any](r *Request, show Handler, mistakes check.Invalid, change store.Change[T], path, what string) error {
	return Submit(r, Submission[T]{Page: show, Mistakes: mistakes, Change: change, Next: DoneTo[T](path, what)})
}

func SaveSettings(e *Reader, show Handler, path string, edit orders.SettingsEdit) error {
	change := GuardSettings(e.Request, settingsdb.EditSettings(edit))
	return Save(e.Request, show, e.With(edit.Check()), change, path, "saved")
}

// PostedFields returns all the fields of the form that was posted.
func (r *Request) PostedFields() url.Values { return r.Request().PostForm }
