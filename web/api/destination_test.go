package api_test

import (
	"fmt"
	"net/http"
	"strings"
	"testing"
	"time"

	standardwebhooks "github.com/standard-webhooks/standard-webhooks/libraries/go"

	. "semel/internal/shoptest"
	. "semel/internal/testkit"
	"semel/orders/wire"
)

func addDestination(t *testing.T, s *Shop, url string) wire.DestinationWithSecret {
	t.Helper()
	body := fmt.Sprintf(`{"name": "ERP", "kind": "webhook", "url": %q}`, url)
	return Decode[wire.DestinationWithSecret](t, s.API.Do("POST /destinations", body, url), 201)
}

func TestADestinationsSettingsChangeOneByOne(t *testing.T) {
	s := Serve(t)
	added := addDestination(t, s, "http://localhost/erp")
	Equal(t, "the repeat", addDestination(t, s, "http://localhost/erp"), added)
	path := "/destinations/" + added.ID
	shown := fmt.Sprintf(oneLine(`{"id":%q,"name":"ERP","kind":"webhook","url":"http://localhost/erp","events":["order.created"],
		"header_names":[],"concurrency":4,"expects_receipt":false,"key_retention":null,"reconcile_url":null,
		"paused":false,"created_first":false,"has_earlier_orders":false,"skip_cancelled":false,
		"old_secret_until":null,"created_at":%q}`),
		added.ID, added.CreatedAt.Format(time.RFC3339Nano))
	Equal(t, "the defaults", s.API.Get("/destinations").Body, `{"data":[`+shown+`],"next_cursor":null}`)

	for _, step := range []struct{ member, old, new string }{
		{"paused", `false`, `true`}, {"name", `"ERP"`, `"n8n"`}, {"concurrency", `4`, `1`}, {"expects_receipt", `false`, `true`},
		{"events", `["order.created"]`, `["order.paid"]`}, {"url", `"http://localhost/erp"`, `"https://localhost/"`},
		{"key_retention", `null`, `"24h"`}, {"key_retention", `"24h"`, `"0s"`}, {"key_retention", `"0s"`, `null`},
		{"reconcile_url", `null`, `"http://localhost/list"`}, {"reconcile_url", `"http://localhost/list"`, `null`},
	} {
		member := `"` + step.member + `":`
		shown = strings.Replace(shown, member+step.old, member+step.new, 1)
		Equal(t, "the answer", s.API.Do("PATCH "+path, "{"+member+step.new+"}").Body, shown)
		Equal(t, "read", s.API.Get(path).Body, shown)
	}

	for body, field := range map[string]string{
		`{"key_retention": "1 day"}`: "key_retention", `{"kind": "fax"}`: "kind", `{"secret": "x"}`: "secret",
		`{"events": ["order.new"]}`: "events[0]", `{"headers": {"Webhook-Id": "x"}}`: "headers.Webhook-Id", `{"url": "erp"}`: "url",
	} {
		wantMistake(t, s.API.Do("PATCH "+path, body), field)
	}
	Equal(t, "after the mistakes", s.API.Get(path).Body, shown)
}

func TestAPausedDestinationGetsItsOrdersLaterSignedAndWithItsHeaders(t *testing.T) {
	s := Serve(t)
	receiver := NewReceiver(t, Receipt)
	added := addDestination(t, s, receiver.URL)
	paused := s.API.Do("PATCH /destinations/"+added.ID, `{"paused": true, "headers": {"X-Token": "hush"}}`)
	Equal(t, "a header's value is shown", strings.Contains(paused.Body, "hush"), false)

	// The other destination shows that the dispatcher has seen the order.
	addDestination(t, s, NewReceiver(t, Receipt).URL)
	s.API.Order("k")
	Await(t, "the other has it", func() bool { return s.Books.Count(`deliveries where state = 'confirmed'`) == 1 })
	Equal(t, "attempts", s.Books.Count("attempts"), 1)

	s.API.Do("PATCH /destinations/"+added.ID, `{"paused": false}`)
	s.AwaitDeliveries()
	call := receiver.Calls()[0]
	OK(t, Must(standardwebhooks.NewWebhook(added.Secret)).Verify(call.Body, call.Header))
	Equal(t, "header", call.Header.Get("X-Token"), "hush")
}

func TestAParkedDeliveryCanBeFoundReadAndRetriedOnce(t *testing.T) {
	s := Serve(t)
	receiver := NewReceiver(t, func(w http.ResponseWriter, call Call) {
		if call.Key() == "good" {
			Receipt(w, call)
			return
		}
		http.Error(w, "unknown article", http.StatusUnprocessableEntity)
	})
	destination := addDestination(t, s, receiver.URL)
	order := Decode[wire.Order](t, s.API.Order("bad"), 201)
	s.API.Order("good")
	Await(t, "both were tried", func() bool { return s.Books.Count(`deliveries where state = 'pending'`) == 0 })

	list := func(query string) []wire.Delivery {
		return Decode[wire.List[wire.Delivery]](t, s.API.Get("/deliveries?"+query), 200).Data
	}
	for query, want := range map[string]int{
		"": 2, "state=parked": 1, "order_id=" + order.ID: 1, "state=confirmed&order_id=" + order.ID: 0, "order_id=&state=": 2,
	} {
		Equal(t, "deliveries for "+query, len(list(query)), want)
	}
	wantMistake(t, s.API.Get("/deliveries?state=lost"), "state")
	wantMistake(t, s.API.Get("/deliveries?order_id=1"), "order_id")
	parked := list("state=parked")[0]
	path := "/deliveries/" + parked.ID
	attempt := Decode[wire.List[wire.Attempt]](t, s.API.Get(path+"/attempts"), 200).Data[0]
	Equal(t, "the attempt", fmt.Sprint(*attempt.Status, " ", *attempt.Outcome, " ", attempt.Answer), "422 refused unknown article\n")

	receiver.AnswerWith(Receipt)
	for range 3 {
		Equal(t, "retrying", s.API.Do("POST "+path+"/retry", `{}`, "again").Status, 200)
		s.AwaitDeliveries()
	}
	Equal(t, "calls", len(receiver.Calls()), 3)
	Equal(t, "the delivery", s.API.Get(path).Body, fmt.Sprintf(oneLine(`{
		"id":%q,"event_id":%q,"event_type":"order.created","order_id":%q,"destination_id":%q,
		"state":"confirmed","park_reason":null,"skip_reason":null,"waiting":false,"awaits_order":false,
		"attempts":2,"next_attempt_at":null,
		"document":"SO-17","replaced_by":null,"created_at":%q}`),
		parked.ID, receiver.Calls()[2].Event.ID, order.ID, destination.ID, order.CreatedAt.Format(time.RFC3339Nano)))
}

func TestAConnectorNeedsItsSignInAndNeverShowsItsPassword(t *testing.T) {
	s := Serve(t)
	const head = `{"name": "ERP", "url": "http://127.0.0.1:1", `
	for field, rest := range map[string]string{
		"erp.password": `"kind": "odoo"}`,
		"erp.user":     `"kind": "tryton", "erp": {"database": "d", "password": "p"}}`,
		"erp.database": `"kind": "odoo", "erp": {"database": "../x", "password": "p"}}`,
		"erp.taxes.x":  `"kind": "odoo", "erp": {"password": "p", "taxes": {"x": 1}}}`,
		"erp":          `"kind": "webhook", "erp": {"password": "p"}}`,
	} {
		problem := WantProblem(t, s.API.Post("/destinations", head+rest), 400, "invalid_request")
		Equal(t, problem.Detail+" names "+field, strings.Contains(problem.Detail, field), true)
	}
	added := s.API.Post("/destinations", head+`"kind": "odoo", "erp": {"password": "an-api-key"}}`)
	id := Decode[wire.Destination](t, added, 201).ID
	Equal(t, "the key is shown", strings.Contains(added.Body+s.API.Get("/destinations/"+id).Body, "an-api-key"), false)
	WantProblem(t, s.API.Do("PATCH /destinations/"+id, `{"kind": "webhook"}`), 422, "wrong_kind")
	Equal(t, "destinations", s.Books.Count("destinations"), 1)
}
