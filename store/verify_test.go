package store

import (
	"path/filepath"
	"slices"
	"testing"

	. "semel/internal/testkit"
	"semel/orders"
	"semel/orders/check"
	"semel/store/internal/sqlite"
)

// trade leaves two orders that are paid and invoiced, the first of them partly refunded.
func (s *shop) trade() {
	edit := OpenForOrders()
	edit.Invoicing = check.Some(orders.Invoicing{BySemel: true, OnPayment: true})
	must(s, EditSettings(edit))
	must(s, AddDestination(orders.NewID(), Webhook("http://127.0.0.1:1/")))
	for i := range 2 {
		draft := Draft("MUG", 2)
		draft.Details = draft.WithBilling(orders.Billing{Name: "Cliente Srl", VATID: "01234567897"})
		id := must(s, PlaceOrder(draft)).ID
		if must(s, RecordPayment(orders.Payment{OrderID: id, Amount: 9_80})); i == 0 {
			must(s, Refund(orders.Refund{OrderID: id, Amount: 1_00}))
		}
	}
}

func (s *shop) failedClaims() (claims []string) {
	for verdict := range s.Verify(s.t.Context()) {
		if len(verdict.Faults) > 0 {
			claims = append(claims, verdict.Claim)
		}
	}
	return claims
}

func TestEachCheckOfVerifyCanFail(t *testing.T) {
	s := setup(t)
	s.trade()
	Equal(t, "in a sound shop", s.failedClaims(), nil)
	const unlock = `drop trigger invoices_are_not_updated; drop trigger invoices_are_not_deleted; `
	shown := map[string]bool{}
	for damage, claim := range map[string]string{
		`pragma ignore_check_constraints = on; update orders set shipping = -1`: fileInvariants[0].claim,
		`delete from products`:                                             fileInvariants[1].claim,
		`update variants set stock = stock + 1`:                            bookInvariants[0].claim,
		`update order_lines set unit_price = 1 where order_number = 2`:     bookInvariants[1].claim,
		`delete from order_vat where order_number = 2`:                     bookInvariants[1].claim,
		`update payments set amount = 1`:                                   bookInvariants[2].claim,
		`update refunds set amount = 99999`:                                bookInvariants[3].claim,
		unlock + `update invoices set sequence = 3 where sequence = 2`:     bookInvariants[4].claim,
		unlock + `delete from invoices where sequence = 2`:                 bookInvariants[5].claim,
		unlock + `update invoices set total = 981 where kind != 'invoice'`: bookInvariants[5].claim,
		`delete from events where sequence = 2`:                            bookInvariants[6].claim,
		`delete from deliveries where order_number = 2`:                    bookInvariants[7].claim,
	} {
		copied := &shop{t: t, folder: t.TempDir(), clock: s.clock}
		OK(t, s.Backup(t.Context(), filepath.Join(copied.folder, FileName)))
		copied.open()
		OK(t, sqlite.WithFile(t.Context(), copied.db.Folder.File(), "", func(c *sqlite.Conn) error { return c.Exec(damage) }))
		shown[claim] = slices.Contains(copied.failedClaims(), claim)
		Equal(t, damage+" is found", shown[claim], true)
		OK(t, copied.Close())
	}
	Equal(t, "checks that were seen to fail", len(shown), len(fileInvariants)+len(bookInvariants))
}
