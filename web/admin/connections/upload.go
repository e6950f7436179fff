package connections

import (
	"errors"
	"net/http"
	"slices"

	"semel/orders/calendar"
	"semel/orders/check"
	"semel/orders/integration"
	"semel/orders/sheet"
	"semel/store"
	"semel/store/cataloguedb"
	"semel/store/integrationdb"
	view "semel/templates/admin/connections"
	"semel/templates/admin/ui"
	"semel/web/admin/kit"
)

const previewRows = 3

func showUpload(r *kit.Request) (err error) {
	r.Frame.Here.Path = ui.UploadPath(r.ID())
	file, err := r.Store.Upload(r.Ctx(), r.ID())
	if err != nil {
		return err
	}
	preview := view.Preview{ID: file.ID, Name: file.Name, Encoding: r.FormValue("encoding")}
	if preview.Destinations, err = r.Store.AllDestinations(r.Ctx()); err != nil {
		return err
	}
	err = readPreview(file.Content, &preview)
	if problem, ok := errors.AsType[*sheet.Problem](err); ok {
		r.Frame.Problem = r.Frame.FileProblem(problem)
	} else if err != nil {
		return err
	}
	return r.Show(view.UploadPage(r.Frame, preview))
}

func readPreview(content []byte, preview *view.Preview) error {
	file, err := sheet.Open(content, preview.Encoding)
	if err != nil {
		return err
	}
	header, rows, err := file.Preview()
	preview.Header = header
	preview.Rows = rows[:min(len(rows), previewRows)]
	return err
}

// reconcileUpload reads the whole export first, so that a wrong choice can be mended on the same form.
func reconcileUpload(r *kit.Request) error {
	form := kit.Submission[integrationdb.Run]{Page: showUpload, Next: toRun}
	file, err := r.Store.Upload(r.Ctx(), r.ID())
	if check.IsMissing(err) {
		// The first half of a double click may have used the file up. Going through the key replays its answer.
		form.Change = store.Refuse[integrationdb.Run](check.Missing("upload"))
		return kit.Submit(r, form)
	}
	if err != nil {
		return err
	}
	run, mistakes := readRunRequest(r, file)
	if len(mistakes) > 0 {
		return r.ShowMistakes(showUpload, mistakes)
	}
	err = sheet.CheckLedger(file.Content, run.Layout, r.Frame.Shop.Currency)
	if problem, ok := errors.AsType[*sheet.Problem](err); ok {
		return r.ShowAgain(showUpload, http.StatusBadRequest, r.Frame.FileProblem(problem))
	}
	if err != nil {
		return err
	}
	form.Change = integrationdb.StartRun(run)
	return kit.Submit(r, form)
}

func readRunRequest(r *kit.Request, file cataloguedb.Upload) (integrationdb.RunRequest, check.Invalid) {
	period, mistakes := calendar.ParsePeriod(r.Typed("from"), r.Typed("to"), r.Frame.Zone)
	layout := integration.Layout{
		Reference: r.Field("reference_column"), Total: r.Field("total_column"), Document: r.Field("document_column"),
		Encoding: r.Field("encoding"), Decimal: r.Field("decimal"),
	}
	for _, name := range []string{"destination", "reference_column", "total_column"} {
		if r.Field(name) == "" {
			mistakes = append(mistakes, check.FieldError{Field: name, Fault: check.Required})
		}
	}
	if !slices.Contains([]string{"", ",", "."}, layout.Decimal) {
		mistakes.Add("decimal", "is not on the list")
	}
	run := integrationdb.RunRequest{
		DestinationID: r.Field("destination"), FileName: file.Name, UploadID: file.ID, Layout: layout, Period: period,
	}
	return run, mistakes
}
