package api

import (
	"encoding/json"
	"errors"
	"fmt"
	"log/slog"
	"maps"
	"net/http"
	"reflect"
	"slices"

	"github.com/danielgtaylor/huma/v2"
	standardwebhooks "github.com/standard-webhooks/standard-webhooks/libraries/go"

	"semel/orders"
	"semel/orders/access"
	"semel/orders/check"
	"semel/orders/integration"
	"semel/orders/wire"
	"semel/store"
	"semel/store/integrationdb"
	"semel/store/orderdb"
)

// HooksBase is the path under which sources post their webhooks.
const HooksBase = "/hooks/"

// hooks takes incoming webhooks. It lives beside the API because it answers as the API would.
type hooks struct {
	api

	types map[string]hookType
}

// hookChange is the change that an incoming webhook asks for.
type hookChange = store.Change[integration.HookResult]

// hookType checks an event of one type and returns its change. It gets the event both parsed and as text.
type hookType func(source integration.Source, parsed map[string]any, body []byte) (hookChange, error)

// NewHooks returns the handler of POST [HooksBase] and a source's id.
func NewHooks(db *store.Store, log *slog.Logger) http.Handler {
	configureHuma()
	return &hooks{api: api{store: db, log: log}, types: map[string]hookType{
		"order.paid":      aboutOrder[wire.PaidData](),
		"order.shipped":   aboutOrder[wire.ShippedData](),
		"order.cancelled": aboutOrder[wire.CancelledData](),
		"order.invoiced":  aboutOrder[wire.InvoicedData](),
		"stock.set": typed(func(source integration.Source, in wire.Incoming[wire.StockData]) (hookChange, error) {
			count := integration.StockCount{SKU: in.Data.SKU, Stock: in.Data.Stock, At: in.Timestamp}
			return integrationdb.CountStock(source, count), count.Check().Err()
		}),
	}}
}

// orderData is the data of an event that asks for an action on an order.
type orderData interface {
	actionInput
	ID() string
}

func aboutOrder[Data orderData]() hookType {
	return typed(func(_ integration.Source, in wire.Incoming[Data]) (hookChange, error) {
		action, err := in.Data.Action()
		return store.AsHook(orderdb.Act(in.Data.ID(), action)), err
	})
}

// typed checks an event's shape as huma checks the API's requests, before it prepares the change.
func typed[Data any](prepare func(integration.Source, wire.Incoming[Data]) (hookChange, error)) hookType {
	schemas := huma.NewMapRegistry("#/", huma.DefaultSchemaNamer)
	schema := schemas.Schema(reflect.TypeFor[wire.Incoming[Data]](), false, "")
	schema.AdditionalProperties = true // Senders add members of their own, such as an id.
	return func(source integration.Source, parsed map[string]any, body []byte) (hookChange, error) {
		var result huma.ValidateResult
		huma.Validate(schemas, schema, huma.NewPathBuffer([]byte("body"), len("body")), huma.ModeWriteToServer, parsed, &result)
		if len(result.Errors) > 0 {
			return nil, problemFromHuma(http.StatusBadRequest, "", result.Errors...)
		}
		var in wire.Incoming[Data]
		if err := json.Unmarshal(body, &in); err != nil {
			return nil, malformed("body", "is not valid: "+err.Error())
		}
		change, err := prepare(source, in)
		invalid, _ := errors.AsType[check.Invalid](err)
		for i := range invalid {
			invalid[i].Field = "data." + invalid[i].Field
		}
		return change, err
	}
}

func (h *hooks) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	source, err := h.store.Source(r.Context(), ByID{r.URL.Path[len(HooksBase):]}.id())
	if err != nil {
		writeProblem(w, h.problemOf(r.Context(), err))
		return
	}
	var hook integration.IncomingHook
	answer, err := h.receive(w, r, source, &hook)
	if err == nil {
		writeAnswer(w, answer)
		return
	}
	p := h.problemOf(r.Context(), err)
	// The key's own record keeps those that came with a known id.
	if p.Status != http.StatusConflict && !errors.Is(err, store.ErrKeyReused) {
		hook.Code = p.Code
		hook.Detail = p.Detail
		h.store.NoteRejection(source.ID, hook)
	}
	writeProblem(w, p)
}

// receive checks in the API's order: first the caller, then the key, then the body.
// It fills in hook as it goes, so that a rejection is logged with as much as is known.
func (h *hooks) receive(
	w http.ResponseWriter, r *http.Request, source integration.Source, hook *integration.IncomingHook,
) (store.Answer, error) {
	signed, err := readBody(w, r)
	if err != nil {
		return store.Answer{}, err
	}
	if err := verify(source.SecretsAt(h.store.Now()), signed, r.Header); err != nil {
		return store.Answer{}, err
	}
	id, ok := access.ParseKey(r.Header.Get(standardwebhooks.HeaderWebhookID))
	if !ok {
		return store.Answer{}, newProblem(http.StatusBadRequest, "idempotency_key_invalid",
			fmt.Sprintf("The webhook-id must be 1 to %d printable ASCII characters.", access.MaxKeyLength))
	}
	hook.ID = id

	body, value, err := canonical(signed)
	if err != nil {
		return store.Answer{}, err
	}
	parsed, _ := value.(map[string]any) // A body that is not an object has no type, and is refused for that.
	name, _ := parsed["type"].(string)
	prepare, known := h.types[name]
	if !known {
		return store.Answer{}, malformed("type", fmt.Sprintf("must be one of %v", slices.Sorted(maps.Keys(h.types))))
	}
	hook.Type = name
	change, err := prepare(source, parsed, body)
	if err != nil {
		return store.Answer{}, err
	}
	// The timestamp is left out: many senders stamp each attempt anew.
	data, err := json.Marshal(parsed["data"])
	if err != nil {
		return store.Answer{}, err
	}
	if hook.HookSummary, err = wire.SummaryOf(name, data); err != nil {
		return store.Answer{}, err
	}
	key := store.Key{
		Scope: store.SourceScope(source.ID), Value: id, Fingerprint: store.Fingerprint(r.Method, name, data),
		Actor:   orders.Actor{Kind: orders.BySource, Name: source.Name, DestinationID: source.DestinationID},
		Request: name, Summary: hook.HookSummary,
	}
	acknowledge := func(result integration.HookResult) wire.Acknowledgement { return wire.Acknowledgement{Result: result} }
	return store.Once(r.Context(), h.store, key, change, replyWith(as(http.StatusOK, acknowledge)))
}

// verify accepts a webhook that is signed with any of the secrets.
func verify(secrets []string, body []byte, header http.Header) (err error) {
	for _, secret := range secrets {
		var verifier *standardwebhooks.Webhook
		if verifier, err = standardwebhooks.NewWebhook(secret); err != nil {
			return err
		}
		if err = verifier.Verify(body, header); err == nil {
			return nil
		}
	}
	detail := "The signature does not match. Sign id.timestamp.body with the source's secret, and send the very bytes that you signed."
	switch {
	case errors.Is(err, standardwebhooks.ErrMessageTooOld), errors.Is(err, standardwebhooks.ErrMessageTooNew):
		detail = "The webhook-timestamp must be the time of sending, in Unix seconds, to within five minutes."
	case errors.Is(err, standardwebhooks.ErrRequiredHeaders), errors.Is(err, standardwebhooks.ErrInvalidHeaders):
		detail = "Send the headers webhook-id, webhook-timestamp and webhook-signature."
	}
	return newProblem(http.StatusUnauthorized, "unauthorized", detail)
}
