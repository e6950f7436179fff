package catalogue

import (
	"semel/orders/catalogue"
	"semel/store/cataloguedb"
	"semel/templates/admin/ui"
	"semel/web/admin/kit"
)

func addPhotos(r *kit.Request) error {
	return r.WithPhotos(showProduct, func(photos []catalogue.Photo) error {
		return kit.Save(r, showProduct, nil, cataloguedb.AddPhotos(r.ID(), photos...), ui.ProductPath(r.ID()), "stored")
	})
}

func setMainPhoto(r *kit.Request) error {
	return kit.Save(r, showProduct, nil, cataloguedb.LeadWithPhoto(r.Field("photo")), ui.ProductPath(r.ID()), "stored")
}

func removePhoto(r *kit.Request) error {
	return kit.Save(r, showProduct, nil, cataloguedb.RemovePhoto(r.Field("photo")), ui.ProductPath(r.ID()), "removed")
}
