package page

import (
	"bytes"
	"log/slog"
	"net/http"

	"semel/orders"
	"semel/orders/check"
	"semel/store"
	"semel/templates/invoice"
)

// File is something to download.
type File struct {
	Name, MediaType string
	Content         []byte
}

// InvoiceFile renders an invoice as "pdf", or as "xml" if it is electronic.
func InvoiceFile(i orders.Invoice, format string) (File, error) {
	file, write := File{Name: invoice.PDFName(i), MediaType: "application/pdf"}, invoice.PDF
	if format == "xml" && i.Electronic {
		file = File{Name: i.FileName(), MediaType: "application/xml"}
		write = invoice.XML
	} else if format != "pdf" {
		return File{}, check.Missing("form of this invoice")
	}
	var content bytes.Buffer
	err := write(&content, i)
	file.Content = content.Bytes()
	return file, err
}

// DeliveryNoteFile renders a delivery note as a PDF.
func DeliveryNoteFile(note orders.DeliveryNote) (File, error) {
	var content bytes.Buffer
	err := invoice.DeliveryNotePDF(&content, note)
	return File{Name: invoice.DeliveryNoteName(note), MediaType: "application/pdf", Content: content.Bytes()}, err
}

// Offer sets the headers of a download. The file's name needs no escaping, as the shop has made it.
func (f File) Offer(header http.Header) {
	header.Set("Content-Type", f.MediaType)
	header.Set("Content-Disposition", `attachment; filename="`+f.Name+`"`)
}

// Send answers with the file.
func (f File) Send(w http.ResponseWriter) {
	f.Offer(w.Header())
	_, _ = w.Write(f.Content) // A caller that has left will ask again.
}

// SendInvoice answers with an invoice, and notes its first download. It returns an error only if it has sent nothing.
func SendInvoice(w http.ResponseWriter, r *http.Request, s *store.Store, log *slog.Logger, id, format string) error {
	ctx := r.Context()
	document, err := s.Invoice(ctx, id)
	if err != nil {
		return err
	}
	file, err := InvoiceFile(document, format)
	if err != nil {
		return err
	}
	file.Send(w)
	if isFirstDownload(r, document, format) {
		// The caller has its file. If this fails, the document is only offered to the accountant once more.
		if err := s.NoteDownloaded(ctx, []string{document.ID}); err != nil {
			log.WarnContext(ctx, "a download could not be noted", "invoice_id", document.ID, "error", err)
		}
	}
	return nil
}

// isFirstDownload reports whether a request is the first to fetch a document, in the format that an accountant needs of it.
func isFirstDownload(r *http.Request, i orders.Invoice, format string) bool {
	return r.Method == http.MethodGet && i.AwaitsDownload && i.Electronic == (format == "xml")
}
