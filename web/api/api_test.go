package api_test

import (
	"regexp"
	"slices"
	"strings"
	"testing"

	. "semel/internal/shoptest"
	. "semel/internal/testkit"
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
				WantProblem(t, s.API.Do(call, "{}", call), 404, "not_found")
			}
		}
	}
	slices.Sort(described)
	Equal(t, "operations", described, []string{
		"DELETE /keys/{key}", "GET /deliveries", "GET /deliveries/{id}", "GET /deliveries/{id}/attempts", "GET /destinations", "GET /destinations/{id}",
		"GET /keys/{key}", "GET /orders", "GET /orders/{id}", "GET /products", "GET /products/{slug}", "GET /variants/{sku}",
		"PATCH /destinations/{id}", "PATCH /variants/{sku}", "POST /deliveries/{id}/retry", "POST /destinations", "POST /orders", "PUT /products/{slug}",
	})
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
