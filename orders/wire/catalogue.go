package wire

import "semel/orders"

// Product is a product with its variants on sale.
type Product struct {
	Slug        string    `json:"slug" example:"mug"`
	Name        string    `json:"name" example:"Mug"`
	Description string    `json:"description"`
	VATRate     string    `json:"vat_rate" example:"22"`
	Variants    []Variant `json:"variants"`
}

// Variant is one thing that can be bought.
type Variant struct {
	SKU     string            `json:"sku" example:"MUG"`
	Price   int64             `json:"price" example:"490" doc:"What is charged now, in minor units."`
	Stock   *int64            `json:"stock" example:"12" doc:"Null if stock is not tracked."`
	Options map[string]string `json:"options"`
}

// NewProduct converts a product.
func NewProduct(p orders.Product) Product {
	return Product{
		Slug: p.Slug, Name: p.Name, Description: p.Description,
		VATRate: p.VATRate.String(), Variants: each(p.Variants, NewVariant),
	}
}

// NewVariant converts a variant.
func NewVariant(v orders.Variant) Variant {
	if v.Options == nil {
		v.Options = map[string]string{}
	}
	return Variant(v)
}

// ProductInput creates or replaces a product.
type ProductInput struct {
	Name        string         `json:"name" maxLength:"200" example:"Mug"`
	Description *string        `json:"description,omitempty" maxLength:"20000" doc:"Plain text. If omitted, it stays as it is."`
	VATRate     string         `json:"vat_rate" example:"22" doc:"A percentage below 100 with up to two decimals."`
	Variants    []VariantInput `json:"variants" minItems:"1" maxItems:"2048" doc:"Variants of this product that are not listed go off sale."`
}

// VariantInput is a variant within a [ProductInput].
type VariantInput struct {
	SKU     string             `json:"sku" maxLength:"100" example:"MUG" doc:"Unique in the shop. Letter case counts."`
	Price   int64              `json:"price" minimum:"0" maximum:"10000000000" example:"490" doc:"In minor units."`
	Stock   Nullable[int64]    `json:"stock,omitzero" minimum:"0" maximum:"1000000000" doc:"Null is untracked. If omitted, it stays as it is, and is untracked when new."`
	Options *map[string]string `json:"options,omitempty" maxProperties:"10" doc:"What tells the variant from its siblings, such as a colour. If omitted, they stay as they are."`
}

// Edit checks the input and converts it.
func (in ProductInput) Edit(slug string) (orders.ProductEdit, error) {
	rate, isRate := orders.ParseRate(in.VATRate)
	edit := orders.ProductEdit{
		Slug: slug, Name: in.Name, Description: editOf(in.Description), VATRate: rate,
		Variants: each(in.Variants, func(v VariantInput) orders.VariantEdit {
			return orders.VariantEdit{SKU: v.SKU, Price: orders.To(v.Price), Stock: v.Stock.edit(), Options: editOf(v.Options)}
		}),
	}
	invalid := edit.Check()
	if !isRate {
		invalid.Add("vat_rate", `must be a percentage below 100 with up to two decimals, such as "22" or "5.5"`)
	}
	return edit, invalid.Err()
}

// VariantPatch changes a variant.
type VariantPatch struct {
	Price *int64          `json:"price,omitempty" minimum:"0" maximum:"10000000000" doc:"In minor units."`
	Stock Nullable[int64] `json:"stock,omitzero" minimum:"0" maximum:"1000000000" doc:"Null is untracked."`
}

// Edit checks the patch and converts it.
func (in VariantPatch) Edit(sku string) (orders.VariantEdit, error) {
	edit := orders.VariantEdit{SKU: sku, Price: editOf(in.Price), Stock: in.Stock.edit()}
	return edit, edit.Check().Err()
}
