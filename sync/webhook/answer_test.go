package webhook_test

import (
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	. "semel/internal/shoptest"
	. "semel/internal/testkit"
)

func TestTheTestNamesWhatStandsBeforeAReceiver(t *testing.T) {
	s := Serve(t)
	owner := s.SetUp()
	behind, forbidding := NewReceiver(t, Receipt), NewReceiver(t, Status(http.StatusForbidden))
	redirecting := NewReceiver(t, func(w http.ResponseWriter, _ Call) {
		w.Header().Set("Location", behind.URL+"/login?token=hush")
		w.WriteHeader(http.StatusFound)
	})
	encrypted := httptest.NewTLSServer(http.NotFoundHandler())
	t.Cleanup(encrypted.Close)
	for url, words := range map[string][]string{
		forbidding.URL:  {"forbids the call"},
		redirecting.URL: {"is a redirect", "Location: " + behind.URL + "/login"},
		encrypted.URL:   {"does not trust the receiver’s certificate"},

		strings.Replace(behind.URL, "http:", "https:", 1):    {"speaks plain HTTP"},
		strings.Replace(encrypted.URL, "https:", "http:", 1): {"that port speaks HTTPS"},
	} {
		path := "/admin/destinations/" + s.API.Connect(t, url).ID
		result := owner.Submit(path, path+"/test").URL
		s.AwaitOutbox()
		page := owner.Open(result)
		page.WantText(t, words...)
		for _, word := range []string{"hush", "n8n"} {
			Equal(t, words[0]+" beside "+word, strings.Contains(page.Text(), word), false)
		}
	}
	Equal(t, "calls that got through", len(behind.Calls()), 0)
}
