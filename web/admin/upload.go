package admin

import (
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"io"
	"net/http"
	"slices"

	"github.com/labstack/echo/v4"

	"semel/orders"
	"semel/orders/calendar"
	"semel/orders/check"
	"semel/orders/integration"
	"semel/orders/sheet"
	"semel/store"
	"semel/store/cataloguedb"
	"semel/store/integrationdb"
	view "semel/templates/admin"
)

const previewRows = 3

// keepUpload keeps a table, which the next page asks about.
func keepUpload(show handler, next func(id string) string) handler {
	return func(r *request) error {
		files, mistakes, err := r.files()
		if err != nil {
			return err
		}
		if len(mistakes) > 0 {
			return r.showMistakes(show, mistakes)
		}
		return submit(r, submission[cataloguedb.Upload]{page: show, change: cataloguedb.AddUpload(files[0]), next: func(u cataloguedb.Upload) string { return next(u.ID) }})
	}
}

// files reads those of a form, which needs one at least.
func (r *request) files() (files []cataloguedb.Upload, mistakes check.Invalid, err error) {
	for _, header := range r.Request().MultipartForm.File["file"] {
		file, err := header.Open()
		if err != nil {
			return nil, nil, err
		}
		content := make([]byte, header.Size)
		if _, err := io.ReadFull(file, content); errors.Join(err, file.Close()) != nil {
			return nil, nil, echo.ErrBadRequest
		}
		// As a field, the file becomes part of the request's fingerprint.
		digest := sha256.Sum256(content)
		r.Request().PostForm.Add("file", hex.EncodeToString(digest[:]))
		files = append(files, cataloguedb.Upload{ID: orders.NewID(), Name: header.Filename, Content: content})
	}
	if len(files) == 0 {
		mistakes = check.Invalid{{Field: "file", Fault: check.Required}}
	}
	return files, mistakes, nil
}

func showUpload(r *request) (err error) {
	r.frame.Here.Path = view.UploadPath(r.id())
	file, err := r.store.Upload(r.ctx(), r.id())
	if err != nil {
		return err
	}
	preview := view.Preview{ID: file.ID, Name: file.Name, Encoding: r.FormValue("encoding")}
	if preview.Destinations, err = r.store.AllDestinations(r.ctx()); err != nil {
		return err
	}
	err = readPreview(file.Content, &preview)
	if problem, ok := errors.AsType[*sheet.Problem](err); ok {
		r.frame.Problem = r.frame.FileProblem(problem)
	} else if err != nil {
		return err
	}
	return r.show(view.UploadPage(r.frame, preview))
}

func readPreview(content []byte, preview *view.Preview) error {
	file, err := sheet.Open(content, preview.Encoding)
	if err != nil {
		return err
	}
	header, rows, err := file.Preview()
	preview.Header, preview.Rows = header, rows[:min(len(rows), previewRows)]
	return errors.Join(err, file.Close())
}

// reconcileUpload reads the whole export first, so that a wrong choice can be mended on the same form.
func reconcileUpload(r *request) error {
	form := submission[integrationdb.Run]{page: showUpload, next: toRun}
	file, err := r.store.Upload(r.ctx(), r.id())
	if check.IsMissing(err) {
		// On the second half of a double click, the run may be over and the file gone.
		form.change = store.Refuse[integrationdb.Run](check.Missing("upload"))
		return submit(r, form)
	}
	if err != nil {
		return err
	}
	run, mistakes := r.runRequest(file)
	if len(mistakes) > 0 {
		return r.showMistakes(showUpload, mistakes)
	}
	err = sheet.CheckLedger(file.Content, run.Layout, r.frame.Shop.Currency)
	if problem, ok := errors.AsType[*sheet.Problem](err); ok {
		return r.showAgain(showUpload, http.StatusBadRequest, r.frame.FileProblem(problem))
	}
	if err != nil {
		return err
	}
	form.change = integrationdb.StartRun(run)
	return submit(r, form)
}

func (r *request) runRequest(file cataloguedb.Upload) (integrationdb.RunRequest, check.Invalid) {
	period, mistakes := calendar.ParsePeriod(r.typed("from"), r.typed("to"), r.frame.Zone)
	layout := integration.Layout{
		Reference: r.field("reference_column"), Total: r.field("total_column"), Document: r.field("document_column"),
		Encoding: r.field("encoding"), Decimal: r.field("decimal"),
	}
	for _, name := range []string{"destination", "reference_column", "total_column"} {
		if r.field(name) == "" {
			mistakes = append(mistakes, check.FieldError{Field: name, Fault: check.Required})
		}
	}
	if !slices.Contains([]string{"", ",", "."}, layout.Decimal) {
		mistakes.Add("decimal", "is not on the list")
	}
	return integrationdb.RunRequest{DestinationID: r.field("destination"), FileName: file.Name, UploadID: file.ID, Layout: layout, Period: period}, mistakes
}
