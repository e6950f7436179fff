package sheet

import (
	"encoding/csv"
	"errors"
	"io"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/encoding/htmlindex"
)

// maxLineBytes keeps one line from becoming millions of cells in memory.
const maxLineBytes = 1 << 20

var lineEnds = strings.NewReplacer("\r\n", "\n", "\r", "\n")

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
	row := 0
	for line := range strings.Lines(text) {
		if row++; len(line) > maxLineBytes {
			return nil, &Problem{Cause: LineTooLong, Row: row}
		}
	}
	return &File{tables: []table{csvTable(text, separatorOf(text))}, close: func() error { return nil }}, nil
}

// separatorOf returns the separator that splits the most rows. The
// comma comes last, as it loses a tie: it also stands in names and amounts.
func separatorOf(text string) rune {
	best, bestCount := ',', 0
	for _, separator := range "\t;|," {
		rows, _ := head(csvTable(text, separator))
		_, split := commonest(rows, func(r Row) int { return min(len(r.Cells), 2) })
		if split > bestCount {
			best, bestCount = separator, split
		}
	}
	return best
}

func csvTable(text string, separator rune) table {
	return func(yield func(Row, error) bool) {
		reader := csv.NewReader(strings.NewReader(text))
		// Quotes are read strictly: an open one would swallow the rows after it, and make their orders look missing.
		reader.Comma, reader.FieldsPerRecord, reader.TrimLeadingSpace = separator, -1, separator != '\t'
		for {
			cells, err := reader.Read()
			if errors.Is(err, io.EOF) {
				return
			}
			if bad, ok := errors.AsType[*csv.ParseError](err); ok {
				err = &Problem{Cause: BadQuotes, Row: bad.StartLine}
			}
			if err != nil {
				yield(Row{}, err)
				return
			}
			line, _ := reader.FieldPos(0)
			if row := newRow(line, cells); len(row.Cells) > 0 && !yield(row, nil) {
				return
			}
		}
	}
}
