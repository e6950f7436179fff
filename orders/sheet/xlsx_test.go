package sheet_test

import (
	"fmt"
	"strings"
	"testing"

	. "semel/internal/testkit"
	"semel/orders/integration"
	"semel/orders/sheet"
)

func merges(ranges ...string) string {
	return `<mergeCell ref="` + strings.Join(ranges, `"/><mergeCell ref="`) + `"/>`
}

func TestMergedCellsCountForEachOfTheirRows(t *testing.T) {
	t.Parallel()
	s := newShop(t)
	plan := s.load(string(RawWorkbook{Sheet: RawRow("List") + RawRow("SKU", "Name", "Size", "Price", "Stock") +
		RawRow("S", "Shirt", "S", "10", "4") + RawRow("M", "", "M") + RawRow("") + RawRow("C", "Cap", "", "5", "1") +
		merges("A1:E1", "D3:D4", "B3:B5", "E3:E4")}.Bytes()))
	Equal(t, "variants", s.variants(), []string{"S|Shirt (S)|1000|22%|4", "M|Shirt (M)|1000|22%|-", "C|Cap|500|22%|1"})
	Equal(t, "remarks", placesOf(plan.Remarks), []string{"shared_stock 4 Stock"})
}

func TestAMergedReferenceCountsOnceForEachTotal(t *testing.T) {
	t.Parallel()
	book := RawWorkbook{Sheet: RawRow("Ref", "Total", "Line") + RawRow("1", "5", "a") + RawRow("", "", "b") +
		RawRow("2", "6") + RawRow("", "7") + `<row><c><v>3</v></c><c><v>1.234</v></c></row>` + merges("A2:A3", "B2:B3", "A4:A5")}
	var got []integration.Document
	for document, err := range sheet.Ledger(book.Bytes(), integration.Layout{Reference: "Ref", Total: "Total", Decimal: ","}, "EUR") {
		OK(t, err)
		got = append(got, document)
	}
	Equal(t, "documents", got, []integration.Document{
		{Reference: "1", Total: 5_00}, {Reference: "2", Total: 6_00}, {Reference: "2", Total: 7_00}, {Reference: "3", Total: 1_23},
	})
}

func TestACellIsReadAsItsValue(t *testing.T) {
	t.Parallel()
	s := newShop(t)
	s.load(string(RawWorkbook{
		Texts: `<si><r><t>Tè </t></r><r><t>_x0041_</t></r><rPh><t>reading</t></rPh></si>`,
		Styles: `<numFmt numFmtId="164" formatCode="000"/><numFmt numFmtId="165" formatCode="[Red]0.00\ &quot;each day&quot;"/>` +
			`<cellStyleXfs><xf numFmtId="14"/></cellStyleXfs><cellXfs><xf numFmtId="164"/><xf numFmtId="165"/></cellXfs>`,
		Sheet: RawRow("SKU", "Name", "Price") + `<row r="9"><c r="A9"><v>7</v></c><c t="s"><v>0</v></c>` +
			`<c s="1"><f>1+0.234</f><v>1.234</v></c><c r="XFD9" s="1"/></row>`,
	}.Bytes()))
	Equal(t, "variants", s.variants(), []string{"007|Tè A|123|22%|-"})
}

func TestAFileIsRefusedByWhatItWouldCost(t *testing.T) {
	t.Parallel()
	const csvHeader, htmlHeader = "SKU,Name,Price\n", "Handle,Title,Variant Price,Body (HTML)\na,A,1,"
	header, long := RawRow("SKU", "Name", "Price", "Description"), strings.Repeat("x", 20_000)
	book := func(w RawWorkbook) string { return string(w.Bytes()) }
	sharing := func(i int) string {
		return fmt.Sprintf(`<row><c><v>%d</v></c><c><v>1</v></c><c><v>1</v></c><c t="s"><v>0</v></c></row>`, i)
	}
	oneText := "<si><t>" + long + "</t></si>"
	s := newShop(t)
	for name, c := range map[string]struct{ content, want string }{
		"a value in the last column": {book(RawWorkbook{Sheet: header + `<row><c r="XFD2"><v>1</v></c></row>`}), "too_wide 0"},
		"a row of many values":       {book(RawWorkbook{Sheet: "<row>" + strings.Repeat("<c><v>1</v></c>", 2000) + "</row>"}), "too_wide 0"},
		"styles":                     {book(RawWorkbook{Styles: "<cellXfs>" + strings.Repeat("<xf/>", 500_000) + "</cellXfs>"}), "too_much 0"},
		"shared texts":               {book(RawWorkbook{Texts: strings.Repeat(oneText, 1300)}), "too_much 0"},
		"one endless tag":            {book(RawWorkbook{Sheet: "<row" + strings.Repeat(` a=""`, 300_000) + "/>"}), "too_much 0"},
		"sheets":                     {book(RawWorkbook{Copies: 256}), "too_much 0"},
		"parts":                      {"PK\x03\x04" + strings.Repeat("PK\x01\x02", 10_001), "too_much 0"},
		"one text in many rows":      {book(RawWorkbook{Texts: oneText, Sheet: header + Repeated(2000, sharing)}), "too_much 0"},
		"a text that is missing":     {book(RawWorkbook{Sheet: header + sharing(1)}), "bad_workbook 0"},
		"a sheet that is cut off":    {book(RawWorkbook{Sheet: header + "<row>"}), "bad_workbook 0"},
		"a line of many cells":       {csvHeader + "A,a,1" + strings.Repeat(",", 1e6), "too_wide 2"},
		"a line of many values":      {csvHeader + strings.Repeat("1,", 1001), "too_wide 2"},
		"a row over many lines":      {csvHeader + strings.Repeat("\"\n\",", 1e6), "bad_quotes 2"},
		"a huge table cell":          {htmlHeader + "<table><tr><td colspan=30000 rowspan=30000>a</table>", "too_intricate 2 Body (HTML)"},
		"unclosed tags":              {htmlHeader + strings.Repeat("<b><i>", 200) + strings.Repeat("<p>", 200), "too_intricate 2 Body (HTML)"},
	} {
		plan, _ := s.try(c.content)
		Equal(t, name, placesOf(plan.Problems), []string{c.want})
	}
}

func FuzzWorkbook(f *testing.F) {
	SeedFuzz(f, 300, RawRow("Ref", "Total")+`<row r="2"><c r="A2" t="s"><v>0</v></c><c r="B2" s="0"><v>1.5</v></c></row>`+merges("A2:A3"))
	f.Fuzz(func(t *testing.T, text string) {
		book := RawWorkbook{Sheet: text, Texts: "<si><t>1</t></si>"}
		wantOnlyProblems(t, sheet.CheckLedger(book.Bytes(), integration.Layout{Reference: "Ref", Total: "Total"}, "EUR"))
	})
}
