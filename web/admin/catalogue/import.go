package catalogue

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
	view "semel/templates/admin/catalogue"
	"semel/templates/admin/ui"
	"semel/web/admin/kit"
)

const shownPhotoFailures = 10

func showImport(r *kit.Request) error {
	r.Frame.Here.Path = ui.ImportPath
	links, err := r.Store.PhotoLinks(r.Ctx(), shownPhotoFailures)
	if err != nil {
		return err
	}
	r.Frame.Refresh = links.Wanted > 0
	return r.Show(view.ImportPage(r.Frame, links))
}

func fetchPhotos(r *kit.Request) error {
	return kit.Save(r, showImport, nil, cataloguedb.WantPhotos(), ui.ImportPath, "photos_wanted")
}

// answers reads the preview's form. Before that is sent, they are what it suggests.
func answers(r *kit.Request) (answers sheet.Answers, mistakes check.Invalid, err error) {
	if r.Request().Method != http.MethodPost {
		answers.VATRate, err = suggestedVATRate(r)
		return answers, nil, err
	}
	e, prices := r.Reader(), r.Field("prices")
	answers = sheet.Answers{
		Encoding: r.Field("encoding"), Decimal: r.Field("decimal"), VATRate: check.Optional[tax.Rate]{Set: r.Typed("vat_rate") != "", Value: e.Rate("vat_rate")},
		PricesIncludeVAT: check.Optional[bool]{Set: prices != "", Value: prices == ui.WithVAT},
	}
	if !slices.Contains([]string{",", "."}, answers.Decimal) {
		answers.Decimal = ""
	}
	answers.TaxClasses = map[string]tax.Rate{}
	answers.Columns = map[sheet.Field]string{}
	for name := range r.PostedFields() {
		if class, ok := strings.CutPrefix(name, view.TaxClassField); ok && r.Typed(name) != "" {
			answers.TaxClasses[class] = e.Rate(name)
		}
		if field, ok := strings.CutPrefix(name, view.ColumnField); ok && r.Field(name) != "" {
			answers.Columns[sheet.Field(field)] = strings.TrimPrefix(r.Field(name), view.ChosenColumn)
		}
	}
	return answers, e.Mistakes, nil
}

func previewImport(r *kit.Request) (p view.ImportPreview, err error) {
	file, err := r.Store.Upload(r.Ctx(), r.ID())
	if err != nil {
		return p, err
	}
	if p.Answers, r.Frame.Posted.Mistakes, err = answers(r); err != nil {
		return p, err
	}
	// It prints maps in the order of their keys, and a nil one like an empty one.
	p.ID = file.ID
	p.Name = file.Name
	p.Seen = fmt.Sprint(p.Answers)
	if p.Catalogue, err = sheet.ReadCatalogue(file.Content, p.Answers, r.Frame.Shop); err == nil {
		p.Plan, err = r.Store.PlanImport(r.Ctx(), p.Catalogue)
	}
	return p, err
}

func showImportPreview(r *kit.Request) error {
	r.Frame.Here.Path = ui.ImportPreviewPath(r.ID())
	preview, err := previewImport(r)
	if err != nil {
		return err
	}
	return r.Show(view.ImportPreviewPage(r.Frame, preview))
}

// importFile imports only under the answers that the owner has seen a preview of. Otherwise it shows that preview.
func importFile(r *kit.Request) error {
	r.Frame.Here.Path = ui.ImportPreviewPath(r.ID())
	preview, err := previewImport(r)
	switch {
	case check.IsMissing(err):
		// On the second half of a double click, the file is gone.
		return kit.Save(r, showImport, nil, store.Refuse[sheet.Plan](check.Missing("upload")), ui.ImportPath, "")
	case err != nil:
		return err
	case r.Field("seen") != preview.Seen || !r.IsChecked("import") || preview.Plan.Problems.Count > 0 || len(r.Frame.Posted.Mistakes) > 0:
		var problem string
		if r.IsChecked("import") {
			problem = r.Frame.T("import.look_again")
		}
		return r.ShowAgain(func(r *kit.Request) error { return r.Show(view.ImportPreviewPage(r.Frame, preview)) }, http.StatusOK, problem)
	}
	return kit.Submit(r, kit.Submission[sheet.Plan]{Page: showImportPreview, Change: cataloguedb.ImportUpload(preview.ID, preview.Catalogue), Next: func(plan sheet.Plan) string {
		if plan.PhotoLinks > 0 {
			return kit.Done(ui.ImportPath, "imported")
		}
		return kit.Done(ui.ProductsPath, "imported")
	}})
}
