package e2e

import (
	"flag"
	"fmt"
	"maps"
	"math/rand/v2"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"os"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"semel/internal/practice"
	. "semel/internal/shoptest"
	. "semel/internal/testkit"
	"semel/orders/wire"
)

var (
	kills = flag.Int("kills", 12, "how often the kill test kills the shop")
	seed  = flag.Uint64("seed", 1, "seed of the moments at which it does")
)

const (
	programs   = 12
	buyers     = 4
	firstStock = 1_000_000
)

// siege is a shop under load, behind one address that outlives its processes.
type siege struct {
	t       *testing.T
	folder  string
	shopURL atomic.Pointer[url.URL]
	api     Client
	over    atomic.Bool
	retries atomic.Int64

	mutex   sync.Mutex
	answers map[string]string // by key: the API's bytes, or the path of the order's page
}

func (s *siege) startShop() process {
	shop := start(s.t, "serve", "--data", s.folder, "--retry-min", "10ms", "--retry-max", "50ms")
	s.shopURL.Store(Must(url.Parse(shop.URL)))
	return shop
}

// persist does what the contract tells callers to do: repeat after no answer, a 409 or a 5xx.
func (s *siege) persist(send func() (Response, error)) (response Response) {
	for deadline := time.Now().Add(Patience); time.Now().Before(deadline); time.Sleep(5 * time.Millisecond) {
		var err error
		if response, err = send(); err == nil && response.Status < 500 && response.Status != http.StatusConflict {
			break
		}
		s.retries.Add(1)
	}
	return response
}

func (s *siege) callAPI(key string) (string, string) {
	return key, s.persist(func() (Response, error) { return s.api.Try("POST /orders", OrderBody("MUG", 1), key) }).Body
}

func (s *siege) checkOut(addKey string) (key, page string) {
	v := NewVisitor(s.api.URL)
	send := func(action string, fields url.Values) Response {
		return s.persist(func() (Response, error) { return v.Try(action, fields) })
	}
	send("/cart/items", url.Values{"sku": {"MUG"}, "quantity": {"1"}, "idempotency_key": {addKey}})
	review := send("/checkout", DetailsFields()).Form("/checkout/confirm")
	return review.Get("idempotency_key"), send("/checkout/confirm", review).URL
}

func (s *siege) keepOrdering(caller int) bool {
	order := s.callAPI
	if caller < buyers {
		order = s.checkOut
	}
	for i := 0; !s.over.Load(); i++ {
		key, answer := order(fmt.Sprintf("%d-%d", caller, i))
		s.mutex.Lock()
		s.answers[key] = answer
		s.mutex.Unlock()
	}
	return true
}

func (s *siege) answered() int {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	return len(s.answers)
}

func TestKillsUnderLoadLoseAndDoubleNothing(t *testing.T) {
	s := &siege{t: t, folder: t.TempDir(), answers: map[string]string{}}
	front := httptest.NewServer(&httputil.ReverseProxy{
		Rewrite:      func(r *httputil.ProxyRequest) { r.SetURL(s.shopURL.Load()) },
		ErrorHandler: func(w http.ResponseWriter, _ *http.Request, _ error) { w.WriteHeader(http.StatusBadGateway) },
	})
	defer front.Close()
	s.api = Client{URL: front.URL, Token: addClient(t, s.folder)}
	shop := s.startShop()

	erpServer := httptest.NewUnstartedServer(nil)
	secret := stockAndConnect(t, s.api, firstStock, "http://"+erpServer.Listener.Addr().String()).Secret
	erp := Must(practice.Open(t.Context(), t.TempDir(), practice.Options{Secret: secret}))
	erpServer.Config.Handler = erp
	erpServer.Start()
	defer func() { erpServer.Close(); OK(t, erp.Close()) }()

	callers := Background(func() []bool { return AtOnce(programs+buyers, s.keepOrdering) })
	defer s.over.Store(true)
	random := rand.New(rand.NewPCG(*seed, 0))
	for range *kills {
		target := s.answered() + 1 + random.IntN(40)
		Await(t, "more orders are answered", func() bool { return s.answered() >= target })
		time.Sleep(time.Duration(random.IntN(3000)) * time.Microsecond)
		shop.stop(os.Kill)
		shop = s.startShop()
	}
	s.over.Store(true)
	callers()

	books := OpenBooks(t, s.folder)
	Await(t, "every delivery is confirmed", func() bool { return books.Count(`deliveries where state != 'confirmed'`) == 0 })
	s.wantAgreement(books, erp)
	interrupted := books.Count(`attempts where outcome = 'interrupted'`)
	Equal(t, "the kills hit requests and deliveries", s.retries.Load() > 0 && interrupted > 0, true)
	t.Logf("seed %d: %d kills, %d orders, %d repeated requests, %d interrupted deliveries, %d calls to the ERP",
		*seed, *kills, len(s.answers), s.retries.Load(), interrupted, Must(erp.Totals(t.Context())).Calls)
}

// wantAgreement compares what the callers were told with the shop's file and the ERP's.
func (s *siege) wantAgreement(books Books, erp *practice.ERP) {
	t, sold := s.t, int64(len(s.answers))
	books.WantOrders(sold)
	Equal(t, "stock", books.Stock("MUG"), firstStock-sold)
	// A visitor whose very first answer was lost has no cookie, and so comes back as another.
	Equal(t, "keys left in progress", books.Count(`keys where state = 'in_progress' and (scope like 'client:%' or scope in (select visitor from carts))`), 0)

	stored := func(column string) map[string]string {
		byKey := map[string]string{}
		for _, row := range books.Column(`select key || ' ' || ` + column + ` from orders`) {
			key, value, _ := strings.Cut(row, " ")
			byKey[key] = value
		}
		return byKey
	}
	told := maps.Clone(s.answers)
	for key, answer := range s.answers {
		if !strings.HasPrefix(answer, "/") {
			replay := s.api.Order(key)
			Equal(t, "the replay of "+key, replay.Body, answer)
			told[key] = Decode[wire.Order](t, replay, 201).ID
		}
	}
	Equal(t, "what the callers were told", told, stored(`iif(cart_id is null, id, '/orders/' || page_token)`))

	documents := Must(erp.Documents(t.Context()))
	booked := map[string]string{}
	for _, document := range documents {
		booked[document.Key] = document.OrderID + " " + document.Name
	}
	Equal(t, "documents", int64(len(documents)), sold)
	Equal(t, "the ERP's books", booked, stored(`id || ' ' || (select document from deliveries where order_number = orders.number)`))
}
