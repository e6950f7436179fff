package connections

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
	view "semel/templates/admin/connections"
	"semel/templates/admin/ui"
	"semel/web/admin/kit"
)

const (
	// inspectedSKUs is as many as one call to an ERP can look for.
	inspectedSKUs = 500
	// inspectionTime ends the wait for an ERP before a browser or a proxy ends that for the page.
	inspectionTime = 30 * time.Second
)

func inspectERP(r *kit.Request, to integration.Destination, skus []string) integration.Inspection {
	ctx, cancel := context.WithTimeout(r.Ctx(), inspectionTime)
	defer cancel()
	return r.Inspect(ctx, to, skus)
}

func showConnectERP(r *kit.Request) error {
	kind := integration.DestinationKind(r.ID())
	if !kind.IsERP() {
		return echo.ErrNotFound
	}
	r.Frame.Here.Path = ui.ConnectERPPath(kind)
	return r.Show(view.ConnectERPPage(r.Frame, kind))
}

// connectionEdit keeps the password if none is typed, as the form never shows it.
func connectionEdit(r *kit.Request) integration.DestinationEdit {
	password := r.Field("password")
	return integration.DestinationEdit{
		Name: check.Some(r.Typed("name")), URL: check.Some(r.Typed("url")),
		ERP: &integration.ERPEdit{
			Database: check.Some(r.Typed("database")), User: check.Some(r.Typed("user")),
			Password: check.Optional[string]{Set: password != "", Value: password},
		},
	}
}

// connectERP stores only a connection that works, so that no order queues behind a typing mistake.
func connectERP(r *kit.Request) error {
	edit := connectionEdit(r)
	edit.Kind = check.Some(integration.DestinationKind(r.ID()))
	if !edit.Kind.Value.IsERP() {
		return echo.ErrNotFound
	}
	mistakes := edit.CheckNew()
	if len(mistakes) == 0 {
		inspection := inspectERP(r, edit.Apply(integration.Destination{}), nil)
		if inspection.Failure.Outcome != "" {
			return r.ShowAgain(showConnectERP, http.StatusUnprocessableEntity, view.Failure(r.Frame, edit.Kind.Value, inspection.Failure))
		}
		edit.ERP.Taxes = check.Some(inspection.ObviousTaxes())
	}
	return kit.Submit(r, kit.Submission[integration.Destination]{
		Page: showConnectERP, Mistakes: mistakes, Change: integrationdb.AddDestination(orders.NewID(), edit),
		Next: func(d integration.Destination) string { return kit.Done(ui.ERPPath(d.ID), "erp_connected") },
	})
}

func showERP(r *kit.Request) error {
	r.Frame.Here.Path = ui.ERPPath(r.ID())
	destination, err := r.Store.Destination(r.Ctx(), r.ID())
	if err != nil {
		return err
	}
	if !destination.Kind.IsERP() {
		return echo.ErrNotFound
	}
	skus, err := r.Store.SKUs(r.Ctx(), inspectedSKUs)
	if err != nil {
		return err
	}
	rates, err := r.Store.VATRates(r.Ctx())
	if err != nil {
		return err
	}
	rates = r.Frame.Shop.ChargedRates(rates)
	return r.Show(view.ERPPage(r.Frame, destination, inspectERP(r, destination, skus), rates, len(skus)))
}

func saveERP(r *kit.Request, digest func(integration.Destination) string, edit integration.DestinationEdit, mistakes check.Invalid) error {
	change := kit.Guard(r, integrationdb.CurrentDestination(r.ID()), digest, integrationdb.EditDestination(r.ID(), edit))
	return kit.Save(r, showERP, mistakes, change, ui.ERPPath(r.ID()), "saved")
}

func editConnection(r *kit.Request) error {
	edit := connectionEdit(r)
	return saveERP(r, view.ConnectionDigest, edit, edit.Check())
}

func editTranslation(r *kit.Request) error {
	erp := integration.ERPEdit{Taxes: check.Some(map[tax.Rate]int64{}), Codes: check.Some(map[string]string{}), Confirm: check.Some(r.Field("confirm") != "")}
	for name := range r.PostedFields() {
		text, isTax := strings.CutPrefix(name, view.TaxField)
		rate, isRate := tax.ParseRate(text)
		if id, _ := strconv.ParseInt(r.Field(name), 10, 64); isTax && isRate && id > 0 { // The empty choice is no number.
			erp.Taxes.Value[rate] = id
		}
	}
	var twice bool
	for line := range strings.Lines(r.Field("codes")) {
		// A tab is what a paste from a spreadsheet has between two columns.
		sku, code, _ := strings.Cut(strings.Replace(strings.TrimSpace(line), "\t", "=", 1), "=")
		sku = strings.TrimSpace(sku)
		if sku != "" || code != "" {
			twice = twice || erp.Codes.Value[sku] != ""
			erp.Codes.Value[sku] = strings.Trim(code, " \t=")
		}
	}
	edit := integration.DestinationEdit{ERP: &erp}
	var mistakes check.Invalid
	if twice || len(edit.Check()) > 0 {
		mistakes.Add("codes", "is not a list of pairs")
	}
	return saveERP(r, view.TranslationDigest, edit, mistakes)
}
