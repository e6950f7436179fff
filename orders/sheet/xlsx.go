package sheet

import (
	"errors"
	"strings"

	"semel/orders/sheet/xlsx"
)

func openWorkbook(content []byte) (*File, error) {
	sheets, err := xlsx.Open(content)
	if err != nil {
		return nil, workbookProblem(err)
	}
	file := &File{isWorkbook: true}
	for _, s := range sheets {
		file.tables = append(file.tables, sheetTable(s))
		file.sheets = append(file.sheets, s.Name)
	}
	return file, nil
}

func workbookProblem(err error) *Problem {
	switch {
	case errors.Is(err, xlsx.ErrTooCostly):
		return &Problem{Cause: TooMuch}
	case errors.Is(err, xlsx.ErrTooWide):
		return &Problem{Cause: TooWide}
	default:
		return &Problem{Cause: BadWorkbook}
	}
}

func sheetTable(s *xlsx.Sheet) table {
	return func(yield func(Row, error) bool) {
		for stored, err := range s.Rows {
			if err != nil {
				yield(Row{}, workbookProblem(err))
				return
			}
			if !yield(sheetRow(stored), nil) {
				return
			}
		}
	}
}

func sheetRow(stored xlsx.Row) Row {
	texts, traits := make([]string, len(stored.Cells)), make([]trait, len(stored.Cells))
	for i, cell := range stored.Cells {
		texts[i] = cell.Text
		if strings.HasPrefix(cell.Text, "'") && guardedInBook.MatchString(cell.Text) {
			texts[i] = cell.Text[1:]
		}
		traits[i] = trait{cell.IsNumber, cell.FromAbove}
	}
	row := newRow(stored.Number, texts)
	row.traits = traits
	return row
}

// trait is what a workbook knows of a cell beside its text.
type trait struct {
	isNumber  bool // tells the number 1.234 from the text "1.234"
	fromAbove bool // it is merged with the cell above
}

func (r Row) trait(column int) trait {
	if column < 0 || column >= len(r.traits) {
		return trait{}
	}
	return r.traits[column]
}
