package admin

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

// entry reads a form's typed numbers, and collects the mistakes in them. An empty field is zero.
type entry struct {
	*request

	mistakes check.Invalid
}

func (r *request) entry() *entry { return &entry{request: r} }

// with returns the entry's mistakes, and after them those that the rules found.
func (e *entry) with(more check.Invalid) check.Invalid { return append(e.mistakes, more...) }

func (e *entry) require(names ...string) {
	for _, name := range names {
		if e.typed(name) == "" {
			e.mistakes = append(e.mistakes, check.FieldError{Field: name, Fault: check.Required})
		}
	}
}

func (e *entry) checkRead(name string, isRead bool) {
	if !isRead && e.typed(name) != "" {
		e.mistakes.Add(name, "cannot be read")
	}
}

// amount refuses one that could be two, such as 1.234. In a currency of three decimals, that is how the form itself spells it.
func (e *entry) amount(name string) int64 {
	var mark string
	if one, _ := money.PlainAmount(1, e.frame.Shop.Currency, "."); one == "0.001" {
		mark = e.frame.DecimalMark()
	}
	amount, err := money.NewTypedAmount(e.field(name), e.frame.Shop.Currency).MinorUnits(mark)
	e.checkRead(name, err == nil && amount >= 0)
	return amount
}

func (e *entry) count(name string) int64 {
	count, err := strconv.ParseInt(e.typed(name), 10, 64)
	e.checkRead(name, err == nil)
	return count
}

// grams reads kilograms, of which nobody ships thousands: either mark is the decimal one.
func (e *entry) grams(name string) int64 {
	kilograms, err := strconv.ParseFloat(strings.Replace(e.typed(name), ",", ".", 1), 64)
	isWeight := err == nil && kilograms >= 0 && kilograms*1000 <= check.MaxWeight
	if e.checkRead(name, isWeight); !isWeight {
		return 0
	}
	return int64(math.Round(kilograms * 1000))
}

func (e *entry) rate(name string) tax.Rate {
	rate, isRate := tax.ParseTypedRate(e.field(name))
	e.checkRead(name, isRate)
	return rate
}

// period keeps the hour of an end whose day was left alone. Only a program or a file can have set one.
func (e *entry) period() calendar.Period {
	period, mistakes := calendar.ParsePeriod(e.typed("from"), e.typed("to"), e.frame.Zone)
	e.mistakes = append(e.mistakes, mistakes...)
	if was, err := time.Parse(time.RFC3339, e.field("exact-"+e.typed("from")+"-from")); err == nil {
		period.From = was
	}
	if was, err := time.Parse(time.RFC3339, e.field("exact-"+e.typed("to")+"-to")); err == nil {
		period.Until = was
	}
	return period
}

// rows yields the endings of the names in a form's repeated rows: "-0", "-1" and so on.
func (e *entry) rows(name string) func(yield func(suffix string) bool) {
	return func(yield func(string) bool) {
		for row := 0; e.Request().PostForm.Has(name+"-"+strconv.Itoa(row)) && yield("-"+strconv.Itoa(row)); {
			row++
		}
	}
}

// paragraphs reads a text area.
func (r *request) paragraphs(name string) string {
	return strings.TrimSpace(strings.ReplaceAll(r.field(name), "\r\n", "\n"))
}

func (r *request) isChecked(name string) bool { return r.field(name) != "" }
