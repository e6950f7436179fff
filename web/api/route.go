package api

import (
	"context"
	"net/http"

	"github.com/danielgtaylor/huma/v2"
	"github.com/danielgtaylor/huma/v2/adapters/humago"

	"semel/orders"
	"semel/orders/check"
	"semel/store"
)

// route describes an operation.
type route struct {
	id          string
	pattern     string // method and path
	tag         string
	summary     string
	description string
	statuses    []int        // the statuses of success; 200 if none is given
	refusals    []check.Code // the codes with which the rules can refuse it
}

// view registers an operation that only reads.
func view[In, Out any](a *api, r route, load func(context.Context, *In) (Out, error)) {
	register[In, Out](a, r, func(ctx context.Context, in *In) (store.Answer, error) {
		out, err := load(ctx, in)
		if err != nil {
			return store.Answer{}, err
		}
		return answerOf(http.StatusOK, out)
	})
}

// change registers an operation that changes the shop, through the key
// mechanism. prepare checks the input before the key is touched, and present
// words the result inside the transaction that stores it.
func change[In, T, Out any](a *api, r route, prepare func(call, *In) (store.Change[T], error), present func(T) (int, Out)) {
	changeAfterAsking(a, r, func(c call, in *In) (store.Prepared[T], error) {
		work, err := prepare(c, in)
		return store.Ready(work), err
	}, present)
}

// changeAfterAsking is [change] for an operation that may have to ask another system first.
func changeAfterAsking[In, T, Out any](a *api, r route, prepare func(call, *In) (store.Prepared[T], error), present func(T) (int, Out)) {
	reply := replyWith(present)
	register[In, Out](a, r, func(ctx context.Context, in *In) (store.Answer, error) {
		c := callOf(ctx)
		work, err := prepare(c, in)
		if err != nil {
			return store.Answer{}, err
		}
		return store.OncePrepared(ctx, a.store, c.key, work, reply)
	})
}

func replyWith[T, Out any](present func(T) (int, Out)) store.Reply[T] {
	return store.Reply[T]{
		Done: func(value T) (store.Answer, error) { return answerOf(present(value)) },
		Refused: func(refusal *check.Refusal) (store.Answer, error) {
			p := problemOfRefusal(refusal)
			return answerOf(p.Status, p)
		},
	}
}

// as presents every result with one status.
func as[T, Out any](status int, convert func(T) Out) func(T) (int, Out) {
	return func(value T) (int, Out) { return status, convert(value) }
}

// asSaved presents a record that was created or replaced.
func asSaved[T, Out any](convert func(T) Out) func(store.Saved[T]) (int, Out) {
	return func(saved store.Saved[T]) (int, Out) {
		if saved.Created {
			return http.StatusCreated, convert(saved.Record)
		}
		return http.StatusOK, convert(saved.Record)
	}
}

// asRemoved presents a removal.
func asRemoved(struct{}) (int, Empty) { return http.StatusNoContent, Empty{} }

// register lets huma parse and describe an operation, but writes its answer
// itself: a replay must be the stored bytes.
func register[In, Out any](a *api, r route, answer func(context.Context, *In) (store.Answer, error)) {
	huma.Register(a.huma, describe[Out](a.huma.OpenAPI(), r), func(ctx context.Context, in *In) (*huma.StreamResponse, error) {
		return a.respond(func(w http.ResponseWriter, _ *http.Request) error {
			result, err := answer(ctx, in)
			if err == nil {
				writeAnswer(w, result)
			}
			return err
		}), nil
	})
}

// respond has an operation write its own success, and writes the problem if it fails instead.
func (a *api) respond(write func(http.ResponseWriter, *http.Request) error) *huma.StreamResponse {
	return &huma.StreamResponse{Body: func(response huma.Context) {
		r, w := humago.Unwrap(response)
		if err := write(w, r); err != nil {
			writeProblem(w, a.problemOf(r.Context(), err))
		}
	}}
}

// Paged is the query of a list. It is exported because huma reads only exported embedded types.
type Paged struct {
	Limit  int    `query:"limit" minimum:"1" maximum:"200" default:"50"`
	Cursor string `query:"cursor" doc:"The next_cursor of the previous page."`
}

func (p Paged) paging() store.Paging { return store.Paging(p) }

// ByID is the path of one record.
type ByID struct {
	ID string `path:"id"`
}

// id accepts capitals too, as some systems keep UUIDs in them.
func (b ByID) id() string {
	id, _ := orders.ParseID(b.ID)
	return id
}

// withBody is a call about one record that has a body.
type withBody[T any] struct {
	ByID

	Body T
}

// Empty is the body of an operation that takes no members.
type Empty struct{}

// on prepares a change that needs only the record's id.
func on[T any](change func(id string) store.Change[T]) func(call, *withBody[Empty]) (store.Change[T], error) {
	return func(_ call, in *withBody[Empty]) (store.Change[T], error) { return change(in.id()), nil }
}

// pagedByID is a list that belongs to one record.
type pagedByID struct {
	ByID
	Paged
}
