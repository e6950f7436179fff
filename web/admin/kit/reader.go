package kit

import (
	"math"
	"strconv"
	"strings"
	"time"

	"semel/orders/calendar"
	"semel/orders/check"
	"semel/orders/money"
	"semel/orders/tax"
)

// Reader reads a form's typed numbers, and collects the mistakes in them. An empty field is zero.
type Reader struct {
	*Request

	Mistakes check.Invalid
}

func (r *Request) Reader() *Reader { return &Reader{Request: r} }

// With returns the entry's mistakes, and after them those that the rules found.
func (e *Reader) With(more check.Invalid) check.Invalid { return append(e.Mistakes, more...) }

func (e *Reader) Require(names ...string) {
	for _, name := range names {
		if e.Typed(name) == "" {
			e.Mistakes = append(e.Mistakes, check.FieldError{Field: name, Fault: check.Required})
		}
	}
}

func (e *Reader) CheckRead(name string, isRead bool) {
	if !isRead && e.Typed(name) != "" {
		e.Mistakes.Add(name, "cannot be read")
	}
}

// Amount refuses one that could be two, such as 1.234. In a currency of three decimals, that is how the form itself spells it.
func (e *Reader) Amount(name string) int64 {
	var mark string
	if one, _ := money.PlainAmount(1, e.Frame.Shop.Currency, "."); one == "0.001" {
		mark = e.Frame.DecimalMark()
	}
	amount, err := money.NewTypedAmount(e.Field(name), e.Frame.Shop.Currency).MinorUnits(mark)
	e.CheckRead(name, err == nil && amount >= 0)
	return amount
}

func (e *Reader) Integer(name string) int64 {
	count, err := strconv.ParseInt(e.Typed(name), 10, 64)
	e.CheckRead(name, err == nil)
	return count
}

// Grams reads kilograms, of which nobody ships thousands: either mark is the decimal one.
func (e *Reader) Grams(name string) int64 {
	kilograms, err := strconv.ParseFloat(strings.Replace(e.Typed(name), ",", ".", 1), 64)
	isWeight := err == nil && kilograms >= 0 && kilograms*1000 <= check.MaxWeight
	e.CheckRead(name, isWeight)
	if !isWeight {
		return 0
	}
	return int64(math.Round(kilograms * 1000))
}

func (e *Reader) Rate(name string) tax.Rate {
	rate, isRate := tax.ParseTypedRate(e.Field(name))
	e.CheckRead(name, isRate)
	return rate
}

// Period keeps the hour of an end whose day was left alone. Only a program or a file can have set one.
func (e *Reader) Period() calendar.Period {
	period, mistakes := calendar.ParsePeriod(e.Typed("from"), e.Typed("to"), e.Frame.Zone)
	e.Mistakes = append(e.Mistakes, mistakes...)
	if was, err := time.Parse(time.RFC3339, e.Field("exact-"+e.Typed("from")+"-from")); err == nil {
		period.From = was
	}
	if was, err := time.Parse(time.RFC3339, e.Field("exact-"+e.Typed("to")+"-to")); err == nil {
		period.Until = was
	}
	return period
}

// Rows yields the endings of the names in a form's repeated rows: "-0", "-1" and so on.
func (e *Reader) Rows(name string) func(yield func(suffix string) bool) {
	return func(yield func(string) bool) {
		for row := 0; e.PostedFields().Has(name+"-"+strconv.Itoa(row)) && yield("-"+strconv.Itoa(row)); {
			row++
		}
	}
}

// Paragraphs reads a text area.
func (r *Request) Paragraphs(name string) string {
	return strings.TrimSpace(strings.ReplaceAll(r.Field(name), "\r\n", "\n"))
}

func (r *Request) IsChecked(name string) bool { return r.Field(name) != "" }
