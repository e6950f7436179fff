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

// readAnswers reads the preview's form. Until that is posted, it returns the suggested answers.
func readAnswers(r *kit.Request) (answers sheet.Answers, mistakes check.Invalid, err error) {
	if r.Request().Method != http.MethodPost {
		answers.EmptyCells = sheet.KeepValues
		answers.VATRate, err = suggestedVATRate(r)
		return answers, nil, err
	}
	form, prices := r.Reader(), r.Field("prices")
	answers = sheet.Answers{
		Encoding: r.Field("encoding"), Decimal: r.Field("decimal"),
		VATRate:          check.Optional[tax.Rate]{Set: r.Typed("vat_rate") != "", Value: form.Rate("vat_rate")},
		PricesIncludeVAT: check.Optional[bool]{Set: prices != "", Value: prices == ui.WithVAT},
		EmptyCells:       sheet.KeepValues, KeepNames: r.IsChecked("keep_names"),
		MovedStock: sheet.MovedStock(r.Field("moved_stock")), MixedStatus: sheet.MixedStatus(r.Field("mixed_status")),
	}
	if r.Field("empty_cells") == string(sheet.ClearValues) {
		answers.EmptyCells = sheet.ClearValues
	}
	if !slices.Contains([]string{",", "."}, answers.Decimal) {
		answers.Decimal = ""
	}
	answers.TaxClasses = map[string]tax.Rate{}
	answers.Columns = map[sheet.Field]string{}
	for name := range r.PostedFields() {
		if class, ok := strings.CutPrefix(name, view.TaxClassField); ok && r.Typed(name) != "" {
			answers.TaxClasses[class] = form.Rate(name)
		}
		if field, ok := strings.CutPrefix(name, view.ColumnField); ok && r.Field(name) != "" {
			answers.Columns[sheet.Field(field)] = strings.TrimPrefix(r.Field(name), view.ChosenColumn)
		}
	}
	return answers, form.Mistakes, nil
}

func previewImport(r *kit.Request) (preview view.ImportPreview, err error) {
	file, err := r.Store.Upload(r.Ctx(), r.ID())
	if err != nil {
		return preview, err
	}
	preview.ID = file.ID
	preview.Name = file.Name
	if preview.Answers, r.Frame.Posted.Mistakes, err = readAnswers(r); err != nil {
		return preview, err
	}
	// Equal answers print alike: fmt sorts a map's keys, and prints a nil map like an empty one.
	preview.Seen = fmt.Sprint(preview.Answers)
	if preview.Catalogue, err = sheet.ReadCatalogue(file.Content, preview.Answers, r.Frame.Shop); err != nil {
		return preview, err
	}
	preview.Plan, err = r.Store.PlanImport(r.Ctx(), preview.Catalogue)
	return preview, err
}

func showImportPreview(r *kit.Request) error {
	r.Frame.Here.Path = ui.ImportPreviewPath(r.ID())
	preview, err := previewImport(r)
	if err != nil {
		return err
	}
	return r.Show(view.ImportPreviewPage(r.Frame, preview))
}

// importFile imports a file only if the owner has seen the preview for the posted answers. Otherwise it shows that preview.
func importFile(r *kit.Request) error {
	r.Frame.Here.Path = ui.ImportPreviewPath(r.ID())
	preview, err := previewImport(r)
	if check.IsMissing(err) {
		// The first half of a double click has deleted the file. Going through the key replays its answer.
		return kit.Save(r, showImport, nil, store.Refuse[sheet.Plan](check.Missing("upload")), ui.ImportPath, "")
	}
	if err != nil {
		return err
	}
	showPreview := func(r *kit.Request) error { return r.Show(view.ImportPreviewPage(r.Frame, preview)) }
	if !r.IsChecked("import") {
		return r.ShowAgain(showPreview, http.StatusOK, "")
	}
	hasProblems := preview.Plan.Problems.Count > 0 || len(r.Frame.Posted.Mistakes) > 0
	if hasProblems || r.Field("seen") != preview.Seen {
		return r.ShowAgain(showPreview, http.StatusOK, r.Frame.T("import.look_again"))
	}
	change := cataloguedb.ImportUpload(preview.ID, preview.Catalogue)
	return kit.Submit(r, kit.Submission[sheet.Plan]{Page: showImportPreview, Change: change, Next: afterImport})
}

// afterImport leads to the import page if the file links to photos, as that page offers to fetch them.
func afterImport(plan sheet.Plan) string {
	if plan.PhotoLinks > 0 {
		return kit.Done(ui.ImportPath, "imported")
	}
	return kit.Done(ui.ProductsPath, "imported")
}
