package orders

import (
	"fmt"
	"strconv"
	"strings"
	"time"
	"unicode"

	"golang.org/x/text/unicode/norm"
)

// OrderFilter narrows a list of orders. Empty fields match all.
type OrderFilter struct {
	Search      string // a number, id or key, or words of [Order.SearchText]
	Status      Status
	Payment     PaymentStatus
	Fulfillment FulfillmentStatus
	Period      Period
}

// Period is a span of time that includes From but not Until. A zero end is open.
type Period struct{ From, Until time.Time }

// Includes reports whether a moment lies in the period.
func (p Period) Includes(at time.Time) bool {
	return !at.Before(p.From) && (p.Until.IsZero() || at.Before(p.Until))
}

// The years beyond these stand for "always" and "never", and not every format can hold them.
const firstYear, lastYear = 1971, 8999

// Tidy opens an end that is only there to say that there is none, as 31 December 9999 is.
func (p Period) Tidy() Period {
	if p.From.Year() < firstYear {
		p.From = time.Time{}
	}
	if p.Until.Year() > lastYear {
		p.Until = time.Time{}
	}
	return p
}

// ParsePeriod reads a first and a last day, such as "2026-03-31", of a time zone's calendar. Either may be empty.
func ParsePeriod(from, to string, zone *time.Location) (period Period, invalid Invalid) {
	day := func(field, text string, later int) time.Time {
		date, err := time.ParseInLocation(time.DateOnly, text, zone)
		if err == nil && date.Year() >= firstYear {
			return date.AddDate(0, 0, later)
		}
		if text != "" {
			invalid.Add(field, "must be a date such as 2026-03-31")
		}
		return time.Time{}
	}
	period = Period{From: day("from", from, 0), Until: day("to", to, 1)}
	if !period.Until.IsZero() && !period.From.Before(period.Until) {
		invalid.Add("to", "must not be before the first day")
	}
	return period.Tidy(), invalid
}

// SearchText is the words by which an order can be found, each behind two spaces.
func (o Order) SearchText() string {
	return "  " + strings.Join(words(o.Customer.Name+" "+o.Customer.Email+" "+o.ShippingAddress.City+" "+o.ExternalRef), "  ")
}

// SearchTerms returns what must occur in [Order.SearchText]. Each has three letters or more, so a shorter word has to start one.
func SearchTerms(search string) []string {
	terms := words(search)
	for i, word := range terms {
		terms[i] = fmt.Sprintf("%3s", word)
	}
	return terms
}

func words(text string) []string {
	return strings.FieldsFunc(Fold(text), func(r rune) bool { return unicode.IsSpace(r) || unicode.IsControl(r) })
}

// Fold drops case and accents, so that "niccolo" finds "Niccolò", and spells an
// apostrophe one way, as phones type a curly one.
func Fold(text string) string {
	return strings.Map(func(r rune) rune {
		switch {
		case r <= unicode.MaxASCII:
		case unicode.Is(unicode.Mn, r):
			return -1
		case r == '’':
			return '\''
		}
		return unicode.ToLower(r)
	}, norm.NFD.String(text))
}

// ParseNumber reads an order's number as people write it: "17", "#17", "0017".
func ParseNumber(text string) (int64, bool) {
	number, err := strconv.ParseUint(strings.TrimSpace(strings.TrimPrefix(text, "#")), 10, 63)
	if err != nil {
		return 0, false
	}
	return int64(number), true
}
