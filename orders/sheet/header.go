package sheet

import (
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/bojanz/currency"
	"golang.org/x/text/unicode/norm"

	"semel/orders/check"
	"semel/orders/fold"
)

// Field is what a column of a catalogue holds.
type Field string

// The fields.
const (
	SKU         Field = "sku"
	Name        Field = "name"
	Price       Field = "price"
	VAT         Field = "vat"
	Stock       Field = "stock"
	Description Field = "description"
	Categories  Field = "categories"
	Options     Field = "options"
	Weight      Field = "weight"
	Barcode     Field = "barcode"
	SalePrice   Field = "sale_price"
	SaleStarts  Field = "sale_starts"
	SaleEnds    Field = "sale_ends"
	Published   Field = "published"
	Images      Field = "images"
	Slug        Field = "slug"
	MaxPerOrder Field = "max_per_order"
	Content     Field = "content"

	// These are in the language that is not the shop's own.
	TranslatedName        Field = "translated_name"
	TranslatedDescription Field = "translated_description"

	// StockAtExport is where an export remembers the stock that it showed.
	StockAtExport Field = "stock_at_export"
)

// Fields returns the fields of a price list, for which the owner may choose columns.
func Fields() []Field {
	return []Field{
		SKU, Name, Price, VAT, Stock, Description, Categories, Options, Weight, Barcode,
		SalePrice, SaleStarts, SaleEnds, Published, Images, Slug, MaxPerOrder, StockAtExport, Content, TranslatedName, TranslatedDescription,
	}
}

// naming lists the headers that a field may have, in ranks of preference.
// The first rank with a match wins. Two matches within one rank are ambiguous.
type naming struct {
	field Field
	ranks [][]string
}

// named makes a naming from its ranks, best first. Headers within a rank are separated by "|".
func named(field Field, ranks ...string) naming {
	n := naming{field: field}
	for _, rank := range ranks {
		keys := strings.Split(rank, "|")
		for i, header := range keys {
			keys[i] = headerKey(header)
		}
		n.ranks = append(n.ranks, keys)
	}
	return n
}

var (
	inBrackets = regexp.MustCompile(`\(.*?\)|\[.*?]`)
	notAWord   = regexp.MustCompile(`[^a-z0-9]+`)
	// fillers are words that a header's key leaves out, unless they come first: "Prezzo in euro" matches "Prezzo".
	fillers = strings.Fields("di in del dell al of eur euro kg g gr grams grammi lb lbs oz")
)

func headerWords(header string) []string {
	return strings.Fields(notAWord.ReplaceAllString(fold.Text(header), " "))
}

// headerKey is what is left of a header without case, accents, punctuation and units.
func headerKey(header string) string {
	var key strings.Builder
	for i, word := range headerWords(inBrackets.ReplaceAllString(norm.NFKC.String(shorten(header)), " ")) {
		if i == 0 || !slices.Contains(fillers, word) {
			key.WriteString(word)
		}
	}
	return key.String()
}

var currencySign = regexp.MustCompile(`[€£$]|\b[A-Z]{3}\b|\b[Ee]uro?\b`)

// currencyIn returns the code of the currency that a header names, or "". It returns "$" as it is, as many currencies use it.
func currencyIn(header string) string {
	for _, sign := range currencySign.FindAllString(header, -1) {
		code := strings.NewReplacer("€", "EUR", "EURO", "EUR", "£", "GBP").Replace(strings.ToUpper(sign))
		if code == "$" || currency.IsValid(code) {
			return code
		}
	}
	return ""
}

// columns say where in a row each field is.
type columns struct {
	header Row
	keys   []string
	at     map[Field]int
}

// findColumns takes the columns that the owner has chosen, and matches the rest by header. Choosing "" leaves a field out.
func findColumns(header Row, namings []naming, chosen map[Field]string) (c columns, problems []*Problem) {
	c = columns{header: header, at: map[Field]int{}}
	for _, cell := range header.Cells {
		c.keys = append(c.keys, headerKey(cell))
	}
	taken := map[int]bool{}
	for _, n := range namings {
		name := chosen[n.field]
		if name == "" {
			continue
		}
		column := header.Column(name)
		if column < 0 {
			problems = append(problems, &Problem{Cause: NoColumn, Column: name, Value: header.listed()})
			continue
		}
		c.at[n.field] = column
		taken[column] = true
	}
	for _, n := range namings {
		if _, isChosen := chosen[n.field]; isChosen {
			continue
		}
		found := c.match(n, taken)
		if len(found) > 1 {
			problem := &Problem{Cause: FieldUnclear, Field: n.field, Column: header.Cell(found[0]), Value: header.Cell(found[1])}
			if sameName(problem.Column, problem.Value) {
				problem.Cause = ColumnTwice
			}
			problems = append(problems, problem)
		}
		if len(found) > 0 {
			c.at[n.field] = found[0]
			taken[found[0]] = true
		}
	}
	return c, problems
}

func (c columns) match(n naming, taken map[int]bool) (found []int) {
	for _, rank := range n.ranks {
		for column, key := range c.keys {
			// "IVA (€)" is an amount, not a rate.
			if !taken[column] && slices.Contains(rank, key) && (n.field != VAT || currencyIn(c.header.Cell(column)) == "") {
				found = append(found, column)
			}
		}
		if len(found) > 0 {
			break
		}
	}
	return found
}

func (c columns) has(field Field) bool { return c.column(field) >= 0 }

func (c columns) column(field Field) int {
	if column, found := c.at[field]; found {
		return column
	}
	return -1
}

// title returns a field's header as the file spells it.
func (c columns) title(field Field) string { return c.header.Cell(c.column(field)) }

// optionColumns hold an option's name and its value.
type optionColumns struct{ name, value int }

// numbered finds the pairs of columns whose keys have the same number in the place of "#".
func (c columns) numbered(nameKeys, valueKeys []string) (pairs []optionColumns) {
	find := func(keys []string, number string) int {
		return slices.IndexFunc(c.keys, func(key string) bool { return slices.Contains(keys, strings.Replace(key, number, "#", 1)) })
	}
	for number := 1; number <= 3*check.MaxOptions; number++ {
		if pair := (optionColumns{find(nameKeys, strconv.Itoa(number)), find(valueKeys, strconv.Itoa(number))}); pair.value >= 0 {
			pairs = append(pairs, pair)
		}
	}
	return pairs
}

func (r Row) listed() string { return shorten(strings.Join(r.Cells, ", ")) }

// cell returns what a row has for a field, or "".
func (c columns) cell(row Row, field Field) string { return row.Cell(c.column(field)) }

// problem blames a cell.
func (c columns) problem(cause Cause, row Row, field Field) *Problem {
	return &Problem{Cause: cause, Row: row.Number, Column: c.title(field), Value: shorten(c.cell(row, field))}
}
