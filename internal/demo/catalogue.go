package demo

import (
	"context"
	"embed"
	"slices"

	"semel/orders/catalogue"
	"semel/orders/check"
	"semel/orders/tax"
	"semel/store"
	"semel/store/cataloguedb"
)

//go:embed pictures/*.svg
var pictures embed.FS

type sample struct {
	slug, name       string
	category         string
	grams            int64
	italian, english string
	vatRate          tax.Rate
	option           string // what tells its variants apart
	variants         []sampleVariant
}

type sampleVariant struct {
	sku, label   string
	price, stock int64
}

var samples = []sample{
	{
		slug: "demo-moka", name: "Moka", category: "Caffè", grams: 600, vatRate: 22_00, option: "Misura",
		italian:  "Caffettiera in alluminio con manico in noce. Va sul gas e sulla piastra.",
		english:  "Aluminium stovetop coffee pot with a walnut handle.",
		variants: []sampleVariant{{"demo-moka-3", "3 tazze", 24_00, 400}, {"demo-moka-6", "6 tazze", 32_00, 250}},
	},
	{
		slug: "demo-tazzina", name: "Tazzina", category: "Caffè", grams: 250, vatRate: 22_00, option: "Colore",
		italian: "Gres smaltato a mano, con piattino. Spessa quanto basta per tenere caldo il caffè.",
		english: "Hand-glazed stoneware espresso cup and saucer.",
		variants: []sampleVariant{
			{"demo-tazzina-blu", "Blu", 4_90, 1000}, {"demo-tazzina-cotto", "Cotto", 4_90, 4}, {"demo-tazzina-salvia", "Salvia", 4_90, 0},
		},
	},
	{
		slug: "demo-caffe", name: "Caffè in grani", category: "Caffè", grams: 500, vatRate: 22_00, option: "Peso",
		italian:  "Tostatura media, note di cacao e mandorla.",
		english:  "Medium-roast coffee beans with notes of cocoa and almond.",
		variants: []sampleVariant{{"demo-caffe-250", "250 g", 7_50, 800}, {"demo-caffe-1000", "1 kg", 26_00, 300}},
	},
	{
		slug: "demo-olio", name: "Olio extravergine", category: "Dispensa", grams: 900, vatRate: 4_00,
		italian:  "Estratto a freddo dalle olive di quest’anno. Bottiglia da 500 ml.",
		english:  "Extra virgin olive oil from this year’s harvest, 500 ml.",
		variants: []sampleVariant{{"demo-olio", "", 14_50, 600}},
	},
	{
		slug: "demo-miele", name: "Miele di castagno", category: "Dispensa", grams: 600, vatRate: 10_00,
		italian:  "Scuro e un po’ amaro, da provare con il pecorino. Vasetto da 400 g.",
		english:  "Dark, slightly bitter chestnut honey, 400 g.",
		variants: []sampleVariant{{"demo-miele", "", 9_80, 200}},
	},
	{
		slug: "demo-spaghettoni", name: "Spaghettoni", category: "Dispensa", grams: 500, vatRate: 4_00,
		italian:  "Semola di grano duro, trafilata al bronzo ed essiccata lentamente. 500 g.",
		english:  "Thick bronze-drawn spaghetti, dried slowly, 500 g.",
		variants: []sampleVariant{{"demo-spaghettoni", "", 3_20, 900}},
	},
}

// addSamples adds the sample products that are missing. It leaves the others alone, so that a restart refills no stock.
func addSamples(ctx context.Context, db *store.Store) error {
	// The catalogue shows the newest product first.
	for _, s := range slices.Backward(samples) {
		_, err := db.Product(ctx, s.slug)
		if check.IsMissing(err) {
			err = s.add(ctx, db)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func (s sample) add(ctx context.Context, db *store.Store) error {
	picture, err := pictures.ReadFile("pictures/" + s.slug + ".svg")
	if err != nil {
		return err
	}
	product := catalogue.ProductEdit{
		Slug: s.slug, Name: check.Some(s.name), Description: check.Some(s.italian + "\n\n*" + s.english + "*"),
		VATRate: check.Some(s.vatRate), Categories: check.Some([]string{s.category}),
	}
	for _, v := range s.variants {
		variant := catalogue.VariantEdit{SKU: v.sku, Price: check.Some(v.price), Stock: check.Some(&v.stock), Weight: check.Some(s.grams)}
		if s.option != "" {
			variant.Options = check.Some(map[string]string{s.option: v.label})
		}
		product.Variants = append(product.Variants, variant)
	}
	if _, err := store.Apply(ctx, db, cataloguedb.SaveProduct(product)); err != nil {
		return err
	}
	_, err = store.Apply(ctx, db, cataloguedb.AddPhotos(s.slug, catalogue.Photo{MediaType: "image/svg+xml", Large: picture, Small: picture}))
	return err
}
