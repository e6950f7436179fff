package tax_test

import (
	"testing"

	. "semel/internal/testkit"
	"semel/orders/tax"
)

func TestRatesAreDecimalText(t *testing.T) {
	t.Parallel()
	shortest := map[string]string{"22": "22", "5.5": "5.5", "5.50": "5.5", "22.000": "22", "0": "0", "10": "10", "2.05": "2.05", "04": "4"}
	for text, want := range shortest {
		rate, ok := tax.ParseRate(text)
		Equal(t, text+" is a rate", ok, true)
		Equal(t, text, rate.String(), want)
	}
	for _, text := range []string{"", "-1", "100", "22%", "5,5", "5.", ".5", "5.555", "1e1", " 22", "22\n"} {
		_, ok := tax.ParseRate(text)
		Equal(t, text+" is a rate", ok, false)
	}
}
