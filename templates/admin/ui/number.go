package ui

import (
	"strconv"
	"strings"
	"time"

	"semel/orders/calendar"
	"semel/orders/check"
	"semel/orders/money"
	"semel/orders/tax"
	"semel/templates/locale"
)

// The fields in this file spell numbers and days as the handlers read them.

// AmountField is a field for money in the shop's currency.
func (f Frame) AmountField(name string, minorUnits int64) Field {
	text, _ := money.PlainAmount(minorUnits, f.Shop.Currency, f.DecimalMark()) // The shop's currency is a known one.
	return Field{Name: name, Value: text, InputMode: "decimal", Unit: f.Shop.Currency, Half: true}
}

// WeightField is an optional field for a weight, shown in kilograms.
func (f Frame) WeightField(name string, grams int64) Field {
	kilograms := strconv.FormatFloat(float64(grams)/1000, 'f', -1, 64)
	return Field{Name: name, Value: f.decimal(kilograms), InputMode: "decimal", Unit: "kg", Half: true}.OrEmpty(grams == 0)
}

// RateField is a field for a percentage.
func (f Frame) RateField(name string, rate check.Optional[tax.Rate]) Field {
	return Field{Name: name, Value: f.decimal(rate.Value.String()), InputMode: "decimal", Unit: "%", Half: true}.Blank(!rate.Set)
}

// CountField is a field for a whole number.
func CountField(name string, count int64) Field {
	return Field{Name: name, Value: strconv.FormatInt(count, 10), InputMode: "numeric", Half: true}
}

func (f Frame) decimal(number string) string { return strings.Replace(number, ".", f.DecimalMark(), 1) }

// Blank empties a field if a condition holds.
func (in Field) Blank(isBlank bool) Field {
	if isBlank {
		in.Value = ""
	}
	return in
}

// OrEmpty is [Field.Blank] that also makes the field optional.
func (in Field) OrEmpty(isEmpty bool) Field {
	in.Optional = true
	return in.Blank(isEmpty)
}

// As gives a field the messages of another name.
func (in Field) As(label string) Field {
	in.Label = label
	return in
}

// periodFields are a period's first and last day.
func (f Frame) periodFields(p calendar.Period) (from, to Field) {
	day := func(name string, at time.Time, isOpen bool) Field {
		return Field{Name: name, Value: at.In(f.Zone).Format(time.DateOnly), InputType: "date", Half: true}.OrEmpty(isOpen)
	}
	return day("from", p.From, p.From.IsZero()), day("to", p.Until.Add(-time.Millisecond), p.Until.IsZero())
}

// Days words a period, or returns "" if it has no ends.
func (f Frame) Days(p calendar.Period) string {
	var words []string
	if !p.From.IsZero() {
		words = append(words, f.With("list.from", locale.Args{"Day": f.DayOf(p.From)}))
	}
	if !p.Until.IsZero() {
		words = append(words, f.With("list.until", locale.Args{"Day": f.DayOf(p.Until.Add(-time.Millisecond))}))
	}
	return strings.Join(words, " ")
}

// RowSuffix ends the names of the fields in one of the repeated rows of a form.
func RowSuffix(row int) string { return "-" + strconv.Itoa(row) }
