package admin

import (
	"fmt"
	"net/http"
	"slices"
	"strings"

	"semel/orders/check"
	"semel/orders/sheet"
	"semel/orders/tax"
	"semel/store"
	"semel/store/cataloguedb"
	view "semel/templates/admin"
)

const shownPhotoFailures = 10

func showImport(r *request) error {
	r.frame.Here.Path = view.ImportPath
	links, err := r.store.PhotoLinks(r.ctx(), shownPhotoFailures)
	if err != nil {
		return err
	}
	r.frame.Refresh = links.Wanted > 0
	return r.show(view.ImportPage(r.frame, links))
}

func fetchPhotos(r *request) error {
	return save(r, showImport, nil, cataloguedb.WantPhotos(), view.ImportPath, "photos_wanted")
}

// answers reads the preview's form. Before that is sent, they are what it suggests.
func (r *request) answers() (answers sheet.Answers, mistakes check.Invalid, err error) {
	if r.Request().Method != http.MethodPost {
		answers.VATRate, err = r.usualRate()
		return answers, nil, err
	}
	e, prices := r.entry(), r.field("prices")
	answers = sheet.Answers{
		Encoding: r.field("encoding"), Decimal: r.field("decimal"), VATRate: check.Optional[tax.Rate]{Set: r.typed("vat_rate") != "", Value: e.rate("vat_rate")},
		PricesIncludeVAT: check.Optional[bool]{Set: prices != "", Value: prices == view.WithVAT},
	}
	if !slices.Contains([]string{",", "."}, answers.Decimal) {
		answers.Decimal = ""
	}
	answers.TaxClasses, answers.Columns = map[string]tax.Rate{}, map[sheet.Field]string{}
	for name := range r.Request().PostForm {
		if class, ok := strings.CutPrefix(name, view.TaxClassField); ok && r.typed(name) != "" {
			answers.TaxClasses[class] = e.rate(name)
		}
		if field, ok := strings.CutPrefix(name, view.ColumnField); ok && r.field(name) != "" {
			answers.Columns[sheet.Field(field)] = strings.TrimPrefix(r.field(name), view.ChosenColumn)
		}
	}
	return answers, e.mistakes, nil
}

func (r *request) previewImport() (p view.ImportPreview, err error) {
	file, err := r.store.Upload(r.ctx(), r.id())
	if err != nil {
		return p, err
	}
	if p.Answers, r.frame.Posted.Mistakes, err = r.answers(); err != nil {
		return p, err
	}
	// It prints maps in the order of their keys, and a nil one like an empty one.
	p.ID, p.Name, p.Seen = file.ID, file.Name, fmt.Sprint(p.Answers)
	if p.Catalogue, err = sheet.ReadCatalogue(file.Content, p.Answers, r.frame.Shop); err == nil {
		p.Plan, err = r.store.PlanImport(r.ctx(), p.Catalogue)
	}
	return p, err
}

func showImportPreview(r *request) error {
	r.frame.Here.Path = view.ImportPreviewPath(r.id())
	preview, err := r.previewImport()
	if err != nil {
		return err
	}
	return r.show(view.ImportPreviewPage(r.frame, preview))
}

// importFile imports only under the answers that the owner has seen a preview of. Otherwise it shows that preview.
func importFile(r *request) error {
	r.frame.Here.Path = view.ImportPreviewPath(r.id())
	preview, err := r.previewImport()
	switch {
	case check.IsMissing(err):
		// On the second half of a double click, the file is gone.
		return save(r, showImport, nil, store.Refuse[sheet.Plan](check.Missing("upload")), view.ImportPath, "")
	case err != nil:
		return err
	case r.field("seen") != preview.Seen || !r.isChecked("import") || preview.Plan.Problems.Count > 0 || len(r.frame.Posted.Mistakes) > 0:
		var problem string
		if r.isChecked("import") {
			problem = r.frame.T("import.look_again")
		}
		return r.showAgain(func(r *request) error { return r.show(view.ImportPreviewPage(r.frame, preview)) }, http.StatusOK, problem)
	}
	return submit(r, submission[sheet.Plan]{page: showImportPreview, change: cataloguedb.ImportUpload(preview.ID, preview.Catalogue), next: func(plan sheet.Plan) string {
		if plan.PhotoLinks > 0 {
			return done(view.ImportPath, "imported")
		}
		return done(view.ProductsPath, "imported")
	}})
}
