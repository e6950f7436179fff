package sheet

import "fmt"

// Cause is why a file cannot be read. Pages choose their wording by it.
type Cause string

// The causes.
const (
	TooLarge        Cause = "too_large"
	LineTooLong     Cause = "line_too_long"
	NotUTF8         Cause = "not_utf8"
	UnknownEncoding Cause = "unknown_encoding"
	BadWorkbook     Cause = "bad_workbook"
	BadQuotes       Cause = "bad_quotes"
	NoHeader        Cause = "no_header"
	NoColumn        Cause = "no_column"
	ColumnTwice     Cause = "column_twice"
	TooManyCells    Cause = "too_many_cells"
	NotAnAmount     Cause = "not_an_amount"
	AmbiguousAmount Cause = "ambiguous_amount"
)

// Problem is what is wrong with a file, and where.
type Problem struct {
	Cause  Cause
	Row    int // as a spreadsheet counts them
	Column string
	Value  string
}

func (p *Problem) Error() string {
	switch p.Cause {
	case TooLarge:
		return fmt.Sprintf("the file is larger than %d MB; export a shorter period", MaxBytes>>20)
	case LineTooLong:
		return fmt.Sprintf("row %d is longer than 1 MB; this is no export", p.Row)
	case NotUTF8:
		return "the file is not UTF-8 text; name its encoding, as in --encoding windows-1252 or --encoding utf-16"
	case UnknownEncoding:
		return fmt.Sprintf("%q is not a known encoding", p.Value)
	case BadWorkbook:
		return "the workbook is damaged, too large once unpacked, locked by a password, or in another format; save it as xlsx or CSV"
	case BadQuotes:
		return fmt.Sprintf("row %d has a quotation mark out of place, or the file is cut off", p.Row)
	case NoHeader:
		return "the file has no row of column headers"
	case NoColumn:
		return fmt.Sprintf("there is no column %q; the columns are: %s", p.Column, p.Value)
	case ColumnTwice:
		return fmt.Sprintf("two columns are called %q; rename one", p.Column)
	case TooManyCells:
		return fmt.Sprintf("row %d has more cells than the header; a value may hold the separator without quotes", p.Row)
	case AmbiguousAmount:
		return fmt.Sprintf("row %d, column %q: %q can be read in two ways; name the decimal mark with --decimal", p.Row, p.Column, p.Value)
	default:
		return fmt.Sprintf("row %d, column %q: %q is not an amount", p.Row, p.Column, p.Value)
	}
}
