package admin_test

import (
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"semel/internal/practice"
	"semel/internal/server"
	. "semel/internal/shoptest"
	"semel/internal/stripetest"
	. "semel/internal/testkit"
	"semel/orders"
	"semel/store"
)

func backUp(t *testing.T, owner Owner) string {
	t.Helper()
	path := filepath.Join(t.TempDir(), "shop.backup")
	OK(t, os.WriteFile(path, []byte(owner.Visitor.Open("/admin/export/backup").Body), 0o600))
	return path
}

func signInAgain(s *Shop) Owner {
	owner := s.Stranger()
	owner.SignIn(OwnerEmail, OwnerPassword)
	return owner
}

func giveNumbers(owner Owner, lastOrder, lastInvoice string) Response {
	const page = "/admin/restored"
	return owner.Submit(page, page+"/numbers", "last_order", lastOrder, "last_invoice", lastInvoice, "last_credit_note", "0")
}

func sellAndInvoice(t *testing.T, s *Shop) string {
	t.Helper()
	id := s.API.PlaceWith(t, 1, BillingMember).ID
	s.API.Act(t, id, "payments", `{"amount": 1000}`)
	return id
}

func TestAfterARestoreTheERPHasEveryOrderOnce(t *testing.T) {
	t.Parallel()
	for name, members := range map[string][]string{"an ERP with keys": nil, "one without": {`"key_retention": "0s"`}} {
		t.Run(name, func(t *testing.T) {
			s := Serve(t)
			s.Invoice(true)
			erp, destination := s.API.ConnectPracticeERP(t, members...)
			OK(t, erp.Switch(t.Context(), practice.IgnoreKeys, members != nil))
			first := sellAndInvoice(t, s)
			s.AwaitOutbox()
			OK(t, erp.Switch(t.Context(), practice.Down, true))
			waiting := s.API.PlaceWith(t, 1, `"payment_method": "bank_transfer"`).ID
			backup := backUp(t, s.SetUp())
			OK(t, erp.Switch(t.Context(), practice.Down, false))
			forgotten := sellAndInvoice(t, s)
			s.AwaitOutbox()

			s.Skip(8 * 24 * time.Hour)
			s.Restore(backup, false)
			owner := signInAgain(s)
			owner.Open("/admin/orders").WantText(t, "The shop was restored")
			const page = "/admin/restored"
			giveNumbers(owner, "1", "1").WantText(t, "cannot be lower than the backup’s")
			giveNumbers(owner, "3", "1")
			later := sellAndInvoice(t, s)
			s.API.Act(t, first, "refunds", `{"amount": 100}`)
			WantProblem(t, s.API.Post("/orders/"+later+"/invoice", "{}"), 422, "restore_unconfirmed")
			Await(t, "the shop has compared by itself", func() bool {
				return s.Books.Count(`findings where kind = 'unknown' and reference = ?`, forgotten) == 1
			})
			Await(t, "that has ended", func() bool { return s.Books.Count(`reconciliations where state = 'running'`) == 0 })
			waited := []int64{s.Books.Count(`deliveries where state = 'pending'`), s.Books.Count("invoices")}
			Equal(t, "deliveries and documents that have waited", waited, []int64{2, 1})

			giveNumbers(owner, "3", "29")
			owner.Submit(page, page+"/resume").WantText(t, "has resumed")
			s.AwaitOutbox()
			var booked []string
			for _, document := range Must(erp.Documents(t.Context())) {
				booked = append(booked, document.OrderID)
			}
			slices.Sort(booked)
			Equal(t, "the ERP's documents", booked, []string{first, waiting, forgotten, later})
			numbers := s.Books.Column(`select order_number || ' ' || kind || ' ' || sequence from invoices order by order_number, number`)
			Equal(t, "the numbers", numbers, []string{"1 invoice 1", "1 credit_note 1", "4 invoice 30"})
			OK(t, s.Store.ReleaseHolds(t.Context()))
			Equal(t, "the order whose payment may be forgotten", s.Order(waiting).Status, orders.Open)
			Equal(t, "differences", len(s.API.Reconcile(t, destination.ID).Findings), 1)
			s.WantVerified()
		})
	}
}

func TestARestoreGoesOnAfterTheNumbersOfWhatItReplaces(t *testing.T) {
	s := Serve(t)
	s.Invoice(true)
	sellAndInvoice(t, s)
	backup := backUp(t, s.SetUp())
	sellAndInvoice(t, s)
	s.Restore(backup, true)
	Change(s, store.Resume(true))
	order := s.Order(sellAndInvoice(t, s))
	Equal(t, "order and invoice", fmt.Sprint(order.Number, " ", order.InvoiceNumber[:2]), "3 3/")
}

func TestAShopResumesOnlyAfterAComparisonAndWithItsLastNumbers(t *testing.T) {
	s := Serve(t)
	ledger, owner := NewLedgerServer(t), s.SetUp()
	answer := make(chan struct{})
	ledger.AnswerWith(func(w http.ResponseWriter, r *http.Request) {
		<-answer
		Pages()(w, r)
	})
	id := s.API.Connect(t, ledger.URL, fmt.Sprintf(`"reconcile_url": %q`, ledger.URL)).ID
	owner.Submit("/admin/backups", "/admin/restored")
	Equal(t, "a sign-in has lasted", owner.SignedIn(), false)
	owner = signInAgain(s)
	owner.Submit("/admin/restored", "/admin/restored/resume").WantText(t, "first compare")
	close(answer)
	s.API.Reconcile(t, id)
	owner.Submit("/admin/restored", "/admin/restored/resume").WantText(t, "first give the last numbers")
	owner.Submit("/admin/restored", "/admin/restored/numbers").WantText(t, "Please fill this in")
	giveNumbers(owner, "0", "0")
	owner.Submit("/admin/restored", "/admin/restored/resume").WantText(t, "has resumed")
}

func TestARestoredRefundIsNotMadeAgain(t *testing.T) {
	s := Serve(t)
	s.TakeCards()
	id := s.API.PlaceWith(t, 1, `"payment_method": "card"`).ID
	s.Notify(stripetest.Event(s.Stripe, "checkout.session.completed", s.PayByCard(id)))
	OK(t, s.Books.Exec(`update destinations set paused = true`))
	s.API.Act(t, id, "refunds", `{"amount": 300}`)
	backup := backUp(t, s.SetUp())
	OK(t, s.Books.Exec(`update destinations set paused = false`))
	s.AwaitOutbox()

	s.Stripe.ForgetKeys()
	s.Restore(backup, true)
	Change(s, store.Resume(true))
	OK(t, s.Books.Exec(`update destinations set paused = false`))
	s.AwaitOutbox()
	Equal(t, "left at Stripe, and refunded", []int64{s.Stripe.Balance(), s.Order(id).Refunded()}, []int64{7_00, 3_00})
}

func TestTheDashboardMissesItsBackups(t *testing.T) {
	s := Serve(t, func(c *server.Config) {
		c.Store.BackupEvery = 24 * time.Hour
		c.Store.BackupKeep = 7
	})
	s.API.Place(t)
	s.Skip(49 * time.Hour)
	owner := s.SetUp()
	owner.Open("/admin").WantText(t, "no recent backup")
	OK(t, s.Store.BackUpIfDue(t.Context()))
	owner.Open("/admin/backups").WantText(t, "Checked")
	Equal(t, "it still warns", strings.Contains(owner.Open("/admin").Text(), "no recent backup"), false)
}

func TestABackupOfAShopThatWaitsIsDoubtedAnew(t *testing.T) {
	s := Serve(t)
	s.Invoice(true)
	erp, destination := s.API.ConnectPracticeERP(t, `"key_retention": "0s"`)
	OK(t, erp.Switch(t.Context(), practice.IgnoreKeys, true))
	resume := func() {
		s.API.Reconcile(t, destination.ID)
		Change(s, store.Resume(true))
		s.AwaitOutbox()
	}
	s.Restore(backUp(t, s.SetUp()), false)
	giveNumbers(signInAgain(s), "0", "0")
	sellAndInvoice(t, s)
	s.API.Reconcile(t, destination.ID)
	waiting := backUp(t, signInAgain(s))
	resume()
	Equal(t, "invoices", s.Books.Count("invoices"), 1)
	s.Restore(waiting, true)
	resume()
	counts := []int64{int64(len(Must(erp.Documents(t.Context())))), s.Books.Count("invoices")}
	Equal(t, "documents, and invoices issued again", counts, []int64{1, 0})
}

func TestAForgottenPaymentIsNeitherTakenNorInvoicedAgain(t *testing.T) {
	s := Serve(t)
	s.TakeCards()
	s.Invoice(true)
	id := s.API.PlaceWith(t, 1, `"payment_method": "card", `+BillingMember).ID
	backup := backUp(t, s.SetUp())
	s.Notify(stripetest.Event(s.Stripe, "checkout.session.completed", s.PayByCard(id)))
	s.Restore(backup, true)
	s.PressPay(id)
	Await(t, "the payment is found", func() bool {
		return s.Books.Count(`findings`) == 1 && s.Books.Count(`reconciliations where state = 'running'`) == 0
	})
	Change(s, store.Resume(true))
	s.PressPay(id)
	s.API.Act(t, id, "payments", `{"amount": 1000}`)
	Equal(t, "card pages, and invoices issued again", []int64{int64(len(s.Stripe.Sessions())), s.Books.Count("invoices")}, []int64{1, 0})
}
