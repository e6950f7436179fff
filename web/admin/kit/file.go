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

// KeepUpload keeps a table, which the next page asks about.
func KeepUpload(show Handler, next func(id string) string) Handler {
	return func(r *Request) error {
		files, mistakes, err := r.files()
		if err != nil {
			return err
		}
		if len(mistakes) > 0 {
			return r.ShowMistakes(show, mistakes)
		}
		return Submit(r, Submission[cataloguedb.Upload]{Page: show, Change: cataloguedb.AddUpload(files[0]), Next: func(u cataloguedb.Upload) string { return next(u.ID) }})
	}
}

// files reads those of a form, which needs one at least.
func (r *Request) files() (files []cataloguedb.Upload, mistakes check.Invalid, err error) {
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
		r.PostedFields().Add("file", hex.EncodeToString(digest[:]))
		files = append(files, cataloguedb.Upload{ID: orders.NewID(), Name: header.Filename, Content: content})
	}
	if len(files) == 0 {
		mistakes = check.Invalid{{Field: "file", Fault: check.Required}}
	}
	return files, mistakes, nil
}

// WithPhotos prepares a form's pictures for some work, or shows the form again with the reason why one is refused.
func (r *Request) WithPhotos(show Handler, work func([]catalogue.Photo) error) error {
	files, mistakes, err := r.files()
	switch {
	case err != nil:
		return err
	case len(mistakes) > 0:
		return r.ShowMistakes(show, mistakes)
	case len(files) > check.MaxPhotos:
		return r.ShowAgain(show, http.StatusBadRequest, r.Frame.Refusal(string(check.LimitReached)))
	}
	photos := make([]catalogue.Photo, len(files))
	for i, file := range files {
		switch photos[i], err = photo.Prepare(file.Content); {
		case errors.Is(err, photo.ErrTooLarge):
			return r.ShowAgain(show, http.StatusBadRequest, r.Frame.With("photos.too_large", locale.Args{"Name": file.Name}))
		case err != nil:
			return r.ShowAgain(show, http.StatusBadRequest, r.Frame.With("photos.unreadable", locale.Args{"Name": file.Name}))
		}
	}
	return work(photos)
}
