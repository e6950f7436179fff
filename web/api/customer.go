package api

import (
	"context"
	"net/http"

	"semel/orders"
	"semel/orders/bank"
	"semel/orders/catalogue"
	"semel/orders/check"
	"semel/orders/customer"
	"semel/orders/wire"
	"semel/store"
	"semel/store/cataloguedb"
	"semel/store/customerdb"
)

type postCustomer struct {
	Body wire.NewCustomerInput
}

type listCustomers struct {
	Paged

	Search string `query:"search" maxLength:"255" doc:"Words of a name, email, phone, city or tax id."`
	Email  string `query:"email" maxLength:"254"`
}

type putPriceList struct {
	ByCode

	Body wire.PriceListInput
}

type listMovements struct {
	Paged

	Open bool `query:"open" doc:"Only those that are suggested or unmatched."`
}

func (a *api) customerRoutes() {
	const tag = "Customers"
	refusals := []check.Code{check.DuplicateCustomer, check.UnknownPriceList}

	change(a, route{
		id: "add-customer", pattern: "POST /customers", tag: tag, summary: "Add a customer",
		description: "A record that was only gathered from a guest's orders under the same email becomes theirs, with its id.",
		statuses:    []int{http.StatusCreated}, refusals: refusals,
	}, func(_ call, in *postCustomer) (store.Change[customer.Customer], error) {
		edit, err := in.Body.Edit()
		return customerdb.Add(edit), err
	}, as(http.StatusCreated, wire.NewCustomerRecord))

	change(a, route{id: "edit-customer", pattern: "PATCH /customers/{id}", tag: tag, summary: "Change a customer", refusals: refusals},
		func(_ call, in *withBody[wire.CustomerPatch]) (store.Change[customer.Customer], error) {
			return customerdb.Edit(in.id(), in.Body.Edit()), nil
		}, as(http.StatusOK, wire.NewCustomerRecord))

	change(a, route{
		id: "merge-customers", pattern: "POST /customers/{id}/merge", tag: tag, summary: "Take another record over",
		description: "This record gets the other's orders, and whatever it lacks itself. That cannot be undone.",
		refusals:    []check.Code{check.UnknownCustomer, check.SameCustomer, check.NotesTooLong},
	}, func(_ call, in *withBody[wire.MergeInput]) (store.Change[customer.Customer], error) {
		other, _ := orders.ParseID(in.Body.CustomerID)
		return customerdb.Merge(in.id(), other), nil
	}, as(http.StatusOK, wire.NewCustomerRecord))

	view(a, route{id: "get-customer", pattern: "GET /customers/{id}", tag: tag, summary: "Read a customer"},
		func(ctx context.Context, in *ByID) (wire.CustomerRecord, error) {
			found, err := a.store.Customer(ctx, in.id())
			return wire.NewCustomerRecord(found), err
		})

	view(a, route{id: "list-customers", pattern: "GET /customers", tag: tag, summary: "List customers"},
		func(ctx context.Context, in *listCustomers) (wire.List[wire.CustomerRecord], error) {
			page, err := a.store.Customers(ctx, customer.Filter{Search: in.Search, Email: in.Email}, in.paging())
			return wire.NewList(page.Items, page.NextCursor, wire.NewCustomerRecord), err
		})
}

func (a *api) priceListRoutes() {
	const tag = "Customers"

	change(a, route{
		id: "put-price-list", pattern: "PUT /price-lists/{code}", tag: tag, summary: "Create or replace a price list",
		description: "Its customers pay the lower of its price and the public one.", statuses: []int{http.StatusOK, http.StatusCreated},
		refusals: []check.Code{check.UnknownSKU, check.UnknownProduct, check.LimitReached},
	}, func(_ call, in *putPriceList) (store.Change[store.Saved[catalogue.PriceList]], error) {
		list, err := in.Body.PriceList(in.Code)
		return cataloguedb.SavePriceList(list), err
	}, asSaved(wire.NewPriceList))

	view(a, route{id: "get-price-list", pattern: "GET /price-lists/{code}", tag: tag, summary: "Read a price list"},
		func(ctx context.Context, in *ByCode) (wire.PriceList, error) {
			list, err := a.store.PriceList(ctx, in.Code)
			return wire.NewPriceList(list), err
		})

	view(a, route{id: "list-price-lists", pattern: "GET /price-lists", tag: tag, summary: "List price lists"},
		func(ctx context.Context, in *Paged) (wire.List[wire.PriceList], error) {
			page, err := a.store.WholePriceLists(ctx, in.paging())
			return wire.NewList(page.Items, page.NextCursor, wire.NewPriceList), err
		})

	change(a, route{
		id: "remove-price-list", pattern: "DELETE /price-lists/{code}", tag: tag, summary: "Remove a price list",
		statuses: []int{http.StatusNoContent}, refusals: []check.Code{check.PriceListInUse},
	}, func(_ call, in *ByCode) (store.Change[struct{}], error) {
		return cataloguedb.RemovePriceList(in.Code), nil
	}, asRemoved)
}

func (a *api) bankRoutes() {
	view(a, route{id: "list-bank-movements", pattern: "GET /bank-movements", tag: "Payments", summary: "List the credits of bank statements"},
		func(ctx context.Context, in *listMovements) (wire.List[wire.BankMovement], error) {
			page, err := a.store.Movements(ctx, bank.Filter{OnlyOpen: in.Open}, in.paging())
			return wire.NewList(page.Items, page.NextCursor, wire.NewBankMovement), err
		})
}
