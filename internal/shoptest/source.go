package shoptest

import (
	"fmt"
	"net/http"
	"strconv"
	"testing"
	"time"

	standardwebhooks "github.com/standard-webhooks/standard-webhooks/libraries/go"

	"semel/internal/testkit"
	"semel/orders/wire"
)

// Source is a system that sends the shop webhooks.
type Source struct {
	ShopURL, ID, Secret string
}

// AddSource adds a source, which is also a destination if it is given one.
func (c Client) AddSource(t *testing.T, destinationID string) Source {
	t.Helper()
	body := fmt.Sprintf(`{"name": "Warehouse", "destination_id": %q}`, destinationID)
	added := Decode[wire.SourceWithSecret](t, c.Post("/sources", body), http.StatusCreated)
	return Source{c.URL, added.ID, added.Secret}
}

// Post signs a body with the given time, and sends it.
func (s Source) Post(id string, sentAt time.Time, body string) Response {
	signature := testkit.Must(testkit.Must(standardwebhooks.NewWebhook(s.Secret)).Sign(id, sentAt, []byte(body)))
	header := http.Header{"Webhook-Id": {id}, "Webhook-Timestamp": {strconv.FormatInt(sentAt.Unix(), 10)}, "Webhook-Signature": {signature}}
	return testkit.Must(exchange(&http.Client{Transport: transport}, http.MethodPost, s.ShopURL+"/hooks/"+s.ID, header, body))
}

// Tell sends an event that happened at the given time.
func (s Source) Tell(id, eventType string, at time.Time, data string) Response {
	return s.Post(id, time.Now(), fmt.Sprintf(`{"type": %q, "timestamp": %q, "data": %s}`, eventType, at.Format(time.RFC3339Nano), data))
}
