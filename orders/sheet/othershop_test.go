package sheet_test

import (
	"fmt"
	"strings"
	"testing"

	. "semel/internal/testkit"
	"semel/orders/tax"
)

const wooRows = `
7,variation,TEA-S,Tè - Piccolo,1,,,,parent,1,8,,,"5,50",,,id:9,Formato,"0\,1 kg"
9,variable,TEA,Tè &amp; spezie,1.0,Molto <b>nero</b>,Prima riga\nSeconda riga,,reduced-rate,1,,.25,,,` +
	`"Dispensa > Tè\, tisane",https://example.com/a.jpg,,Formato,"0\,1 kg, 1 kg"
10,variation,,Tè - Grande,1,,,,parent,backorder,-2,1.250,"30,00","1.040,00",,,TEA,Formato,1 kg
11,"simple, virtual",CARD,'-Biglietto,-1,,,none,,0,,,,2,Uncategorized,,,,
12,grouped,SET,Set,1,,,,,1,,,,,,,,,
13,simple,SOON,Presto,1,,,,,1,,,,,,,,,`

func TestWooCommerceIsReadInBothLanguages(t *testing.T) {
	t.Parallel()
	for _, header := range []string{
		"ID,Type,SKU,Name,Published,Short description,Description,Tax status,Tax class,In stock?,Stock," +
			"Weight (kg),Sale price,Regular price,Categories,Images,Parent,Attribute 1 name,Attribute 1 value(s)",
		"ID,Tipo,COD,Nome,Pubblicato,Breve descrizione,Descrizione,Stato delle imposte,Aliquota di imposta,In stock?,Magazzino," +
			"Peso (kg),Prezzo in offerta,Prezzo di listino,Categorie,Immagine,Genitore,Nome dell'attributo 1,Valore dell'attributo 1",
	} {
		s := newShop(t)
		Equal(t, "the problem", strings.Fields(s.problems(header + wooRows)[0])[:2], []string{"no_class_rate", "3"})
		s.answers.TaxClasses = map[string]tax.Rate{"reduced-rate": 10_00}
		plan := s.load(header + wooRows)
		Equal(t, "variants", s.variants(), []string{
			"TEA-S|Tè & spezie (0,1 kg)|550|10%|8",
			"WC-10|Tè & spezie (1 kg)|3000|10%|0",
			"CARD|-Biglietto|200|0%|0",
		})
		tea, card := s.products()[0], s.products()[1]
		Equal(t, "description", tea.Description, "Molto **nero**\n\nPrima riga\nSeconda riga")
		Equal(t, "categories", append(tea.CategoryNames(), card.CategoryNames()...), []string{"Dispensa", "Tè, tisane"})
		small, large := tea.Variants[0], tea.Variants[1]
		Equal(t, "weights and regular price", []int64{small.Weight, large.Weight, large.Price}, []int64{250, 1250, 1040_00})
		Equal(t, "published", []bool{tea.Published, card.Published}, []bool{true, false})
		stockHeader := strings.Split(header, ",")[10]
		Equal(t, "remarks", placesOf(plan.Remarks), []string{"not_goods 6", "unpriced 7", "negative_stock 4 " + stockHeader, "backorders 4"})
		Equal(t, "links", s.books.Column(`select state || ' ' || url from photo_links`), []string{"listed https://example.com/a.jpg"})
	}
}

const shopifyRows = `
top,,,,,,M+,,200,shopify,3,20,25.00,,
top,Top,<p>Soft</p><ul><li>Cotton</li></ul>,Tops,TRUE,Size,M,,200,,9,20,,https://example.com/1.jpg,
top,,,,,,,,,,,,,https://example.com/2.jpg,
cap,Cap,,,false,Title,Default Title,CAP-1,,shopify,4,9.5,,,
gift,Gift,,,true,Title,Default Title,,,,,50,,,true`

func TestBothGenerationsOfShopifyAreRead(t *testing.T) {
	t.Parallel()
	for _, header := range []string{
		"Handle,Title,Body (HTML),Type,Published,Option1 Name,Option1 Value,Variant SKU,Variant Grams," +
			"Variant Inventory Tracker,Variant Inventory Qty,Variant Price,Variant Compare At Price,Image Src,Gift Card",
		"URL handle,Title,Description,Type,Published on online store,Option1 name,Option1 value,SKU,Weight value (grams)," +
			"Inventory tracker,Inventory quantity,Price,Compare-at price,Product image URL,Gift card",
	} {
		s := newShop(t)
		s.load(header + shopifyRows)
		Equal(t, "products that are new the second time", s.load(header+shopifyRows).NewProducts, 0)
		Equal(t, "variants", s.variants(), []string{"top-m-3134cc|Top (M+)|2000|22%|3", "top-m|Top (M)|2000|22%|-", "CAP-1|Cap|950|22%|4"})
		top := s.products()[0]
		texts := []string{top.Slug, top.Description, top.CategoryNames()[0], top.OptionNames()[0]}
		Equal(t, "texts", texts, []string{"top", "Soft\n\n- Cotton", "Tops", "Size"})
		Equal(t, "weight and regular price", []int64{top.Variants[0].Weight, top.Variants[0].Price}, []int64{200, 25_00})
		Equal(t, "published", []bool{top.Published, s.products()[1].Published}, []bool{true, false})
		Equal(t, "links", s.books.Count("photo_links"), 2)
	}
	const twoRates = "Handle,Title,Option1 Value,Variant Price,Variant Taxable\na,A,S,1,false\na,,M,1,true"
	Equal(t, "two VAT rates in one product", newShop(t).problems(twoRates), []string{"differs 3 Variant Taxable"})
}

func TestWhatAnotherShopHasAndSemelLacksIsNamed(t *testing.T) {
	t.Parallel()
	const metafield = "Colour (product.metafields.shopify.color-pattern)"
	s := newShop(t)
	plan := s.load("Handle,Title,Variant Price,Variant Inventory Tracker,Variant Inventory Policy,Image Position,Tags," + metafield +
		"\ncap,Cap,5,shopify,continue,1,,red")
	Equal(t, "Shopify", placesOf(plan.Remarks), []string{"no_quantities 0", "backorders 2 Variant Inventory Policy", "unused 0"})
	Equal(t, "unused columns", plan.Remarks.First[2].Value, metafield)

	plan = s.load("ID,Type,Name,Regular price,Parent,Backorders allowed?,Sold individually?,Attribute 1 name,Attribute 1 value(s)\n" +
		"1,variable,Shirt,,,0,1,Size,\"S, M\"\n" + Repeated(30, func(i int) string { return fmt.Sprint(i+10, ",simple,Soon,,,0,0,,\n") }) +
		"2,variation,Shirt,5,id:1,notify,0,Size,")
	Equal(t, "WooCommerce, behind many other remarks", placesOf(plan.Remarks)[20:], []string{"any_option 33", "backorders 33"})
	Equal(t, "sold individually", s.products()[0].MaxPerOrder, 1)
}
