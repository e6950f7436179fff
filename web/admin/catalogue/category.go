package catalogue

import (
	"semel/orders/catalogue"
	"semel/store/cataloguedb"
	view "semel/templates/admin/catalogue"
	"semel/templates/admin/ui"
	"semel/web/admin/kit"
)

func showCategories(r *kit.Request) error {
	r.Frame.Here.Path = ui.CategoriesPath
	categories, err := r.Store.Categories(r.Ctx())
	if err != nil {
		return err
	}
	return r.Show(view.CategoriesPage(r.Frame, categories))
}

func addCategory(r *kit.Request) error {
	name := r.Typed("name")
	return kit.Save(r, showCategories, catalogue.CheckCategoryName(name), cataloguedb.AddCategory(name), ui.CategoriesPath, "stored")
}

func renameCategory(r *kit.Request) error {
	name := r.Typed("name")
	change := kit.Guard(r, cataloguedb.CurrentCategory(r.ID()), view.CategoryDigest, cataloguedb.RenameCategory(r.ID(), name))
	return kit.Save(r, showCategories, catalogue.CheckCategoryName(name), change, ui.CategoriesPath, "stored")
}

func removeCategory(r *kit.Request) error {
	return kit.Save(r, showCategories, nil, cataloguedb.RemoveCategory(r.ID()), ui.CategoriesPath, "removed")
}
