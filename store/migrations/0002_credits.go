package migrations

import (
	"slices"

	"github.com/google/uuid"

	"semel/store/internal/sqlite"
)

// addCredits takes a shop to format 2. Format 1 worked out an order's credit and its takings whenever it needed them.
// Here that is done a last time, and stored.
func addCredits(c *sqlite.Conn) error {
	if err := script("0002_credits.sql")(c); err != nil {
		return err
	}
	const batchLength = 1000
	for after := int64(0); ; {
		batch, err := readOldOrders(c, after, batchLength)
		if err != nil {
			return err
		}
		if len(batch) == 0 {
			return script("0002_finish.sql")(c)
		}
		for _, order := range batch {
			if err := order.convert(c); err != nil {
				return err
			}
			after = order.number
		}
	}
}

// oldOrder is an order of format 1 that was paid or cancelled.
type oldOrder struct {
	number, total, paid int64
	includesVAT         bool
	cancelledAt         int64 // 0 if it is not cancelled
	needsNoNote         bool  // the shop is not held after a restore, so a credit note that is missing was left out on purpose

	left      split // of its VAT, after the credits so far
	positions []position
	credits   []credit
	returns   []stockReturn
}

func readOldOrders(c *sqlite.Conn, after, most int64) ([]oldOrder, error) {
	columns := func(o *oldOrder) []any {
		return []any{&o.number, &o.total, &o.paid, &o.includesVAT, &o.cancelledAt, &o.needsNoNote}
	}
	return sqlite.All(c, columns, `
		select number, total, paid, prices_include_vat,
			iif(status = 'cancelled', (select created_at from events where order_number = o.number and type = 'order.cancelled' and reissue = 0), 0),
			invoice_id != '' and (select waits_since = 0 from settings)
		from orders o where number > ? and (paid > 0 or status = 'cancelled') order by number limit ?`, after, most)
}

// oldRefund is a refund of format 1.
type oldRefund struct {
	number, amount, succeededAt int64
	state                       string
	beforeCancellation          bool
}

func (o *oldOrder) convert(c *sqlite.Conn) (err error) {
	columns := func(v *vat) []any { return []any{&v.rate, &v.net, &v.tax} }
	o.left, err = sqlite.All(c, columns, `select rate, net, tax from order_vat where order_number = ? order by rate desc`, o.number)
	if err != nil {
		return err
	}
	takenOff, err := o.storeTakings(c)
	if err != nil {
		return err
	}
	refunds, err := sqlite.All(c, func(r *oldRefund) []any {
		return []any{&r.number, &r.amount, &r.succeededAt, &r.state, &r.beforeCancellation}
	}, `
		select number, amount, succeeded_at, state, ?2 = 0 or succeeded_at <= ?2
		from refunds where order_number = ?1 order by succeeded_at, number`,
		o.number, o.cancelledAt)
	if err != nil || (len(refunds) == 0 && o.cancelledAt == 0) {
		return err
	}
	if err := o.findCredits(c, refunds, takenOff); err != nil {
		return err
	}
	if err := o.readPositions(c); err != nil {
		return err
	}
	if err := o.readReturns(c); err != nil {
		return err
	}
	for i := range o.credits {
		if err := o.storeCredit(c, o.credits[i], o.takeParts(i)); err != nil {
			return err
		}
	}
	return o.storeRefunds(c, refunds)
}

// storeTakings replays the order's payments and refunds as format 1 did for its takings. It returns what each refund took off them.
func (o *oldOrder) storeTakings(c *sqlite.Conn) (map[int64]split, error) {
	type flow struct{ at, amount, refund int64 }
	flows, err := sqlite.All(c, func(f *flow) []any { return []any{&f.at, &f.amount, &f.refund} }, `
		select at, amount, iif(kind = 1, number, 0) from (
			select created_at at, amount, 0 kind, number from payments where order_number = ?1
			union all select succeeded_at, -amount, 1, number from refunds where order_number = ?1 and succeeded_at > 0
			union all select changed_at, amount, 2, number from refunds where order_number = ?1 and succeeded_at > 0 and state = 'failed')
		order by at, kind, number`, o.number)
	if err != nil {
		return nil, err
	}
	sold := func(balance int64) int64 { return min(max(balance, 0), o.total) }
	takenOff, unpaid := map[int64]split{}, o.left
	var balance int64
	for _, flow := range flows {
		change := sold(balance+flow.amount) - sold(balance)
		balance += flow.amount
		sign := int64(1)
		from := unpaid
		if change < 0 {
			sign = -1
			from = o.left.plus(unpaid, -1)
		}
		share := from.share(sign * change)
		unpaid = unpaid.plus(share, -sign)
		takenOff[flow.refund] = share
		for _, v := range share.withoutZeros() {
			err := c.Exec(`insert into takings (order_number, rate, net, tax, counts_at, of_format_1) values (?, ?, ?, ?, ?, true)`,
				o.number, v.rate, sign*v.net, sign*v.tax, flow.at)
			if err != nil {
				return nil, err
			}
		}
	}
	return takenOff, nil
}

type credit struct {
	isCancellation bool
	vat            split
	noteID         string
	createdAt      int64
}

func (o *oldOrder) addCredit(c credit) {
	o.credits = append(o.credits, c)
	o.left = o.left.plus(c.vat, -1)
}

// findCredits makes a credit of each credit note. What format 1 would credit beyond those is split as its takings were.
func (o *oldOrder) findCredits(c *sqlite.Conn, refunds []oldRefund, takenOff map[int64]split) error {
	notes, err := o.readNotes(c)
	if err != nil {
		return err
	}
	// The last note of a cancelled order is the cancellation's, if it credited all that was left.
	var cancellation credit
	for _, note := range notes {
		if o.cancelledAt > 0 && note.createdAt >= o.cancelledAt && note.vat.gross() == o.left.gross() {
			cancellation = note
		} else {
			o.addCredit(note)
		}
	}
	// Returning an overpayment takes nothing off.
	toCredit := -max(o.paid-o.total, 0)
	for _, refund := range refunds {
		if refund.state != "succeeded" || !refund.beforeCancellation || cancellation.noteID != "" {
			continue
		}
		toCredit += refund.amount
		missing := min(toCredit, o.total) - (o.total - o.left.gross())
		if missing <= 0 {
			continue
		}
		share := takenOff[refund.number]
		if share.gross() != missing || !share.fitsIn(o.left) {
			share = o.left.share(missing)
		}
		o.addCredit(credit{vat: share, createdAt: refund.succeededAt})
	}
	if len(o.credits) == 0 && len(refunds) > 0 {
		// The units that a refund restocked count as credited, even if it has credited no money.
		createdAt, err := sqlite.One(c, sqlite.Single[int64], `select min(created_at) from refunds where order_number = ?`, o.number)
		if err != nil {
			return err
		}
		o.addCredit(credit{vat: o.left.share(0), createdAt: createdAt})
	}
	if o.cancelledAt > 0 {
		o.addCredit(credit{isCancellation: true, vat: o.left, noteID: cancellation.noteID, createdAt: o.cancelledAt})
	}
	return nil
}

func (o *oldOrder) readNotes(c *sqlite.Conn) (notes []credit, _ error) {
	type row struct {
		id       string
		issuedAt int64
		vat      []storedVAT
	}
	rows, err := sqlite.All(c, func(r *row) []any { return []any{&r.id, &r.issuedAt, sqlite.AsJSON(&r.vat)} }, `
		select id, issued_at, document -> '$.bill.vat' from invoices where order_number = ? and kind = 'credit_note' order by number`, o.number)
	for _, r := range rows {
		notes = append(notes, credit{vat: o.left.like(r.vat), noteID: r.id, createdAt: r.issuedAt})
	}
	return notes, err
}

// position is what is left of a line, or of one rate's shipping.
type position struct {
	lineID, sku        string
	rate, units, worth int64
	returned           int64 // the units that refunds restocked, and that no credit has yet
}

// readPositions tells the units that refunds restocked from those that a cancellation did by their stock movements.
func (o *oldOrder) readPositions(c *sqlite.Conn) (err error) {
	columns := func(p *position) []any { return []any{&p.lineID, &p.sku, &p.rate, &p.units, &p.worth, &p.returned} }
	o.positions, err = sqlite.All(c, columns, `
		select id, sku, vat_rate, quantity, quantity * unit_price,
			case when ?2 = 0 or not took_stock then restocked else min(restocked, max(0,
				(select coalesce(sum(change), 0) from temp.returns where order_number = ?1 and sku = l.sku)
				- (select coalesce(sum(quantity), 0) from order_lines where order_number = ?1 and sku = l.sku and position < l.position))) end
		from order_lines l where order_number = ?1 order by position`, o.number, o.cancelledAt)
	if err != nil {
		return err
	}
	type charges struct{ rate, shipping, discount int64 }
	byRate, err := sqlite.All(c, func(r *charges) []any { return []any{&r.rate, &r.shipping, &r.discount} },
		`select rate, shipping, discount from order_vat where order_number = ? order by rate desc`, o.number)
	for _, r := range byRate {
		for i, share := range o.spreadAt(r.rate, r.discount, o.worths()) {
			o.positions[i].worth -= share
		}
	}
	for _, r := range byRate {
		o.positions = append(o.positions, position{rate: r.rate, worth: r.shipping})
	}
	return err
}

// stockReturn is units that a refund has restocked.
type stockReturn struct {
	sku              string
	units, createdAt int64
}

func (o *oldOrder) readReturns(c *sqlite.Conn) (err error) {
	o.returns, err = sqlite.All(c, func(r *stockReturn) []any { return []any{&r.sku, &r.units, &r.createdAt} },
		`select sku, change, created_at from temp.returns where order_number = ?`, o.number)
	return err
}

// returnedAfter counts the units that were restocked after a credit, if a later refund's credit can take them.
func (o *oldOrder) returnedAfter(position int, sku string) (units int64) {
	if position == len(o.credits)-1 || o.credits[position+1].isCancellation {
		return 0
	}
	for _, r := range o.returns {
		if r.sku == sku && r.createdAt > o.credits[position].createdAt {
			units += r.units
		}
	}
	return units
}

func (o *oldOrder) worths() (worths []int64) {
	for _, p := range o.positions {
		worths = append(worths, p.worth)
	}
	return worths
}

// spreadAt spreads an amount over the positions of one rate.
func (o *oldOrder) spreadAt(rate, amount int64, weights []int64) []int64 {
	weights = slices.Clone(weights)
	for i, p := range o.positions {
		if p.rate != rate {
			weights[i] = 0
		}
	}
	return spread(amount, weights)
}

type part struct{ quantity, amount, discount int64 }

// takeParts spreads a credit over the positions. It takes the units that had been restocked by its time.
// A credit's amount falls on its units up to their worth, and the rest on everything.
func (o *oldOrder) takeParts(position int) []part {
	c := o.credits[position]
	parts, unitsWorth := make([]part, len(o.positions)), make([]int64, len(o.positions))
	for i := range o.positions {
		p := &o.positions[i]
		parts[i].quantity = max(p.returned-o.returnedAfter(position, p.sku), 0)
		p.returned -= parts[i].quantity
		if c.isCancellation {
			parts[i].quantity = p.units
		}
		switch {
		case parts[i].quantity > 0:
			unitsWorth[i] = p.worth * parts[i].quantity / p.units
		case c.isCancellation && p.lineID == "":
			unitsWorth[i] = p.worth
		}
		p.units -= parts[i].quantity
	}
	for _, v := range c.vat {
		amount, most := v.net, int64(0)
		if o.includesVAT {
			amount += v.tax
		}
		for i, p := range o.positions {
			if p.rate == v.rate {
				most += unitsWorth[i]
			}
		}
		for i, share := range o.spreadAt(v.rate, min(amount, most), unitsWorth) {
			parts[i].amount += share
			o.positions[i].worth -= share
		}
		for i, share := range o.spreadAt(v.rate, max(amount-most, 0), o.worths()) {
			parts[i].discount += share
			o.positions[i].worth -= share
		}
	}
	return parts
}

func (o *oldOrder) storeCredit(c *sqlite.Conn, credit credit, parts []part) error {
	if credit.vat.gross() == 0 && !credit.isCancellation && !slices.ContainsFunc(parts, func(p part) bool { return p.quantity > 0 }) {
		return nil
	}
	number, err := c.Insert(`
		insert into credits (id, order_number, cause, shipping, total, vat, invoice_id, note_elsewhere, created_at)
		select ?, number, iif(?2, 'cancellation', 'refund'), iif(?2, shipping, 0), ?, ?, ?, ?, ? from orders where number = ?`,
		uuid.NewString(), credit.isCancellation, credit.vat.gross(), credit.vat.stored(), sqlite.NullIfEmpty(credit.noteID),
		credit.noteID == "" && credit.vat.gross() > 0 && o.needsNoNote, credit.createdAt, o.number)
	if err != nil {
		return err
	}
	for i, taken := range parts {
		if taken == (part{}) {
			continue
		}
		p := o.positions[i]
		err := c.Exec(`
			insert into credit_parts (credit_number, position, line_id, sku, rate, quantity, restocked, amount, discount)
			values (?, ?, ?, ?, ?, ?6, ?6 > 0, ?, ?)`,
			number, i, p.lineID, p.sku, p.rate, taken.quantity, taken.amount, taken.discount)
		if err != nil {
			return err
		}
	}
	return nil
}

// storeRefunds gives each refund that has not failed its share of the credits, once any overpayment is returned.
// A refund that is on its way to a card keeps the rest as a discount, as format 1 would have credited it on arrival.
func (o *oldOrder) storeRefunds(c *sqlite.Conn, refunds []oldRefund) error {
	overpaid, unrefunded := max(o.paid-o.total, 0), o.left.share(0)
	for _, credit := range o.credits {
		unrefunded = unrefunded.plus(credit.vat, 1)
	}
	for _, state := range []string{"succeeded", "pending"} {
		for _, refund := range refunds {
			if refund.state != state {
				continue
			}
			rest := max(refund.amount-overpaid, 0)
			overpaid -= refund.amount - rest
			share := unrefunded.share(min(rest, unrefunded.gross()))
			unrefunded = unrefunded.plus(share, -1)
			discount := min(rest-share.gross(), o.left.gross())
			share = share.plus(o.left.share(discount), 1)
			if err := c.Exec(`update refunds set vat = ?, discount = ? where number = ?`, share.stored(), discount, refund.number); err != nil {
				return err
			}
		}
	}
	return nil
}
