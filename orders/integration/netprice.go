package integration

import (
	"cmp"
	"math/big"
	"slices"

	"github.com/bojanz/currency"

	"semel/orders"
	"semel/orders/tax"
)

// The SKUs of the lines that stand for shipping and discounts in an ERP.
const (
	ShippingSKU = "SHIPPING"
	DiscountSKU = "DISCOUNT"
)

// WithChargesAsLines returns the bill with a line for each rate's share of the shipping and of the discount.
func WithChargesAsLines(b orders.Bill) orders.Bill {
	b.Lines = slices.Clone(b.Lines)
	for _, vat := range b.VAT {
		for _, line := range []orders.Line{{SKU: ShippingSKU, UnitPrice: vat.Shipping}, {SKU: DiscountSKU, UnitPrice: -vat.Discount}} {
			line.Quantity = 1
			line.VATRate = vat.Rate
			if line.UnitPrice != 0 {
				b.Lines = append(b.Lines, line)
			}
		}
	}
	return b
}

// ERPPrices returns each line's unit price for an ERP, as decimal text in major
// units. The taxes are those that the lines' rates are mapped to.
//
// An ERP rounds each line's net, and taxes their unrounded sum. So the plain net
// prices reach the bill's total if the rounded lines add up to its net; where
// they do not, single lines are moved by less than a minor unit until they do.
func ERPPrices(b orders.Bill, taxes map[tax.Rate]ERPTax, decimals int) []string {
	digits, _ := currency.GetDigits(b.Currency)
	minorUnit := new(big.Rat).SetFrac(big.NewInt(1), new(big.Int).Exp(big.NewInt(10), big.NewInt(int64(digits)), nil))
	prices := make([]string, len(b.Lines))
	for _, vat := range b.VAT {
		var positions []int
		var amounts []*big.Rat
		for i, line := range b.Lines {
			if line.VATRate == vat.Rate {
				positions = append(positions, i)
				amounts = append(amounts, amountForERP(b, line, taxes[vat.Rate]))
			}
		}
		if !taxes[vat.Rate].Included {
			roundTowards(vat.Net, amounts)
		}
		for k, i := range positions {
			price := amounts[k].Mul(amounts[k], minorUnit)
			prices[i] = price.Quo(price, big.NewRat(b.Lines[i].Quantity, 1)).FloatString(decimals)
		}
	}
	return prices
}

// amountForERP is a line's exact amount in minor units: gross if the tax is taken out of it, else net.
func amountForERP(b orders.Bill, line orders.Line, erpTax ERPTax) *big.Rat {
	amount, factor := big.NewRat(line.Total(), 1), big.NewRat(int64(tax.HundredPercent+line.VATRate), int64(tax.HundredPercent))
	switch {
	case b.PricesIncludeVAT == erpTax.Included:
		return amount
	case erpTax.Included:
		return amount.Mul(amount, factor)
	default:
		return amount.Quo(amount, factor)
	}
}

// roundTowards adjusts amounts, keeping their sum, until their rounded values add up to the target. The target is their rounded sum.
func roundTowards(target int64, amounts []*big.Rat) {
	type share struct {
		amount *big.Rat
		whole  int64
		rest   *big.Rat // from -1/2 to 1/2
	}
	var shares []share
	var nearTie bool
	gap, allRests := target, big.NewRat(-target, 1)
	for _, amount := range amounts {
		if amount.Sign() == 0 {
			continue // What is free stays free.
		}
		raised := new(big.Rat).Add(amount, big.NewRat(1, 2))
		s := share{amount: amount, whole: new(big.Int).Div(raised.Num(), raised.Denom()).Int64()}
		s.rest = new(big.Rat).Sub(amount, big.NewRat(s.whole, 1))
		// The last decimal of a price, or another rule for halves, could tip such a line over.
		nearTie = nearTie || new(big.Rat).Abs(s.rest).Cmp(big.NewRat(2, 5)) > 0
		shares = append(shares, s)
		gap -= s.whole
		allRests.Add(allRests, amount)
	}
	if gap == 0 && !nearTie {
		return
	}
	step := int64(cmp.Compare(gap, 0))
	slices.SortStableFunc(shares, func(a, b share) int { return int(step) * b.rest.Cmp(a.rest) })
	evenRest := allRests.Quo(allRests, big.NewRat(int64(len(shares)), 1))
	for _, s := range shares {
		if gap != 0 {
			s.whole += step
			gap -= step
		}
		if sign := s.amount.Sign(); s.amount.Add(big.NewRat(s.whole, 1), evenRest).Sign() != sign {
			s.amount.SetInt64(0)
		}
	}
}

// Tolerance is by how many minor units a destination's total for an order of some
// lines may differ without being a mismatch. An ERP may round the tax of each line.
func (k DestinationKind) Tolerance(lines int64) int64 {
	if k.IsERP() {
		return lines
	}
	return 0
}
