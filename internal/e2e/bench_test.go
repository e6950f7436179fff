package e2e

import (
	"crypto/rand"
	"io"
	"net/http"
	"strings"
	"sync/atomic"
	"testing"

	. "semel/internal/shoptest"
	. "semel/internal/testkit"
)

const benchConnections = 64

// BenchmarkOrders places orders through the built program's API, each under a new key.
func BenchmarkOrders(b *testing.B) {
	folder := b.TempDir()
	api := Client{Token: addClient(b, folder), URL: start(b, "serve", "--data", folder).URL}
	api.Do("PUT /products/mug", `{"name": "Mug", "vat_rate": "22", "variants": [{"sku": "MUG", "price": 490, "stock": 1000000000}]}`)
	client := &http.Client{Transport: &http.Transport{MaxIdleConnsPerHost: benchConnections}}
	body := OrderBody("MUG", 1)

	var started atomic.Int64
	b.ResetTimer()
	AtOnce(benchConnections, func(int) bool {
		for started.Add(1) <= int64(b.N) {
			request := Must(http.NewRequestWithContext(b.Context(), http.MethodPost, api.URL+"/api/v1/orders", strings.NewReader(body)))
			request.Header = http.Header{"Authorization": {"Bearer " + api.Token}, "Idempotency-Key": {rand.Text()}}
			response, err := client.Do(request)
			if err != nil {
				b.Error(err)
				break
			}
			Must(io.Copy(io.Discard, response.Body))
			_ = response.Body.Close() // It was read to its end.
		}
		return true
	})
	b.StopTimer()
	b.ReportMetric(float64(b.N)/b.Elapsed().Seconds(), "orders/s")
	OpenBooks(b, folder).WantOrders(int64(b.N))
}
