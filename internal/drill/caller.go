package drill

import (
	"context"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"strings"
	"sync"

	"semel/orders"
)

// client opens a connection per request, so that Go never repeats one by itself.
var client = &http.Client{Transport: &http.Transport{DisableKeepAlives: true}, Timeout: waitTimeout}

// answer is what a caller got. Its status is 0 if it got nothing.
type answer struct {
	status   int
	replayed bool
	body     []byte

	ID   string `json:"id"`
	Code string `json:"code"`
}

func (a answer) lost() bool    { return a.status == 0 }
func (a answer) created() bool { return a.status == http.StatusCreated }

func (a answer) id() string { return a.ID }

// call makes one API call. Any failure counts as a lost answer.
func (h *harness) call(ctx context.Context, base, route, key, body string) (a answer) {
	method, path, _ := strings.Cut(route, " ")
	request, err := http.NewRequestWithContext(ctx, method, base+"/api/v1"+path, strings.NewReader(body))
	if err != nil {
		return a
	}
	request.Header.Set("Authorization", "Bearer "+h.token)
	if key != "" {
		request.Header.Set("Idempotency-Key", key)
	}
	response, err := client.Do(request)
	if err != nil {
		return a
	}
	defer response.Body.Close()
	if a.body, err = io.ReadAll(response.Body); err != nil {
		return a
	}
	if json.Unmarshal(a.body, &a) != nil {
		return a
	}
	a.status = response.StatusCode
	a.replayed = response.Header.Get("Idempotent-Replayed") == "true"
	return a
}

// callAPI makes a call that only sets up or observes a step, so any failure is an error.
func callAPI[T any](ctx context.Context, h *harness, route, body string) (value T, err error) {
	var key string
	if strings.HasPrefix(route, http.MethodPost) {
		key = orders.NewID()
	}
	a := h.call(ctx, h.shop.url, route, key, body)
	if a.lost() || a.status >= http.StatusBadRequest {
		return value, fmt.Errorf("%s answered %d %s", route, a.status, a.body)
	}
	return value, json.Unmarshal(a.body, &value)
}

// loseAnswer passes a request on to the shop, and then hangs up on the caller.
func (h *harness) loseAnswer(_ http.ResponseWriter, r *http.Request) {
	if body, err := io.ReadAll(r.Body); err == nil {
		h.call(r.Context(), *h.networkTarget.Load(), "POST /orders", r.Header.Get("Idempotency-Key"), string(body))
	}
	panic(http.ErrAbortHandler)
}

// orderBody is an order for a quantity of the SKU that is named like the key.
func orderBody(key string, quantity int, externalRef string) string {
	return fmt.Sprintf(`{"customer": {"name": "Drill Buyer", "email": "drill@example.com"},
		"shipping_address": {"line1": "Via Roma 1", "postal_code": "00184", "city": "Roma", "country": "IT"},
		"lines": [{"sku": %q, "quantity": %d}], "external_ref": %q}`, key, quantity, externalRef)
}

func inTurn[T any](times int, do func() T) []T {
	results := make([]T, times)
	for i := range results {
		results[i] = do()
	}
	return results
}

func atOnce[T any](times int, do func() T) []T {
	results, start := make([]T, times), make(chan struct{})
	var group sync.WaitGroup
	for i := range results {
		group.Go(func() {
			<-start
			results[i] = do()
		})
	}
	close(start)
	group.Wait()
	return results
}
