package sheet

import (
	"math"
	"regexp"
	"strconv"
	"strings"

	"github.com/JohannesKaufmann/html-to-markdown/v2/converter"
	"github.com/JohannesKaufmann/html-to-markdown/v2/plugin/base"
	"github.com/JohannesKaufmann/html-to-markdown/v2/plugin/commonmark"
	tables "github.com/JohannesKaufmann/html-to-markdown/v2/plugin/table"
	"golang.org/x/net/html"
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
func (l line) markdown(source string) string {
	if source == "" {
		return ""
	}
	if l.format == WooCommerce {
		source = breakInText.ReplaceAllStringFunc(source, func(found string) string { return strings.ReplaceAll(found, "\n", "<br>") })
	}
	if isTooIntricate(source) {
		l.fail(TooIntricate, Description)
		return ""
	}
	text, err := htmlConverter.ConvertString(source)
	if err != nil {
		l.fail(NotAllowed, Description)
	}
	// Shop pages show every line end, so Markdown's two trailing spaces are not needed.
	return strings.ReplaceAll(text, "  \n", "\n")
}

// isTooIntricate estimates the work of converting HTML, which can be far more than its length suggests:
// the parser repeats unclosed tags in each paragraph, every level copies its text, and a table is filled up to a rectangle.
func isTooIntricate(source string) bool {
	const mostWork, bytesInAStep = 100_000, 16
	open := map[string]int{}
	var work, depth, rows, cells int
	for tokens := html.NewTokenizer(strings.NewReader(source)); work+(rows+1)*cells <= mostWork; {
		if tokens.Next() == html.ErrorToken {
			return false
		}
		length := len(tokens.Raw())
		token := tokens.Token()
		work += (depth + 1) * (1 + length/bytesInAStep)
		switch {
		case token.Type == html.EndTagToken && open[token.Data] > 0:
			open[token.Data]--
			depth--
		case token.Type != html.StartTagToken && token.Type != html.SelfClosingTagToken:
		case token.Data == "br" || token.Data == "img":
		default:
			open[token.Data]++
			depth++
			if token.Data == "td" || token.Data == "th" {
				cells += span(token, "colspan")
			}
			if token.Data == "tr" {
				rows++
			}
			rows += span(token, "rowspan") - 1
		}
	}
	return true
}

// span returns how many columns or rows a table's cell covers.
func span(tag html.Token, name string) int {
	for _, attribute := range tag.Attr {
		if attribute.Key == name {
			count, _ := strconv.Atoi(attribute.Val)
			return min(max(count, 1), math.MaxInt16)
		}
	}
	return 1
}
