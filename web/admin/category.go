package admin

import (
	"semel/orders/catalogue"
	"semel/store/cataloguedb"
	view "semel/templates/admin"
)

func showCategories(r *request) error {
	r.frame.Here.Path = view.CategoriesPath
	categories, err := r.store.Categories(r.ctx())
	if err != nil {
		return err
	}
	return r.show(view.CategoriesPage(r.frame, categories))
}

func addCategory(r *request) error {
	name := r.typed("name")
	return save(r, showCategories, catalogue.CheckCategoryName(name), cataloguedb.AddCategory(name), view.CategoriesPath, "stored")
}

func renameCategory(r *request) error {
	name := r.typed("name")
	return save(r, showCategories, catalogue.CheckCategoryName(name), cataloguedb.RenameCategory(r.id(), name), view.CategoriesPath, "stored")
}

func removeCategory(r *request) error {
	return save(r, showCategories, nil, cataloguedb.RemoveCategory(r.id()), view.CategoriesPath, "removed")
}
