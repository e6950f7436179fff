package admin

import (
	"context"
	"net/http"
	"strconv"
	"strings"
	"time"

	"github.com/labstack/echo/v4"

	"semel/orders"
	"semel/orders/check"
	"semel/orders/integration"
	"semel/orders/tax"
	"semel/store/integrationdb"
	view "semel/templates/admin"
)

const (
	// inspectedSKUs is as many as one call to an ERP can look for.
	inspectedSKUs = 500
	// inspectionTime ends the wait for an ERP before a browser or a proxy ends that for the page.
	inspectionTime = 30 * time.Second
)

// Inspector tests the connection to an ERP, and looks for some SKUs in it.
type Inspector func(ctx context.Context, to integration.Destination, skus []string) integration.Inspection

func (r *request) inspectERP(to integration.Destination, skus []string) integration.Inspection {
	ctx, cancel := context.WithTimeout(r.ctx(), inspectionTime)
	defer cancel()
	return r.inspect(ctx, to, skus)
}

func showConnectERP(r *request) error {
	kind := integration.DestinationKind(r.id())
	if !kind.IsERP() {
		return echo.ErrNotFound
	}
	r.frame.Here.Path = view.ConnectERPPath(kind)
	return r.show(view.ConnectERPPage(r.frame, kind))
}

// connectionEdit keeps the password if none is typed, as the form never shows it.
func (r *request) connectionEdit() integration.DestinationEdit {
	password := r.field("password")
	return integration.DestinationEdit{
		Name: check.Some(r.typed("name")), URL: check.Some(r.typed("url")),
		ERP: &integration.ERPEdit{
			Database: check.Some(r.typed("database")), User: check.Some(r.typed("user")),
			Password: check.Optional[string]{Set: password != "", Value: password},
		},
	}
}

// connectERP stores only a connection that works, so that no order queues behind a typing mistake.
func connectERP(r *request) error {
	edit := r.connectionEdit()
	if edit.Kind = check.Some(integration.DestinationKind(r.id())); !edit.Kind.Value.IsERP() {
		return echo.ErrNotFound
	}
	mistakes := edit.CheckNew()
	if len(mistakes) == 0 {
		inspection := r.inspectERP(edit.Apply(integration.Destination{}), nil)
		if inspection.Failure.Outcome != "" {
			return r.showAgain(showConnectERP, http.StatusUnprocessableEntity, r.frame.Failure(edit.Kind.Value, inspection.Failure))
		}
		edit.ERP.Taxes = check.Some(inspection.ObviousTaxes())
	}
	return submit(r, submission[integration.Destination]{
		page: showConnectERP, mistakes: mistakes, change: integrationdb.AddDestination(orders.NewID(), edit),
		next: func(d integration.Destination) string { return done(view.ERPPath(d.ID), "erp_connected") },
	})
}

func showERP(r *request) error {
	r.frame.Here.Path = view.ERPPath(r.id())
	destination, err := r.store.Destination(r.ctx(), r.id())
	if err != nil {
		return err
	}
	if !destination.Kind.IsERP() {
		return echo.ErrNotFound
	}
	skus, err := r.store.SKUs(r.ctx(), inspectedSKUs)
	if err != nil {
		return err
	}
	rates, err := r.store.VATRates(r.ctx())
	if err != nil {
		return err
	}
	rates = r.frame.Shop.ChargedRates(rates)
	return r.show(view.ERPPage(r.frame, destination, r.inspectERP(destination, skus), rates, len(skus)))
}

func saveERP(r *request, edit integration.DestinationEdit, mistakes check.Invalid) error {
	return submit(r, submission[integration.Destination]{
		page: showERP, mistakes: mistakes, change: integrationdb.EditDestination(r.id(), edit), next: doneTo[integration.Destination](view.ERPPath(r.id()), "saved"),
	})
}

func editConnection(r *request) error {
	edit := r.connectionEdit()
	return saveERP(r, edit, edit.Check())
}

func editTranslation(r *request) error {
	erp := integration.ERPEdit{Taxes: check.Some(map[tax.Rate]int64{}), Codes: check.Some(map[string]string{}), Confirm: check.Some(r.field("confirm") != "")}
	for name := range r.Request().PostForm {
		text, isTax := strings.CutPrefix(name, view.TaxField)
		rate, isRate := tax.ParseRate(text)
		if id, _ := strconv.ParseInt(r.field(name), 10, 64); isTax && isRate && id > 0 { // The empty choice is no number.
			erp.Taxes.Value[rate] = id
		}
	}
	var twice bool
	for line := range strings.Lines(r.field("codes")) {
		// A tab is what a paste from a spreadsheet has between two columns.
		sku, code, _ := strings.Cut(strings.Replace(strings.TrimSpace(line), "\t", "=", 1), "=")
		if sku = strings.TrimSpace(sku); sku != "" || code != "" {
			twice = twice || erp.Codes.Value[sku] != ""
			erp.Codes.Value[sku] = strings.Trim(code, " \t=")
		}
	}
	edit := integration.DestinationEdit{ERP: &erp}
	var mistakes check.Invalid
	if twice || len(edit.Check()) > 0 {
		mistakes.Add("codes", "is not a list of pairs")
	}
	return saveERP(r, edit, mistakes)
}
