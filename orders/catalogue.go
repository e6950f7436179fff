package orders

import (
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"
)

// Product is a page of the catalogue. What is bought is one of its variants.
type Product struct {
	Slug        string
	Name        string
	Description string
	VATRate     Rate
	ImageID     string // empty if it has no picture
	Variants    []Variant
}

// Variant is one thing that can be bought.
type Variant struct {
	SKU     string
	Price   int64
	Stock   *int64 // nil is untracked: it never runs out
	Options map[string]string
}

// Image is a product's picture.
type Image struct {
	MediaType string
	Content   []byte
}

// Label tells a variant from its siblings, as in "Blu, 250 ml".
func (v Variant) Label() string {
	values := make([]string, 0, len(v.Options))
	for _, name := range slices.Sorted(maps.Keys(v.Options)) {
		values = append(values, v.Options[name])
	}
	return strings.Join(values, ", ")
}

// Covers reports whether the stock is enough for a quantity.
func (v Variant) Covers(quantity int64) bool {
	return v.Stock == nil || *v.Stock >= quantity
}

// SoldOut reports whether no variant can be had.
func (p Product) SoldOut() bool {
	return !slices.ContainsFunc(p.Variants, func(v Variant) bool { return v.Covers(1) })
}

// PriceRange returns the lowest and the highest price among the variants.
func (p Product) PriceRange() (lowest, highest int64) {
	lowest = MaxPrice
	for _, variant := range p.Variants {
		lowest, highest = min(lowest, variant.Price), max(highest, variant.Price)
	}
	return lowest, highest
}

// Offer is a variant on sale, with what it takes from its product.
type Offer struct {
	Variant

	ProductSlug string
	ProductName string
	VATRate     Rate
	ImageID     string
}

// Line prices a quantity of the offer.
func (o Offer) Line(quantity int64) Line {
	name := o.ProductName
	if label := o.Label(); label != "" {
		name += " (" + label + ")"
	}
	return Line{SKU: o.SKU, Name: name, Quantity: quantity, UnitPrice: o.Price, VATRate: o.VATRate}
}

// Edit is a value that a request may set or leave as it is.
type Edit[T any] struct {
	Set   bool
	Value T
}

// To returns the edit that sets a value.
func To[T any](value T) Edit[T] { return Edit[T]{Set: true, Value: value} }

// Or returns the edit's value, or the current one if the edit sets none.
func (e Edit[T]) Or(current T) T {
	if e.Set {
		return e.Value
	}
	return current
}

// ProductEdit creates or replaces a product. Variants that it does not list go off sale.
type ProductEdit struct {
	Slug        string
	Name        string
	Description Edit[string]
	VATRate     Rate
	Image       *Image // nil keeps the picture
	Variants    []VariantEdit
}

// VariantEdit changes one variant.
type VariantEdit struct {
	SKU     string
	Price   Edit[int64]
	Stock   Edit[*int64]
	Options Edit[map[string]string]
}

// Apply returns the variant as the edit leaves it.
func (e VariantEdit) Apply(v Variant) Variant {
	return Variant{SKU: e.SKU, Price: e.Price.Or(v.Price), Stock: e.Stock.Or(v.Stock), Options: e.Options.Or(v.Options)}
}

var slugPattern = regexp.MustCompile(`^[a-z0-9][a-z0-9._-]*$`)

// Check lists the edit's malformed fields.
func (e ProductEdit) Check() (invalid Invalid) {
	if invalid.line("slug", e.Slug, maxCodeLength) && !slugPattern.MatchString(e.Slug) {
		invalid.Add("slug", "must start with a lower-case letter or digit, and hold only those, dots, hyphens and underscores")
	}
	invalid.line("name", e.Name, maxNameLength)
	invalid.paragraphs("description", e.Description.Value, maxDescriptionLength)
	invalid.count("variants", len(e.Variants), 1, maxVariants)

	listed := map[string]bool{}
	for i, variant := range e.Variants {
		mistakes := variant.Check()
		if listed[variant.SKU] {
			mistakes.Add("sku", "is listed twice")
		}
		listed[variant.SKU] = true
		invalid.withinItem("variants", i, mistakes)
	}
	return invalid
}

// Check lists the edit's malformed fields.
func (e VariantEdit) Check() (invalid Invalid) {
	invalid.sku(e.SKU)
	invalid.between("price", e.Price.Value, 0, MaxPrice)
	if stock := e.Stock.Value; stock != nil {
		invalid.between("stock", *stock, 0, MaxStock)
	}
	invalid.count("options", len(e.Options.Value), 0, maxOptions)
	for _, name := range slices.Sorted(maps.Keys(e.Options.Value)) {
		if invalid.line("options", name, maxCodeLength) {
			invalid.line("options."+name, e.Options.Value[name], maxCodeLength)
		}
	}
	return invalid
}

func (v *Invalid) sku(sku string) {
	if v.line("sku", sku, maxCodeLength) && sku != strings.TrimSpace(sku) {
		v.Add("sku", "must not start or end with a space")
	}
}

// SKUNotOnSale refuses to sell something that is not in the catalogue.
func SKUNotOnSale(sku string) *Refusal {
	return &Refusal{Code: UnknownSKU, SKU: sku, Detail: fmt.Sprintf("Nothing is on sale under the SKU %q.", sku)}
}

// SKUBelongsTo refuses to give one SKU to two products.
func SKUBelongsTo(sku, slug string) *Refusal {
	return &Refusal{
		Code: SKUTaken, SKU: sku,
		Detail: fmt.Sprintf("The SKU %q belongs to the product %q. Take it out of that product first.", sku, slug),
	}
}
