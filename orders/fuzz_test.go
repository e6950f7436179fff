package orders_test

import (
	"strconv"
	"testing"

	. "semel/internal/testkit"
	"semel/orders"
)

func FuzzKey(f *testing.F) {
	SeedFuzz(f, 300, "abc", `"a\"b\\c"`, orders.Stripe.ServiceID())
	f.Fuzz(func(t *testing.T, text string) {
		if key, ok := orders.ParseKey(text); ok {
			again, _ := orders.ParseKey(strconv.Quote(key))
			Equal(t, "the key, quoted and read again", again, key)
		}
	})
}

func FuzzAmountAndRate(f *testing.F) {
	SeedFuzz(f, 500, "1.234,56", "€ 19.60", "(5.00)", "1'000", "5,5 %")
	f.Fuzz(func(t *testing.T, text string) {
		if amount, err := orders.NewTypedAmount(text, "EUR").MinorUnits(","); err == nil && max(amount, -amount) <= orders.MaxTotal {
			Equal(t, "the amount, spelled and read again", Must(orders.NewTypedAmount(Must(orders.PlainAmount(amount, "EUR", ",")), "EUR").MinorUnits("")), amount)
		}
		if rate, ok := orders.ParseTypedRate(text); ok {
			again, _ := orders.ParseRate(rate.String())
			Equal(t, "the rate, spelled and read again", again, rate)
		}
	})
}

func FuzzBilling(f *testing.F) {
	SeedFuzz(f, 300, "IT 01234567897", "rssmra80a01h501u", "DE123456789")
	f.Fuzz(func(t *testing.T, text string) {
		for _, billing := range []orders.Billing{{Name: "A", VATID: text}, {Name: "A", TaxCode: text}} {
			if tidied := Details().WithBilling(billing); tidied.Check() == nil {
				Equal(t, "tidied twice", tidied.WithBilling(tidied.Billing), tidied)
			}
		}
	})
}
