package sheet

import (
	"bytes"

	"github.com/xuri/excelize/v2"
)

// maxUnpackedBytes is what an honest workbook of [MaxBytes] comes to.
const maxUnpackedBytes = 10 * MaxBytes

func openWorkbook(content []byte) (*File, error) {
	book, err := excelize.OpenReader(bytes.NewReader(content), excelize.Options{UnzipSizeLimit: maxUnpackedBytes})
	if err != nil {
		return nil, &Problem{Cause: BadWorkbook}
	}
	file := &File{close: book.Close}
	for _, name := range book.GetSheetList() {
		if visible, _ := book.GetSheetVisible(name); visible {
			file.tables, file.sheets = append(file.tables, sheetTable(book, name)), append(file.sheets, name)
		}
	}
	return file, nil
}

func sheetTable(book *excelize.File, name string) table {
	return func(yield func(Row, error) bool) {
		rows, err := book.Rows(name)
		if err != nil {
			yield(Row{}, &Problem{Cause: BadWorkbook})
			return
		}
		for number := 1; err == nil && rows.Next(); number++ {
			var cells []string
			// A cell's format may round or abbreviate what it holds.
			cells, err = rows.Columns(excelize.Options{RawCellValue: true})
			if row := newRow(number, cells); err == nil && len(row.Cells) > 0 && !yield(row, nil) {
				_ = rows.Close() // Nothing more is wanted of it.
				return
			}
		}
		if closeErr := rows.Close(); err != nil || closeErr != nil || rows.Error() != nil {
			yield(Row{}, &Problem{Cause: BadWorkbook})
		}
	}
}
