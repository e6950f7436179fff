package kit

import (
	"fmt"
	"net/http"
	"time"

	"github.com/labstack/echo/v4"

	"semel/orders/sheet"
	"semel/web/page"
)

// exportTime is what years of orders may take on a slow link.
const exportTime = 15 * time.Minute

var mediaTypes = map[sheet.FileType]string{
	sheet.CSV:  "text/csv; charset=utf-8",
	sheet.XLSX: "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet",
}

func (r *Request) Download(name string, write func(sheet.FileType) error) error {
	fileType := sheet.FileType(r.QueryParam("format"))
	if mediaTypes[fileType] == "" {
		return echo.ErrNotFound
	}
	return r.SendFile(name, string(fileType), mediaTypes[fileType], func() error { return write(fileType) })
}

func (r *Request) AllowLongWork() error {
	return http.NewResponseController(r.Response()).SetWriteDeadline(time.Now().Add(exportTime))
}

// SendFile sends a file that is written as it goes.
func (r *Request) SendFile(name, extension, mediaType string, write func() error) error {
	if err := r.AllowLongWork(); err != nil {
		return err
	}
	page.File{Name: fmt.Sprintf("%s-%s.%s", name, r.Frame.Now.In(r.Frame.Zone).Format(time.DateOnly), extension), MediaType: mediaType}.Offer(r.Response().Header())
	if err := write(); err != nil {
		r.Log.WarnContext(r.Ctx(), "an export was cut off", "error", err)
		// Only a broken connection tells the browser that the file is not whole.
		panic(http.ErrAbortHandler)
	}
	return nil
}
