package e2e

import (
	"bytes"
	"io"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"slices"
	"strings"
	"sync"
	"testing"

	. "semel/internal/testkit"
)

// fault is what the network does with a confirm click's request.
type fault func(w http.ResponseWriter, r *http.Request, shop http.Handler)

func hangUpOnRequest(http.ResponseWriter, *http.Request, http.Handler) { panic(http.ErrAbortHandler) }

func holdRequest(_ http.ResponseWriter, r *http.Request, _ http.Handler) { <-r.Context().Done() }

func badGateway(w http.ResponseWriter, _ *http.Request, _ http.Handler) {
	http.Error(w, "Bad Gateway", http.StatusBadGateway)
}

// afterTheShop lets the shop do its work, and swallows the answer.
func afterTheShop(then fault) fault {
	return func(w http.ResponseWriter, r *http.Request, shop http.Handler) {
		shop.ServeHTTP(httptest.NewRecorder(), r)
		then(w, r, shop)
	}
}

// network is a proxy between browser and shop. It notes the key of every confirm click's request.
type network struct {
	URL string

	shop       http.Handler
	mutex      sync.Mutex
	fault      fault
	allowCache bool
	keys       []string
}

func newNetwork(t *testing.T, shopURL string) *network {
	t.Helper()
	n := &network{}
	proxy := httputil.NewSingleHostReverseProxy(Must(url.Parse(shopURL)))
	proxy.Transport = &http.Transport{DisableKeepAlives: true}
	proxy.ErrorHandler = func(http.ResponseWriter, *http.Request, error) { panic(http.ErrAbortHandler) }
	proxy.ModifyResponse = func(response *http.Response) error {
		n.mutex.Lock()
		defer n.mutex.Unlock()
		if n.allowCache {
			response.Header.Del("Cache-Control")
		}
		return nil
	}
	n.shop = proxy
	server := httptest.NewServer(n)
	t.Cleanup(func() {
		server.CloseClientConnections()
		server.Close()
	})
	n.URL = strings.Replace(server.URL, "127.0.0.1", plainHost, 1)
	return n
}

func (n *network) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	var current fault
	if r.Method == http.MethodPost && r.URL.Path == "/checkout/confirm" {
		body := Must(io.ReadAll(r.Body))
		r.Body = io.NopCloser(bytes.NewReader(body))
		n.change(func() {
			n.keys = append(n.keys, Must(url.ParseQuery(string(body))).Get("idempotency_key"))
			current = n.fault
		})
	}
	if current != nil {
		current(w, r, n.shop)
		return
	}
	n.shop.ServeHTTP(w, r)
}

func (n *network) change(do func()) {
	n.mutex.Lock()
	defer n.mutex.Unlock()
	do()
}

// setFault applies to the requests that follow. Nil heals the network.
func (n *network) setFault(f fault) { n.change(func() { n.fault = f }) }

func (n *network) keysSent() (keys []string) {
	n.change(func() { keys = slices.Clone(n.keys) })
	return keys
}
