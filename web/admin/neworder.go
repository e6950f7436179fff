package admin

import (
	"net/http"
	"strconv"

	"semel/orders"
	"semel/orders/catalogue"
	"semel/orders/check"
	"semel/store"
	"semel/store/orderdb"
	view "semel/templates/admin"
	"semel/web/page"
)

const (
	linesAtFirst = 3
	maxHandLines = 30
	// maxListedProducts keeps the form small. In a larger catalogue, SKUs are typed.
	maxListedProducts = 200
)

// lineCount returns how many lines the form has.
func (r *request) lineCount() int {
	lines, _ := strconv.Atoi(r.field("lines")) // A form that is only being shown has none.
	if r.field("more") != "" {
		lines += linesAtFirst
	}
	return min(max(lines, linesAtFirst), maxHandLines)
}

func showNewOrder(r *request) error {
	r.frame.Here.Path = view.NewOrderPath
	products, err := r.store.Products(r.ctx(), catalogue.ProductFilter{Published: check.Some(true)}, store.Paging{Limit: maxListedProducts})
	if err != nil {
		return err
	}
	form := view.NewOrder{Lines: r.lineCount(), CanGrow: r.lineCount() < maxHandLines, TypeSKUs: products.NextCursor != ""}
	if !form.TypeSKUs {
		form.Products = products.Items
	}
	if form.Methods, err = r.store.ShippingMethods(r.ctx()); err != nil {
		return err
	}
	return r.show(view.NewOrderPage(r.frame, form))
}

func placeOrder(r *request) error {
	if r.field("more") != "" {
		return r.showAgain(showNewOrder, http.StatusOK, "")
	}
	draft := orders.Draft{Details: page.Details(r), Choices: orders.Choices{
		ShippingMethod: r.field("shipping_method"), PaymentMethod: orders.PaymentMethod(r.field("payment_method")), Coupon: catalogue.CouponCode(r.field("coupon")),
	}}
	mistakes := page.CheckDetails(draft.Details)
	for line := range r.lineCount() {
		suffix := "-" + strconv.Itoa(line)
		item := orders.Item{SKU: r.field("sku" + suffix)}
		if item.SKU == "" {
			continue
		}
		item.Quantity, _ = strconv.ParseInt(r.typed("quantity"+suffix), 10, 64) // The check names what is no number.
		for _, mistake := range item.Check() {
			mistakes.Add(mistake.Field+suffix, mistake.Message)
		}
		draft.Items = append(draft.Items, item)
	}
	if len(draft.Items) == 0 {
		mistakes = append(mistakes, check.FieldError{Field: "sku-0", Fault: check.Required})
	}
	return submit(r, submission[orders.Order]{
		page: showNewOrder, mistakes: mistakes, change: orderdb.PlaceOrder(draft),
		next: func(order orders.Order) string { return done(view.OrderPath(order.ID), "placed") },
	})
}
