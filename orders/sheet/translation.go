package sheet

import (
	"maps"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/text/unicode/norm"

	"semel/orders/check"
	"semel/orders/site"
)

// languageWords name a language in a header.
var languageWords = map[string][]string{"en": {"en", "eng", "english", "inglese"}, "it": {"it", "ita", "italian", "italiano"}}

// withTranslations adds the columns such as "Name (en)" to those that the owner has chosen.
// Matching them by their keys would not do: a key drops what is in brackets.
func withTranslations(chosen map[Field]string, header Row, language string) map[Field]string {
	all := map[Field]string{}
	for _, title := range header.Cells {
		words := headerWords(title)
		rest := slices.DeleteFunc(slices.Clone(words), func(word string) bool { return slices.Contains(languageWords[language], word) })
		if len(rest) == len(words) || slices.Contains(slices.Collect(maps.Values(chosen)), title) {
			continue
		}
		switch headerKey(strings.Join(rest, " ")) {
		case "name", "nome", "title", "titolo":
			all[TranslatedName] = title
		case "description", "descrizione":
			all[TranslatedDescription] = title
		}
	}
	maps.Copy(all, chosen)
	return all
}

// The fields of a list of translations.
const (
	Original    Field = "original"
	Translation Field = "translation"
)

var phrasesKind = listKind{
	namings: []naming{named(Original, "Original|Originale", "Text|Testo"), named(Translation, "Translation|Traduzione")},
	missing: needs(Original, Translation),
}

// PhraseFields returns them all.
func PhraseFields() []Field { return fieldsOf(phrasesKind) }

// Phrases are the translations of a file, as far as it could be read.
type Phrases struct {
	Found

	Changed  []site.Phrase
	Problems Problems // with any, nothing is imported
	Unknown  Problems // the rows whose originals the shop does not have, or no longer has
}

// ReadPhrases reads the translations of the shop's texts. An empty cell leaves a translation as it is.
func ReadPhrases(content []byte, layout Layout, known []site.Phrase) (list Phrases, _ error) {
	file, err := Open(content, layout.Encoding)
	if err != nil {
		return list, err
	}
	// A spreadsheet may change a text's spaces, its line ends, and how its accents are encoded.
	key := func(text string) string { return strings.Join(strings.Fields(norm.NFC.String(text)), " ") }
	byKey, rowOf, translationOf := map[string][]site.Phrase{}, map[string]int{}, map[string]string{}
	for _, phrase := range known {
		byKey[key(phrase.Original)] = append(byKey[key(phrase.Original)], phrase)
	}
	add := func(c columns, row Row) {
		original, translation := key(c.cell(row, Original)), lineEnds.Replace(c.cell(row, Translation))
		switch {
		case len(row.Cells) > len(c.header.Cells):
			list.Problems.add(&Problem{Cause: TooManyCells, Row: row.Number})
		case translation == "" || translationOf[original] == translation:
		case byKey[original] == nil:
			list.Unknown.add(c.problem(NoSuchText, row, Original))
		case rowOf[original] > 0:
			problem := c.problem(TextTwice, row, Original)
			problem.OtherRow = rowOf[original]
			list.Problems.add(problem)
		default:
			rowOf[original] = row.Number
			translationOf[original] = translation
			for _, phrase := range byKey[original] {
				list.change(phrase, translation, c.problem(NotAllowed, row, Translation))
			}
		}
	}
	list.Found, err = file.readList(phrasesKind, layout.Chosen, func(c columns, rows table) error {
		for row, err := range rows {
			if err != nil {
				return err
			}
			if row.Number > 2*check.MaxPhrases {
				return &Problem{Cause: TooManyRecords, Value: strconv.Itoa(check.MaxPhrases)}
			}
			add(c, row)
		}
		return nil
	})
	return list, err
}

func (l *Phrases) change(phrase site.Phrase, translation string, ifMalformed *Problem) {
	var invalid check.Invalid
	site.CheckTranslation(&invalid, "translation", translation, phrase.IsLong())
	if len(invalid) > 0 {
		l.Problems.add(ifMalformed)
	} else if translation != phrase.Translation {
		phrase.Translation = translation
		l.Changed = append(l.Changed, phrase)
	}
}
