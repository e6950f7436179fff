package web_test

import (
	"encoding/csv"
	"encoding/xml"
	"fmt"
	"net"
	"net/http"
	"net/netip"
	"net/url"
	"strconv"
	"strings"
	"testing"
	"time"

	"semel/internal/server"
	. "semel/internal/shoptest"
	. "semel/internal/testkit"
	"semel/orders/wire"
)

func limited(proxies ...netip.Prefix) func(*server.Config) {
	return func(c *server.Config) {
		c.RateLimit = 3
		c.TrustedProxies = proxies
	}
}

func TestTheRateLimitStopsNewWritesButNoRetry(t *testing.T) {
	s := Serve(t, limited())
	buyer := NewVisitor(s.URL)
	review := buyer.Review("MUG", 1)
	pages := AtOnce(10, func(int) Response { return buyer.Confirm(review) })
	for _, page := range append(pages, buyer.Confirm(review)) {
		page.WantText(t, "We have your order")
	}

	refused := NewVisitor(s.URL).Add("MUG", 1)
	Equal(t, "status", refused.Status, http.StatusTooManyRequests)
	Equal(t, "there is a Retry-After", refused.Header.Get("Retry-After") != "", true)
	guess := url.Values{"name": {"A"}, "order": {"1"}, "email": {"a@example.com"}}
	Equal(t, "a guess at a withdrawal", buyer.Send("/withdrawal", guess).Status, http.StatusTooManyRequests)
	Equal(t, "carts", s.Books.Count("carts"), 1)
	s.API.Place(t)

	s.Skip(time.Minute)
	buyer.Send("/cart/items", refused.Form("/cart/items")).WantText(t, "Your cart")
}

func TestForwardedHeadersCountOnlyFromATrustedProxy(t *testing.T) {
	t.Parallel()
	for name, c := range map[string]struct {
		proxy  string
		carts  int64
		scheme string
	}{"trusted": {"127.0.0.0/8", 6, "https"}, "another": {"10.0.0.0/8", 3, "http"}} {
		t.Run(name, func(t *testing.T) {
			s := Serve(t, limited(netip.MustParsePrefix(c.proxy)))
			visitor := NewVisitor(s.URL)
			for i := range 10 {
				visitor = NewVisitor(s.URL)
				// The first address is the visitor's own claim, and the last the proxy's word.
				visitor.Header = http.Header{"X-Forwarded-For": {fmt.Sprintf("198.51.100.%d, 192.0.2.%d", i, i%2)}, "X-Forwarded-Proto": {"https"}}
				visitor.Add("MUG", 1)
			}
			Equal(t, "carts", s.Books.Count("carts"), c.carts)
			Equal(t, "the scheme", strings.Contains(visitor.Open("/robots.txt").Body, " "+c.scheme+"://"), true)
		})
	}
}

func TestLinksInMailComeFromTheBaseURL(t *testing.T) {
	const base = "https://shop.example.com"
	s := Empty(t, func(c *server.Config) { c.BaseURL = base })
	s.API.URL = s.LocalURL
	s.API.OpenCheckout(t)
	s.Stock(Product("MUG", 1_00, 1))
	mail, buyer := s.SendMail(), NewVisitor(s.LocalURL)
	buyer.Header.Set("X-Forwarded-Host", "other.example.com")
	page := buyer.Confirm(buyer.Review("MUG", 1)).URL
	s.AwaitOutbox()
	text := mail.To("buyer@example.com")[0].Text
	Equal(t, "the mail has the link", strings.Contains(text, base+page), true)
	Equal(t, "it names another host", strings.Contains(text, "127.0.0.1") || strings.Contains(text, "other."), false)
}

func TestOverloadIsShedAndPasses(t *testing.T) {
	s := Serve(t)
	var stalled []net.Conn
	Await(t, "the shop is full", func() bool {
		for range 100 {
			stalled = append(stalled, stall(t, s, "/api/v1/orders", 9, 0, "Authorization: Bearer "+s.API.Token, "Idempotency-Key: slow"))
		}
		return len(stalled) > 1500 || NewVisitor(s.URL).Open("/healthz").Status == http.StatusServiceUnavailable
	})
	shed := s.API.Order("k")
	WantProblem(t, shed, 503, "unavailable")
	Equal(t, "Retry-After", shed.Header.Get("Retry-After"), "1")
	for _, conn := range stalled {
		OK(t, conn.Close())
	}
	Await(t, "the retry is taken", func() bool { return s.API.Order("k").Status == http.StatusCreated })
	s.Books.WantOrders(1)
}

func TestBodiesPastTheLimitsAreRefusedAndLeaveRoom(t *testing.T) {
	s := Serve(t)
	for _, r := range AtOnce(12, func(int) Response { return s.API.Post("/orders", strings.Repeat("[", 100_000)) }) {
		WantProblem(t, r, 400, "invalid_request")
	}
	Decode[wire.Order](t, s.API.Post("/orders", OrderBody("MUG", 1)+strings.Repeat(" ", 900_000)), http.StatusCreated)
}

func TestABuyersTextStaysTextEverywhere(t *testing.T) {
	s := Serve(t)
	s.Invoice(true)
	mail, owner := s.SendMail(), s.SetUp()
	const name = `=1+1 <b>&amp;"'; -- %s {{.Name}} Bcc: x@example.com`
	body := OrderBodyWith("MUG", 1, `"billing": {"name": "Test Buyer", "vat_id": "01234567897"}`)
	body = strings.ReplaceAll(body, `"Test Buyer"`, strconv.Quote(name))
	id := Decode[wire.Order](t, s.API.Post("/orders", body), http.StatusCreated).ID
	s.API.Act(t, id, "payments", `{"amount": 1000}`)
	s.AwaitOutbox()
	for _, page := range []Response{
		owner.Open(s.PagePath(id)),
		owner.Open("/admin/orders?q=" + url.QueryEscape(name)),
		owner.Open("/admin/orders/" + id),
		owner.Open("/admin/invoices"),
		{Body: mail.To("buyer@example.com")[0].HTML},
		{Body: mail.To(OwnerEmail)[0].HTML},
	} {
		page.WantText(t, name)
	}
	var invoice struct {
		Name string `xml:"FatturaElettronicaHeader>CessionarioCommittente>DatiAnagrafici>Anagrafica>Denominazione"`
	}
	OK(t, xml.Unmarshal([]byte(s.API.Get("/invoices/"+s.Order(id).InvoiceID+"/xml").Body), &invoice))
	Equal(t, "in the XML", invoice.Name, name)
	export := owner.Visitor.Open("/admin/export/orders?format=csv").Body
	Equal(t, "in the export", Must(csv.NewReader(strings.NewReader(export)).ReadAll())[1][5], "'"+name)
	Equal(t, "in the log", strings.Contains(s.Log(), "Bcc"), false)
	WantProblem(t, s.API.Post("/orders", strings.Replace(body, "Bcc", `\r\nBcc`, 1)), 400, "invalid_request")
}
