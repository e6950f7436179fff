package admin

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

// These make the fields of numbers and days, spelled as the handlers read them.

func (f Frame) amountField(name string, minorUnits int64) field {
	text, _ := money.PlainAmount(minorUnits, f.Shop.Currency, f.DecimalMark()) // The shop's currency is a known one.
	return field{name: name, value: text, inputMode: "decimal", unit: f.Shop.Currency, half: true}
}

func (f Frame) weightField(name string, grams int64) field {
	return field{name: name, value: f.decimal(strconv.FormatFloat(float64(grams)/1000, 'f', -1, 64)), inputMode: "decimal", unit: "kg", half: true}.orEmpty(grams == 0)
}

func (f Frame) rateField(name string, rate check.Optional[tax.Rate]) field {
	return field{name: name, value: f.decimal(rate.Value.String()), inputMode: "decimal", unit: "%", half: true}.blank(!rate.Set)
}

func countField(name string, count int64) field {
	return field{name: name, value: strconv.FormatInt(count, 10), inputMode: "numeric", half: true}
}

func (f Frame) decimal(number string) string { return strings.Replace(number, ".", f.DecimalMark(), 1) }

// blank empties a field.
func (in field) blank(isBlank bool) field {
	if isBlank {
		in.value = ""
	}
	return in
}

// orEmpty is [field.blank] for a field that may stay so.
func (in field) orEmpty(isEmpty bool) field {
	in.optional = true
	return in.blank(isEmpty)
}

// as gives a field the messages of another name.
func (in field) as(label string) field {
	in.label = label
	return in
}

// periodFields are a period's first and last day.
func (f Frame) periodFields(p calendar.Period) (from, to field) {
	day := func(name string, at time.Time, isOpen bool) field {
		return field{name: name, value: at.In(f.Zone).Format(time.DateOnly), inputType: "date", half: true}.orEmpty(isOpen)
	}
	return day("from", p.From, p.From.IsZero()), day("to", p.Until.Add(-time.Millisecond), p.Until.IsZero())
}

// days words a period, or returns "" if it has no ends.
func (f Frame) days(p calendar.Period) string {
	var words []string
	if !p.From.IsZero() {
		words = append(words, f.With("list.from", locale.Args{"Day": f.day(p.From)}))
	}
	if !p.Until.IsZero() {
		words = append(words, f.With("list.until", locale.Args{"Day": f.day(p.Until.Add(-time.Millisecond))}))
	}
	return strings.Join(words, " ")
}

func rowSuffix(row int) string { return "-" + strconv.Itoa(row) }
