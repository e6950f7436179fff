package backup

import (
	"context"
	"iter"
	"slices"

	"semel/store/internal/sqlite"
)

// maxFaults is enough to see what kind of fault it is.
const maxFaults = "10"

// checkerSettings do not open the file read-only, as SQLite would then leave its check constraints out.
const checkerSettings = "mode=rw&_busy_timeout=5000&_pragma=query_only(1)"

// invariant is something that must hold. Its query names what breaks it.
type invariant struct{ Claim, query string }

func (k invariant) run(c *sqlite.Conn) ([]string, error) {
	return sqlite.All(c, sqlite.Single[string], `select * from (`+k.query+`) limit `+maxFaults)
}

var FileInvariants = []invariant{
	{"The file is whole", `select * from pragma_integrity_check where integrity_check != 'ok'`},
	{"Every reference finds its row", `select "table" || ' refers to a missing row of ' || parent from pragma_foreign_key_check`},
}

var BookInvariants = []invariant{
	{"Stock equals its movements", `
		select 'SKU ' || sku from variants v where coalesce(stock, 0) != (select coalesce(sum(change), 0) from stock_movements where sku = v.sku)`},
	{"Totals equal their lines", `
		select 'order ' || number from orders o
		where (total, shipping, discount, total) is not (
			select sum(net + tax), sum(shipping), sum(discount),
				(select sum(quantity * unit_price) from order_lines where order_number = o.number) + o.shipping - o.discount + iif(o.prices_include_vat, 0, sum(tax))
			from order_vat where order_number = o.number)`},
	{"What is paid equals its payments", `
		select 'order ' || number from orders o where paid != (select coalesce(sum(amount), 0) from payments where order_number = o.number)`},
	{"Refunds stay within payments", `
		select 'order ' || number from orders o where refunded + refunding > paid or (refunded, refunding) != (
			select coalesce(sum(amount * (state = 'succeeded')), 0), coalesce(sum(amount * (state = 'pending')), 0) from refunds where order_number = o.number)`},
	{"The invoice series have no gap", `
		select 'before ' || kind || ' ' || sequence || '/' || year from invoices i where sequence > 1
			and not exists (select 1 from invoices where (kind, year, sequence) = (i.kind, i.year, i.sequence - 1))
			and not exists (select 1 from number_jumps where (series, year, first) = (i.kind, i.year, i.sequence))`},
	{"Each invoice is there, and is credited for no more than its total", `
		select 'order ' || number from orders o where invoice_id != '' and (
			total is not (select total from invoices where id = o.invoice_id)
			or total < (select sum(total) from invoices where order_number = o.number and +kind = 'credit_note'))`},
	{"Every order has its events", `
		select 'order ' || number from orders o where not coalesce((select count(*) = max(sequence) from events where order_number = o.number and reissue = 0), false)`},
	{"Every event has its deliveries", `
		select 'event ' || id from events e where recipients > (select count(*) from deliveries where order_number is e.order_number and event_number = e.number)`},
}

// Result is the result of one check.
type Result struct {
	Claim  string
	Faults []string // the first few
}

// Verify checks the file and the books. Each check sees one moment, so the shop may go on selling.
func (s *Store) Verify(ctx context.Context) iter.Seq[Result] {
	return func(yield func(Result) bool) {
		for _, k := range slices.Concat(FileInvariants, BookInvariants) {
			verdict := Result{Claim: k.Claim}
			if err := sqlite.WithFile(ctx, s.db.Folder.File(), checkerSettings, func(c *sqlite.Conn) (err error) {
				verdict.Faults, err = k.run(c)
				return err
			}); err != nil {
				verdict.Faults = append(verdict.Faults, err.Error())
			}
			if !yield(verdict) {
				return
			}
		}
	}
}
