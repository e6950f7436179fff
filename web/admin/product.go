package admin

import (
	"strings"

	"semel/orders/catalogue"
	"semel/orders/check"
	"semel/orders/tax"
	"semel/store"
	"semel/store/cataloguedb"
	view "semel/templates/admin"
)

func showProducts(r *request) error {
	r.frame.Here.Path = view.ProductsPath
	published := r.QueryParam("published")
	filter := catalogue.ProductFilter{
		Search: strings.TrimSpace(r.QueryParam("q")), Category: r.QueryParam("category"), Published: check.Optional[bool]{Set: published != "", Value: published == "true"},
	}
	found, err := r.store.Products(r.ctx(), filter, r.paging())
	if err != nil {
		return err
	}
	return r.show(view.ProductsPage(r.frame, filter, found.Items, found.NextCursor))
}

func showNewProduct(r *request) error {
	r.frame.Here.Path = view.NewProductPath
	categories, err := r.store.Categories(r.ctx())
	if err != nil {
		return err
	}
	rate, err := r.usualRate()
	if err != nil {
		return err
	}
	return r.show(view.NewProductPage(r.frame, categories, rate))
}

// italianRate is the standard one.
const italianRate tax.Rate = 22_00

// usualRate is what a form suggests, if anything.
func (r *request) usualRate() (check.Optional[tax.Rate], error) {
	rates, err := r.store.VATRates(r.ctx())
	if len(rates) > 0 && r.frame.Shop.Country != tax.Italy {
		return check.Some(rates[0]), err
	}
	return check.Optional[tax.Rate]{Set: r.frame.Shop.Country == tax.Italy, Value: italianRate}, err
}

func showProduct(r *request) error {
	r.frame.Here.Path = view.ProductPath(r.id())
	product, err := r.store.Product(r.ctx(), r.id())
	if err != nil {
		return err
	}
	categories, err := r.store.Categories(r.ctx())
	if err != nil {
		return err
	}
	ready, err := r.store.Readiness(r.ctx())
	if err != nil {
		return err
	}
	return r.show(view.ProductPage(r.frame, product, categories, ready))
}

func (e *entry) product(slug string) catalogue.ProductEdit {
	e.require("vat_rate")
	categories := e.Request().PostForm["category"]
	if added := e.typed("categories"); added != "" {
		categories = append([]string{added}, categories...)
	}
	return catalogue.ProductEdit{
		Slug: slug, Name: check.Some(e.typed("name")), Description: check.Some(e.paragraphs("description")), VATRate: check.Some(e.rate("vat_rate")),
		Published: check.Some(e.isChecked("published")), Categories: check.Some(categories),
	}
}

func addProduct(r *request) error {
	e := r.entry()
	edit := e.product(catalogue.Slugify(r.typed("name")))
	first, alone := e.newVariant(), edit
	alone.KeepOthers = true
	return submit(r, submission[store.Saved[catalogue.Product]]{
		page: showNewProduct, mistakes: e.with(alone.Check()), change: cataloguedb.AddProduct(edit, first),
		next: func(saved store.Saved[catalogue.Product]) string {
			return done(view.ProductPath(saved.Record.Slug), "product_added")
		},
	})
}

func editProduct(r *request) error {
	e := r.entry()
	edit := e.product(r.id())
	edit.KeepOthers = true
	return save(r, showProduct, e.with(edit.Check()), cataloguedb.SaveProduct(edit), view.ProductPath(r.id()), "stored")
}

func removeProduct(r *request) error {
	return save(r, showProducts, nil, cataloguedb.RemoveProduct(r.id()), view.ProductsPath, "removed")
}
