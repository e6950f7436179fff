package web_test

import (
	"bufio"
	"fmt"
	"image/color"
	"io"
	"net"
	"net/http"
	"net/http/httptest"
	"net/url"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/labstack/echo/v4"

	. "semel/internal/shoptest"
	. "semel/internal/testkit"
	"semel/orders/check"
	"semel/orders/wire"
	"semel/store"
	"semel/web/intake"
)

// stall posts the start of a body, and no more.
func stall(t *testing.T, s *Shop, path string, length, sent int, headers ...string) net.Conn {
	t.Helper()
	conn := Must(new(net.Dialer).DialContext(t.Context(), "tcp", strings.TrimPrefix(s.URL, "http://")))
	t.Cleanup(func() { _ = conn.Close() })
	headers = append(headers, "Host: shop", "Content-Type: application/x-www-form-urlencoded", fmt.Sprint("Content-Length: ", length))
	Must(fmt.Fprintf(conn, "POST %s HTTP/1.1\r\n%s\r\n\r\n%s", path, strings.Join(headers, "\r\n"), strings.Repeat("a", sent)))
	return conn
}

func statusOn(t *testing.T, conn net.Conn) int {
	t.Helper()
	OK(t, conn.SetReadDeadline(time.Now().Add(Patience)))
	response, err := http.ReadResponse(bufio.NewReader(conn), nil)
	OK(t, err)
	defer response.Body.Close()
	Must(io.Copy(io.Discard, response.Body))
	return response.StatusCode
}

const photosPath = "/admin/products/mug/photos"

func wantLargeBodiesTaken(t *testing.T, s *Shop, owner Owner) {
	t.Helper()
	Decode[wire.Order](t, s.API.Post("/orders", OrderBody("MUG", 1)+strings.Repeat(" ", 900_000)), http.StatusCreated)
	picture := append(PNG(9, 9, color.White), make([]byte, 1e5)...)
	owner.SendFiles(photosPath, url.Values{"idempotency_key": {"a"}}, picture).WantText(t, "Saved")
	long := url.Values{"idempotency_key": {"b"}, "photo": {s.Books.Column(`select id from photos`)[0]}, "more": {strings.Repeat("a", 1e5)}}
	Equal(t, "a long form", owner.Send(photosPath+"/remove", long).Status, http.StatusOK)
	Equal(t, "photos", s.Books.Count("photos"), 0)
}

func TestStalledBodiesHoldNoTurn(t *testing.T) {
	s := Serve(t)
	source := s.API.AddSource(t, "")
	for range 8 {
		stall(t, s, "/cart/items", 60_000, 40_000)
		stall(t, s, "/hooks/"+source.ID, 60_000, 40_000)
		stall(t, s, "/api/v1/orders", 60_000, 40_000, "Authorization: Bearer "+s.API.Token, "Idempotency-Key: slow")
	}
	wantLargeBodiesTaken(t, s, s.SetUp())
	padding := strings.Repeat(" ", 50_000)
	Equal(t, "a long webhook", source.Tell("1", "stock.set", time.Now(), `{"sku": "MUG", "stock": 5}`+padding).Status, http.StatusOK)
	NewVisitor(s.URL).Send("/cart/items", url.Values{"sku": {"MUG"}, "quantity": {"1"}, "more": {padding}}).WantText(t, "Your cart")
	Equal(t, "bodies left on disk", Must(filepath.Glob(filepath.Join(s.Folder(), "body-*"))), nil)
}

func TestStalledStrangersLeaveRoomForTheOwnerAndTheAPI(t *testing.T) {
	s := Serve(t)
	owner, source := s.SetUp(), s.API.AddSource(t, "")
	for range 300 {
		stall(t, s, "/cart/items", 9, 0)
		stall(t, s, "/hooks/"+source.ID, 9, 0)
	}
	// This one is answered although its body never comes, and so are those that were too many.
	Await(t, "there is room again", func() bool { return statusOn(t, stall(t, s, "/nothing", 9, 0)) == http.StatusNotFound })
	wantLargeBodiesTaken(t, s, owner)
}

func TestADisksFailureIsNotTheSenders(t *testing.T) {
	t.Parallel()
	e := echo.New()
	e.Use(intake.Middleware(filepath.Join(t.TempDir(), "missing")))
	var got error
	e.POST("/", func(c echo.Context) error {
		_, got = intake.Read(c.Response(), c.Request(), intake.Clients, 1<<20)
		return nil
	})
	e.ServeHTTP(httptest.NewRecorder(), httptest.NewRequestWithContext(t.Context(), "POST", "/", strings.NewReader(strings.Repeat("a", 1e5))))
	Equal(t, "it may be sent again", store.IsUnavailable(got), true)
}

func TestJSONIsRefusedByItsValuesAndLevels(t *testing.T) {
	s := Serve(t)
	source := s.API.AddSource(t, "")
	for body, want := range map[string]string{
		`{"lines": [` + strings.Repeat("{},", 300_000) + `{}]}`: "body must have at most 50000 values.",
		strings.Repeat("[", 101) + strings.Repeat("]", 101):     "body must be nested at most 100 levels deep.",
		`{"a": ` + strings.Repeat("9", 900_000) + `}`:           "body has a number that is too large.",
	} {
		Equal(t, "from the API", WantProblem(t, s.API.Post("/orders", body), 400, "invalid_request").Detail, want)
		Equal(t, "from a webhook", WantProblem(t, source.Post("1", time.Now(), body), 400, "invalid_request").Detail, want)
	}
	text := fmt.Sprintf(`{"sku": "MUG", "stock": 5}, "note": %q`, `\"`+strings.Repeat("[,", 60_000))
	Equal(t, "the same in a string", source.Tell("2", "stock.set", time.Now(), text).Status, http.StatusOK)
}

func TestTheLargestProductIsTaken(t *testing.T) {
	s := Serve(t)
	Equal(t, "status", s.API.Do("PUT /products/large", LargestProduct()).Status, http.StatusCreated)
	Equal(t, "variants", s.Books.Count("variants"), check.MaxVariants+1)
}

func TestNoProblemEchoesLongInput(t *testing.T) {
	s := Serve(t)
	long, order := strings.Repeat("9", 20_000), "/orders/"+s.API.Place(t).ID
	for name, r := range map[string]Response{
		"a member":    s.API.Post("/orders", OrderBodyWith("MUG", 1, `"`+long+`": 1`)),
		"a method":    s.API.Post("/orders", OrderBodyWith("MUG", 1, `"payment_method": "`+long+`"`)),
		"a SKU":       s.API.Post("/orders", OrderBody(long, 1)),
		"a credit":    s.API.Post(order+"/credits", `{"lines": [{"sku": "`+long+`", "quantity": 1}]}`),
		"a time":      s.API.Do("PATCH /variants/MUG", `{"sale": {"price": 1, "ends_at": "`+long+`"}}`),
		"a map's key": s.API.Do("PATCH /settings", `{"destination_rates": {"DE": {"`+long+`": "x"}}}`),
		"a parameter": s.API.Get("/orders?" + long + "=1"),
		"its value":   s.API.Get("/orders?limit=" + long),
		"a path":      s.API.Get("/variants/" + long),
	} {
		Equal(t, name+" is refused briefly", r.Status/100 == 4 && len(r.Body) < 3000, true)
	}
}

func TestFormsAndAddressesAreRefusedByTheirFields(t *testing.T) {
	s := Serve(t)
	owner := s.SetUp()
	fields := func(count int) url.Values {
		return url.Values{"sku": {"MUG"}, "quantity": {"1"}, "a": make([]string, count-2)}
	}
	owner.Send("/cart/items", fields(200)).WantText(t, "Your cart")
	Equal(t, "a buyer's", owner.Send("/cart/items", fields(201)).Status, http.StatusRequestEntityTooLarge)
	Equal(t, "a user's", owner.Send(photosPath+"/lead", fields(10_001)).Status, http.StatusRequestEntityTooLarge)
	Equal(t, "files", owner.SendFiles(photosPath, nil, make([][]byte, 200)...).Status, http.StatusRequestEntityTooLarge)
	Equal(t, "100 parameters", owner.Open("/?a"+strings.Repeat("&a", 99)).Status, http.StatusOK)
	Equal(t, "101", owner.Open("/?a"+strings.Repeat("&a", 100)).Status, http.StatusRequestURITooLong)
}

func TestHeadersAreCountedForEachRequest(t *testing.T) {
	s := Serve(t)
	conn := Must(new(net.Dialer).DialContext(t.Context(), "tcp", strings.TrimPrefix(s.URL, "http://")))
	defer conn.Close() //nolint:errcheck // It is of no more use.
	send := func(headers int, end string) int {
		Must(io.WriteString(conn, "GET /healthz HTTP/1.1\r\nHost: shop\r\n"+strings.Repeat("A-Header: of some length\r\n", headers)+end))
		return statusOn(t, conn)
	}
	Equal(t, "statuses", []int{send(100, "\r\n"), send(100, "\r\n"), send(101, "\r\n")}, []int{200, 200, 431})
	Must(io.WriteString(conn, "GET /healthz HTTP/1.1\r\n"+strings.Repeat("a:\r\n", 200)))
	response, err := http.ReadResponse(bufio.NewReader(conn), nil)
	OK(t, err)
	defer response.Body.Close()
	Equal(t, "a head that stalls", response.StatusCode, http.StatusRequestHeaderFieldsTooLarge)
}

func TestCostlyPhotosAreRefusedWithAReason(t *testing.T) {
	s := Serve(t)
	owner, key := s.SetUp(), url.Values{"idempotency_key": {"a"}}
	owner.SendFiles(photosPath, key, PNG(9, 9, color.White), GreyJPEG(Baseline, 6000, 5000, CMYK)).WantText(t, "the way it is stored")
	owner.SendFiles(photosPath, key, make([]byte, 21<<20)).WantText(t, "or 20 MB")
	owner.SendFiles(photosPath, key, slices.Repeat([][]byte{NoisyPNG()}, 4)...).WantText(t, "Send fewer at a time")
	Equal(t, "photos", s.Books.Count("photos"), 0)
}

func TestOnlyAKeysFirstRepeatsAreLogged(t *testing.T) {
	s := Serve(t)
	repeat := func() {
		for range 15 {
			s.API.Order("again")
			s.API.Do("POST /orders", OrderBody("MUG", 2), "again")
		}
	}
	repeat()
	s.Restart()
	repeat()
	s.API.Order("other")
	s.API.Order("other")
	Equal(t, "its lines: the answer, the repeats and a note", strings.Count(s.Log(), "key=again"), 1+20+1)
	Equal(t, "another key's", strings.Count(s.Log(), "key=other"), 2)
	Equal(t, "counted", Decode[wire.Signals](t, s.API.Get("/signals"), http.StatusOK).Retries, 60)
}
