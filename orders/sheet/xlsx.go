package sheet

import (
	"bytes"
	"errors"
	"regexp"
	"strconv"
	"strings"
	"time"

	"github.com/xuri/excelize/v2"
)

// maxUnpackedBytes is about what a normal workbook of [MaxBytes] unpacks to.
const maxUnpackedBytes = 10 * MaxBytes

func openWorkbook(content []byte) (*File, error) {
	book, err := excelize.OpenReader(bytes.NewReader(content), excelize.Options{UnzipSizeLimit: maxUnpackedBytes})
	if err != nil {
		return nil, &Problem{Cause: BadWorkbook}
	}
	file := &File{book: book}
	for _, name := range book.GetSheetList() {
		if visible, _ := book.GetSheetVisible(name); visible {
			file.tables = append(file.tables, file.sheetTable(name))
			file.sheets = append(file.sheets, name)
		}
	}
	return file, nil
}

func (f *File) sheetTable(name string) table {
	return func(yield func(Row, error) bool) {
		stored, err := f.book.Rows(name)
		shown, shownErr := f.book.Rows(name)
		if err != nil || shownErr != nil {
			yield(Row{}, &Problem{Cause: BadWorkbook})
			return
		}
		stopped, err := f.readRows(stored, shown, yield)
		err = errors.Join(err, stored.Error(), stored.Close(), shown.Close())
		if err != nil && !stopped {
			yield(Row{}, &Problem{Cause: BadWorkbook})
		}
	}
}

// readRows yields a sheet's rows, and reports whether yield stopped it.
// It reads the stored values, because a cell's format may round or abbreviate what is shown.
func (f *File) readRows(stored, shown *excelize.Rows, yield func(Row, error) bool) (stopped bool, err error) {
	for number := 1; stored.Next(); number++ {
		cells, err := stored.Columns(excelize.Options{RawCellValue: true})
		if err != nil {
			return false, err
		}
		if f.appliesFormats && shown.Next() {
			if err := applyFormats(cells, shown); err != nil {
				return false, err
			}
		}
		if row := newRow(number, cells); len(row.Cells) > 0 && !yield(row, nil) {
			return true, nil
		}
	}
	return false, nil
}

var shownAsDate = regexp.MustCompile(`^\w+[-/:]\w|^\d+\.\d+\.\d{2}(\d{2})?$|^\d+ \pL+ \d+$`)

// applyFormats rewrites the numbers that are shown as something else: a code with leading zeros, or a date.
func applyFormats(cells []string, rows *excelize.Rows) error {
	shown, err := rows.Columns()
	for i, text := range shown[:min(len(shown), len(cells))] {
		serial, notANumber := strconv.ParseFloat(cells[i], 64)
		switch {
		case text == cells[i] || notANumber != nil:
		case strings.TrimLeft(text, "0") == cells[i]:
			cells[i] = text
		case shownAsDate.MatchString(text) && !withExponent.MatchString(text):
			if at, err := excelize.ExcelDateToTime(serial, false); err == nil {
				cells[i] = at.Round(time.Second).Format(time.DateTime)
			}
		}
	}
	return err
}

// holdsNumber tells the number 1.234 from the text "1.234". It loads the whole sheet, so call it only for an ambiguous cell.
func (f *File) holdsNumber(sheet string, row, column int) bool {
	if f.book == nil {
		return false
	}
	name, _ := excelize.CoordinatesToCellName(column+1, row) // The cell was read from there.
	kind, err := f.book.GetCellType(sheet, name)
	return err == nil && (kind == excelize.CellTypeUnset || kind == excelize.CellTypeNumber)
}
