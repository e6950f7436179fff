package site

import (
	"net/url"
	"slices"
	"strconv"

	"semel/orders/export"
	"semel/orders/sheet"
	"semel/orders/site"
	"semel/store"
	"semel/store/settingsdb"
	view "semel/templates/admin/site"
	"semel/templates/admin/ui"
	"semel/web/admin/kit"
)

// showTranslations leaves out the pages' texts, which are too long for a list and have forms of their own.
func showTranslations(r *kit.Request) error {
	r.Frame.Here = url.URL{Path: ui.TranslationsPath, RawQuery: r.Request().URL.RawQuery}
	phrases, err := r.Store.Phrases(r.Ctx())
	if err != nil {
		return err
	}
	place := site.Place(r.QueryParam("place"))
	phrases = slices.DeleteFunc(phrases, func(p site.Phrase) bool { return p.Place == site.InPageText || (place != "" && p.Place != place) })
	list := view.Translations{Place: place}
	for _, phrase := range phrases {
		if phrase.Translation == "" {
			list.Missing++
		}
	}
	from, _ := strconv.Atoi(r.QueryParam("cursor")) // Anything else is the start.
	from = min(max(from, 0), len(phrases))
	list.Phrases = phrases[from:min(from+kit.PageLength, len(phrases))]
	if from+kit.PageLength < len(phrases) {
		list.NextCursor = strconv.Itoa(from + kit.PageLength)
	}
	return r.Show(view.TranslationsPage(r.Frame, list))
}

// saveTranslations saves only the fields that were edited, so that it undoes nothing that another tab has done.
func saveTranslations(r *kit.Request) error {
	phrases, err := r.Store.Phrases(r.Ctx())
	if err != nil {
		return err
	}
	form := r.Reader()
	var changed []site.Phrase
	for _, phrase := range phrases {
		name := view.PhraseField(phrase)
		phrase.Translation = r.Paragraphs(name)
		if r.PostedFields().Has(name) && r.Field(name+ui.PhraseSuffix) != ui.PhraseDigest(phrase.Original, phrase.Translation) {
			site.CheckTranslation(&form.Mistakes, name, phrase.Translation, phrase.IsLong())
			changed = append(changed, phrase)
		}
	}
	r.Frame.Here = *r.Request().URL
	change := settingsdb.SavePhrases(r.Frame.Shop.OtherLanguage(), changed...)
	return kit.Save(r, showTranslations, form.Mistakes, change, r.Frame.Link("cursor", r.QueryParam("cursor")), "stored")
}

func exportTranslations(r *kit.Request) error {
	phrases, err := r.Store.Phrases(r.Ctx())
	if err != nil {
		return err
	}
	return r.Download("translations", func(fileType export.FileType) error { return export.WritePhrases(r.Response(), fileType, phrases) })
}

func readTranslations(r *kit.Request, content []byte) (sheet.Phrases, error) {
	known, err := r.Store.Phrases(r.Ctx())
	if err != nil {
		return sheet.Phrases{}, err
	}
	return sheet.ReadPhrases(content, r.Layout(sheet.PhraseFields()), known)
}

func previewTranslations(r *kit.Request) error {
	upload, err := r.OpenUpload()
	if err != nil {
		return err
	}
	file, err := readTranslations(r, upload.Content)
	if err := r.NoteFileProblem(err); err != nil {
		return err
	}
	return r.Show(view.ImportPage(r.Frame, upload.Name, file, err == nil))
}

func importTranslations(r *kit.Request) error {
	submission := kit.Submission[struct{}]{Page: previewTranslations, Next: kit.DoneTo[struct{}](ui.TranslationsPath, "stored")}
	return kit.ImportUpload(r, submission, func(content []byte) (store.Change[struct{}], sheet.Problems, error) {
		file, err := readTranslations(r, content)
		return settingsdb.SavePhrases(r.Frame.Shop.OtherLanguage(), file.Changed...), file.Problems, err
	})
}
