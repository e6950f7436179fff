package site_test

import (
	"image/color"
	"net/http"
	"net/url"
	"regexp"
	"strings"
	"testing"

	. "semel/internal/shoptest"
	. "semel/internal/testkit"
)

const design = "/admin/design"

// addSection returns the address of the new section's page.
func addSection(t *testing.T, owner Owner, kind string, fields ...string) string {
	t.Helper()
	action := design + "/new-section/" + kind
	owner.Submit(action, action, fields...).WantText(t, "Saved in the draft")
	paths := regexp.MustCompile(`href="(/admin/design/sections/[^"]+)"`).FindAllStringSubmatch(owner.Open(design).Body, -1)
	return paths[len(paths)-1][1]
}

func TestADesignIsPreviewedBeforeVisitorsSeeIt(t *testing.T) {
	s := Serve(t)
	s.Stock(Product("OIL", 14_50, 5))
	owner, visitor := s.SetUp(), NewVisitor(s.URL)
	chosen := addSection(t, owner, "products", "title", "Scelti", "title_translated", "Chosen", "pick-0", "Product OIL")
	hero := addSection(t, owner, "hero", "title", "Benvenuti <b>", "button", "Vedi", "path", "/products")
	owner.SendFiles(hero+"/picture", owner.Open(hero).Form(hero+"/picture"), PNG(60, 40, color.Black))
	move := owner.Open(design).Fill(hero+"/move", "by", "-1")
	AtOnce(3, func(int) Response { return owner.Send(hero+"/move", move) })
	owner.Submit(design, design, "look", "modern", "notice", "Chiusi ad agosto")

	shown := []string{"Chiusi ad agosto", "Benvenuti <b> Vedi Chosen", "Product OIL"}
	owner.Open(design+"/preview").WantText(t, shown...)
	visitor.Open("/").WantNoText(t, shown[:2]...)
	Equal(t, "a stranger's preview", strings.HasPrefix(visitor.Open(design+"/preview").URL, "/admin/sign-in"), true)

	stale := owner.Open(design).Form(design + "/publish")
	owner.Submit(chosen, chosen, "text", "Unseen")
	Equal(t, "publishing what another tab has changed", owner.Send(design+"/publish", stale).Status, http.StatusUnprocessableEntity)
	owner.Submit(design, design+"/publish").WantText(t, "The design is published")
	home := visitor.Open("/")
	home.WantText(t, shown...)
	home.WantNoText(t, "Product MUG")
	Equal(t, "the look", visitor.Open(regexp.MustCompile(`/static/\w+/look-modern.css`).FindString(home.Body)).Status, http.StatusOK)

	owner.Submit(hero, hero+"/remove")
	Equal(t, "pictures, while visitors see one", s.Books.Count("photos"), 1)
	owner.Submit(design, design+"/discard").WantText(t, "Benvenuti", "Visitors see the design as it is here")
	owner.Submit(hero, hero+"/remove")
	owner.Submit(design, design+"/publish")
	Equal(t, "pictures, once nobody does", s.Books.Count("photos"), 0)
	owner.Submit("/admin/products/oil", "/admin/products/oil/remove")
	visitor.Open("/").WantNoText(t, "Chosen")
	s.WantVerified()
}

func TestAPageKeepsItsTranslationAndTakesItsLinksWithIt(t *testing.T) {
	s := Serve(t)
	owner, visitor := s.SetUp(), NewVisitor(s.URL)
	const add, page = "/admin/new-page", "/admin/own-pages/chi-siamo"
	form := owner.Open(add).Fill(add,
		"title", "Chi siamo", "title_translated", "About us", "text", "Dal 1920", "text_translated", "Since 1920")
	form.Set("preview", "true")
	owner.Send(add, form).WantText(t, "This is a preview", "Dal 1920")
	Equal(t, "pages after a preview", s.Books.Count("own_pages"), 0)
	form.Del("preview")
	AtOnce(3, func(int) Response { return owner.Send(add, form) })
	Equal(t, "pages", s.Books.Column(`select slug from own_pages`), []string{"chi-siamo"})

	owner.Submit(page, page, "text", "Dal 1920.")
	visitor.Open("/pages/chi-siamo").WantText(t, "All products About us", "Since 1920")
	owner.Open("/admin/search?q=1920").WantText(t, "/pages/chi-siamo")
	owner.Submit(page, page, "text_translated", "")
	visitor.Open("/pages/chi-siamo").WantText(t, "Dal 1920.")
	owner.Submit(add, add, "title", "Privacy", "text", "Mine", "linked", "")
	visitor.Open("/pages/privacy").WantNoText(t, "Mine")

	owner.Submit(page, page+"/remove")
	visitor.Open("/").WantNoText(t, "About us")
	Equal(t, "the page", visitor.Open("/pages/chi-siamo").Status, http.StatusNotFound)
}

func TestTheMenuIsOrderedAndLosesARemovedCategory(t *testing.T) {
	s := Demo(t)
	owner, visitor := s.SetUp(), NewVisitor(s.URL)
	owner.Submit(design, design+"/menu", "path", "/categories/cucina")
	owner.Submit(design, design+"/menu/3/move", "by", "-1")
	owner.Submit(design, design+"/menu/0/remove")
	owner.Submit(design, design+"/publish")
	visitor.Open("/").WantText(t, "All products Pantry Kitchen About us")
	owner.Submit("/admin/categories", "/admin/categories/cucina/remove")
	visitor.Open("/").WantText(t, "All products Pantry About us")
}

func TestTranslationsTravelThroughFiles(t *testing.T) {
	s := Demo(t)
	owner, visitor := s.SetUp(), NewVisitor(s.URL)
	const list = "/admin/translations"
	upload := func(action, content string) Response {
		return owner.SendFiles(action, owner.Open(strings.TrimSuffix(action, "/import")).Form(action), []byte(content))
	}
	exported := owner.Visitor.Open("/admin/export/translations?format=csv").Body
	upload(list+"/import", exported).WantText(t, "changes 0 translations")
	upload(list+"/import", "Originale;Traduzione\nBlu;Navy\nBlu;Azure").WantText(t, "another translation in row 2")
	upload(list+"/import", "Original,Translation\nCaffe\u0300,Café").WantText(t, "changes 1 translation")
	preview := upload(list+"/import", strings.Replace(exported, "Pantry", "Larder", 1)+",Ignoto,Unknown\n")
	preview.WantText(t, "changes 1 translation", "no text “Ignoto”")
	owner.Send(preview.URL, preview.Form(preview.URL))
	visitor.Open("/categories/dispensa").WantText(t, "Larder")

	fromExcel := upload(list+"/import", "Originale;Inglese\r\nCaff\xe8;Caf\xe9s\r\n")
	fromExcel.WantText(t, "Choose its encoding", "Mac Roman")
	preview = owner.Open(fromExcel.URL + "?column-translation=Inglese&encoding=windows-1252")
	owner.Send(preview.URL, preview.Form(preview.URL))
	visitor.Open("/categories/caffe").WantText(t, "Cafés")

	products := strings.Replace(owner.Visitor.Open("/admin/export/products?format=csv").Body, "Chestnut honey", "Dark honey", 1)
	preview = owner.SendFiles("/admin/import", owner.Open("/admin/import").Form("/admin/import"), []byte(products))
	preview.WantText(t, "Changed: 1", "Chestnut honey → Dark honey")
	owner.Send(preview.URL, preview.Fill(preview.URL, "import", "true"))
	visitor.Open("/search?q=dark+honey").WantText(t, "Dark honey")
}

func TestTwoTabsOfTranslationsUndoNothing(t *testing.T) {
	s := Demo(t)
	owner := s.SetUp()
	const list = "/admin/translations?place=categories"
	edit := func(form url.Values, from, to string) {
		for name := range form {
			if form.Get(name) == from {
				form.Set(name, to)
			}
		}
		Equal(t, "where it leads", owner.Send(list, form).URL, list+"&done=stored")
	}
	first, second := owner.Open(list).Form(list), owner.Open(list).Form(list)
	edit(first, "Pantry", "Larder")
	edit(second, "Kitchen", "")
	NewVisitor(s.URL).Open("/products").WantText(t, "All Coffee Cucina Larder")
}

func TestOldAddressesLeadToTheNewOnes(t *testing.T) {
	s := Serve(t)
	owner := s.SetUp()
	for _, file := range []string{
		"ID,Type,SKU,Name,Published,Regular price,Categories\n7,simple,OIL,Olio d'oliva,1,9,Dispensa\n8,simple,HID,Bozza,0,9,",
		"Handle,Title,Option1 Name,Option1 Value,Variant SKU,Variant Price\nblue_cap,Cappello,Title,Default Title,CAP,9",
	} {
		preview := owner.SendFiles("/admin/import", owner.Open("/admin/import").Form("/admin/import"), []byte(file))
		owner.Send(preview.URL, preview.Fill(preview.URL, "import", "true")).WantText(t, "The file is imported")
	}
	const page = "/admin/redirects"
	owner.Submit(page, page, "from", "https://old.example/Offerte/", "to", s.URL+"/products/mug")
	owner.Submit(page, page, "from", "/saldi", "to", "/offerte").WantText(t, "is itself redirected")
	slug := func(sku string) string {
		return "/products/" + s.Books.Column(`select slug from products join variants on id = product_id where sku = ?`, sku)[0]
	}
	visitor := NewVisitor(s.URL)
	for old, want := range map[string]string{
		"/prodotto/olio-doliva/": slug("OIL"), "/collections/all/products/blue_cap": slug("CAP"), "/offerte": "/products/mug",
		"/product-category/dispensa/": "/categories/dispensa", "/shop/": "/products", "/product/bozza/": "/product/bozza/",
	} {
		Equal(t, old, visitor.Open(old).URL, want)
	}
	owner.Submit(page, page+"/remove")
	Equal(t, "a removed one", visitor.Open("/offerte").Status, http.StatusNotFound)
}
