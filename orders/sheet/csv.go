package sheet

import (
	"encoding/csv"
	"errors"
	"io"
	"regexp"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/encoding/htmlindex"
)

// maxLineBytes keeps one line from becoming millions of cells in memory.
const maxLineBytes = 1 << 20

var lineEnds = strings.NewReplacer("\r\n", "\n", "\r", "\n")

// bareFormula matches ="017", which ERPs write to keep a code as text, without the quotes that CSV requires around it.
var bareFormula = regexp.MustCompile(`(?m)(^|[\t;|,])="([^"\n]+)"`)

func openText(content []byte, encoding string) (*File, error) {
	if encoding != "" {
		named, err := htmlindex.Get(encoding)
		if err != nil {
			return nil, &Problem{Cause: UnknownEncoding, Value: encoding}
		}
		if content, err = named.NewDecoder().Bytes(content); err != nil {
			return nil, err
		}
	}
	if !utf8.Valid(content) {
		return nil, &Problem{Cause: NotUTF8}
	}
	text := lineEnds.Replace(strings.TrimPrefix(string(content), "\uFEFF"))
	if strings.Contains(text, `="`) { // The pattern takes seconds over a large file.
		text = bareFormula.ReplaceAllString(text, `$1"=""$2"""`)
	}
	row := 0
	for line := range strings.Lines(text) {
		row++
		if len(line) > maxLineBytes {
			return nil, &Problem{Cause: LineTooLong, Row: row}
		}
	}
	return &File{tables: []table{csvTable(text, separatorOf(text))}}, nil
}

// separatorOf returns the separator that splits the most rows. The
// comma comes last, as it loses a tie: it also stands in names and amounts.
func separatorOf(text string) rune {
	best, bestCount := ',', 0
	for _, separator := range "\t;|," {
		rows, _ := head(csvTable(text, separator))
		_, split := mostFrequent(rows, func(r Row) int { return min(len(r.Cells), 2) })
		if split > bestCount {
			best = separator
			bestCount = split
		}
	}
	return best
}

func csvReader(text string, separator rune) *csv.Reader {
	reader := csv.NewReader(strings.NewReader(text))
	reader.Comma = separator
	reader.FieldsPerRecord = -1
	reader.TrimLeadingSpace = separator != '\t'
	return reader
}

func csvTable(text string, separator rune) table {
	return func(yield func(Row, error) bool) {
		reader := csvReader(text, separator)
		withinCells := 0 // counts line ends inside cells, which start no row in a spreadsheet
		for {
			start := reader.InputOffset()
			cells, err := reader.Read()
			if errors.Is(err, io.EOF) {
				return
			}
			var line int
			bad, isBad := errors.AsType[*csv.ParseError](err)
			switch {
			case !isBad:
				line, _ = reader.FieldPos(0)
			case errors.Is(err, csv.ErrBareQuote) && bad.StartLine == bad.Line:
				// A bare quote, as in 24", is harmless. An unclosed one is refused, as it would swallow the rows after it.
				lenient := csvReader(text[start:reader.InputOffset()], separator)
				lenient.LazyQuotes = true
				line = bad.Line
				cells, err = lenient.Read()
			default:
				err = &Problem{Cause: BadQuotes, Row: bad.StartLine - withinCells}
			}
			if err != nil {
				yield(Row{}, err)
				return
			}
			number := line - withinCells
			for i, cell := range cells {
				cells[i] = unguard(cell)
				withinCells += strings.Count(cell, "\n")
			}
			row := newRow(number, cells)
			if separator == ',' {
				row.commas = len(cells) - 1
			}
			if len(row.Cells) > 0 && !yield(row, nil) {
				return
			}
		}
	}
}

var (
	// guardable is text that a spreadsheet would take for a formula, or that [unguard] would take for guarded.
	guardable = regexp.MustCompile(`^('*[=+\-@]|'+\d)`)
	guarded   = regexp.MustCompile(`^'+[=+\-@\d]`)
)

// guard adds an apostrophe where a spreadsheet would otherwise run the cell as a formula.
func guard(cell string) string {
	cell = strings.TrimSpace(cell)
	if guardable.MatchString(cell) {
		return "'" + cell
	}
	return cell
}

// unguard removes what marks a cell as text: '=1, '017 or ="017". Other apostrophes are part of the text, as in 'Nduja.
func unguard(cell string) string {
	cell = strings.TrimSpace(cell)
	switch {
	case strings.HasPrefix(cell, "'") && guarded.MatchString(cell):
		return cell[1:]
	case len(cell) > 2 && strings.HasPrefix(cell, `="`) && strings.HasSuffix(cell, `"`):
		return cell[2 : len(cell)-1]
	default:
		return cell
	}
}
