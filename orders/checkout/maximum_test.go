package checkout_test

import (
	"fmt"
	"testing"

	. "semel/internal/testkit"
	"semel/orders"
	"semel/orders/catalogue"
	"semel/orders/checkout"
)

func TestAMaximumCountsAllOfAProductsVariants(t *testing.T) {
	t.Parallel()
	shirt := catalogue.Offer{ProductSlug: "shirt", MaxPerOrder: 3}
	var review checkout.Review
	review.Offers = map[string]catalogue.Offer{"S": shirt, "M": shirt, "CAP": {ProductSlug: "cap"}}
	for quantities, want := range map[[3]int64]bool{{3, 0, 99}: true, {2, 1, 1}: true, {4, 0, 0}: false, {2, 2, 0}: false} {
		review.Cart.Items = []orders.Item{
			{SKU: "S", Quantity: quantities[0]}, {SKU: "M", Quantity: quantities[1]}, {SKU: "CAP", Quantity: quantities[2]},
		}
		Equal(t, fmt.Sprint(quantities), review.Available(), want)
	}
}
