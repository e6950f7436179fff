package kit

import (
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"io"
	"net/http"

	"github.com/labstack/echo/v4"

	"semel/orders"
	"semel/orders/catalogue"
	"semel/orders/check"
	"semel/orders/photo"
	"semel/store/cataloguedb"
	"semel/templates/locale"
)

// KeepUpload returns the handler of a form that stores a CSV or xlsx file, and leads to a page that asks about it.
func KeepUpload(show Handler, next func(id string) string) Handler {
	return func(r *Request) error {
		files, err := r.files()
		if err != nil {
			return err
		}
		if len(files) == 0 {
			return r.showFileRequired(show)
		}
		return Submit(r, Submission[cataloguedb.Upload]{
			Page: show, Change: cataloguedb.AddUpload(files[0]),
			Next: func(upload cataloguedb.Upload) string { return next(upload.ID) },
		})
	}
}

func (r *Request) showFileRequired(show Handler) error {
	return r.ShowMistakes(show, check.Invalid{{Field: "file", Fault: check.Required}})
}

// files reads the files of the posted form.
func (r *Request) files() (files []cataloguedb.Upload, _ error) {
	for _, header := range r.Request().MultipartForm.File["file"] {
		file, err := header.Open()
		if err != nil {
			return nil, err
		}
		content := make([]byte, header.Size)
		_, err = io.ReadFull(file, content)
		if errors.Join(err, file.Close()) != nil {
			return nil, echo.ErrBadRequest
		}
		// A request's fingerprint covers only its fields, so the file's hash is added as one.
		digest := sha256.Sum256(content)
		r.PostedFields().Add("file", hex.EncodeToString(digest[:]))
		files = append(files, cataloguedb.Upload{ID: orders.NewID(), Name: header.Filename, Content: content})
	}
	return files, nil
}

// WithPhotos resizes the form's pictures and passes them to save. If one is refused, it shows the form again with the reason.
func (r *Request) WithPhotos(show Handler, save func([]catalogue.Photo) error) error {
	files, err := r.files()
	if err != nil {
		return err
	}
	if len(files) == 0 {
		return r.showFileRequired(show)
	}
	if catalogue.CheckPhotoCount(len(files)) != nil {
		return r.ShowAgain(show, http.StatusBadRequest, r.Frame.Refusal(string(check.LimitReached)))
	}
	photos := make([]catalogue.Photo, len(files))
	for i, file := range files {
		photos[i], err = photo.Prepare(file.Content)
		if errors.Is(err, photo.ErrTooLarge) {
			return r.ShowAgain(show, http.StatusBadRequest, r.Frame.With("photos.too_large", locale.Args{"Name": file.Name}))
		}
		if err != nil {
			return r.ShowAgain(show, http.StatusBadRequest, r.Frame.With("photos.unreadable", locale.Args{"Name": file.Name}))
		}
	}
	return save(photos)
}
