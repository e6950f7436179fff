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

// maxUnpackedBytes is what an honest workbook of [MaxBytes] comes to.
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
		wanted := true
		for number := 1; err == nil && wanted && stored.Next(); number++ {
			var cells []string
			// A cell's format may round or abbreviate what it holds.
			if cells, err = stored.Columns(excelize.Options{RawCellValue: true}); err == nil && f.heedsFormats && shown.Next() {
				err = heedFormats(cells, shown)
			}
			if row := newRow(number, cells); err == nil && len(row.Cells) > 0 {
				wanted = yield(row, nil)
			}
		}
		if errors.Join(err, stored.Error(), stored.Close(), shown.Close()) != nil && wanted {
			yield(Row{}, &Problem{Cause: BadWorkbook})
		}
	}
}

var shownAsDate = regexp.MustCompile(`^\w+[-/:]\w|^\d+\.\d+\.\d{2}(\d{2})?$|^\d+ \pL+ \d+$`)

// heedFormats spells the numbers that are shown as something else: a code with zeros in front, or a date.
func heedFormats(cells []string, rows *excelize.Rows) error {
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

// holdsNumber tells the number 1.234 from that text. It loads the whole sheet, so it is asked only in doubt.
func (f *File) holdsNumber(sheet string, row, column int) bool {
	if f.book == nil {
		return false
	}
	name, _ := excelize.CoordinatesToCellName(column+1, row) // The cell was read from there.
	kind, err := f.book.GetCellType(sheet, name)
	return err == nil && (kind == excelize.CellTypeUnset || kind == excelize.CellTypeNumber)
}
