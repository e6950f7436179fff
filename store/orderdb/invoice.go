package orderdb

import (
	"context"
	"iter"

	"semel/orders"
	"semel/orders/calendar"
	"semel/orders/wire"
	"semel/store/internal/shopdb"
	"semel/store/internal/sqlite"
)

// storedInvoice builds on the API's shapes, which no later version may change.
type storedInvoice struct {
	Date           string        `json:"date"`
	Language       string        `json:"language"`
	Seller         wire.Seller   `json:"seller"`
	Buyer          *wire.Billing `json:"buyer"`
	Bill           wire.Bill     `json:"bill"`
	Electronic     bool          `json:"electronic"`
	ZeroVAT        string        `json:"zero_vat,omitempty"`
	IBAN           string        `json:"iban,omitempty"`
	BIC            string        `json:"bic,omitempty"`
	CorrectsNumber string        `json:"corrects_number,omitempty"`
	CorrectsDate   string        `json:"corrects_date,omitempty"`
}

const selectInvoice = `
	select i.number, i.document, i.id, i.kind, i.year, i.sequence, i.issued_at, o.id, o.number
	from invoices i join orders o on o.number = i.order_number `

// The document comes first, as it replaces the whole record.
var invoiceColumns = sqlite.WithNumber(func(i *orders.Invoice) []any {
	return []any{sqlite.Via(i, func(s storedInvoice) orders.Invoice {
		return orders.Invoice{
			Bill: s.Bill.Bill(), Date: s.Date, Language: s.Language, Seller: s.Seller.Seller(), Buyer: s.Buyer.Billing(),
			Electronic: s.Electronic, ZeroVAT: s.ZeroVAT, IBAN: s.IBAN, BIC: s.BIC,
			CorrectsNumber: s.CorrectsNumber, CorrectsDate: s.CorrectsDate,
		}
	}), &i.ID, &i.Kind, &i.Year, &i.Sequence, sqlite.Time(&i.IssuedAt), &i.OrderID, &i.OrderNumber}
})

// GetInvoice returns an invoice or a credit note by its id.
func GetInvoice(c *sqlite.Conn, id string) (orders.Invoice, error) {
	row, err := shopdb.Get(c, "invoice", invoiceColumns, selectInvoice+`where i.id = ?`, id)
	return row.Record, err
}

// invoicesOf returns an order's invoice, and then its credit notes.
func invoicesOf(c *sqlite.Conn, orderNumber int64) ([]orders.Invoice, error) {
	rows, err := sqlite.All(c, invoiceColumns, selectInvoice+`where i.order_number = ? order by i.number`, orderNumber)
	return sqlite.Records(rows), err
}

// Invoice returns an invoice or a credit note.
func (s *Store) Invoice(ctx context.Context, id string) (orders.Invoice, error) {
	return shopdb.Read(ctx, s.db, func(c *sqlite.Conn) (orders.Invoice, error) { return GetInvoice(c, id) })
}

// Invoices lists the invoices and credit notes of a period.
func (s *Store) Invoices(ctx context.Context, period calendar.Period, paging shopdb.Paging) (shopdb.Page[orders.Invoice], error) {
	return shopdb.Read(ctx, s.db, func(c *sqlite.Conn) (shopdb.Page[orders.Invoice], error) {
		return shopdb.QueryPage(c, paging, invoiceColumns, selectInvoice+`,
				(select coalesce((select issued_at from invoices where number = ?3), ?2) at) cursor
			where i.issued_at between ?1 and min(?2 - 1, cursor.at) and (i.issued_at < cursor.at or +i.number < ?3)
			order by i.issued_at desc, i.number desc limit ?4`, sqlite.Millis(period.From), shopdb.UntilOf(period))
	})
}

// EveryInvoice yields the invoices and credit notes of a period, newest first.
func (s *Store) EveryInvoice(ctx context.Context, period calendar.Period) iter.Seq2[orders.Invoice, error] {
	return shopdb.Every(func(paging shopdb.Paging) (shopdb.Page[orders.Invoice], error) {
		return s.Invoices(ctx, period, paging)
	})
}

func insertInvoice(tx *shopdb.Tx, orderNumber int64, i orders.Invoice) error {
	document := storedInvoice{
		Date: i.Date, Language: i.Language, Seller: wire.NewSeller(i.Seller), Buyer: wire.NewBilling(i.Buyer), Bill: wire.NewBill(i.Bill),
		Electronic: i.Electronic, ZeroVAT: i.ZeroVAT, IBAN: i.IBAN, BIC: i.BIC,
		CorrectsNumber: i.CorrectsNumber, CorrectsDate: i.CorrectsDate,
	}
	return tx.Exec(`insert into invoices (id, order_number, kind, year, sequence, total, document, issued_at) values (?, ?, ?, ?, ?, ?, ?, ?)`,
		i.ID, orderNumber, i.Kind, i.Year, i.Sequence, i.Total, sqlite.AsJSON(&document), sqlite.Millis(i.IssuedAt))
}
