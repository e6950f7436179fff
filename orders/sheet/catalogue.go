package sheet

import (
	"errors"
	"maps"
	"regexp"
	"slices"
	"strings"

	"semel/orders/check"
	"semel/orders/merchant"
	"semel/orders/tax"
)

// MaxRows bounds an import, because it is one transaction and orders wait behind it.
const MaxRows = 100_000

// maxKeptBytes bounds the text that is held from reading a file until it is stored.
const maxKeptBytes = 26 << 20

// Format is the kind of a catalogue's file.
type Format string

// The formats.
const (
	PriceList   Format = "price_list"
	WooCommerce Format = "woocommerce"
	Shopify     Format = "shopify"
)

// dialect is how one format is recognised and read.
type dialect struct {
	format  Format
	namings []naming
	fits    func(c columns, below Row) bool
	read    func(*reader)
	// routine matches the keys of columns that say nothing which an owner would miss.
	routine *regexp.Regexp
}

// Answers are the owner's choices for what a catalogue file leaves open.
type Answers struct {
	Encoding         string
	Decimal          string
	VATRate          check.Optional[tax.Rate] // for new products that have none in the file
	TaxClasses       map[string]tax.Rate      // the rate of each WooCommerce tax class
	PricesIncludeVAT check.Optional[bool]     // the shop's setting by default
	Columns          map[Field]string         // the header chosen for each field of a price list
	EmptyCells       EmptyCells
	KeepNames        bool // known products are not renamed
	MovedStock       MovedStock
	MixedStatus      MixedStatus
}

// EmptyCells says what an empty cell does to a value that the shop has. Without an answer, it clears it.
type EmptyCells string

// The answers.
const (
	KeepValues  EmptyCells = "keep"
	ClearValues EmptyCells = "clear"
)

// MovedStock says what counts if a stock has changed both in an exported file and in the shop.
type MovedStock string

// The answers.
const (
	AdjustStock MovedStock = "adjust" // the shop's figure changes by as much as the file's did
	FilesStock  MovedStock = "file"
	ShopsStock  MovedStock = "shop"
)

// MixedStatus says what happens if a file publishes or hides only some of a product's variants.
type MixedStatus string

// The answers.
const (
	IgnoreStatus MixedStatus = "ignore"
	WholeProduct MixedStatus = "product"
)

// Catalogue is what a file says, before it is compared with the shop.
type Catalogue struct {
	Format     Format
	Header     Row
	Columns    map[Field]string // the headers that were used
	TaxClasses []string
	Problems   Problems

	remarks  Problems
	answers  Answers
	settings merchant.Settings
	entries  []*entry
	skuRows  map[string]int
	rows     int
	kept     int // bytes of text
}

// sizeOf returns about what a list of texts takes in memory.
func sizeOf(texts ...string) (size int) {
	const headerBytes = 16
	for _, text := range texts {
		size += headerBytes + len(text)
	}
	return size
}

// place is the position of a row, for reporting problems.
type place struct {
	source *source
	row    int
}

// source is a table's columns, and its name if the file has several tables.
type source struct {
	columns

	sheet string
}

func (p place) problem(cause Cause, field Field, value string) *Problem {
	return &Problem{Cause: cause, Sheet: p.source.sheet, Row: p.row, Column: p.source.title(field), Field: field, Value: shorten(value)}
}

// ReadCatalogue reads a price list, or the export of another shop. Faults of the file are returned in Problems, not as an error.
func ReadCatalogue(content []byte, answers Answers, settings merchant.Settings) (*Catalogue, error) {
	c := &Catalogue{answers: answers, settings: settings, skuRows: map[string]int{}, Columns: map[Field]string{}}
	err := c.load(content)
	if problem, ok := errors.AsType[*Problem](err); ok {
		c.Problems.add(problem)
	} else if err != nil {
		return nil, err
	}
	c.skuRows = nil
	c.entries = slices.DeleteFunc(c.entries, func(e *entry) bool { return len(e.variants) == 0 })
	if len(c.entries) == 0 && c.Problems.Count == 0 {
		c.Problems.add(&Problem{Cause: NoProducts})
	}
	return c, nil
}

func (c *Catalogue) load(content []byte) error {
	zone, err := c.settings.Zone()
	if err != nil {
		return err
	}
	file, err := Open(content, c.answers.Encoding)
	if err != nil {
		return err
	}
	readers, err := c.findReaders(file)
	if err != nil {
		return err
	}
	first := readers[0]
	c.Format = first.format
	c.Header = first.header
	for field := range first.at {
		c.Columns[field] = first.title(field)
	}
	for _, r := range readers {
		if len(readers) == 1 {
			r.sheet = ""
		}
		for _, problem := range r.headerProblems {
			problem.Sheet = r.sheet
			c.Problems.add(problem)
		}
		r.zone = zone
		if len(r.headerProblems) == 0 && r.hasProducts {
			r.read(r)
			r.remarkOnUnused()
		}
	}
	return nil
}

// findReaders returns a reader for every table that holds goods.
// If none does, it returns one for the likeliest table, so that the owner can choose its columns.
func (c *Catalogue) findReaders(file *File) (readers []*reader, err error) {
	var likeliest *reader
	for i, t := range file.tables {
		rows, _ := head(t)
		best := c.bestReader(rows)
		best.table = t
		best.file = file
		if best.inWorkbook() {
			best.name = file.sheets[i]
			best.sheet = file.sheets[i]
		}
		if c.kept > maxKeptBytes {
			return nil, &Problem{Cause: TooMuch}
		}
		if best.hasProducts {
			readers = append(readers, best)
			c.kept += sizeOf(best.header.Cells...) + sizeOf(best.keys...)
			continue
		}
		if len(rows) > 1 && len(file.tables) > 1 {
			c.remarks.add(&Problem{Cause: SheetLeftOut, Value: best.name})
		}
		if likeliest == nil && len(best.at) > 1 {
			likeliest = best
		}
	}
	if len(readers) > 0 {
		return readers, nil
	}
	c.remarks = Problems{}
	if likeliest == nil {
		header, _, err := file.Preview()
		if err != nil {
			return nil, err
		}
		likeliest = c.newReader(header, Row{})
	}
	for _, field := range []Field{SKU, Price} {
		if !likeliest.has(field) {
			missing := &Problem{Cause: FieldMissing, Field: field, Value: likeliest.header.listed()}
			likeliest.headerProblems = append(likeliest.headerProblems, missing)
		}
	}
	return []*reader{likeliest}, nil
}

// bestReader takes as the header the row in which the most columns are recognised.
func (c *Catalogue) bestReader(rows []Row) *reader {
	best := &reader{source: &source{}}
	for i, row := range rows {
		if r := c.newReader(row, rows[min(i+1, len(rows)-1)]); len(r.at) > len(best.at) {
			best = r
		}
	}
	return best
}

// newReader finds the dialect that fits a header. A file whose columns the owner has chosen is always a price list.
func (c *Catalogue) newReader(header, below Row) *reader {
	r := &reader{Catalogue: c, source: &source{}, marks: map[Field]string{}, hasValues: map[int]bool{}}
	dialects := []dialect{shopify, wooCommerce, priceList}
	if len(c.answers.Columns) > 0 {
		dialects = []dialect{priceList}
	}
	chosen := withTranslations(c.answers.Columns, header, c.settings.OtherLanguage())
	for _, r.dialect = range dialects {
		r.columns, r.headerProblems = findColumns(header, r.namings, chosen)
		r.hasProducts = r.fits(r.columns, below)
		if r.hasProducts {
			break
		}
	}
	return r
}

// splitList splits a cell at some characters, unless a backslash stands before them.
func splitList(cell, separators string) (items []string) {
	var item strings.Builder
	end := func() {
		if text := strings.TrimSpace(item.String()); text != "" {
			items = append(items, text)
		}
		item.Reset()
	}
	for i := 0; i < len(cell); i++ {
		switch {
		case cell[i] == '\\' && i+1 < len(cell):
			item.WriteString(cell[i : i+2])
			i++
		case strings.IndexByte(separators, cell[i]) >= 0:
			end()
		default:
			item.WriteByte(cell[i])
		}
	}
	end()
	return items
}

// The items of a list keep their backslashes until they have been split for the last time.
var (
	escapeItem   = strings.NewReplacer(`\`, `\\`, ",", `\,`, ">", `\>`, ":", `\:`).Replace
	unescapeItem = strings.NewReplacer(`\\`, `\`, `\,`, ",", `\>`, ">", `\:`, ":").Replace
)

// SpellList spells names so that an import reads them back.
func SpellList(names []string) string {
	items := make([]string, len(names))
	for i, name := range names {
		items[i] = escapeItem(name)
	}
	return strings.Join(items, ", ")
}

// SpellOptions is [SpellList] for a variant's options.
func SpellOptions(options map[string]string) string {
	var pairs []string
	for _, name := range slices.Sorted(maps.Keys(options)) {
		pairs = append(pairs, escapeItem(name)+": "+escapeItem(options[name]))
	}
	return strings.Join(pairs, ", ")
}
