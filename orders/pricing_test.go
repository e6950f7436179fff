package orders_test

import (
	"errors"
	"flag"
	"math/big"
	"os"
	"slices"
	"testing"

	"pgregory.net/rapid"

	. "semel/internal/testkit"
	"semel/orders"
)

func TestMain(m *testing.M) {
	// The command line, which is parsed later, can choose another seed.
	if err := flag.Set("rapid.seed", "1"); err != nil {
		panic(err)
	}
	os.Exit(m.Run())
}

var (
	gross = orders.Settings{Currency: "EUR", PricesIncludeVAT: true}
	net   = orders.Settings{Currency: "EUR"}
)

func line(quantity, price int64, rate orders.Rate) orders.Line {
	return orders.Line{Quantity: quantity, UnitPrice: price, VATRate: rate}
}

func codeOf(err error) orders.Code {
	if refusal, ok := errors.AsType[*orders.Refusal](err); ok {
		return refusal.Code
	}
	return ""
}

func TestVATIsRoundedOncePerRate(t *testing.T) {
	t.Parallel()
	for name, c := range map[string]struct {
		settings orders.Settings
		lines    []orders.Line
		vat      []orders.VAT
		total    int64
	}{
		"gross is not rebuilt from a rounded net": {gross, []orders.Line{line(4, 490, 22_00)}, []orders.VAT{{22_00, 1607, 353}}, 1960},
		"rounded pieces are not added up":         {net, slices.Repeat([]orders.Line{line(1, 103, 22_00)}, 10), []orders.VAT{{22_00, 1030, 227}}, 1257},
		"half a cent of tax goes up":              {net, []orders.Line{line(1, 25, 22_00)}, []orders.VAT{{22_00, 25, 6}}, 31},
		"half a cent of net goes up":              {gross, []orders.Line{line(1, 13, 4_00)}, []orders.VAT{{4_00, 13, 0}}, 13},
		"nothing to pay":                          {gross, []orders.Line{line(3, 0, 22_00)}, []orders.VAT{{22_00, 0, 0}}, 0},
		"the highest rate comes first": {
			gross, []orders.Line{line(1, 5500, 10_00), line(1, 100, 0), line(1, 6100, 22_00)},
			[]orders.VAT{{22_00, 5000, 1100}, {10_00, 5000, 500}, {0, 100, 0}}, 11700,
		},
	} {
		bill := Must(orders.Price(c.settings, c.lines))
		Equal(t, name+": VAT", bill.VAT, c.vat)
		Equal(t, name+": total", bill.Total, c.total)
	}
}

// Exact fractions are the oracle, so an overflow would show too.
func TestEveryBillIsWithinHalfACentOfTheExactOne(t *testing.T) {
	t.Parallel()
	lines := rapid.SliceOfN(rapid.Custom(func(t *rapid.T) orders.Line {
		return line(rapid.Int64Range(1, 100).Draw(t, "quantity"), rapid.Int64Range(0, orders.MaxPrice).Draw(t, "price"),
			rapid.SampledFrom([]orders.Rate{0, 4_00, 5_50, 22_00, 99_99}).Draw(t, "rate"))
	}), 1, 10)
	rapid.Check(t, func(t *rapid.T) {
		bill := Must(orders.Price(rapid.SampledFrom([]orders.Settings{gross, net}).Draw(t, "settings"), lines.Draw(t, "lines")))
		listed := map[orders.Rate]int64{}
		for _, l := range bill.Lines {
			listed[l.VATRate] += l.Total()
		}
		var total int64
		for _, vat := range bill.VAT {
			total += vat.Net + vat.Tax
			kept, rounded, factor := vat.Net, vat.Tax, big.NewRat(int64(vat.Rate), 100_00)
			if bill.PricesIncludeVAT {
				kept, rounded, factor = vat.Net+vat.Tax, vat.Net, big.NewRat(100_00, int64(100_00+vat.Rate))
			}
			excess := new(big.Rat).Sub(big.NewRat(rounded, 1), factor.Mul(factor, big.NewRat(listed[vat.Rate], 1)))
			if kept != listed[vat.Rate] || excess.Cmp(big.NewRat(1, 2)) > 0 || excess.Cmp(big.NewRat(-1, 2)) <= 0 {
				t.Fatalf("%+v for listed prices of %d", vat, listed[vat.Rate])
			}
		}
		if total != bill.Total || len(bill.VAT) != len(listed) {
			t.Fatalf("%+v does not add up", bill)
		}
	})
}

func TestTheLargestLinesAreRefusedRatherThanOverflowing(t *testing.T) {
	t.Parallel()
	_, err := orders.Price(net, slices.Repeat([]orders.Line{line(orders.MaxQuantity, orders.MaxPrice, 99_99)}, orders.MaxLines))
	Equal(t, "refusal", codeOf(err), orders.TotalTooLarge)
}

func TestRatesAreDecimalText(t *testing.T) {
	t.Parallel()
	for text, want := range map[string]string{"22": "22", "5.5": "5.5", "5.50": "5.5", "22.000": "22", "0": "0", "10": "10", "2.05": "2.05", "04": "4"} {
		rate, ok := orders.ParseRate(text)
		Equal(t, text+" is a rate", ok, true)
		Equal(t, text, rate.String(), want)
	}
	for _, text := range []string{"", "-1", "100", "22%", "5,5", "5.", ".5", "5.555", "1e1", " 22", "22\n"} {
		_, ok := orders.ParseRate(text)
		Equal(t, text+" is a rate", ok, false)
	}
}
