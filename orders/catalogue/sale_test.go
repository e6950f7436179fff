package catalogue_test

import (
	"testing"
	"time"

	. "semel/internal/testkit"
	"semel/orders/calendar"
	"semel/orders/catalogue"
)

func TestThePriorPriceIsTheLowestOfThirtyDays(t *testing.T) {
	t.Parallel()
	day := func(number int) time.Time {
		if number == 0 {
			return time.Time{}
		}
		return new(Clock).Now().AddDate(0, 0, number)
	}
	regular := func(on int, price int64) catalogue.PriceChange {
		return catalogue.PriceChange{Prices: catalogue.Prices{Price: price}, At: day(on)}
	}
	sale := func(on int, price int64, from, until int) catalogue.PriceChange {
		change := regular(on, 100)
		change.Sale = &catalogue.SalePrice{Price: price, During: calendar.Period{From: day(from), Until: day(until)}}
		return change
	}
	for name, c := range map[string]struct {
		history []catalogue.PriceChange
		want    int64
	}{
		"a steady price":                    {[]catalogue.PriceChange{regular(1, 100), sale(50, 80, 0, 0)}, 100},
		"raised just before":                {[]catalogue.PriceChange{regular(1, 90), regular(49, 100), sale(50, 80, 0, 0)}, 90},
		"raised 29 days before":             {[]catalogue.PriceChange{regular(1, 90), regular(21, 100), sale(50, 80, 0, 0)}, 90},
		"raised 30 days before":             {[]catalogue.PriceChange{regular(1, 90), regular(20, 100), sale(50, 80, 0, 0)}, 100},
		"an earlier sale that ran out":      {[]catalogue.PriceChange{regular(1, 100), sale(10, 70, 0, 25), sale(50, 80, 0, 0)}, 70},
		"an earlier sale that never began":  {[]catalogue.PriceChange{regular(1, 100), sale(40, 70, 60, 0), sale(50, 80, 0, 0)}, 100},
		"a sale that begins much later":     {[]catalogue.PriceChange{regular(1, 90), sale(10, 80, 60, 0)}, 100},
		"a sale that is extended":           {[]catalogue.PriceChange{regular(1, 100), sale(10, 80, 0, 60), sale(50, 80, 0, 90)}, 100},
		"a sale that is deepened":           {[]catalogue.PriceChange{regular(1, 100), sale(10, 80, 0, 0), sale(20, 60, 0, 0)}, 80},
		"a product that starts with a sale": {[]catalogue.PriceChange{sale(1, 80, 0, 0)}, 0},
	} {
		Equal(t, name, catalogue.PriorPrice(c.history), c.want)
	}
}

func TestASalePriceMustBeBelowThePrice(t *testing.T) {
	t.Parallel()
	regular := func(price int64) catalogue.Prices { return catalogue.Prices{Price: price} }
	onSale := func(price, sale int64) catalogue.Prices {
		return catalogue.Prices{Price: price, Sale: &catalogue.SalePrice{Price: sale}}
	}
	for name, c := range map[string]struct {
		stored, wanted                catalogue.Prices
		personRefused, programRefused bool
	}{
		"no sale":                       {onSale(100, 120), regular(100), false, false},
		"a cent below":                  {regular(100), onSale(100, 99), false, false},
		"equal":                         {regular(100), onSale(100, 100), true, false},
		"a cent above":                  {regular(100), onSale(100, 101), true, true},
		"below a price raised with it":  {regular(100), onSale(150, 120), false, false},
		"above a price lowered with it": {regular(100), onSale(70, 80), true, true},
		"the price falls below a sale":  {onSale(100, 80), onSale(70, 80), true, false},
		"sent back unchanged":           {onSale(70, 80), onSale(70, 80), true, false},
		"changed and still above":       {onSale(70, 80), onSale(70, 75), true, true},
	} {
		Equal(t, name+", by a person", c.wanted.CheckSale().Err() != nil, c.personRefused)
		Equal(t, name+", by a program", c.wanted.CheckNewSale(c.stored).Err() != nil, c.programRefused)
	}
}
