package admin

import (
	"fmt"
	"net/http"
	"time"

	"github.com/labstack/echo/v4"

	"semel/orders/sheet"
	"semel/templates/invoice"
	"semel/web/page"
)

// exportTime is what years of orders may take on a slow link.
const exportTime = 15 * time.Minute

var mediaTypes = map[sheet.FileType]string{
	sheet.CSV:  "text/csv; charset=utf-8",
	sheet.XLSX: "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet",
}

func exportProducts(r *request) error {
	return r.download("products", func(fileType sheet.FileType) error {
		return sheet.WriteProducts(r.Response(), fileType, r.frame.Shop, r.store.EveryProduct(r.ctx()))
	})
}

func exportOrders(r *request) error {
	filter, mistakes := r.orderFilter()
	if len(mistakes) > 0 {
		return mistakes
	}
	return r.download("orders", func(fileType sheet.FileType) error {
		return sheet.WriteOrders(r.Response(), fileType, r.frame.Shop, r.store.EveryOrder(r.ctx(), filter))
	})
}

func exportTakings(r *request) error {
	period, mistakes := r.period()
	if len(mistakes) > 0 {
		return mistakes
	}
	rows, err := r.store.Takings(r.ctx(), period)
	if err != nil {
		return err
	}
	return r.download("takings", func(fileType sheet.FileType) error {
		return sheet.WriteTakings(r.Response(), fileType, r.frame.Shop, rows)
	})
}

func exportInvoices(r *request) error {
	period, mistakes := r.period()
	if len(mistakes) > 0 {
		return mistakes
	}
	return r.stream("invoices", "zip", "application/zip", func() error { return invoice.Archive(r.Response(), r.store.EveryInvoice(r.ctx(), period)) })
}

func (r *request) download(name string, write func(sheet.FileType) error) error {
	fileType := sheet.FileType(r.QueryParam("format"))
	if mediaTypes[fileType] == "" {
		return echo.ErrNotFound
	}
	return r.stream(name, string(fileType), mediaTypes[fileType], func() error { return write(fileType) })
}

func (r *request) allowLongWork() error {
	return http.NewResponseController(r.Response()).SetWriteDeadline(time.Now().Add(exportTime))
}

// stream sends a file that is written as it goes.
func (r *request) stream(name, extension, mediaType string, write func() error) error {
	if err := r.allowLongWork(); err != nil {
		return err
	}
	page.File{Name: fmt.Sprintf("%s-%s.%s", name, r.frame.Now.In(r.frame.Zone).Format(time.DateOnly), extension), MediaType: mediaType}.Offer(r.Response().Header())
	if err := write(); err != nil {
		r.log.WarnContext(r.ctx(), "an export was cut off", "error", err)
		// Only a broken connection tells the browser that the file is not whole.
		panic(http.ErrAbortHandler)
	}
	return nil
}
