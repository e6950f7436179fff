package export

import (
	"io"

	"semel/orders/site"
)

// WritePhrases writes a row for each of the owner's texts, as a list that imports back.
func WritePhrases(w io.Writer, fileType FileType, phrases []site.Phrase) error {
	return write(w, fileType, "Translations", []column[site.Phrase]{
		{"Place", medium, func(p site.Phrase) cell { return textCell(string(p.Place)) }},
		{"Original", wide, func(p site.Phrase) cell { return textCell(p.Original) }},
		{"Translation", wide, func(p site.Phrase) cell { return textCell(p.Translation) }},
	}, each(phrases))
}
