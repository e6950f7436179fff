package sheet

import (
	"cmp"
	"errors"
	"iter"
	"maps"
	"regexp"
	"slices"
	"strings"
	"time"

	"semel/orders/catalogue"
	"semel/orders/check"
)

// reader reads one table into a catalogue.
type reader struct {
	*Catalogue
	*source
	dialect

	table          table
	file           *File
	name           string // the sheet's name
	zone           *time.Location
	hasProducts    bool
	headerProblems []*Problem
	optionColumns  []int        // are read beside those of the fields
	hasValues      map[int]bool // by column

	// These settle a cell that can be read in two ways. Finding them reads the whole table, so it is done once, when first needed.
	marks     map[Field]string
	dateOrder *string
}

// line is a row, read by its fields. A cell that cannot be read becomes a problem of the catalogue.
type line struct {
	*reader
	Row
}

func (r *reader) body(yield func(Row, error) bool) { rowsUnder(r.header, r.table)(yield) }

func (r *reader) lines(yield func(line) bool) { r.linesWhere(func(line) bool { return true })(yield) }

// linesWhere yields some of the lines, until the file turns out to be too much.
func (r *reader) linesWhere(wanted func(line) bool) iter.Seq[line] {
	return func(yield func(line) bool) {
		for row, err := range r.body {
			l := line{r, row}
			if err == nil && !wanted(l) {
				continue
			}
			if problem, ok := errors.AsType[*Problem](cmp.Or(err, r.admit(row))); ok {
				r.Problems.addOnce(problem)
				return
			}
			if l.hasTooManyCells() {
				l.fail(TooManyCells, "")
			} else if !yield(l) {
				return
			}
		}
	}
}

// admit counts a row, and refuses it past a limit.
func (r *reader) admit(row Row) error {
	r.rows++
	for column, cell := range row.Cells {
		if cell != "" {
			r.hasValues[column] = true
		}
	}
	switch {
	case r.rows > MaxRows:
		return &Problem{Cause: TooManyRows}
	case r.kept > maxKeptBytes:
		return &Problem{Cause: TooMuch}
	default:
		return nil
	}
}

// remarkOnUnused names every column whose values are not imported.
func (r *reader) remarkOnUnused() {
	const inOneRemark = 25
	used := slices.AppendSeq(slices.Clone(r.optionColumns), maps.Values(r.at))
	var unused []string
	for column, title := range r.header.Cells {
		isRoutine := r.routine != nil && r.routine.MatchString(r.keys[column])
		if title != "" && r.hasValues[column] && !isRoutine && !slices.Contains(used, column) {
			unused = append(unused, shorten(title))
		}
	}
	for titles := range slices.Chunk(unused, inOneRemark) {
		r.remarks.addOnce(&Problem{Cause: Unused, Sheet: r.sheet, Value: strings.Join(titles, ", ")})
	}
}

// optionPairs is [columns.numbered] for the columns that options are then read from.
func (r *reader) optionPairs(nameKeys, valueKeys []string) []optionColumns {
	pairs := r.numbered(nameKeys, valueKeys)
	for _, pair := range pairs {
		r.optionColumns = append(r.optionColumns, pair.name, pair.value)
	}
	return pairs
}

var splitAmount = regexp.MustCompile(`^\d+,\d\d$`)

// hasTooManyCells reports whether an unquoted separator has split a value. Counting cells
// is not enough: a decimal comma may have pushed only an empty cell off the end.
func (l line) hasTooManyCells() bool {
	if l.commas > l.header.commas && splitAmount.MatchString(l.text(Price)+","+l.Cell(l.column(Price)+1)) {
		return true
	}
	return len(l.Cells) > len(l.header.Cells) && !l.inWorkbook()
}

func (r *reader) inWorkbook() bool { return r.file.isWorkbook }

func (l line) place() place { return place{l.source, l.Number} }

func (l line) text(field Field) string { return l.Cell(l.column(field)) }

func (l line) fail(cause Cause, field Field) {
	l.Problems.add(l.place().problem(cause, field, l.text(field)))
}

func (l line) remark(cause Cause, field Field, value string) {
	l.remarks.add(l.place().problem(cause, field, value))
}

// ifColumn sets a value if the file has a column for it. An empty cell thus clears a field, while a missing column leaves it alone.
func ifColumn[T any](l line, field Field, value T) check.Optional[T] {
	return check.Optional[T]{Set: l.has(field), Value: value}
}

// oneLine returns a cell's text without the line breaks that a person may have typed in it.
func (l line) oneLine(field Field) string {
	if text := l.text(field); !strings.ContainsAny(text, "\n\r\t") {
		return text
	}
	return strings.Join(strings.Fields(l.text(field)), " ")
}

// categories takes each level of "Pantry > Coffee" as a category.
func (l line) categories() (names []string) {
	separators := ",>"
	if key := headerKey(l.title(Categories)); key != "categories" && key != "categorie" {
		separators = ">" // It is one name, such as "Oil, vinegar and salt".
	}
	for _, item := range splitList(l.text(Categories), separators) {
		if name := unescapeItem(item); len(names) <= check.MaxCategories && !slices.Contains(names, name) {
			names = append(names, name)
		}
	}
	return names
}

var betweenLinks = regexp.MustCompile(`[\s,;|]+(https?://)`)

// addLinks adds the photos that a cell links to, as far as the product has room.
func (l line) addLinks(e *listedProduct, field Field) (first string) {
	if l.text(field) == "" {
		return ""
	}
	for item := range strings.SplitSeq(betweenLinks.ReplaceAllString(l.text(field), "\n$1"), "\n") {
		url := strings.ReplaceAll(strings.TrimSpace(item), " ", "%20")
		if !catalogue.IsPhotoLink(url) {
			l.remark(NotALink, field, item)
			continue
		}
		first = cmp.Or(first, url)
		if len(e.edit.PhotoLinks) < check.MaxPhotos && !slices.Contains(e.edit.PhotoLinks, url) {
			e.edit.PhotoLinks = append(e.edit.PhotoLinks, url)
		}
	}
	return first
}

func (l line) newEntry() *entry {
	e := &entry{place: l.place()}
	l.entries = append(l.entries, e)
	return e
}

// variant reads the fields that all formats have in common.
func (l line) variant(sku string, options check.Optional[map[string]string]) catalogue.VariantEdit {
	return catalogue.VariantEdit{
		SKU:     sku,
		Options: options,
		Weight:  ifColumn(l, Weight, l.grams()),
		Barcode: ifColumn(l, Barcode, plainBarcode(l.text(Barcode))),
	}
}

// list adds a variant to its product.
func (l line) list(e *entry, variant catalogue.VariantEdit) {
	l.failEach(variant.Check())
	if other, twice := l.skuRows[variant.SKU]; twice && variant.SKU != "" {
		problem := l.place().problem(SKUTwice, SKU, variant.SKU)
		problem.OtherRow = other
		l.Problems.add(problem)
		return
	}
	l.skuRows[variant.SKU] = l.Number
	listed := listedVariant{place: l.place(), edit: variant, saleDays: l.saleDays(), stockAtExport: l.stockAtExport()}
	if l.format == PriceList {
		listed.published = l.flag(Published)
	}
	packed := listed.pack()
	l.kept += len(packed.sku) + len(packed.values)
	e.variants = append(e.variants, packed)
}

// checkProduct reports the invalid fields of a product, leaving its slug and variants aside.
func (l line) checkProduct(edit catalogue.ProductEdit) {
	edit.Slug = "any"
	edit.KeepOthers = true
	l.failEach(edit.Check())
}

// nestedFields turns the names that the rules give the fields of a sale or a translation into those of columns.
var nestedFields = strings.NewReplacer(
	"translations.en.", "translated_",
	"translations.it.", "translated_",
	"sale.price", string(SalePrice),
	"sale.starts_at", string(SaleStarts),
	"sale.ends_at", string(SaleEnds),
)

// failEach reports each invalid field as a problem of its column.
func (l line) failEach(mistakes check.Invalid) {
	for _, mistake := range mistakes {
		name, _, _ := strings.Cut(nestedFields.Replace(mistake.Field), ".")
		switch mistake.Fault {
		case check.Required:
			l.fail(Empty, Field(name))
		case check.TooLong:
			l.fail(TooLong, Field(name))
		default:
			l.fail(NotAllowed, Field(name))
		}
	}
}
