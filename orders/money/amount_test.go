package money_test

import (
	"errors"
	"testing"

	. "semel/internal/testkit"
	"semel/orders/check"
	"semel/orders/money"
	"semel/orders/tax"
)

func TestAmountsAreReadAsPeopleWriteThem(t *testing.T) {
	t.Parallel()
	for text, want := range map[string]int64{
		"19.60": 1960, "19,6": 1960, "19": 1900, "0": 0, ",5": 50, "1.234,56": 123456, "1,234.56": 123456, "1\u202f234,56 €": 123456,
		"1'234.56": 123456, "eur 1.234.567": 123456700, "19.600000000000001": 1960, "19.599999999999998": 1960, "0,125": 13, "1234.567": 123457,
		"-5,00": -500, "(€5.00)": -500, "5,00-": -500, "−5": -500, "+5": 500,
	} {
		Equal(t, text, Must(money.NewTypedAmount(text, "EUR").MinorUnits("")), want)
	}
	for _, text := range []string{"", "€", "-", ".", "ten", "$5", "1,2,3", "12.34,5.6", "1e3", "12,34.56", "1234567890123456", "12 EUR 50x"} {
		_, err := money.NewTypedAmount(text, "EUR").MinorUnits(",")
		Equal(t, text+" is no amount", errors.Is(err, money.ErrNotAnAmount), true)
	}
	both := money.NewTypedAmount("1.234", "EUR")
	_, err := both.MinorUnits("")
	Equal(t, "1.234 is ambiguous", errors.Is(err, money.ErrAmbiguousAmount), true)
	Equal(t, "1.234, once the mark is known", []int64{Must(both.MinorUnits(",")), Must(both.MinorUnits("."))}, []int64{123400, 123})
}

func FuzzAmountAndRate(f *testing.F) {
	SeedFuzz(f, 500, "1.234,56", "€ 19.60", "(5.00)", "1'000", "5,5 %")
	f.Fuzz(func(t *testing.T, text string) {
		if amount, err := money.NewTypedAmount(text, "EUR").MinorUnits(","); err == nil && max(amount, -amount) <= check.MaxTotal {
			spelled := Must(money.PlainAmount(amount, "EUR", ","))
			Equal(t, "the amount, spelled and read again", Must(money.NewTypedAmount(spelled, "EUR").MinorUnits("")), amount)
		}
		if rate, ok := tax.ParseTypedRate(text); ok {
			again, _ := tax.ParseRate(rate.String())
			Equal(t, "the rate, spelled and read again", again, rate)
		}
	})
}
