package settings

import (
	"semel/orders/legal"
	"semel/store/settingsdb"
	view "semel/templates/admin/settings"
	"semel/templates/admin/ui"
	"semel/templates/locale"
	"semel/web/admin/kit"
)

func showLegalPages(r *kit.Request) error {
	var pages []legal.Page
	for _, name := range legal.PageNames() {
		page, err := r.Store.LegalPage(r.Ctx(), name, r.Frame.Code)
		if err != nil {
			return err
		}
		pages = append(pages, page)
	}
	return r.Show(view.LegalPagesPage(r.Frame, pages))
}

func showLegalPage(r *kit.Request) error {
	name := legal.PageName(r.ID())
	r.Frame.Here.Path = ui.LegalPagePath(name)
	shown := map[string]legal.Page{}
	for _, language := range locale.All() {
		page, err := r.Store.LegalPage(r.Ctx(), name, language.Code)
		if err != nil {
			return err
		}
		shown[language.Code] = page
	}
	return r.Show(view.LegalPagePage(r.Frame, name, shown))
}

func editLegalPage(r *kit.Request) error {
	page := legal.Page{Name: legal.PageName(r.ID()), Language: r.Param("language"), Text: r.Paragraphs("text")}
	digest := func(stored legal.Page) string { return view.LegalPageDigest(stored, page.Language) }
	change := kit.Guard(r, settingsdb.CurrentLegalPage(page.Name, page.Language), digest, settingsdb.SaveLegalPage(page))
	return kit.Save(r, showLegalPage, page.Check(), change, ui.LegalPagePath(page.Name), "stored")
}
