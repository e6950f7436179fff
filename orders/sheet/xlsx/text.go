package xlsx

import (
	"encoding/xml"
	"regexp"
	"strconv"
	"strings"
)

// gatherer collects the text of one cell or shared string. It leaves out formulas, and the pronunciation of Japanese.
type gatherer struct {
	text              []byte
	inText, inReading bool
}

func (g *gatherer) see(token xml.Token) error {
	switch token := token.(type) {
	case xml.StartElement:
		g.inReading = g.inReading || token.Name.Local == "rPh"
		g.inText = !g.inReading && (token.Name.Local == "t" || token.Name.Local == "v")
	case xml.EndElement:
		g.inReading = g.inReading && token.Name.Local != "rPh"
		g.inText = false
	case xml.CharData:
		if g.inText {
			g.text = append(g.text, token...)
		}
	}
	if len(g.text) > maxRowBytes {
		return ErrTooCostly
	}
	return nil
}

// escaped is how a workbook writes a character that XML does not allow.
var escaped = regexp.MustCompile(`_x[0-9A-Fa-f]{4}_`)

// end returns the text, and starts the next.
func (g *gatherer) end() string {
	text := string(g.text)
	g.text = g.text[:0]
	if !strings.Contains(text, "_x") {
		return text
	}
	return escaped.ReplaceAllStringFunc(text, func(found string) string {
		code, _ := strconv.ParseInt(found[2:6], 16, 32)
		return string(rune(code))
	})
}

// sharedTexts are the texts that cells name by number. They are kept in one piece, as most are shorter than a string's header.
type sharedTexts struct {
	all  strings.Builder
	ends []int
}

func (s *sharedTexts) find(number string) (string, error) {
	i, err := strconv.Atoi(strings.TrimSpace(number))
	if err != nil || i < 0 || i >= len(s.ends) {
		return "", errDamaged
	}
	start := 0
	if i > 0 {
		start = s.ends[i-1]
	}
	return s.all.String()[start:s.ends[i]], nil
}

func (b *book) readTexts(name string) error {
	const endBytes = 8
	if b.parts[name] == nil {
		return nil
	}
	part, err := b.take(name)
	if err != nil {
		return err
	}
	var g gatherer
	return walk(part, func(token xml.Token) error {
		if tag, closes := token.(xml.EndElement); !closes || tag.Name.Local != "si" {
			return g.see(token)
		}
		text := g.end()
		b.texts.all.WriteString(text)
		b.texts.ends = append(b.texts.ends, b.texts.all.Len())
		return b.kept.spend(len(text) + endBytes)
	})
}
