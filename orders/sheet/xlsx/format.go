package xlsx

import (
	"encoding/xml"
	"regexp"
	"strconv"
	"strings"
	"time"

	"github.com/xuri/excelize/v2"
)

// format is what matters of how a number is shown. Rounding does not: the stored value is the true one.
type format struct {
	isDate bool
	digits int // a code is filled up to these with zeros
}

var (
	// decoration is what a format shows as it stands, and its colours, currencies and conditions.
	decoration = regexp.MustCompile(`(?i)"[^"]*"|[\\_*].|\[[^]]*]|general`)
	onlyZeros  = regexp.MustCompile(`^0{2,100}$`)
)

func parseFormat(code string) format {
	code, _, _ = strings.Cut(decoration.ReplaceAllString(code, ""), ";")
	if onlyZeros.MatchString(code) {
		return format{digits: len(code)}
	}
	return format{isDate: strings.ContainsAny(strings.ToLower(code), "dmyhs")}
}

// builtInFormat is one that a workbook names only by its number.
func builtInFormat(id int) format {
	return format{isDate: (id >= 14 && id <= 22) || (id >= 27 && id <= 36) || (id >= 45 && id <= 47) || (id >= 50 && id <= 58)}
}

func (b *book) readFormats(name string) error {
	const formatBytes = 64
	if b.parts[name] == nil {
		return nil
	}
	part, err := b.take(name)
	if err != nil {
		return err
	}
	custom, ofCells := map[int]format{}, false
	return walkTags(part, func(tag xml.StartElement) error {
		id, _ := strconv.Atoi(attribute(tag, "numFmtId")) // Without one, it is the general format.
		switch name := tag.Name.Local; {
		case name == "cellXfs" || name == "cellStyleXfs":
			ofCells = name == "cellXfs"
		case name == "numFmt":
			custom[id] = parseFormat(attribute(tag, "formatCode"))
			return b.kept.spend(formatBytes)
		case name == "xf" && ofCells:
			shown, isCustom := custom[id]
			if !isCustom {
				shown = builtInFormat(id)
			}
			b.formats = append(b.formats, shown)
			return b.kept.spend(formatBytes)
		}
		return nil
	})
}

// number rewrites a number that is shown as something else: a code with leading zeros, or a date.
func (b *book) number(stored, style string) Cell {
	var shown format
	if i, _ := strconv.Atoi(style); i >= 0 && i < len(b.formats) {
		shown = b.formats[i]
	}
	number, err := strconv.ParseFloat(stored, 64)
	switch {
	case err != nil:
		return Cell{Text: stored}
	case shown.isDate:
		if at, err := excelize.ExcelDateToTime(number, b.from1904); err == nil {
			return Cell{Text: at.Round(time.Second).Format(time.DateTime)}
		}
	case len(stored) < shown.digits && strings.Trim(stored, "0123456789") == "":
		stored = strings.Repeat("0", shown.digits-len(stored)) + stored
	}
	return Cell{Text: stored, IsNumber: true}
}
