package xlsx

import (
	"archive/zip"
	"cmp"
	"encoding/xml"
	"errors"
	"slices"
	"strconv"
	"strings"

	"github.com/xuri/excelize/v2"
)

// Sheet is a sheet of a workbook. It can be read several times.
type Sheet struct {
	Name string

	book   *book
	part   *zip.File
	merges []merge // from the top
}

// Cell is a cell's value.
type Cell struct {
	Text     string
	IsNumber bool // then its decimal mark is a point
	// FromAbove says that the cell is merged with one above it, whose value it has.
	FromAbove bool
}

// Row is a row that has a value of its own. Its cells are valid until the next row is read.
type Row struct {
	Number int
	Cells  []Cell
}

func (r *Row) set(column int, cell Cell) {
	if missing := column + 1 - len(r.Cells); missing > 0 {
		r.Cells = append(r.Cells, make([]Cell, missing)...)
	}
	r.Cells[column] = cell
}

// merge is a range of cells that shows its first cell over several rows.
type merge struct{ column, top, bottom int }

// openSheet checks what a sheet costs, and finds its merged cells, which are listed after its rows.
func (b *book) openSheet(name, partName string) (*Sheet, error) {
	part, err := b.take(partName)
	if err != nil {
		return nil, err
	}
	s := &Sheet{Name: name, book: b, part: part}
	reader := rowReader{book: b, take: func(Row) error { return nil }}
	err = walk(part, func(token xml.Token) error {
		if tag, opens := token.(xml.StartElement); opens && tag.Name.Local == "mergeCell" {
			return s.addMerge(attribute(tag, "ref"))
		}
		return reader.see(token)
	})
	slices.SortFunc(s.merges, func(a, b merge) int { return cmp.Compare(a.top, b.top) })
	return s, cmp.Or(err, b.kept.spend(len(name)+reader.ownBytes))
}

func (s *Sheet) addMerge(cells string) error {
	const mergeBytes = 32
	first, last, _ := strings.Cut(cells, ":")
	column, top, firstErr := excelize.CellNameToCoordinates(first)
	_, bottom, lastErr := excelize.CellNameToCoordinates(cmp.Or(last, first))
	if err := cmp.Or(firstErr, lastErr); err != nil || bottom <= top {
		return err
	}
	s.merges = append(s.merges, merge{column - 1, top, bottom})
	return s.book.kept.spend(mergeBytes)
}

// errStopped says that no more rows are wanted.
var errStopped = errors.New("stopped")

// Rows yields the rows. An error ends the sequence.
func (s *Sheet) Rows(yield func(Row, error) bool) {
	shown := budget(maxUnpackedBytes) // Shared and merged cells can show one long text a million times.
	merged := mergedCells{ahead: s.merges, open: map[int]openMerge{}}
	reader := rowReader{book: s.book, take: func(row Row) error {
		merged.fill(&row)
		for _, cell := range row.Cells {
			if err := shown.spend(len(cell.Text)); err != nil {
				return err
			}
		}
		if !yield(row, nil) {
			return errStopped
		}
		return nil
	}}
	if err := walk(s.part, reader.see); err != nil && !errors.Is(err, errStopped) {
		yield(Row{}, err)
	}
}

// mergedCells carries the values of merged cells down the rows.
type mergedCells struct {
	ahead []merge
	open  map[int]openMerge // by column
}

type openMerge struct {
	cell   Cell
	bottom int
}

func (m *mergedCells) fill(row *Row) {
	for column, open := range m.open {
		if open.bottom < row.Number {
			delete(m.open, column)
		} else if column >= len(row.Cells) || row.Cells[column].Text == "" {
			row.set(column, open.cell)
		}
	}
	for ; len(m.ahead) > 0 && m.ahead[0].top <= row.Number; m.ahead = m.ahead[1:] {
		if next := m.ahead[0]; next.top == row.Number && next.column < len(row.Cells) {
			cell := row.Cells[next.column]
			cell.FromAbove = true
			m.open[next.column] = openMerge{cell, next.bottom}
		}
	}
}

// rowReader makes rows of a sheet's tokens.
type rowReader struct {
	gatherer

	book *book
	take func(Row) error

	row         Row
	rowBytes    int
	column      int // of the open cell, from 1
	kind, style string
	ownBytes    int // of the text that stands in the sheet itself, and not among the shared texts
}

func (r *rowReader) see(token xml.Token) error {
	if err := r.gatherer.see(token); err != nil {
		return err
	}
	switch tag := token.(type) {
	case xml.StartElement:
		switch tag.Name.Local {
		case "row":
			return r.startRow(attribute(tag, "r"))
		case "c":
			return r.startCell(tag)
		}
	case xml.EndElement:
		switch {
		case tag.Name.Local == "c":
			return r.endCell()
		case tag.Name.Local == "row" && len(r.row.Cells) > 0:
			return r.take(r.row)
		}
	}
	return nil
}

// startRow takes a row without a number as the next one.
func (r *rowReader) startRow(number string) (err error) {
	r.row = Row{Number: r.row.Number + 1, Cells: r.row.Cells[:0]}
	r.rowBytes = 0
	r.column = 0
	if number != "" {
		r.row.Number, err = strconv.Atoi(number)
	}
	if r.row.Number < 1 || r.row.Number > maxRowNumber {
		return errDamaged
	}
	return err
}

func (r *rowReader) startCell(tag xml.StartElement) (err error) {
	r.kind = attribute(tag, "t")
	r.style = attribute(tag, "s")
	r.column++
	if name := attribute(tag, "r"); name != "" {
		r.column, err = excelize.ColumnNameToNumber(strings.TrimRight(name, "0123456789"))
	}
	return err
}

func (r *rowReader) endCell() (err error) {
	cell := Cell{Text: r.end()}
	switch {
	case cell.Text == "":
	case r.kind == "s":
		cell.Text, err = r.book.texts.find(cell.Text)
	case r.kind == "" || r.kind == "n":
		cell = r.book.number(cell.Text, r.style)
	}
	if r.kind != "s" && !cell.IsNumber {
		r.ownBytes += len(cell.Text)
	}
	r.rowBytes += len(cell.Text)
	switch {
	case err != nil || strings.TrimSpace(cell.Text) == "":
		return err
	case r.column < 1:
		return errDamaged
	case r.column > MaxColumns:
		return ErrTooWide
	case r.rowBytes > maxRowBytes:
		return ErrTooCostly
	}
	r.row.set(r.column-1, cell)
	return nil
}
