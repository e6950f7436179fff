package admin

import (
	"semel/orders/legal"
	"semel/store/settingsdb"
	view "semel/templates/admin"
	"semel/templates/locale"
)

func showLegalPages(r *request) error {
	var pages []legal.Page
	for _, name := range legal.PageNames() {
		page, err := r.store.LegalPage(r.ctx(), name, r.frame.Code)
		if err != nil {
			return err
		}
		pages = append(pages, page)
	}
	return r.show(view.LegalPagesPage(r.frame, pages))
}

func showLegalPage(r *request) error {
	name := legal.PageName(r.id())
	r.frame.Here.Path = view.LegalPagePath(name)
	shown := map[string]legal.Page{}
	for _, language := range locale.All() {
		page, err := r.store.LegalPage(r.ctx(), name, language.Code)
		if err != nil {
			return err
		}
		shown[language.Code] = page
	}
	return r.show(view.LegalPagePage(r.frame, name, shown))
}

func editLegalPage(r *request) error {
	page := legal.Page{Name: legal.PageName(r.id()), Language: r.Param("language"), Text: r.paragraphs("text")}
	return save(r, showLegalPage, page.Check(), settingsdb.SaveLegalPage(page), view.LegalPagePath(page.Name), "stored")
}
