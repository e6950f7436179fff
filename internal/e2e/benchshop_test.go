package e2e

import (
	"fmt"
	"math/rand/v2"
	"net/http"
	"net/url"
	"os"
	"regexp"
	"strconv"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/google/uuid"
	"github.com/schollz/progressbar/v3"

	. "semel/internal/shoptest"
	. "semel/internal/testkit"
	"semel/orders/wire"
)

const connections = 64

// benchShop sells two things, and has one destination.
type benchShop struct {
	process

	b           *testing.B
	folder      string
	api         Client
	erp         *quickERP
	destination string
	placed      int // through the API
	checkedOut  int // beside a command
}

func openBenchShop(b *testing.B) *benchShop {
	s := &benchShop{b: b, folder: b.TempDir(), erp: newQuickERP(b)}
	s.api.Token = addClient(b, s.folder)
	s.start()
	s.api.Do("PUT /products/mug", `{"name": "Mug", "vat_rate": "22", "variants": [{"sku": "MUG", "price": 490, "stock": 1000000000}]}`)
	s.api.Do("PUT /products/oil", `{"name": "Oil", "vat_rate": "22", "variants": [{"sku": "OIL", "price": 1290, "stock": 1000000000}]}`)
	s.api.OpenCheckout(b)
	s.destination = s.api.Connect(b, s.erp.URL, `"expects_receipt": true`, fmt.Sprintf(`"reconcile_url": %q`, s.erp.URL)).ID
	return s
}

func (s *benchShop) start(variables ...string) {
	s.process = start(s.b, append([]string{"serve", "--data", s.folder, "--backup-every", "0"}, variables...)...)
	s.api.URL = s.URL
}

// restart kills the shop, and returns the time from its start to its first page.
func (s *benchShop) restart() time.Duration {
	s.stop(os.Kill)
	return timed(func() {
		s.start()
		Equal(s.b, "status", NewVisitor(s.URL).Open("/").Status, http.StatusOK)
	})
}

// pause pauses or resumes the destination. While it is paused, deliveries are written but not sent.
func (s *benchShop) pause(paused bool) {
	Equal(s.b, "status", s.api.Do("PATCH /destinations/"+s.destination, fmt.Sprintf(`{"paused": %t}`, paused)).Status, http.StatusOK)
}

func (s *benchShop) wantOrders(count int) {
	newest := Decode[wire.List[wire.Order]](s.b, s.api.Get("/orders?limit=1"), http.StatusOK).Data[0]
	Equal(s.b, "the newest order", newest.Number, int64(count))
}

// mebibytes reads one of Linux's measures of a process's memory. It returns 0 once the process has ended.
func (p process) mebibytes(measure string) int {
	status, _ := os.ReadFile(fmt.Sprintf("/proc/%d/status", p.cmd.Process.Pid))
	if match := regexp.MustCompile(measure + `:\s+(\d+) kB`).FindSubmatch(status); match != nil {
		return Must(strconv.Atoi(string(match[1]))) >> 10
	}
	return 0
}

func newBar(label string, steps int) *progressbar.ProgressBar {
	return progressbar.NewOptions(steps, progressbar.OptionSetWriter(os.Stderr), progressbar.OptionSetDescription(label),
		progressbar.OptionShowCount(), progressbar.OptionThrottle(time.Second), progressbar.OptionClearOnFinish())
}

// load spreads some work over all connections, and returns how much was done in a second.
func (s *benchShop) load(label string, count int, work func(c *rawClient, i int)) float64 {
	bar := newBar(label, count)
	var next atomic.Int64
	return float64(count) / timed(func() {
		AtOnce(connections, func(int) error {
			c := s.dial()
			for i := int(next.Add(1)); i <= count; i = int(next.Add(1)) {
				work(c, i-1)
				if i%100 == 0 {
					_ = bar.Add(100) // A terminal that fails spoils no figure.
				}
			}
			return c.Close()
		})
	}).Seconds()
}

func (s *benchShop) placeOrders(count int) float64 {
	rate := s.load("orders", count, func(c *rawClient, i int) { s.placeOrder(c, s.placed+i, false) })
	s.placed += count
	return rate
}

var (
	givenNames = strings.Fields("Maria Giuseppe Anna Marco Giulia Luca Sofia Andrea Chiara Niccolò Elena Paolo")
	syllables  = strings.Fields("ros si bian chi fer ra ri co lom bo ma no gal lo con ti de lu ca gre ver di bru ni")
	towns      = strings.Fields("Roma Milano Napoli Torino Palermo Genova Bologna Firenze Bari Forlì")
)

// buyer makes up a buyer from a number, so that a request can be repeated. The keys are as random as a browser's.
func buyer(i int) (name, email, town, key string) {
	random := rand.New(rand.NewPCG(uint64(i), 8))
	pick := func(from []string) string { return from[random.IntN(len(from))] }
	surname := pick(syllables) + pick(syllables) + pick(syllables)
	name = pick(givenNames) + " " + surname
	email = fmt.Sprintf("%s%d@example.com", surname, i)
	town = pick(towns)
	key = fmt.Sprintf("%016x-%016x", random.Uint64(), random.Uint64())
	return name, email, town, key
}

func (s *benchShop) call(c *rawClient, route, key, body string) *answer {
	return c.want(http.StatusCreated, route, "Authorization: Bearer "+s.api.Token+"\r\nIdempotency-Key: "+key, body)
}

// placeOrder orders two lines.
func (s *benchShop) placeOrder(c *rawClient, i int, isReplay bool) *answer {
	name, email, town, key := buyer(i)
	const body = `{"customer":{"name":%q,"email":%q},"lines":[{"sku":"MUG","quantity":2},{"sku":"OIL","quantity":1}],` +
		`"shipping_address":{"line1":"Via Roma 1","postal_code":"00184","city":%q,"province":"RM","country":"IT"}}`
	a := s.call(c, "POST /api/v1/orders", key, fmt.Sprintf(body, name, email, town))
	if replayed := a.Header.Get("Idempotent-Replayed") != ""; replayed != isReplay {
		panic(fmt.Sprint("order ", i, " was replayed: ", replayed))
	}
	return a
}

// checkOut does what a new visitor's browser does, from "Add to cart" to the order's page.
func (s *benchShop) checkOut(c *rawClient, i int) {
	header := "Content-Type: application/x-www-form-urlencoded"
	submit := func(action string, fields url.Values) *answer {
		sent := c.want(http.StatusSeeOther, "POST "+action, header, fields.Encode())
		for _, cookie := range sent.Cookies() {
			header += "\r\nCookie: " + cookie.Name + "=" + cookie.Value
		}
		return c.want(http.StatusOK, "GET "+sent.Header.Get("Location"), header, "")
	}
	submit("/cart/items", url.Values{"sku": {"MUG"}, "quantity": {"2"}, "idempotency_key": {uuid.NewString()}})
	details := c.want(http.StatusOK, "GET /checkout", header, "").hiddenFields(DetailsFields())
	name, email, _, _ := buyer(i)
	details.Set("name", name)
	details.Set("email", email)
	submit("/checkout/confirm", submit("/checkout", details).hiddenFields(url.Values{}))
}
