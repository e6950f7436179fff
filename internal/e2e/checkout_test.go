package e2e

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/chromedp/chromedp"
	"github.com/google/uuid"

	"semel/internal/shoptest"
	. "semel/internal/testkit"
	"semel/orders/catalogue"
	"semel/orders/check"
	"semel/store"
	"semel/store/cataloguedb"
)

const (
	confirmButton = "#confirm button"
	calmText      = "You will not be charged twice"
)

// checkout is a buyer on the review page, on plain HTTP.
type checkout struct {
	tab

	shop    *shoptest.Shop
	network *network
	pageKey string // the one that the server put in the review
}

func startCheckout(t *testing.T, prepare ...func(*checkout)) *checkout {
	t.Helper()
	needChromium(t)
	c := &checkout{shop: shoptest.Demo(t)}
	c.network = newNetwork(t, c.shop.URL)
	c.tab = newVisitorsTab(t)
	for _, step := range prepare {
		step(c)
	}
	c.reachReview(c.network.URL)
	c.pageKey = evaluate[string](c.tab, `document.querySelector("#confirm [name=idempotency_key]").value`)
	return c
}

func (c *checkout) awaitRequests(count int) {
	c.t.Helper()
	Await(c.t, fmt.Sprint(count, " requests were sent"), func() bool { return len(c.network.keysSent()) >= count })
}

// clicksKey demands that every request had the same key, which the browser made.
func (c *checkout) clicksKey() string {
	c.t.Helper()
	keys := slices.Compact(c.network.keysSent())
	Equal(c.t, "different keys", len(keys), 1)
	Equal(c.t, "the key is the page's", keys[0] == c.pageKey, false)
	Equal(c.t, "the key's UUID version", uuid.MustParse(keys[0]).Version(), 4)
	return keys[0]
}

// wantOneOrder demands that the tabs show the one order, which became one document under a key.
func (c *checkout) wantOneOrder(key func() string, otherTabs ...tab) {
	c.t.Helper()
	for _, b := range append(otherTabs, c.tab) {
		path := b.awaitText("Thank you. We have your order.")
		Equal(c.t, "the page", []string{path}, c.shop.Books.Column(`select '/orders/' || page_token from orders`))
	}
	c.shop.WantOneConsequence(key())
}

func TestTheKeyIsMadeAtTheClickWithOrWithoutRandomUUID(t *testing.T) {
	t.Parallel()
	for host, want := range map[string]string{plainHost: "undefined", "127.0.0.1": "function"} {
		t.Run(host, func(t *testing.T) {
			c := startCheckout(t, func(c *checkout) { c.network.URL = strings.Replace(c.network.URL, plainHost, host, 1) })
			Equal(t, "crypto.randomUUID", evaluate[string](c.tab, `typeof crypto.randomUUID`), want)
			c.click(confirmButton)
			c.wantOneOrder(c.clicksKey)
		})
	}
}

func TestDoubleClick(t *testing.T) {
	c := startCheckout(t)
	c.shop.Gate.Arm()
	click := c.aim(confirmButton)
	c.do(click, click)
	c.shop.Gate.AwaitArrival(t)
	c.awaitText("Placing your order")
	c.shop.Gate.Open()
	c.wantOneOrder(c.clicksKey)
}

func TestReloadWhileTheShopIsAtWork(t *testing.T) {
	c := startCheckout(t)
	c.shop.Gate.Arm()
	c.click(confirmButton)
	c.shop.Gate.AwaitArrival(t)
	c.do(chromedp.Reload())
	c.awaitRequests(2)
	c.shop.Gate.Open()
	c.wantOneOrder(c.clicksKey)
}

func TestReloadBeforeTheRequestHasArrived(t *testing.T) {
	c := startCheckout(t)
	c.network.setFault(holdRequest)
	c.click(confirmButton)
	c.awaitRequests(1)
	c.network.setFault(nil)
	c.do(chromedp.Reload())
	c.wantOneOrder(c.clicksKey)
}

func TestReloadWhileTheAnswerIsOnItsWay(t *testing.T) {
	c := startCheckout(t)
	c.network.setFault(afterTheShop(holdRequest))
	c.click(confirmButton)
	Await(t, "the order is stored", func() bool { return c.shop.Books.Count("orders") == 1 })
	c.do(chromedp.Reload())
	c.wantOneOrder(c.clicksKey)
}

func TestBackLeadsToTheOrder(t *testing.T) {
	c := startCheckout(t)
	c.click(confirmButton)
	c.awaitText("Thank you")
	loaded := evaluate[float64](c.tab, `performance.timeOrigin`)
	c.back()
	Await(t, "another page has loaded", func() bool { return evaluate[float64](c.tab, `performance.timeOrigin`) != loaded })
	c.wantOneOrder(c.clicksKey)
}

// Some browsers show the old review on Back, whatever its headers say.
func TestBackAndConfirmAgain(t *testing.T) {
	c := startCheckout(t, func(c *checkout) { c.network.change(func() { c.network.allowCache = true }) })
	c.click(confirmButton)
	c.awaitText("Thank you")
	c.back()
	c.awaitText("However often you press")
	c.click(confirmButton)
	c.awaitRequests(2)
	c.wantOneOrder(c.clicksKey)
}

func TestTwoTabs(t *testing.T) {
	c := startCheckout(t)
	second := c.sibling()
	second.do(chromedp.Navigate(c.network.URL + "/checkout/review"))
	c.shop.Gate.Arm()
	c.click(confirmButton)
	c.shop.Gate.AwaitArrival(t)
	second.click(confirmButton)
	second.awaitText("Thank you")
	c.shop.Gate.Open()

	keys := c.network.keysSent()
	Equal(t, "the tabs share a key", keys[0] == keys[1], false)
	c.wantOneOrder(func() string { return keys[1] }, second)
}

func TestDoubleClickWithJavaScriptOff(t *testing.T) {
	c := startCheckout(t, func(c *checkout) { c.disableJavaScript() })
	c.shop.Gate.Arm()
	click := c.aim(confirmButton)
	c.do(click)
	c.shop.Gate.AwaitArrival(t)
	c.do(click)
	c.awaitRequests(2)
	c.shop.Gate.Open()

	Equal(t, "keys", c.network.keysSent(), []string{c.pageKey, c.pageKey})
	c.wantOneOrder(func() string { return c.pageKey })
}

func TestALostAnswerWithJavaScriptOff(t *testing.T) {
	c := startCheckout(t, func(c *checkout) { c.disableJavaScript() })
	c.network.setFault(afterTheShop(badGateway))
	c.click(confirmButton)
	c.awaitText("Bad Gateway")
	c.network.setFault(nil)
	c.do(chromedp.Reload())

	Equal(t, "keys", c.network.keysSent(), []string{c.pageKey, c.pageKey})
	c.wantOneOrder(func() string { return c.pageKey })
}

// The fault lasts until the page has noticed, as Chromium repeats some requests by itself.
func TestThePageRetriesByItself(t *testing.T) {
	t.Parallel()
	for name, f := range map[string]fault{
		"the answer is cut off":    afterTheShop(hangUpOnRequest),
		"the answer becomes a 502": afterTheShop(badGateway),
		"the answer never comes":   afterTheShop(holdRequest),
		"the request is lost":      hangUpOnRequest,
	} {
		t.Run(name, func(t *testing.T) {
			c := startCheckout(t)
			c.network.setFault(f)
			c.click(confirmButton)
			c.awaitText(calmText)
			c.network.setFault(nil)
			c.wantOneOrder(c.clicksKey)
		})
	}
}

func TestAChangedReviewIsANewIntention(t *testing.T) {
	c := startCheckout(t)
	newPrice := catalogue.VariantEdit{SKU: "demo-moka-3", Price: check.Some[int64](25_00)}
	Must(store.Apply(t.Context(), c.shop.Store, cataloguedb.EditVariant(newPrice)))
	c.click(confirmButton)
	c.awaitText("Nothing has been ordered")
	c.awaitText("€25.00")
	c.shop.Books.WantOrders(0)

	c.click(confirmButton)
	c.awaitRequests(2)
	keys := c.network.keysSent()
	Equal(t, "the clicks share a key", keys[0] == keys[1], false)
	c.wantOneOrder(func() string { return keys[1] })
}

func TestANewcomerSeesManyAttemptsBecomeOneDocument(t *testing.T) {
	c := startCheckout(t)
	erp := c.sibling()
	erp.do(chromedp.Navigate(c.network.URL + "/erp"))
	flip := func(want string) {
		erp.click("#lose_answer")
		Await(t, "the switch has moved", func() bool {
			return evaluate[string](erp, `document.querySelector("#lose_answer").ariaChecked`) == want
		})
	}
	flip("true")
	c.click(confirmButton)
	erp.awaitText("Key known: no new document")
	Equal(t, "the page fits the screen", evaluate[bool](erp, `document.documentElement.scrollWidth <= innerWidth`), true)
	flip("false")
	erp.awaitText("Semel has its receipt.")
	c.wantOneOrder(c.clicksKey)
}
