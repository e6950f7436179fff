package orderdb

import (
	"context"
	"errors"
	"iter"

	"semel/orders"
	"semel/orders/calendar"
	"semel/orders/check"
	"semel/orders/wire"
	"semel/store/internal/shopdb"
	"semel/store/internal/sqlite"
	"semel/store/settingsdb"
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
			Electronic: s.Electronic, ZeroVAT: s.ZeroVAT, IBAN: s.IBAN, CorrectsNumber: s.CorrectsNumber, CorrectsDate: s.CorrectsDate,
		}
	}), &i.ID, &i.Kind, &i.Year, &i.Sequence, sqlite.Time(&i.IssuedAt), &i.OrderID, &i.OrderNumber}
})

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

// Invoices lists those of a period, credit notes too.
func (s *Store) Invoices(ctx context.Context, period calendar.Period, paging shopdb.Paging) (shopdb.Page[orders.Invoice], error) {
	return shopdb.Read(ctx, s.db, func(c *sqlite.Conn) (shopdb.Page[orders.Invoice], error) {
		return shopdb.QueryPage(c, paging, invoiceColumns, selectInvoice+`, (select coalesce((select issued_at from invoices where number = ?3), ?2) at) cursor
			where i.issued_at between ?1 and min(?2 - 1, cursor.at) and (i.issued_at < cursor.at or +i.number < ?3)
			order by i.issued_at desc, i.number desc limit ?4`, sqlite.Millis(period.From), shopdb.UntilOf(period))
	})
}

// EveryInvoice yields those of a period, from the newest.
func (s *Store) EveryInvoice(ctx context.Context, period calendar.Period) iter.Seq2[orders.Invoice, error] {
	return shopdb.Every(func(paging shopdb.Paging) (shopdb.Page[orders.Invoice], error) {
		return s.Invoices(ctx, period, paging)
	})
}

// insertInvoice takes the next number in the transaction that uses it, so a refusal or a crash leaves no gap.
func insertInvoice(tx *shopdb.Tx, i *orders.Invoice) (_ *orders.InvoiceRef, err error) {
	i.Sequence, err = nextNumber(tx.Conn, orders.Series{Name: string(i.Kind), Year: i.Year})
	if err != nil {
		return nil, err
	}
	document := storedInvoice{
		i.Date, i.Language, wire.NewSeller(i.Seller), wire.NewBilling(i.Buyer), wire.NewBill(i.Bill), i.Electronic, i.ZeroVAT, i.IBAN, i.CorrectsNumber, i.CorrectsDate,
	}
	return &orders.InvoiceRef{ID: i.ID, Number: i.Number(), Total: i.Total},
		tx.Exec(`insert into invoices (id, order_number, kind, year, sequence, total, document, issued_at) values (?, ?, ?, ?, ?, ?, ?, ?)`,
			i.ID, i.OrderNumber, i.Kind, i.Year, i.Sequence, i.Total, sqlite.AsJSON(&document), sqlite.Millis(i.IssuedAt))
}

// IssueInvoice issues an order's one invoice.
func IssueInvoice(orderID string) shopdb.Change[orders.Invoice] {
	return func(tx *shopdb.Tx) (invoice orders.Invoice, _ error) {
		_, err := changeOrder(tx, orderID, func(order *orders.Order) (entry orders.Entry, _ error) {
			settings, err := settingsdb.GetSettings(tx.Conn)
			if err == nil {
				invoice, err = order.DraftInvoice(settings, tx.Now)
			}
			if err == nil {
				entry.Invoice, err = insertInvoice(tx, &invoice)
			}
			if err != nil {
				return entry, err
			}
			entry.Type = orders.OrderInvoiced
			order.InvoiceID = invoice.ID
			return entry, order.NoteInvoice(invoice.Number())
		})
		return invoice, err
	}
}

// InvoiceOnPayment never fails the payment for a refusal, which comes before any write. The order's page says why it has no invoice.
func InvoiceOnPayment(tx *shopdb.Tx, order orders.Order) error {
	settings, err := settingsdb.GetSettings(tx.Conn)
	if err != nil || !settings.Invoicing.OnPayment || !order.Billing.Wanted() {
		return err
	}
	// An order from before a restore may have had its invoice in the time that is forgotten.
	restoredAt, err := shopdb.Get(tx.Conn, "settings", sqlite.SingleTime, `select restored_at from settings`)
	if err != nil || order.CreatedAt.Before(restoredAt) {
		return err
	}
	_, err = IssueInvoice(order.ID)(tx)
	if _, refused := errors.AsType[*check.Refusal](err); refused {
		return nil
	}
	return err
}

// Credit issues a note for what an order's own invoice says too much. After a refund that failed, the next one needs none.
func Credit(tx *shopdb.Tx, order orders.Order) error {
	if order.InvoiceID == "" {
		return nil
	}
	issued, err := invoicesOf(tx.Conn, order.Number)
	if err != nil {
		return err
	}
	amount := order.ToCredit()
	for _, note := range issued[1:] {
		amount -= note.Total
	}
	settings, err := settingsdb.GetSettings(tx.Conn)
	if err != nil || amount <= 0 || !settings.RestoredAt.IsZero() {
		return err
	}
	note, err := issued[0].DraftCreditNote(amount, issued[1:], settings, tx.Now)
	if err != nil {
		return err
	}
	entry := orders.Entry{Type: orders.OrderCredited}
	if entry.Invoice, err = insertInvoice(tx, &note); err == nil {
		_, err = appendEvent(tx, entry, order)
	}
	return err
}

// RecordInvoice notes the number of an ERP's own invoice. That is a fact, so it is noted for a cancelled order too.
func RecordInvoice(orderID, number string) shopdb.Change[orders.Event] {
	return func(tx *shopdb.Tx) (orders.Event, error) {
		return changeOrder(tx, orderID, func(order *orders.Order) (orders.Entry, error) {
			return orders.Entry{Type: orders.OrderInvoiced}, order.NoteInvoice(number)
		})
	}
}
