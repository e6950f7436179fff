package catalogue_test

import (
	"slices"
	"testing"

	. "semel/internal/testkit"
	"semel/orders/catalogue"
	"semel/orders/check"
	"semel/orders/tax"
)

func TestCountsAreRefusedJustPastTheirLimits(t *testing.T) {
	t.Parallel()
	for limit, checkCount := range map[int]func(int) error{
		20: catalogue.CheckPhotoCount, 50: catalogue.CheckShippingMethodCount, 2048: catalogue.CheckVariantCount,
	} {
		OK(t, checkCount(limit))
		Equal(t, "one more", CodeOf(checkCount(limit+1)), check.LimitReached)
	}
	OK(t, catalogue.CheckVariantRemovable("MUG", 2))
	Equal(t, "removing the only variant", CodeOf(catalogue.CheckVariantRemovable("MUG", 1)), check.LastVariant)
}

func TestASKUIsMadeOfTheSlugAndTheOptions(t *testing.T) {
	t.Parallel()
	taken := func(sku string) (bool, error) { return slices.Contains([]string{"MUG", "MUG-2"}, sku), nil }
	Equal(t, "with options", Must(catalogue.FreeSKU("mug", map[string]string{"Size": "L", "Colour": "Blù"}, taken)), "MUG-BLU-L")
	Equal(t, "taken twice", Must(catalogue.FreeSKU("mug", nil, taken)), "MUG-3")
}

func TestTheSuggestedVATRate(t *testing.T) {
	t.Parallel()
	Equal(t, "in Italy", catalogue.SuggestedVATRate("IT", []tax.Rate{10_00}), check.Some[tax.Rate](22_00))
	Equal(t, "elsewhere", catalogue.SuggestedVATRate("DE", []tax.Rate{19_00, 7_00}), check.Some[tax.Rate](19_00))
	Equal(t, "elsewhere, without products", catalogue.SuggestedVATRate("DE", nil).Set, false)
}
