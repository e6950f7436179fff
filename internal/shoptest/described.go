package shoptest

import (
	"context"
	"encoding/json"
	"fmt"
	"log/slog"
	"net/http"
	"net/http/httptest"
	"regexp"
	"slices"
	"strings"
	"sync"

	"semel/internal/testkit"
	"semel/store"
	"semel/web/api"
)

// refusalCodes are those that the API's description lists for one operation. They are a handler only so that a router can find them.
type refusalCodes []string

func (refusalCodes) ServeHTTP(http.ResponseWriter, *http.Request) {}

func requestFor(method, path string) *http.Request {
	return httptest.NewRequestWithContext(context.Background(), method, api.Base+path, nil)
}

var describedRefusals = sync.OnceValue(func() *http.ServeMux {
	served := httptest.NewRecorder()
	api.New(new(store.Store), slog.Default(), "", nil).ServeHTTP(served, requestFor(http.MethodGet, "/openapi.json"))
	var description struct {
		Paths map[string]map[string]struct {
			Responses map[string]struct{ Description string }
		}
	}
	testkit.Must(0, json.Unmarshal(served.Body.Bytes(), &description))
	operations := http.NewServeMux()
	for path, methods := range description.Paths {
		for method, operation := range methods {
			codes := regexp.MustCompile(`\w+`).FindAllString(operation.Responses["422"].Description, -1)
			operations.Handle(strings.ToUpper(method)+" "+api.Base+path, refusalCodes(codes))
		}
	}
	return operations
})

// checkDescribed fails for a refusal that the API's description does not list for its operation. So every test keeps those lists whole.
func checkDescribed(method, path string, answer Response) error {
	if answer.Status != http.StatusUnprocessableEntity {
		return nil
	}
	var problem struct{ Code string }
	if err := json.Unmarshal([]byte(answer.Body), &problem); err != nil {
		return err
	}
	operation, pattern := describedRefusals().Handler(requestFor(method, path))
	if codes, _ := operation.(refusalCodes); !slices.Contains(codes, problem.Code) {
		return fmt.Errorf("the description of %q does not list the refusal %s", pattern, problem.Code)
	}
	return nil
}
