package api_test

import (
	"cmp"
	"maps"
	"regexp"
	"slices"
	"strings"
	"testing"

	. "semel/internal/shoptest"
	. "semel/internal/testkit"
	"semel/orders"
)

type (
	parameter struct {
		Name     string
		Required bool
	}
	operation struct {
		Summary    string
		Parameters []parameter
	}
	description struct {
		Paths      map[string]map[string]operation
		Components struct {
			Schemas map[string]struct{ Required []string }
		}
	}
)

// leastBodies are those of the calls about one record that cannot do with an empty one.
var leastBodies = map[string]string{
	"POST /orders/{id}/refunds":        `{"amount": 1}`,
	"POST /orders/{id}/payments":       `{"amount": 1}`,
	"POST /orders/{id}/notes":          `{"text": "x"}`,
	"POST /destinations/{id}/retry":    `{"since": "2026-01-01T00:00:00Z"}`,
	"POST /destinations/{id}/backfill": `{"since": "2026-01-01T00:00:00Z"}`,
}

func TestEveryDescribedOperationNeedsATokenAndEveryPostAKey(t *testing.T) {
	s := Serve(t)
	stranger := Client{URL: s.URL}
	var described []string
	for path, methods := range Decode[description](t, stranger.Get("/openapi.json"), 200).Paths {
		for method, op := range methods {
			call := strings.ToUpper(method) + " " + path
			described = append(described, call)
			WantProblem(t, stranger.Do(call, "{}", "k"), 401, "unauthorized")
			Equal(t, call+" has a summary", op.Summary != "", true)
			Equal(t, call+" describes its key", slices.Contains(op.Parameters, parameter{"Idempotency-Key", method == "post"}), method != "get")
			if method == "post" {
				WantProblem(t, s.API.Do(call, "{}"), 400, "idempotency_key_missing")
			}
			if strings.Contains(path, "{") && method != "put" {
				WantProblem(t, s.API.Do(call, cmp.Or(leastBodies[call], "{}"), call), 404, "not_found")
			}
		}
	}
	slices.Sort(described)
	Equal(t, "operations", described, slices.Sorted(maps.Keys(rightsNeeded)))
}

var rightsNeeded = map[string]orders.Rights{
	"GET /invoices":                           orders.MayRead,
	"GET /invoices/{id}":                      orders.MayRead,
	"GET /invoices/{id}/pdf":                  orders.MayRead,
	"GET /invoices/{id}/xml":                  orders.MayRead,
	"GET /orders/{id}/refunds":                orders.MayRead,
	"POST /orders/{id}/refunds":               orders.MayWrite,
	"POST /orders/{id}/invoice":               orders.MayWrite,
	"GET /coupons":                            orders.MayRead,
	"GET /coupons/{code}":                     orders.MayRead,
	"GET /shipping-methods":                   orders.MayRead,
	"PUT /coupons/{code}":                     orders.MayWrite,
	"PUT /shipping-methods/{code}":            orders.MayWrite,
	"DELETE /coupons/{code}":                  orders.MayWrite,
	"DELETE /shipping-methods/{code}":         orders.MayWrite,
	"GET /settings":                           orders.MayAdminister,
	"PATCH /settings":                         orders.MayAdminister,
	"GET /deliveries":                         orders.MayRead,
	"GET /deliveries/{id}":                    orders.MayRead,
	"GET /deliveries/{id}/attempts":           orders.MayRead,
	"GET /findings":                           orders.MayRead,
	"GET /keys/{key}":                         orders.MayRead,
	"GET /orders":                             orders.MayRead,
	"GET /orders/{id}":                        orders.MayRead,
	"GET /orders/{id}/events":                 orders.MayRead,
	"GET /products":                           orders.MayRead,
	"GET /products/{slug}":                    orders.MayRead,
	"GET /reconciliations/{id}":               orders.MayRead,
	"GET /signals":                            orders.MayRead,
	"GET /variants/{sku}":                     orders.MayRead,
	"DELETE /keys/{key}":                      orders.MayWrite,
	"PATCH /orders/{id}":                      orders.MayWrite,
	"PATCH /variants/{sku}":                   orders.MayWrite,
	"POST /deliveries/{id}/arrived":           orders.MayWrite,
	"POST /deliveries/{id}/reissue":           orders.MayWrite,
	"POST /deliveries/{id}/retry":             orders.MayWrite,
	"POST /deliveries/{id}/skip":              orders.MayWrite,
	"POST /findings/{id}/dismiss":             orders.MayWrite,
	"POST /findings/{id}/resend":              orders.MayWrite,
	"POST /orders":                            orders.MayWrite,
	"POST /orders/{id}/cancel":                orders.MayWrite,
	"POST /orders/{id}/delivered":             orders.MayWrite,
	"POST /orders/{id}/notes":                 orders.MayWrite,
	"POST /orders/{id}/payments":              orders.MayWrite,
	"POST /orders/{id}/shipments":             orders.MayWrite,
	"PUT /products/{slug}":                    orders.MayWrite,
	"GET /sources":                            orders.MayAdminister,
	"POST /sources":                           orders.MayAdminister,
	"DELETE /sources/{id}":                    orders.MayAdminister,
	"GET /sources/{id}/events":                orders.MayAdminister,
	"POST /sources/{id}/secret":               orders.MayAdminister,
	"GET /destinations":                       orders.MayAdminister,
	"GET /destinations/{id}":                  orders.MayAdminister,
	"PATCH /destinations/{id}":                orders.MayAdminister,
	"POST /destinations":                      orders.MayAdminister,
	"POST /destinations/{id}/backfill":        orders.MayAdminister,
	"POST /destinations/{id}/reconciliations": orders.MayAdminister,
	"POST /destinations/{id}/retry":           orders.MayAdminister,
	"POST /destinations/{id}/secret":          orders.MayAdminister,
	"POST /destinations/{id}/test":            orders.MayAdminister,
}

func TestEveryOperationNeedsItsRights(t *testing.T) {
	s := Serve(t)
	for rights, forbidden := range map[orders.Rights][]orders.Rights{
		orders.MayRead: {orders.MayWrite, orders.MayAdminister}, orders.MayWrite: {orders.MayAdminister}, orders.MayAdminister: nil,
	} {
		client := s.NewClient(rights)
		for call, needed := range rightsNeeded {
			Equal(t, string(rights)+" is refused "+call, client.Do(call, "{}", call).Status == 403, slices.Contains(forbidden, needed))
		}
	}
	keys := s.Books.Count("keys")
	WantProblem(t, s.NewClient(orders.MayRead).Order("k"), 403, "forbidden")
	Equal(t, "keys", s.Books.Count("keys"), keys)
	s.Books.WantOrders(0)
}

func TestTheDescriptionIsSelfContained(t *testing.T) {
	s := Serve(t)
	response := s.API.Get("/openapi.json")
	schemas := Decode[description](t, response, 200).Components.Schemas
	for _, reference := range regexp.MustCompile(`"\$ref": "([^"]*)"`).FindAllStringSubmatch(response.Body, -1) {
		_, found := schemas[strings.TrimPrefix(reference[1], "#/components/schemas/")]
		Equal(t, reference[1]+" is there", found, true)
	}
	Equal(t, "what an order needs", schemas["OrderInput"].Required, []string{"customer", "shipping_address", "lines"})
	Equal(t, "what a variant needs", schemas["VariantInput"].Required, []string{"sku", "price"})
}

func TestAWrongRouteOrMethodIsAProblemToo(t *testing.T) {
	s := Serve(t)
	WantProblem(t, s.API.Get("/order"), 404, "not_found")
	wrong := s.API.Do("DELETE /orders", "")
	WantProblem(t, wrong, 405, "method_not_allowed")
	Equal(t, "Allow", wrong.Header.Get("Allow"), "GET, POST")
}
