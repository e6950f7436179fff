package orders_test

import (
	"flag"
	"os"
	"testing"

	"semel/orders/merchant"
	"semel/orders/tax"
)

func TestMain(m *testing.M) {
	// The command line, which is parsed later, can choose another seed.
	if err := flag.Set("rapid.seed", "1"); err != nil {
		panic(err)
	}
	os.Exit(m.Run())
}

var (
	gross = merchant.Settings{Currency: "EUR", PricesIncludeVAT: true}
	net   = merchant.Settings{Currency: "EUR"}
)

func vatOf(rate tax.Rate, net, vat int64) tax.VAT {
	return tax.VAT{Rate: rate, Net: net, Tax: vat}
}
