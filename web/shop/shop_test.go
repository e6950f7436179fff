package shop_test

import (
	"fmt"
	"net/http"
	"regexp"
	"strings"
	"testing"

	. "semel/internal/shoptest"
	. "semel/internal/testkit"
	"semel/orders/catalogue"
	"semel/orders/check"
	"semel/store"
	"semel/store/cataloguedb"
)

// tour orders a mug, and returns every page on the way.
func tour(v *Visitor, name string) (pages []Response) {
	pages = append(pages, v.Open("/"), v.Open("/products/mug"), v.Add("MUG", 1), v.Open("/checkout"),
		v.Send("/checkout", with(with(DetailsFields(), "name", name), "email", "")), v.Send("/checkout", with(DetailsFields(), "name", name)))
	return append(pages, v.Confirm(pages[len(pages)-1].Form("/checkout/confirm")), v.Open("/nowhere"))
}

func TestEveryPageSpeaksTheVisitorsLanguage(t *testing.T) {
	s := Serve(t)
	const groups = `frame|catalogue|product|cart|bill|steps|details|mistake|review|order|error|notice|page|payment|ids`
	messageID := regexp.MustCompile(`\b(` + groups + `)\.[a-z_]+|<no value>`)
	for header, want := range map[string]struct{ code, button, total string }{
		"en-GB,en;q=0.9": {"en", "Order with obligation to pay", "Total €10.00"},
		"de,it;q=0.5":    {"it", "Ordine con obbligo di pagare", "Totale 10,00 €"},
		"":               {"it", "Ordine con obbligo di pagare", "Totale 10,00 €"},
		"ja":             {"en", "Order with obligation to pay", "Total €10.00"},
	} {
		v := NewVisitor(s.URL)
		v.Header.Set("Accept-Language", header)
		pages := tour(v, "Test Buyer")
		for _, page := range pages {
			Equal(t, page.URL+" is in "+want.code, strings.Contains(page.Body, `<html lang="`+want.code+`">`), true)
			Equal(t, "untranslated on "+page.URL, messageID.FindString(page.Text()), "")
		}
		pages[5].WantText(t, want.button, want.total)
	}
}

func TestAChosenLanguageIsKept(t *testing.T) {
	v := NewVisitor(Serve(t).URL)
	v.Open("/?lang=it")
	v.Open("/cart?lang=xx").WantText(t, "Il tuo carrello")
}

func TestUsersTextStaysTextAndOutOfCachesAndLogs(t *testing.T) {
	s := Demo(t)
	const markup = `<b>"D'Amico" & {{.Figli}}</b>`
	product := Product("MUG", 10_00, 10)
	product.Name = check.Some(markup)
	product.Description = check.Some(markup)
	s.Stock(product)

	v := NewVisitor(s.URL)
	pages := append(tour(v, markup), v.Open("/cart?notice=<b>"))
	for _, page := range pages {
		Equal(t, "markup on "+page.URL, strings.Contains(page.Body, "<b>"), false)
		Equal(t, "caching of "+page.URL, page.Header.Get("Cache-Control"), "no-store")
		Equal(t, page.URL+" has a content policy", strings.HasPrefix(page.Header.Get("Content-Security-Policy"), "default-src 'none'"), true)
	}
	pages[6].WantText(t, markup+" 1 × €10.00", markup+" Via Roma 1")

	s.AwaitDeliveries()
	Await(t, "the delivery is logged", func() bool { return strings.Contains(s.Log(), "delivery attempted") })
	secrets := s.Books.Column(`select substr(page_token, 33) from orders union select secret from destinations`)
	for _, private := range append(secrets, "Amico", "buyer@example.com", "Via Roma") {
		Equal(t, "the log holds "+private, strings.Contains(s.Log(), private), false)
	}
}

func TestTheCatalogueIsPaged(t *testing.T) {
	s := Serve(t)
	AtOnce(48, func(i int) store.Saved[catalogue.Product] {
		return Change(s, cataloguedb.SaveProduct(Product(fmt.Sprint("CUP-", i), 1_00, 0)))
	})
	v := NewVisitor(s.URL)
	first := v.Open("/")
	Equal(t, "sold-out products on the first page", strings.Count(first.Text(), "Sold out"), 48)
	v.Open("/"+regexp.MustCompile(`\?cursor=\d+`).FindString(first.Body)).WantText(t, "Product MUG €10.00")
}

func TestWhatIsNotThereIsNotFound(t *testing.T) {
	s := Serve(t)
	v := NewVisitor(s.URL)
	for _, path := range []string{
		"/products/cup", "/images/x", "/orders/x", "/orders/" + strings.Repeat("a", 58), "/erp", "/erp/static/erp.js",
	} {
		page := v.Open(path)
		Equal(t, path, page.Status, http.StatusNotFound)
		page.WantText(t, "This page does not exist")
	}
	for _, path := range []string{"/erp/orders", "/erp/faults", "/erp/resend"} {
		Equal(t, path, v.Send(path, nil).Status, http.StatusNotFound)
	}
}
