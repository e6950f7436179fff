package admin

import (
	"errors"
	"net/http"

	"semel/orders/catalogue"
	"semel/orders/check"
	"semel/orders/photo"
	"semel/store/cataloguedb"
	view "semel/templates/admin"
	"semel/templates/locale"
)

// withPhotos prepares a form's pictures for some work, or shows the form again with the reason why one is refused.
func (r *request) withPhotos(show handler, work func([]catalogue.Photo) error) error {
	files, mistakes, err := r.files()
	switch {
	case err != nil:
		return err
	case len(mistakes) > 0:
		return r.showMistakes(show, mistakes)
	case len(files) > check.MaxPhotos:
		return r.showAgain(show, http.StatusBadRequest, r.frame.Refusal(string(check.LimitReached)))
	}
	photos := make([]catalogue.Photo, len(files))
	for i, file := range files {
		switch photos[i], err = photo.Prepare(file.Content); {
		case errors.Is(err, photo.ErrTooLarge):
			return r.showAgain(show, http.StatusBadRequest, r.frame.With("photos.too_large", locale.Args{"Name": file.Name}))
		case err != nil:
			return r.showAgain(show, http.StatusBadRequest, r.frame.With("photos.unreadable", locale.Args{"Name": file.Name}))
		}
	}
	return work(photos)
}

func addPhotos(r *request) error {
	return r.withPhotos(showProduct, func(photos []catalogue.Photo) error {
		return save(r, showProduct, nil, cataloguedb.AddPhotos(r.id(), photos...), view.ProductPath(r.id()), "stored")
	})
}

func leadWithPhoto(r *request) error {
	return save(r, showProduct, nil, cataloguedb.LeadWithPhoto(r.field("photo")), view.ProductPath(r.id()), "stored")
}

func removePhoto(r *request) error {
	return save(r, showProduct, nil, cataloguedb.RemovePhoto(r.field("photo")), view.ProductPath(r.id()), "removed")
}

func setLogo(r *request) error {
	return r.withPhotos(showShopSettings, func(photos []catalogue.Photo) error {
		return save(r, showShopSettings, nil, cataloguedb.SetLogo(&photos[0]), view.SettingsPath, "saved")
	})
}

func removeLogo(r *request) error {
	return save(r, showShopSettings, nil, cataloguedb.SetLogo(nil), view.SettingsPath, "removed")
}
