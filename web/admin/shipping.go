package admin

import (
	"cmp"
	"slices"

	"semel/orders/catalogue"
	"semel/orders/check"
	"semel/orders/tax"
	"semel/store/settingsdb"
	view "semel/templates/admin"
)

func showShippingMethods(r *request) error {
	r.frame.Here.Path = view.ShippingPath
	methods, err := r.store.ShippingMethods(r.ctx())
	if err != nil {
		return err
	}
	return r.show(view.ShippingMethodsPage(r.frame, methods))
}

// showShippingMethod shows the form of a new one if the address names none.
func showShippingMethod(r *request) error {
	r.frame.Here.Path = view.ShippingMethodPath(r.id())
	if r.id() == "" {
		return r.show(view.ShippingMethodPage(r.frame, catalogue.ShippingMethod{Countries: []string{r.frame.Shop.Country}}))
	}
	methods, err := r.store.ShippingMethods(r.ctx())
	if err != nil {
		return err
	}
	i := slices.IndexFunc(methods, func(m catalogue.ShippingMethod) bool { return m.Code == r.id() })
	if i < 0 {
		return check.Missing("shipping method")
	}
	return r.show(view.ShippingMethodPage(r.frame, methods[i]))
}

func saveShippingMethod(r *request) error {
	e := r.entry()
	e.require("price")
	countries := slices.Clone(r.Request().PostForm["countries"])
	if r.isChecked("union") {
		countries = append(countries, tax.EUCountries()...)
	}
	slices.Sort(countries)
	method := catalogue.ShippingMethod{
		Code: cmp.Or(r.id(), catalogue.Slugify(r.typed("name"))), Name: r.typed("name"), Description: r.typed("description"), Countries: slices.Compact(countries),
		Pickup: r.isChecked("pickup"), Price: e.amount("price"), FreeFrom: e.amount("free_from"), MaxWeight: e.grams("max_weight"), WeightPrices: e.weightPrices(),
	}
	change := settingsdb.SaveShippingMethod(method)
	if r.id() == "" {
		change = settingsdb.AddShippingMethod(method)
	}
	return save(r, showShippingMethod, e.with(method.Check()), change, view.ShippingPath, "stored")
}

// weightPrices takes the rows in any order.
func (e *entry) weightPrices() (steps []catalogue.WeightPrice) {
	for row := range e.rows("over") {
		if e.typed("over"+row)+e.typed("charge"+row) == "" {
			continue
		}
		e.require("over"+row, "charge"+row)
		step := catalogue.WeightPrice{Over: e.grams("over" + row), Price: e.amount("charge" + row)}
		e.checkRead("over"+row, step.Over > 0 && !slices.ContainsFunc(steps, func(other catalogue.WeightPrice) bool { return other.Over == step.Over }))
		e.checkRead("charge"+row, step.Price <= check.MaxPrice)
		steps = append(steps, step)
	}
	slices.SortFunc(steps, func(a, b catalogue.WeightPrice) int { return cmp.Compare(a.Over, b.Over) })
	return steps
}

func removeShippingMethod(r *request) error {
	return save(r, showShippingMethods, nil, settingsdb.RemoveShippingMethod(r.id()), view.ShippingPath, "removed")
}
