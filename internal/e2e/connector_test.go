package e2e

import (
	"encoding/json"
	"fmt"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"semel/internal/erptest"
	. "semel/internal/shoptest"
	. "semel/internal/testkit"
	"semel/orders"
	"semel/orders/integration"
	"semel/orders/wire"
)

// connected is a shop with a connector to an ERP.
type connected struct {
	*Shop

	t           *testing.T
	erp         erptest.ERP
	link        *erptest.Link
	destination string
}

// withEveryERP runs a test against each kind of ERP, in each set-up that its connector treats differently.
func withEveryERP(t *testing.T, test func(*testing.T, *connected)) {
	t.Helper()
	t.Parallel()
	for name, start := range map[string]func(*testing.T) erptest.ERP{
		"Tryton":               func(t *testing.T) erptest.ERP { return trytons.Start(t, "sale") },
		"Tryton with web_shop": func(t *testing.T) erptest.ERP { return trytons.Start(t, "web_shop") },
		"Odoo":                 func(t *testing.T) erptest.ERP { return erptest.Odoo(t, false) },
		"Odoo with gross":      func(t *testing.T) erptest.ERP { return erptest.Odoo(t, true) },
	} {
		t.Run(name, func(t *testing.T) {
			shop := Serve(t)
			test(t, connectShop(t, shop, start(t)))
		})
	}
}

func connectShop(t *testing.T, shop *Shop, erp erptest.ERP) *connected {
	t.Helper()
	c := &connected{Shop: shop, t: t, erp: erp, link: erptest.NewLink(t, erp.Connection().URL)}
	c.destination = connectERP(t, c.API, c.erp, c.link)
	stockForERP(t, c.API)
	return c
}

func connectERP(t *testing.T, api Client, erp erptest.ERP, link *erptest.Link) (id string) {
	t.Helper()
	to := erp.Connection()
	body := fmt.Sprintf(`{"name": "ERP", "kind": %q, "url": %q, "erp": {"database": %q, "user": %q, "password": %q, "taxes": %s}}`,
		to.Kind, link.URL, to.Database, to.User, erptest.Password, Must(json.Marshal(to.Taxes)))
	return Decode[wire.Destination](t, api.Post("/destinations", body), http.StatusCreated).ID
}

func stockForERP(t *testing.T, api Client) {
	t.Helper()
	for sku, terms := range map[string][2]string{
		"MUG": {"490", "22"}, "PEN": {"103", "22"}, "OIL": {"1299", "10"}, "BOOK": {"1550", "4"}, "CUP": {"500", "22"}, "SEED": {"250", "5"},
	} {
		body := fmt.Sprintf(`{"name": %[1]q, "vat_rate": %[3]q, "variants": [{"sku": %[1]q, "price": %[2]s, "stock": null}]}`,
			sku, terms[0], terms[1])
		Equal(t, sku+" is on sale", api.Do("PUT /products/"+strings.ToLower(sku), body).Status < 300, true)
	}
}

// basket is the JSON that orders some items for a buyer.
func basket(email string, items ...orders.Item) string {
	var lines []string
	for _, item := range items {
		lines = append(lines, fmt.Sprintf(`{"sku": %q, "quantity": %d}`, item.SKU, item.Quantity))
	}
	replacer := strings.NewReplacer("buyer@example.com", email, `{"sku": "MUG", "quantity": 1}`, strings.Join(lines, ","))
	return replacer.Replace(OrderBody("MUG", 1))
}

func (c *connected) order(email string, items ...orders.Item) wire.Order {
	c.t.Helper()
	return Decode[wire.Order](c.t, c.API.Post("/orders", basket(email, items...)), http.StatusCreated)
}

func (c *connected) orderOne(sku string) wire.Order {
	c.t.Helper()
	return c.order("buyer@example.com", orders.Item{SKU: sku, Quantity: 1})
}

func (c *connected) set(erp string) {
	c.t.Helper()
	Decode[wire.Destination](c.t, c.API.Do("PATCH /destinations/"+c.destination, `{"erp": `+erp+`}`), http.StatusOK)
}

// awaitParked returns the one parked delivery, whose page must say some words.
func (c *connected) awaitParked(owner Owner, words ...string) (id string) {
	c.t.Helper()
	Await(c.t, "a delivery is parked", func() bool { return c.Books.Count(`deliveries where state = 'parked'`) == 1 })
	id = c.Books.Column(`select id from deliveries where state = 'parked'`)[0]
	owner.Open("/admin/deliveries/"+id).WantText(c.t, words...)
	return id
}

func (c *connected) retry(id string) {
	c.t.Helper()
	Decode[wire.Delivery](c.t, c.API.Post("/deliveries/"+id+"/retry", "{}"), http.StatusOK)
	c.AwaitDeliveries()
}

// wantOneSaleEach demands that the ERP holds each order once, under the number that the shop has stored and with its total.
func wantOneSaleEach(t *testing.T, books Books, erp erptest.ERP) {
	t.Helper()
	var held []string
	for _, sale := range erp.Sales() {
		held = append(held, fmt.Sprintln(sale.Reference, sale.Number, sale.Total))
	}
	want := books.Column(`select format('Semel #%d %s %s %d' || char(10), o.number, o.id, d.document, o.total)
		from orders o join events e on e.order_number = o.number and e.sequence = 1 join deliveries d on d.event_number = e.number`)
	slices.Sort(held)
	slices.Sort(want)
	Equal(t, "the ERP's sales", held, want)
}

func TestConnectorMakesSalesWithTheShopsTotals(t *testing.T) {
	withEveryERP(t, func(t *testing.T, c *connected) {
		Equal(t, "4 × 4.90", c.order("a_b@example.com", orders.Item{SKU: "MUG", Quantity: 4}).Total, 19_60)
		c.order("A_B@Example.com",
			orders.Item{SKU: "PEN", Quantity: 17}, orders.Item{SKU: "MUG", Quantity: 3},
			orders.Item{SKU: "OIL", Quantity: 7}, orders.Item{SKU: "BOOK", Quantity: 1})
		c.AwaitDeliveries()
		c.order("axb@example.com", orders.Item{SKU: "PEN", Quantity: 1})
		c.AwaitDeliveries()
		wantOneSaleEach(t, c.Books, c.erp)
		Equal(t, "customers", []int{c.erp.Customers("a_b@example.com"), c.erp.Customers("axb@example.com")}, []int{1, 1})
		Equal(t, "findings", len(c.API.Reconcile(t, c.destination).Findings), 0)

		lost := c.erp.Sales()[0]
		c.erp.Delete(lost.Number)
		findings := c.API.Reconcile(t, c.destination).Findings
		Equal(t, "findings after a deletion", len(findings), 1)
		Equal(t, "the finding", findings[0].Kind+" "+findings[0].OrderID, "missing "+integration.OrderIDOfSale(lost.Reference))
	})
}

// delay hangs up on the first call with a name, and delivers it only once some more calls have passed.
// The function that it returns delivers the call if it is still held, and reports whether it was.
func (c *connected) delay(name string, passing int) (flush func() bool) {
	var mutex sync.Mutex
	var held *erptest.Call
	var caught bool
	deliver := func() bool {
		if held == nil {
			return false
		}
		held.Deliver()
		held = nil
		return true
	}
	c.link.Break(func(call erptest.Call) *httptest.ResponseRecorder {
		mutex.Lock()
		defer mutex.Unlock()
		if !caught && call.Name == name {
			caught = true
			held = &call
			return nil
		}
		if caught {
			passing--
			if passing < 0 {
				deliver()
			}
		}
		return call.Deliver()
	})
	return func() bool {
		mutex.Lock()
		defer mutex.Unlock()
		Equal(c.t, name+" was called", caught, true)
		return deliver()
	}
}

func TestConnectorCreatesOnceHoweverLateALostCallArrives(t *testing.T) {
	withEveryERP(t, func(t *testing.T, c *connected) {
		for _, name := range []string{c.erp.Connection().CreateSale, c.erp.Connection().CreateCustomer} {
			// The lost call arrives before each call of the next attempt in turn, and at last after all of them.
			for passing, last := 0, false; !last; passing++ {
				flush, email := c.delay(name, passing), orders.NewID()+"@example.com"
				c.order(email, orders.Item{SKU: "MUG", Quantity: 4})
				c.AwaitDeliveries()
				last = flush()
				Equal(t, fmt.Sprint("customers when ", name, " is late by ", passing), c.erp.Customers(email), 1)
			}
		}
		wantOneSaleEach(t, c.Books, c.erp)
	})
}

func TestConnectorParksWhatTheOwnerMustMend(t *testing.T) {
	withEveryERP(t, func(t *testing.T, c *connected) {
		owner := c.SetUp()
		c.orderOne("CUP")
		parked := c.awaitParked(owner, "no product for sale with the code CUP")
		Equal(t, "customers left behind", c.erp.Customers("buyer@example.com"), 0)
		c.set(`{"codes": {"CUP": "MUG"}}`)
		c.retry(parked)

		c.set(`{"taxes": {"10": 2}}`)
		c.orderOne("MUG")
		parked = c.awaitParked(owner, "is chosen for 22% VAT")
		c.set(`{"taxes": {"22": 1}}`)
		c.retry(parked)

		c.erp.RefuseSales(true)
		c.orderOne("MUG")
		parked = c.awaitParked(owner, "Closed for stocktaking")
		c.erp.RefuseSales(false)
		c.retry(parked)

		c.set(`{"password": "wrong"}`)
		c.orderOne("MUG")
		Await(t, "the password is rejected twice", func() bool { return c.Books.Count(`attempts where obstacle = 'sign_in'`) > 1 })
		c.set(fmt.Sprintf(`{"password": %q}`, erptest.Password))
		c.AwaitDeliveries()
		wantOneSaleEach(t, c.Books, c.erp)
		Equal(t, "the log holds the password", strings.Contains(c.Log(), erptest.Password), false)
	})
}

func TestConnectorPassesCorrectionsAndCancellationsOn(t *testing.T) {
	withEveryERP(t, func(t *testing.T, c *connected) {
		owner, order := c.SetUp(), c.orderOne("MUG")
		const moved = `{"shipping_address":
			{"line1": "Via <Nuova> 2", "postal_code": "20121", "city": "Milano", "province": "MI", "country": "IT"}}`
		Decode[wire.Order](t, c.API.Do("PATCH /orders/"+order.ID, moved), http.StatusOK)
		Decode[wire.Order](t, c.API.Post("/orders/"+order.ID+"/cancel", "{}"), http.StatusOK)
		c.AwaitDeliveries()
		sale := c.erp.Sales()[0]
		Equal(t, "the sale", fmt.Sprint(sale.State, " ", sale.Street), "cancelled Via <Nuova> 2")
		Equal(t, "findings", len(c.API.Reconcile(t, c.destination).Findings), 0)

		c.set(`{"confirm": true}`)
		order = c.orderOne("MUG")
		c.AwaitDeliveries()
		Decode[wire.Order](t, c.API.Do("PATCH /orders/"+order.ID, moved), http.StatusOK)
		c.awaitParked(owner, "too far along")
		sale = c.erp.Sales()[1]
		Equal(t, "the confirmed sale", fmt.Sprint(sale.State, " ", sale.Street), "confirmed Via Roma 1")
		wantOneSaleEach(t, c.Books, c.erp)
	})
}

func TestConnectorNotesEachCreditOnce(t *testing.T) {
	withEveryERP(t, func(t *testing.T, c *connected) {
		owner, order := c.SetUp(), c.order("buyer@example.com", orders.Item{SKU: "MUG", Quantity: 4})
		c.AwaitDeliveries()
		// Every write arrives, and the first loses its answer.
		var isLost atomic.Bool
		c.link.Break(func(call erptest.Call) *httptest.ResponseRecorder {
			answer := call.Deliver()
			if strings.HasSuffix(call.Name, "write") && !isLost.Swap(true) {
				return nil
			}
			return answer
		})
		c.API.Act(t, order.ID, "payments", fmt.Sprintf(`{"amount": %d}`, order.Total))
		c.API.Act(t, order.ID, "refunds", `{"lines": [{"sku": "MUG", "quantity": 1}]}`)
		c.API.Act(t, order.ID, "credits", `{"amount": 100}`)
		Decode[wire.Order](t, c.API.Do("PATCH /orders/"+order.ID, "{"+BillingMember+"}"), http.StatusOK)
		c.AwaitDeliveries()

		note := c.erp.Sales()[0].Note
		Equal(t, "an answer was lost", isLost.Load(), true)
		for _, words := range []string{"EUR with VAT, 1 x MUG (id ", "Semel credit: 1.00 EUR with VAT (id ", "SDI "} {
			Equal(t, words+" in "+note, strings.Count(note, words), 1)
		}
		owner.Open("/admin/orders/"+order.ID).WantText(t, "Change the sales order there")
		Equal(t, "findings", len(c.API.Reconcile(t, c.destination).Findings), 0)
	})
}

func TestConnectorNotesACreditOnAConfirmedSaleAndParksAReopening(t *testing.T) {
	withEveryERP(t, func(t *testing.T, c *connected) {
		owner, reopened := c.SetUp(), c.orderOne("MUG")
		c.API.Act(t, reopened.ID, "cancel", "{}")
		c.AwaitDeliveries()
		c.set(`{"confirm": true}`)
		credited := c.orderOne("MUG")
		c.AwaitDeliveries()
		c.API.Act(t, credited.ID, "credits", `{"amount": 100}`)
		c.AwaitDeliveries()
		sale := c.erp.Sales()[1]
		Equal(t, "the confirmed sale", fmt.Sprint(sale.State, " ", strings.Count(sale.Note, "Semel credit")), "confirmed 1")

		c.API.Act(t, reopened.ID, "reopen", "{}")
		c.awaitParked(owner, "Reopen it there and retry")
		owner.Open("/admin/orders/"+reopened.ID).WantText(t, "Check that it is no longer cancelled there")
		Equal(t, "sales", len(c.erp.Sales()), 2)
	})
}

func TestConnectorCancelsWhatWasNotYetSentOrWasRenamed(t *testing.T) {
	withEveryERP(t, func(t *testing.T, c *connected) {
		change := func(body string) Response { return c.API.Do("PATCH /destinations/"+c.destination, body) }
		renamed := c.orderOne("MUG")
		c.AwaitDeliveries()
		c.erp.Refer(c.erp.Sales()[0].Number, "PO-7")
		Decode[wire.Destination](t, change(`{"paused": true, "erp": {"confirm": true}}`), http.StatusOK)
		for _, order := range []wire.Order{renamed, c.orderOne("PEN")} {
			Decode[wire.Order](t, c.API.Post("/orders/"+order.ID+"/cancel", "{}"), http.StatusOK)
		}
		WantProblem(t, change(`{"url": "http://127.0.0.1:9"}`), http.StatusUnprocessableEntity, "password_needed")
		Decode[wire.Destination](t, change(`{"paused": false}`), http.StatusOK)
		c.AwaitDeliveries()
		sales := c.erp.Sales()
		Equal(t, "the sales", fmt.Sprint(len(sales), " ", sales[0].State, " ", sales[1].State), "2 cancelled cancelled")
	})
}

func TestConnectorCarriesShippingDiscountsAndInvoiceData(t *testing.T) {
	withEveryERP(t, func(t *testing.T, c *connected) {
		c.API.Do("PUT /shipping-methods/post", `{"name": "Post", "price": 999, "countries": ["IT"]}`)
		c.API.Do("PUT /coupons/TEN", `{"percent": "10"}`)
		const charges = `{"shipping_method": "post", "coupon": "TEN",
			"billing": {"name": "Esempio Srl", "vat_id": "123 456 700 17", "pec": "e@pec.example.it"},`
		var last wire.Order
		for _, email := range []string{"office@example.com", "boss@example.com"} {
			items := []orders.Item{{SKU: "MUG", Quantity: 4}, {SKU: "OIL", Quantity: 3}, {SKU: "BOOK", Quantity: 1}}
			body := charges + basket(email, items...)[1:]
			last = Decode[wire.Order](t, c.API.Post("/orders", body), http.StatusCreated)
			c.AwaitDeliveries()
		}
		Equal(t, "the total", last.Total, 74_07-7_41+9_99)
		c.order("office@example.com", orders.Item{SKU: "MUG", Quantity: 1})
		newBilling := `{"billing": {"name": "Esempio Srl", "vat_id": "12345670017", "sdi_code": "abc1234"}}`
		Decode[wire.Order](t, c.API.Do("PATCH /orders/"+last.ID, newBilling), http.StatusOK)
		c.AwaitDeliveries()

		wantOneSaleEach(t, c.Books, c.erp)
		for i, words := range []string{"VAT IT12345670017; SDI 0000000; PEC e@pec.example.it", "SDI ABC1234"} {
			Equal(t, "the note says "+words, strings.Contains(c.erp.Sales()[i].Note, words), true)
		}
		customers := []int{c.erp.Customers("office@example.com"), c.erp.Customers("boss@example.com")}
		Equal(t, "one business and one private buyer", customers, []int{2, 0})
		Equal(t, "findings", len(c.API.Reconcile(t, c.destination).Findings), 0)
	})
}

func TestConnectorIsSetUpInTheAdminAndParksAWrongTax(t *testing.T) {
	withEveryERP(t, func(t *testing.T, c *connected) {
		Decode[wire.Destination](t, c.API.Do("PATCH /destinations/"+c.destination, `{"paused": true}`), http.StatusOK)
		owner, to := c.SetUp(), c.erp.Connection()
		connect := func(url, password string) Response {
			path := "/admin/connect-erp/" + to.Kind
			return owner.Submit(path, path, "url", url, "database", to.Database, "user", to.User, "password", password)
		}
		connect(to.URL, "wrong").WantText(t, "does not accept")
		connect(c.URL, erptest.Password).WantText(t, "not at that address")
		Equal(t, "destinations", c.Books.Count("destinations"), 1)
		page := connect(to.URL, erptest.Password)
		page.WantText(t, "CUP", "SEED", "IVA 22%")
		Equal(t, "the page shows the password", strings.Contains(page.Body, erptest.Password), false)

		path, _, _ := strings.Cut(page.URL, "?")
		Equal(t, "the tax chosen for 22%", page.Form(path).Get("tax_22"), "1")
		owner.Submit(path, path, "codes", "CUP").WantText(t, "Write each SKU once")
		owner.Submit(path, path, "codes", "CUP = MUG\r\n\r\nSEED\tOIL", "tax_5", "2").WantText(t, "goes to a tax of 10%")
		c.orderOne("CUP")
		c.orderOne("SEED")
		c.awaitParked(owner, "VAT of 5% goes to a tax", "no sale was made")
		Await(t, "the other has arrived", func() bool { return c.Books.Count(`deliveries where state = 'confirmed'`) == 1 })
		Equal(t, "sales", len(c.erp.Sales()), 1)
	})
}

func TestConnectorConfirmsOnlyTheOrdersOwnTotal(t *testing.T) {
	withEveryERP(t, func(t *testing.T, c *connected) {
		owner := c.SetUp()
		c.set(`{"confirm": true, "taxes": {"22": 2}}`)
		c.orderOne("MUG")
		parked := c.awaitParked(owner, "VAT of 22% goes to a tax")
		Equal(t, "sales with the wrong tax", len(c.erp.Sales()), 0)
		c.set(`{"taxes": {"22": 1}}`)
		c.retry(parked)
		wantOneSaleEach(t, c.Books, c.erp)
		Equal(t, "the sale", c.erp.Sales()[0].State, erptest.Confirmed)

		// Four decimals of a net price do not reach the total of so many.
		c.order("buyer@example.com", orders.Item{SKU: "MUG", Quantity: 10_000})
		if strings.HasSuffix(t.Name(), "gross") {
			c.AwaitDeliveries()
			Equal(t, "the sale at gross prices", c.erp.Sales()[1].State, erptest.Confirmed)
			return
		}
		parked = c.awaitParked(owner, "stays a quotation", "49000.08 EUR ≠ 49000.00 EUR")
		Equal(t, "the sale that differs", c.erp.Sales()[1].State, erptest.Quotation)
		c.set(`{"confirm": false}`)
		c.retry(parked)
		findings := c.API.Reconcile(t, c.destination).Findings
		Equal(t, "findings", len(findings), 1)
		Equal(t, "the finding", findings[0].Kind, "mismatch")
	})
}

func TestConnectorKeepsTheOrdersDateThroughConfirmation(t *testing.T) {
	withEveryERP(t, func(t *testing.T, c *connected) {
		c.API.Do("PATCH /settings", `{"time_zone": "UTC"}`)
		c.set(`{"confirm": true}`)
		c.Skip(100 * time.Hour)
		var isLost atomic.Bool
		c.link.Break(func(call erptest.Call) *httptest.ResponseRecorder {
			answer := call.Deliver()
			if strings.HasSuffix(call.Name, "confirm") && !isLost.Swap(true) {
				return nil
			}
			return answer
		})
		for i := range 2 {
			order := c.orderOne("MUG")
			c.AwaitDeliveries()
			sale := c.erp.Sales()[i]
			Equal(t, "the sale", fmt.Sprint(sale.State, " ", sale.Date), "confirmed "+order.CreatedAt.UTC().Format(time.DateOnly))
		}
		Equal(t, "the first confirmation lost its answer", isLost.Load(), true)
	})
}
