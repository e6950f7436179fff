package orders

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"
)

// Variant is one thing that can be bought.
type Variant struct {
	Prices

	SKU        string
	PriorPrice int64  // the lowest in the 30 days before its sale began; 0 if it had none
	Stock      *int64 // nil is untracked: it never runs out
	Weight     int64  // in grams
	Barcode    string
	Options    map[string]string
}

// Label tells a variant from its siblings, as in "Blu, 250 ml".
func (v Variant) Label() string {
	values := make([]string, 0, len(v.Options))
	for _, name := range slices.Sorted(maps.Keys(v.Options)) {
		values = append(values, v.Options[name])
	}
	return strings.Join(values, ", ")
}

// Same reports whether nothing that an edit can set differs.
func (v Variant) Same(other Variant) bool {
	return v.Equal(other.Prices) && (v.Stock == nil) == (other.Stock == nil) && v.Units() == other.Units() &&
		v.Weight == other.Weight && v.Barcode == other.Barcode && maps.Equal(v.Options, other.Options)
}

// Covers reports whether the stock is enough for a quantity.
func (v Variant) Covers(quantity int64) bool {
	return v.Stock == nil || *v.Stock >= quantity
}

// Offer is a variant, with what it takes from its product.
type Offer struct {
	Variant

	ProductSlug string
	ProductName string
	VATRate     Rate
	Published   bool
	PhotoID     string
}

// Name is the product's, with the variant's label.
func (o Offer) Name() string {
	if label := o.Label(); label != "" {
		return o.ProductName + " (" + label + ")"
	}
	return o.ProductName
}

// Line prices a quantity of the offer.
func (o Offer) Line(quantity int64, at time.Time) Line {
	return Line{SKU: o.SKU, Name: o.Name(), Quantity: quantity, UnitPrice: o.Charged(at), VATRate: o.VATRate}
}

// VariantEdit changes one variant.
type VariantEdit struct {
	SKU     string
	Price   Edit[int64]
	Sale    Edit[*Sale]
	Stock   Edit[*int64]
	Weight  Edit[int64]
	Barcode Edit[string]
	Options Edit[map[string]string]
}

// Apply returns the variant as the edit leaves it.
func (e VariantEdit) Apply(v Variant) Variant {
	v.SKU, v.Price, v.Sale, v.Stock = e.SKU, e.Price.Or(v.Price), e.Sale.Or(v.Sale), e.Stock.Or(v.Stock)
	v.Weight, v.Barcode, v.Options = e.Weight.Or(v.Weight), e.Barcode.Or(v.Barcode), e.Options.Or(v.Options)
	return v
}

// Check lists the edit's malformed fields.
func (e VariantEdit) Check() (invalid Invalid) {
	invalid.sku(e.SKU)
	invalid.between("price", e.Price.Value, 0, MaxPrice)
	if sale := e.Sale.Value; sale != nil {
		var mistakes Invalid
		mistakes.between("price", sale.Price, 0, MaxPrice)
		mistakes.period(sale.During)
		invalid.within("sale", mistakes)
	}
	if stock := e.Stock.Value; stock != nil {
		invalid.between("stock", *stock, 0, MaxStock)
	}
	invalid.between("weight", e.Weight.Value, 0, MaxWeight)
	invalid.optionalLine("barcode", e.Barcode.Value, maxCodeLength)
	invalid.count("options", len(e.Options.Value), 0, MaxOptions)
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
