package sheet

import (
	"errors"
	"iter"
	"slices"

	"semel/orders"
)

// sumLabels stand in the row with which many exports end.
var sumLabels = []string{"total", "totals", "grand total", "sum", "totale", "totali", "totale generale", "somma"}

// Ledger reads an ERP's export as its documents. A row without a reference is
// one of the ERP's other sales, and is left out. An error ends the sequence.
func Ledger(content []byte, layout orders.Layout, currency string) iter.Seq2[orders.Document, error] {
	return func(yield func(orders.Document, error) bool) {
		if err := readLedger(content, layout, currency, func(d orders.Document) bool { return yield(d, nil) }); err != nil {
			yield(orders.Document{}, err)
		}
	}
}

// CheckLedger returns what keeps an export from being read whole.
func CheckLedger(content []byte, layout orders.Layout, currency string) error {
	return readLedger(content, layout, currency, func(orders.Document) bool { return true })
}

// export is a table with the columns that matter.
type export struct {
	table                      table
	header                     Row
	reference, total, document int
	currency                   string
}

func readLedger(content []byte, layout orders.Layout, currency string, take func(orders.Document) bool) error {
	file, err := Open(content, layout.Encoding)
	if err != nil {
		return err
	}
	defer file.Close() //nolint:errcheck // It was only read.

	e := export{currency: currency, document: -1}
	names := slices.DeleteFunc([]string{layout.Reference, layout.Total, layout.Document}, func(name string) bool { return name == "" })
	if e.table, e.header, err = file.findHeader(names); err != nil {
		return err
	}
	e.reference, e.total = e.header.Column(layout.Reference), e.header.Column(layout.Total)
	if layout.Document != "" {
		e.document = e.header.Column(layout.Document)
	}
	return e.read(layout.Decimal, take)
}

func (e export) read(mark string, take func(orders.Document) bool) error {
	for row, err := range e.rows {
		if err != nil {
			return err
		}
		amount := orders.NewTypedAmount(row.Cell(e.total), e.currency)
		total, err := amount.MinorUnits(mark)
		if errors.Is(err, orders.ErrAmbiguousAmount) {
			mark = e.usualMark()
			total, err = amount.MinorUnits(mark)
		}
		if err != nil {
			problem := &Problem{Cause: NotAnAmount, Row: row.Number, Column: e.header.Cell(e.total), Value: shorten(row.Cell(e.total))}
			if errors.Is(err, orders.ErrAmbiguousAmount) {
				problem.Cause = AmbiguousAmount
			}
			return problem
		}
		if !take(orders.Document{Reference: shorten(row.Cell(e.reference)), Name: shorten(row.Cell(e.document)), Total: total}) {
			break
		}
	}
	return nil
}

// rows yields the rows that are documents.
func (e export) rows(yield func(Row, error) bool) {
	for row, err := range e.table {
		reference := row.Cell(e.reference)
		switch {
		case err != nil:
		case row.Number <= e.header.Number, reference == "":
			continue
		case slices.Equal(row.Cells, e.header.Cells), slices.Contains(sumLabels, orders.Fold(reference)):
			continue
		case len(row.Cells) > len(e.header.Cells):
			err = &Problem{Cause: TooManyCells, Row: row.Number}
		}
		if !yield(row, err) || err != nil {
			return
		}
	}
}

// usualMark returns the decimal mark of the amounts that show theirs, or "" if none does or they disagree.
func (e export) usualMark() (usual string) {
	for row := range e.rows {
		switch mark := orders.NewTypedAmount(row.Cell(e.total), e.currency).DecimalMark(); {
		case mark == "" || mark == usual:
		case usual == "":
			usual = mark
		default:
			return ""
		}
	}
	return usual
}
