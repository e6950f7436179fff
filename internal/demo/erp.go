package demo

import (
	"context"
	"embed"
	"fmt"
	"math"
	"net/http"
	"slices"
	"time"

	"github.com/labstack/echo/v4"

	"semel/internal/practice"
	"semel/orders"
	"semel/orders/check"
	"semel/orders/integration"
	"semel/store"
	"semel/store/integrationdb"
	"semel/templates/locale"
	"semel/web/page"
)

const (
	faultPath  = ERPPath + "/faults"
	resendPath = ERPPath + "/resend"
	staticPath = ERPPath + "/static/"

	filesShown = 12
	rowsShown  = 10 // of one order's calls, and of its documents
)

//go:embed static
var staticFiles embed.FS

func (d *Demo) mount() {
	d.Routes.POST(receiverPath, echo.WrapHandler(d.ERP))
	d.Routes.GET(ledgerPath, echo.WrapHandler(http.HandlerFunc(d.ERP.ServeLedger)))
	d.Routes.GET(ERPPath, d.showERP)
	d.Routes.POST(faultPath, d.switchFault, page.Form)
	d.Routes.POST(resendPath, d.resend, page.Form)
	d.Routes.StaticFS(staticPath, echo.MustSubFS(staticFiles, "static"))
}

// erpView is what the ERP's page shows.
type erpView struct {
	*locale.Locale

	faults map[practice.Fault]bool
	totals practice.Totals
	files  []fileView
	zone   *time.Location
	now    time.Time
}

// fileView is the ERP's side of an order, and the shop's.
type fileView struct {
	practice.File

	delivery integration.Delivery // zero if the shop knows no such order
}

// resendKey is the key of the "send again" form. Unlike a random key, it stays the same while the page refreshes itself.
func (f fileView) resendKey() string { return fmt.Sprintf("%s/%d", f.delivery.ID, f.delivery.Attempts) }

// progress describes a delivery's state in the shop.
func (v erpView) progress(delivery integration.Delivery) string {
	switch seconds := math.Ceil(delivery.DueAt.Sub(v.now).Seconds()); {
	case delivery.State == integration.Parked:
		return v.T("demo.delivery.parked")
	case delivery.State != integration.Pending:
		return v.T("demo.delivery.finished")
	case seconds > 0:
		return v.Count("demo.delivery.pending_in", int64(seconds))
	default:
		return v.T("demo.delivery.pending")
	}
}

// hidden returns how many of a list's oldest rows are left out.
func hidden(rows int) int { return max(rows-rowsShown, 0) }

func (d *Demo) showERP(c echo.Context) error {
	ctx := c.Request().Context()
	settings, err := d.Store.Settings(ctx)
	if err != nil {
		return err
	}
	view := erpView{Locale: page.Locale(c, settings), now: d.Store.Now()}
	if view.zone, err = settings.Zone(); err != nil {
		return err
	}
	if view.faults, err = d.ERP.FaultsOn(ctx); err != nil {
		return err
	}
	if view.totals, err = d.ERP.Totals(ctx); err != nil {
		return err
	}
	if view.files, err = d.newestFiles(ctx); err != nil {
		return err
	}
	return page.Render(c, http.StatusOK, erpPage(view))
}

func (d *Demo) newestFiles(ctx context.Context) ([]fileView, error) {
	files, err := d.ERP.NewestFiles(ctx, filesShown)
	if err != nil {
		return nil, err
	}
	views := make([]fileView, len(files))
	for i, file := range files {
		views[i].File = file
		if file.OrderID == "" {
			continue
		}
		deliveries, err := d.Store.Deliveries(ctx, integrationdb.DeliveryFilter{OrderID: file.OrderID}, store.Paging{Limit: 200})
		if err != nil {
			return nil, err
		}
		for _, delivery := range deliveries.Items {
			if delivery.DestinationID == destinationID && delivery.EventType == orders.OrderCreated {
				views[i].delivery = delivery
			}
		}
	}
	return views, nil
}

// switchFault needs no key: it changes the ERP, not the shop, and a repeat sets the same value again.
func (d *Demo) switchFault(c echo.Context) error {
	fault := practice.Fault(page.Field(c, "fault"))
	if !slices.Contains(practice.Faults(), fault) {
		return echo.ErrBadRequest
	}
	if err := d.ERP.Switch(c.Request().Context(), fault, page.Field(c, "on") == "true"); err != nil {
		return err
	}
	return c.Redirect(http.StatusSeeOther, ERPPath)
}

func (d *Demo) resend(c echo.Context) error {
	caller := page.Caller{Scope: "demo", Actor: orders.Actor{Kind: orders.ByBuyer}}
	retry := integrationdb.RetryDelivery(page.Field(c, "delivery"))
	location, err := page.Submit(c, d.Store, caller, retry, page.Redirects[integration.Delivery]{
		Done:    func(integration.Delivery) string { return ERPPath },
		Refused: func(*check.Refusal) string { return ERPPath },
	})
	if err != nil {
		return err
	}
	return c.Redirect(http.StatusSeeOther, location)
}
