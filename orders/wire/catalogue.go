package wire

import (
	"time"

	"semel/orders/calendar"
	"semel/orders/catalogue"
	"semel/orders/check"
	"semel/orders/tax"
)

// Product is a product with its variants.
type Product struct {
	Slug          string    `json:"slug" example:"mug"`
	Name          string    `json:"name" example:"Mug"`
	Description   string    `json:"description" doc:"Markdown."`
	VATRate       string    `json:"vat_rate" example:"22"`
	Published     bool      `json:"published" doc:"A draft is not shown, and cannot be ordered."`
	MaxPerOrder   int64     `json:"max_per_order,omitempty" doc:"The most units, of all variants together, in one order from the storefront. Absent if there is no maximum."`
	BackorderNote string    `json:"backorder_note,omitempty" doc:"Present if the product is sold beyond its stock. It tells buyers when it comes."`
	Categories    []string  `json:"categories"`
	Photos        []Photo   `json:"photos" doc:"The main one first."`
	Variants      []Variant `json:"variants"`

	Translations map[string]Translation `json:"translations,omitempty" doc:"By language: en or it."`
}

// Translation is a product's words in the language that is not the shop's own. What is empty is shown in the shop's.
type Translation struct {
	Name        string `json:"name,omitempty" maxLength:"200"`
	Description string `json:"description,omitempty" maxLength:"20000"`
}

// TranslationInput is a [Translation] in a request.
type TranslationInput Translation

// NewTranslations converts a product's.
func NewTranslations(translations map[string]catalogue.Translation) map[string]Translation {
	out := make(map[string]Translation, len(translations))
	for language, t := range translations {
		out[language] = Translation(t)
	}
	return out
}

// TranslationsOf converts them back.
func TranslationsOf(translations map[string]Translation) map[string]catalogue.Translation {
	out := make(map[string]catalogue.Translation, len(translations))
	for language, t := range translations {
		out[language] = catalogue.Translation(t)
	}
	return out
}

// Photo is one of a product's.
type Photo struct {
	ID   string `json:"id" format:"uuid"`
	Path string `json:"path" doc:"Where the shop serves it, outside this API's base."`
}

func newPhoto(id string) Photo { return Photo{ID: id, Path: "/images/" + id} }

// PhotoInput adds a photo.
type PhotoInput struct {
	Data []byte `json:"data" doc:"A JPEG, PNG or WebP file in base64. The body's limit leaves room for 750 kB."`
	Main bool   `json:"main,omitempty" doc:"Whether it goes before the others."`
}

// Variant is one thing that can be bought.
type Variant struct {
	SKU          string            `json:"sku" example:"MUG"`
	Price        int64             `json:"price" example:"490" doc:"What is charged now, in minor units."`
	RegularPrice int64             `json:"regular_price" example:"490" doc:"What is charged outside a sale."`
	Sale         *Sale             `json:"sale,omitempty" doc:"Present if one is set, whether or not it is running."`
	Stock        *int64            `json:"stock" example:"12" doc:"Null if stock is not tracked."`
	Waiting      int64             `json:"waiting,omitempty" doc:"The units that orders wait for. They have the first claim on the stock, and leave it when they are shipped."`
	Weight       int64             `json:"weight" doc:"In grams."`
	Barcode      string            `json:"barcode"`
	Options      map[string]string `json:"options"`
	Content      catalogue.Content `json:"content,omitempty" example:"250 g" doc:"What a package holds. The storefront shows the price per kilogram, litre or metre from it."`
	PhotoID      string            `json:"photo_id,omitempty" format:"uuid" doc:"The one of its product's photos that shows it."`
}

// Sale is a lower price for some time.
type Sale struct {
	Price    int64     `json:"price" minimum:"0" maximum:"10000000000" doc:"It applies only while it is below the regular price. A new sale price above the regular price is refused."`
	StartsAt time.Time `json:"starts_at,omitzero"`
	EndsAt   time.Time `json:"ends_at,omitzero" doc:"The first moment at which it no longer applies."`
}

// SaleInput is a [Sale] in a request.
type SaleInput Sale

// NewSale converts a sale, if there is one.
func NewSale(s *catalogue.SalePrice) *Sale {
	return ifAny(s, func(s catalogue.SalePrice) Sale { return Sale{s.Price, s.During.From.UTC(), s.During.Until.UTC()} })
}

// Sale converts a sale to the catalogue's type.
func (s *Sale) Sale() *catalogue.SalePrice {
	return ifAny(s, func(s Sale) catalogue.SalePrice {
		return catalogue.SalePrice{Price: s.Price, During: calendar.Period{From: s.StartsAt, Until: s.EndsAt}.Tidy()}
	})
}

// NewProduct converts a product, with the prices of some time.
func NewProduct(p catalogue.Product, at time.Time) Product {
	return Product{
		Slug: p.Slug, Name: p.Name, Description: p.Description, VATRate: p.VATRate.String(), Published: p.Published, MaxPerOrder: p.MaxPerOrder,
		BackorderNote: p.Backorder, Photos: each(p.PhotoIDs, newPhoto), Translations: NewTranslations(p.Translations),
		Categories: p.CategoryNames(), Variants: each(p.Variants, func(v catalogue.Variant) Variant { return NewVariant(v, at) }),
	}
}

// NewVariant converts a variant, with the price of some time.
func NewVariant(v catalogue.Variant, at time.Time) Variant {
	if v.Options == nil {
		v.Options = map[string]string{}
	}
	return Variant{
		SKU: v.SKU, Price: v.Charged(at), RegularPrice: v.Price, Sale: NewSale(v.Sale),
		Stock: v.Stock, Waiting: v.Waiting, Weight: v.Weight, Barcode: v.Barcode, Options: v.Options, Content: v.Content, PhotoID: v.OwnPhotoID,
	}
}

// ProductInput creates or replaces a product.
type ProductInput struct {
	Name          string          `json:"name" maxLength:"200" example:"Mug"`
	Description   *string         `json:"description,omitempty" maxLength:"20000" doc:"Markdown. If omitted, it stays as it is."`
	VATRate       string          `json:"vat_rate" example:"22" doc:"A percentage below 100 with up to two decimals."`
	Published     *bool           `json:"published,omitempty" doc:"True if omitted."`
	MaxPerOrder   Nullable[int64] `json:"max_per_order,omitzero" minimum:"1" maximum:"100000" doc:"The most units, of all variants together, in one order from the storefront. Orders through the API are not bound. Null is no maximum. If omitted, it stays as it is."`
	BackorderNote *string         `json:"backorder_note,omitempty" maxLength:"200" doc:"If it is not empty, the product is sold beyond its stock, and buyers are told this about when it comes. If omitted, it stays as it is."`
	Categories    *[]string       `json:"categories,omitempty" maxItems:"20" doc:"By name; new ones are made. If omitted, they stay as they are."`
	Variants      []VariantInput  `json:"variants" minItems:"1" maxItems:"2048" doc:"Variants of this product that are not listed go off sale."`

	Translations map[string]TranslationInput `json:"translations,omitempty" doc:"By language: en or it. Each replaces that language's, and a language that is omitted stays as it is."`
}

// VariantInput is a variant within a [ProductInput]. What it omits stays as it is.
type VariantInput struct {
	SKU     string              `json:"sku" maxLength:"100" example:"MUG" doc:"Unique in the shop. Letter case counts."`
	Price   int64               `json:"price" minimum:"0" maximum:"10000000000" example:"490" doc:"The regular price, in minor units."`
	Sale    Nullable[SaleInput] `json:"sale,omitzero" doc:"Null ends it. If omitted, it stays as it is."`
	Stock   Nullable[int64]     `json:"stock,omitzero" minimum:"0" maximum:"1000000000" doc:"Null is untracked. If omitted, it stays as it is, and is untracked when new."`
	Weight  *int64              `json:"weight,omitempty" minimum:"0" maximum:"1000000000" doc:"In grams. If omitted, it stays as it is."`
	Barcode *string             `json:"barcode,omitempty" maxLength:"100" doc:"If omitted, it stays as it is."`
	Options *map[string]string  `json:"options,omitempty" maxProperties:"10" doc:"What tells the variant from its siblings, such as a colour. If omitted, they stay as they are."`
	Content *catalogue.Content  `json:"content,omitempty" example:"250 g" doc:"An amount in g, kg, ml, cl, l, cm, m or m2, such as \"6 x 330 ml\". Empty is none. If omitted, it stays as it is."`
}

func saleEdit(in Nullable[SaleInput]) check.Optional[*catalogue.SalePrice] {
	return check.Optional[*catalogue.SalePrice]{Set: in.present, Value: (*Sale)(in.value).Sale()}
}

const notARate = `must be a percentage below 100 with up to two decimals, such as "22" or "5.5"`

// Edit checks the input and converts it.
func (in ProductInput) Edit(slug string) (catalogue.ProductEdit, error) {
	rate, isRate := tax.ParseRate(in.VATRate)
	edit := catalogue.ProductEdit{
		Slug: slug, Name: check.Some(in.Name), Description: editOf(in.Description), VATRate: check.Some(rate),
		Published: check.Some(editOf(in.Published).Or(true)), Categories: editOf(in.Categories), Backorder: editOf(in.BackorderNote),
		Variants: each(in.Variants, func(v VariantInput) catalogue.VariantEdit {
			return catalogue.VariantEdit{
				SKU: v.SKU, Price: check.Some(v.Price), Sale: saleEdit(v.Sale), Stock: v.Stock.edit(),
				Weight: editOf(v.Weight), Barcode: editOf(v.Barcode), Options: editOf(v.Options), Content: editOf(v.Content),
			}
		}),
	}
	edit.MaxPerOrder = in.MaxPerOrder.orZero()
	edit.Translations = map[string]catalogue.TranslationEdit{}
	for language, t := range in.Translations {
		edit.Translations[language] = catalogue.TranslationEdit{Name: check.Some(t.Name), Description: check.Some(t.Description)}
	}
	invalid := edit.Check()
	if in.MaxPerOrder.value != nil && edit.MaxPerOrder.Value == 0 {
		invalid.Add("max_per_order", "must be at least 1, or null for no maximum")
	}
	if !isRate {
		invalid.Add("vat_rate", notARate)
	}
	return edit, invalid.Err()
}

// VariantPatch changes a variant.
type VariantPatch struct {
	Price *int64              `json:"price,omitempty" minimum:"0" maximum:"10000000000" doc:"The regular price, in minor units."`
	Sale  Nullable[SaleInput] `json:"sale,omitzero" doc:"Null ends it."`
	Stock Nullable[int64]     `json:"stock,omitzero" minimum:"0" maximum:"1000000000" doc:"Null is untracked."`
}

// Edit checks the patch and converts it.
func (in VariantPatch) Edit(sku string) (catalogue.VariantEdit, error) {
	edit := catalogue.VariantEdit{SKU: sku, Price: editOf(in.Price), Sale: saleEdit(in.Sale), Stock: in.Stock.edit()}
	return edit, edit.Check().Err()
}
