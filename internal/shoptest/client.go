package shoptest

import (
	"context"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"strings"
	"testing"

	"semel/internal/testkit"
	"semel/orders"
	"semel/orders/merchant"
	"semel/orders/wire"
)

// transport keeps no spare connections: a server that is stopping waits for those.
var transport = &http.Transport{DisableKeepAlives: true}

// Response is a whole answer.
type Response struct {
	Status int
	Header http.Header
	Body   string
	URL    string // after any redirects, without scheme and host
}

// Replayed reports whether the answer is a stored one.
func (r Response) Replayed() bool { return r.Header.Get("Idempotent-Replayed") == "true" }

// Decode demands a status, and decodes the answer's JSON.
func Decode[T any](t testing.TB, r Response, status int) (value T) {
	t.Helper()
	if r.Status != status {
		t.Fatalf("the status is %d, not %d: %s", r.Status, status, r.Body)
	}
	testkit.OK(t, json.Unmarshal([]byte(r.Body), &value))
	return value
}

// WantProblem demands a problem document with a status and a code.
func WantProblem(t testing.TB, r Response, status int, code string) wire.Problem {
	t.Helper()
	problem := Decode[wire.Problem](t, r, status)
	testkit.Equal(t, "content type", r.Header.Get("Content-Type"), "application/problem+json")
	testkit.Equal(t, "status and code", fmt.Sprint(problem.Status, " ", problem.Code), fmt.Sprint(status, " ", code))
	return problem
}

func exchange(client *http.Client, method, url string, header http.Header, body string) (Response, error) {
	ctx, cancel := context.WithTimeout(context.Background(), testkit.Patience)
	defer cancel()
	request := testkit.Must(http.NewRequestWithContext(ctx, method, url, strings.NewReader(body)))
	request.Header = header
	response, err := client.Do(request)
	if err != nil {
		return Response{}, err
	}
	defer response.Body.Close()
	content, err := io.ReadAll(response.Body)
	return Response{response.StatusCode, response.Header, string(content), response.Request.URL.RequestURI()}, err
}

// Client is a program that calls the API.
type Client struct {
	URL   string // the shop's
	Token string
}

// Try makes a call such as "POST /orders", with a header for each key.
func (c Client) Try(call, body string, keys ...string) (Response, error) {
	method, path, _ := strings.Cut(call, " ")
	header := http.Header{"Authorization": {"Bearer " + c.Token}, "Content-Type": {"application/json"}, "Idempotency-Key": keys}
	answer, err := exchange(&http.Client{Transport: transport}, method, c.URL+"/api/v1"+path, header, body)
	if err != nil {
		return answer, err
	}
	return answer, checkDescribed(method, path, answer)
}

// Do is Try for a call that must get an answer.
func (c Client) Do(call, body string, keys ...string) Response {
	return testkit.Must(c.Try(call, body, keys...))
}

// Get reads a path.
func (c Client) Get(path string) Response { return c.Do("GET "+path, "") }

// Order orders one mug under a key.
func (c Client) Order(key string) Response { return c.Do("POST /orders", OrderBody("MUG", 1), key) }

// OrderBody is the JSON that orders a quantity of one variant.
func OrderBody(sku string, quantity int) string {
	return fmt.Sprintf(`{"customer": {"name": "Test Buyer", "email": "buyer@example.com"},
		"shipping_address": {"line1": "Via Roma 1", "postal_code": "00184", "city": "Roma", "province": "RM", "country": "IT"},
		"lines": [{"sku": %q, "quantity": %d}]}`, sku, quantity)
}

// Post makes a call under a new key.
func (c Client) Post(path, body string) Response { return c.Do("POST "+path, body, orders.NewID()) }

// Place orders one mug under a new key.
func (c Client) Place(t testing.TB) wire.Order {
	t.Helper()
	return Decode[wire.Order](t, c.Order(orders.NewID()), http.StatusCreated)
}

// Connect adds a destination, with further members if there are any.
func (c Client) Connect(t testing.TB, url string, members ...string) wire.DestinationWithSecret {
	t.Helper()
	members = append(members, fmt.Sprintf(`"name": "ERP", "kind": "webhook", "url": %q`, url))
	return Decode[wire.DestinationWithSecret](t, c.Post("/destinations", "{"+strings.Join(members, ",")+"}"), http.StatusCreated)
}

// Reconcile compares with a destination, and returns the run once it has ended.
func (c Client) Reconcile(t testing.TB, destinationID string) wire.Reconciliation {
	t.Helper()
	run := Decode[wire.Reconciliation](t, c.Post("/destinations/"+destinationID+"/reconciliations", "{}"), http.StatusAccepted)
	testkit.Await(t, "the run has ended", func() bool {
		run = Decode[wire.Reconciliation](t, c.Get("/reconciliations/"+run.ID), http.StatusOK)
		return run.State != "running"
	})
	return run
}

// OpenCheckout gives a shop a seller, free shipping and payment on delivery.
func (c Client) OpenCheckout(t testing.TB) {
	t.Helper()
	seller := testkit.Must(json.Marshal(wire.NewSettings(merchant.Settings{Seller: testkit.Seller()}).Seller))
	Decode[wire.Settings](t, c.Do("PATCH /settings", fmt.Sprintf(`{"seller": %s, "payments": {"on_delivery": true}}`, seller)), http.StatusOK)
	Decode[wire.ShippingMethod](t, c.Do("PUT /shipping-methods/post", `{"name": "Post", "price": 0, "countries": ["IT"]}`), http.StatusCreated)
}

// OrderBodyWith is [OrderBody] with further members.
func OrderBodyWith(sku string, quantity int, members string) string {
	return "{" + members + "," + OrderBody(sku, quantity)[1:]
}
