package connections

import (
	"context"
	"net/http"
	"slices"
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
	// maxInspectedSKUs is the most SKUs that one call to an ERP can look for.
	maxInspectedSKUs = 500
	// inspectionTimeout gives up on an ERP before a browser or a proxy gives up on the page.
	inspectionTimeout = 30 * time.Second
)

func inspectERP(r *kit.Request, to integration.Destination, skus []string) integration.Inspection {
	ctx, cancel := context.WithTimeout(r.Ctx(), inspectionTimeout)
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

// readConnection keeps the stored password if none is typed, as the form never shows it.
func readConnection(r *kit.Request) integration.DestinationEdit {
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
	edit := readConnection(r)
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
		Page: showConnectERP, Mistakes: mistakes, Change: integrationdb.AddDestination(orders.NewID(), edit.WithSafeguards()),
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
	skus, err := r.Store.SKUs(r.Ctx(), maxInspectedSKUs)
	if err != nil {
		return err
	}
	rates, err := r.Store.VATRates(r.Ctx())
	if err != nil {
		return err
	}
	// A shop that only relays has no catalogue to tell these.
	sold, err := r.Store.LatelySoldOutside(r.Ctx())
	if err != nil {
		return err
	}
	rates = slices.Compact(slices.Sorted(slices.Values(append(r.Frame.Shop.ChargedRates(rates), sold.Rates...))))
	slices.Reverse(rates)
	for _, sku := range sold.SKUs {
		if len(skus) < maxInspectedSKUs && !slices.Contains(skus, sku) {
			skus = append(skus, sku)
		}
	}
	return r.Show(view.ERPPage(r.Frame, destination, inspectERP(r, destination, skus), rates, len(skus)))
}

func saveERP(r *kit.Request, digest func(integration.Destination) string, edit integration.DestinationEdit, mistakes check.Invalid) error {
	change := kit.Guard(r, integrationdb.CurrentDestination(r.ID()), digest, integrationdb.EditDestination(r.ID(), edit))
	return kit.Save(r, showERP, mistakes, change, ui.ERPPath(r.ID()), "saved")
}

func editConnection(r *kit.Request) error {
	edit := readConnection(r)
	return saveERP(r, view.ConnectionDigest, edit, edit.Check())
}

func editMapping(r *kit.Request) error {
	codes, hasRepeats := readProductCodes(r)
	edit := integration.DestinationEdit{
		ERP: &integration.ERPEdit{
			Taxes: check.Some(readTaxes(r)), ExemptTaxes: check.Some(readExemptTaxes(r)),
			Codes: check.Some(codes), Confirm: check.Some(r.IsChecked("confirm")),
		},
	}
	var mistakes check.Invalid
	if hasRepeats || len(edit.Check()) > 0 {
		mistakes.Add("codes", "is not a list of pairs")
	}
	return saveERP(r, view.MappingDigest, edit, mistakes)
}

// readTaxes returns the id of the ERP's tax that was chosen for each VAT rate.
func readTaxes(r *kit.Request) map[tax.Rate]int64 {
	taxes := map[tax.Rate]int64{}
	for name := range r.PostedFields() {
		text, isTax := strings.CutPrefix(name, view.TaxField)
		rate, isRate := tax.ParseRate(text)
		id, _ := strconv.ParseInt(r.Field(name), 10, 64) // The empty choice reads as 0.
		if isTax && isRate && id > 0 {
			taxes[rate] = id
		}
	}
	return taxes
}

func readExemptTaxes(r *kit.Request) map[tax.Exemption]int64 {
	taxes := map[tax.Exemption]int64{}
	for _, exemption := range tax.ExemptionsAbroad() {
		if id, _ := strconv.ParseInt(r.Field(view.TaxField+string(exemption)), 10, 64); id > 0 {
			taxes[exemption] = id
		}
	}
	return taxes
}

// readProductCodes reads lines of the form "SKU = code". A tab counts as "=", so that two columns can be pasted from a spreadsheet.
func readProductCodes(r *kit.Request) (codes map[string]string, hasRepeats bool) {
	codes = map[string]string{}
	for line := range strings.Lines(r.Field("codes")) {
		sku, code, _ := strings.Cut(strings.Replace(strings.TrimSpace(line), "\t", "=", 1), "=")
		sku = strings.TrimSpace(sku)
		if sku == "" && code == "" {
			continue
		}
		if codes[sku] != "" {
			hasRepeats = true
		}
		codes[sku] = strings.Trim(code, " \t=")
	}
	return codes, hasRepeats
}
