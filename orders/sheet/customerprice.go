package sheet

import (
	"cmp"
	"slices"
	"strconv"

	"semel/orders/catalogue"
	"semel/orders/check"
	"semel/orders/merchant"
)

// FromQuantity is the field of a price list's steps.
const FromQuantity Field = "from_quantity"

// CustomerPriceFields returns those of a price list for customers.
func CustomerPriceFields() []Field { return fieldsOf(customerPricesKind) }

var customerPricesKind = listKind{
	namings: []naming{
		named(SKU, "SKU", "Codice articolo|Cod. articolo|Codice|Code|Item code"),
		named(Price, "Customer price|Prezzo cliente|Prezzo riservato", "Price|Prezzo"),
		named(FromQuantity, "From quantity|Da quantità|Quantità minima|Minimum quantity|Min. quantity", "Quantity|Quantità|Qtà|Qty"),
	},
	missing: needs(SKU, Price),
}

// CustomerPrices are the prices of a price list's file, as far as it could be read.
type CustomerPrices struct {
	Found

	Prices   []catalogue.ListPrice
	Problems Problems // with any, nothing is imported

	rows map[catalogue.ListPrice]int // by SKU and quantity
}

// ReadCustomerPrices reads a row for each price. A row without one is left out: an export has those to fill in.
func ReadCustomerPrices(content []byte, layout Layout, settings merchant.Settings) (*CustomerPrices, error) {
	list := &CustomerPrices{rows: map[catalogue.ListPrice]int{}}
	file, err := Open(content, layout.Encoding)
	if err != nil {
		return list, err
	}
	list.Found, err = file.readList(customerPricesKind, layout.Chosen, func(c columns, rows table) error {
		if named := currencyIn(c.title(Price)); named != "" && named != settings.Currency {
			return &Problem{Cause: OtherCurrency, Column: c.title(Price)}
		}
		prices := newAmounts(c, rows, layout, settings.Currency, Price)
		for row, err := range rows {
			if err != nil {
				return err
			}
			if problem := list.add(prices, row); problem != nil {
				list.Problems.add(problem)
			}
			if len(list.Prices) > check.MaxListPrices {
				return &Problem{Cause: TooManyRecords, Value: strconv.Itoa(check.MaxListPrices)}
			}
		}
		return nil
	})
	return list, err
}

func (l *CustomerPrices) add(t amounts, row Row) *Problem {
	amount, problem := t.read(row, Price)
	quantity, err := strconv.ParseInt(cmp.Or(plainCode(t.cell(row, FromQuantity)), "1"), 10, 64)
	step := catalogue.ListPrice{SKU: t.cell(row, SKU), PriceStep: catalogue.PriceStep{FromQuantity: quantity}}
	switch {
	case len(row.Cells) > len(t.header.Cells):
		return &Problem{Cause: TooManyCells, Row: row.Number}
	case t.cell(row, Price) == "" || (step.SKU == "" && slices.ContainsFunc(row.Cells, isSumLabel)):
		return nil
	case problem != nil:
		return problem
	case step.SKU == "":
		return t.problem(Empty, row, SKU)
	case amount <= 0 || amount > check.MaxPrice: // A spreadsheet's 0 is more often a formula over an empty cell than a gift.
		return t.problem(NotAllowed, row, Price)
	case err != nil || quantity < 1 || quantity > check.MaxQuantity:
		return t.problem(NotAllowed, row, FromQuantity)
	case l.rows[step] > 0:
		return &Problem{Cause: SKUTwice, Row: row.Number, Value: shorten(step.SKU), OtherRow: l.rows[step]}
	}
	l.rows[step] = row.Number
	step.Price = amount
	l.Prices = append(l.Prices, step)
	return nil
}

// RefuseUnknown notes that the shop has no variant for one of the prices.
func (l *CustomerPrices) RefuseUnknown(price catalogue.ListPrice) {
	l.Problems.add(&Problem{Cause: NoSuchSKU, Row: l.rows[price.Unpriced()], Column: l.Columns[SKU], Value: shorten(price.SKU)})
}
