package catalogue_test

import (
	"testing"

	. "semel/internal/testkit"
	"semel/orders/catalogue"
	"semel/orders/check"
)

func TestAVariantMayNotComeToLookLikeAnother(t *testing.T) {
	t.Parallel()
	size := func(value string) map[string]string { return map[string]string{"Size": value} }
	product := catalogue.Product{Variants: []catalogue.Variant{
		{SKU: "S", Options: size("S")}, {SKU: "M", Options: size("M")}, {SKU: "TWIN", Options: size("M")},
	}}
	for _, c := range []struct {
		name, sku string
		options   map[string]string
		want      check.Code
	}{
		{"a new size", "L", size("L"), ""},
		{"a new twin", "L", size("s"), check.SameOptions},
		{"the same label under another name", "L", map[string]string{"Taglia": "S"}, check.SameOptions},
		{"an edit into a twin", "S", size("M"), check.SameOptions},
		{"a stored twin as it is", "TWIN", size("M"), ""},
		{"a stored twin mended", "TWIN", size("L"), ""},
	} {
		Equal(t, c.name, CodeOf(product.CheckDistinct(catalogue.VariantEdit{SKU: c.sku, Options: check.Some(c.options)})), c.want)
	}
}
