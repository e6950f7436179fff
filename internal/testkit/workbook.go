package testkit

import (
	"archive/zip"
	"bytes"
	"fmt"
	"io"
	"strings"
)

// RawWorkbook is the XML within the parts of a workbook, for files that no library would write.
type RawWorkbook struct {
	Sheet, Texts, Styles string
	Copies               int // how many further sheets show the same part
}

// Bytes packs the workbook.
func (w RawWorkbook) Bytes() []byte {
	link := func(kind, target string) string {
		return fmt.Sprintf(`<Relationship Id=%q Type="relationships/%[1]s" Target=%q/>`, kind, target)
	}
	links := link("worksheet", "/xl/sheet.xml") + link("sharedStrings", "texts.xml") + link("styles", "styles.xml")
	var file bytes.Buffer
	archive := zip.NewWriter(&file)
	for _, part := range []struct{ name, root, content string }{
		{"_rels/.rels", "Relationships", link("officeDocument", "xl/workbook.xml")},
		{"xl/_rels/workbook.xml.rels", "Relationships", links},
		{"xl/workbook.xml", "workbook", strings.Repeat(`<sheet name="Sheet" r:id="worksheet"/>`, 1+w.Copies)},
		{"xl/sheet.xml", "worksheet", w.Sheet},
		{"xl/texts.xml", "sst", w.Texts},
		{"xl/styles.xml", "styleSheet", w.Styles},
	} {
		packed := Must(archive.Create(part.name))
		for _, text := range []string{"<" + part.root + ">", part.content, "</" + part.root + ">"} {
			Must(io.WriteString(packed, text))
		}
	}
	return Must(&file, archive.Close()).Bytes()
}

// RawRow is the XML of a row of texts.
func RawRow(texts ...string) string {
	const start, end = `<c t="inlineStr"><is><t>`, `</t></is></c>`
	return "<row>" + start + strings.Join(texts, end+start) + end + "</row>"
}

// Repeated joins the texts that are made for each number from 0 up to a count.
func Repeated(count int, text func(i int) string) string {
	var all strings.Builder
	for i := range count {
		all.WriteString(text(i))
	}
	return all.String()
}
