package sheet

import "slices"

// Layout is what the owner has said about a file whose columns are found by their headers.
type Layout struct {
	Encoding string
	Decimal  string
	Chosen   map[Field]string // headers; other fields are found by theirs
}

// Found is a file's header, and what was taken from which of its columns.
type Found struct {
	Header  Row
	Columns map[Field]string
}

// listKind describes a kind of list by its columns.
type listKind struct {
	namings []naming
	missing func(columns) Field // a field that it cannot do without, or ""
}

func fieldsOf(kind listKind) (fields []Field) {
	for _, n := range kind.namings {
		fields = append(fields, n.field)
	}
	return fields
}

func needs(fields ...Field) func(columns) Field {
	return func(c columns) Field {
		if i := slices.IndexFunc(fields, func(field Field) bool { return !c.has(field) }); i >= 0 {
			return fields[i]
		}
		return ""
	}
}

// readList hands on the rows under the header of each table that has a kind's columns.
// With an error, it still returns the header, if there is one, so that columns can be chosen.
func (f *File) readList(kind listKind, chosen map[Field]string, read func(columns, table) error) (found Found, _ error) {
	note := func(header Row) (columns, []*Problem) {
		c, problems := findColumns(header, kind.namings, chosen)
		found = Found{Header: header, Columns: map[Field]string{}}
		for _, n := range kind.namings {
			found.Columns[n.field] = c.title(n.field)
		}
		return c, problems
	}
	for _, t := range f.tables {
		rows, _ := head(t)
		i := slices.IndexFunc(rows, func(row Row) bool {
			c, _ := findColumns(row, kind.namings, chosen)
			return kind.missing(c) == ""
		})
		if i < 0 {
			continue
		}
		c, problems := note(rows[i])
		if len(problems) > 0 {
			return found, problems[0]
		}
		if err := read(c, rowsUnder(rows[i], t)); err != nil {
			return found, err
		}
	}
	if found.Columns != nil {
		return found, nil
	}
	header, _, err := f.Preview()
	if err != nil {
		return found, err
	}
	c, _ := note(header)
	return found, &Problem{Cause: FieldMissing, Field: kind.missing(c), Value: header.listed()}
}

// rowsUnder leaves out the header where a page repeats it.
func rowsUnder(header Row, t table) table {
	return func(yield func(Row, error) bool) {
		for row, err := range t {
			isBody := row.Number > header.Number && !slices.Equal(row.Cells, header.Cells)
			if (err != nil || isBody) && !yield(row, err) {
				return
			}
		}
	}
}
