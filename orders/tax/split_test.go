package tax_test

import (
	"fmt"
	"testing"

	. "semel/internal/testkit"
	"semel/orders/tax"
)

func TestEachOfManySharesHasItsOwnVATToTheCent(t *testing.T) {
	t.Parallel()
	const rate, shares tax.Rate = 22_00, 7
	for price := int64(1); price < 30_00; price++ {
		whole := price * int64(shares)
		left := tax.Split{{Rate: rate, Net: rate.Net(whole), Tax: whole - rate.Net(whole)}}
		for range shares {
			share := left.Share(price)
			off := rate.Gross(share[0].Net) - price
			Equal(t, fmt.Sprint(share, " is right to the cent"), share[0].Net+share[0].Tax == price && off*off <= 1, true)
			left = left.Minus(share)
		}
		Equal(t, "what is left", left, nil)
	}
}
