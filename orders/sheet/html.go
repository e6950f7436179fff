package sheet

import (
	"regexp"
	"strings"

	"github.com/JohannesKaufmann/html-to-markdown/v2/converter"
	"github.com/JohannesKaufmann/html-to-markdown/v2/plugin/base"
	"github.com/JohannesKaufmann/html-to-markdown/v2/plugin/commonmark"
	tables "github.com/JohannesKaufmann/html-to-markdown/v2/plugin/table"
)

var (
	htmlConverter = converter.NewConverter(converter.WithPlugins(
		base.NewBasePlugin(), commonmark.NewCommonmarkPlugin(commonmark.WithListEndComment(false)),
		tables.NewTablePlugin(tables.WithHeaderPromotion(true), tables.WithCellPaddingBehavior(tables.CellPaddingBehaviorMinimal)),
	))
	// breakInText matches a line break that WordPress shows, although HTML would not.
	breakInText = regexp.MustCompile(`([^>\s]|</(?:a|b|i|em|strong|span)>)[ \t]*\n(\s*\n)?`)
)

// markdown converts another shop's description.
func (l line) markdown(html string) string {
	if html == "" {
		return ""
	}
	if l.format == WooCommerce {
		html = breakInText.ReplaceAllStringFunc(html, func(found string) string { return strings.ReplaceAll(found, "\n", "<br>") })
	}
	text, err := htmlConverter.ConvertString(html)
	if err != nil {
		l.fail(NotAllowed, Description)
	}
	// Shop pages show every line end, so Markdown's two trailing spaces are not needed.
	return strings.ReplaceAll(text, "  \n", "\n")
}
