package admin_test

import (
	"fmt"
	"net/http"
	"strings"
	"testing"
	"time"

	. "semel/internal/shoptest"
	. "semel/internal/testkit"
)

func wantNotSaid(t *testing.T, page Response, phrase string) {
	t.Helper()
	Equal(t, page.URL+" says "+phrase, strings.Contains(page.Text(), phrase), false)
}

func TestAnOutageIsNamedAtOnceAndMailedOnce(t *testing.T) {
	s := Serve(t)
	owner, mail, erp := s.SetUp(), s.SendMail(), NewReceiver(t, Status(http.StatusServiceUnavailable))
	page := "/admin/destinations/" + s.API.Connect(t, erp.URL).ID
	for range 8 {
		s.API.Place(t)
	}
	Await(t, "an attempt has failed", func() bool { return s.Books.Count(`destinations where trouble = 'unreachable'`) == 1 })
	for _, path := range []string{"/admin", "/admin/stuck", page} {
		owner.Open(path).WantText(t, "ERP has been unreachable since", "8 orders wait")
	}
	wantNotSaid(t, owner.Open("/admin/stuck"), "Nothing is stuck")

	Await(t, "the mail has gone", func() bool { return s.Books.Count(`deliveries where state = 'pending'`) == 8 })
	for range 2 {
		s.Skip(StuckAfter)
		OK(t, s.Store.RaiseAlerts(t.Context()))
	}
	erp.AnswerWith(Receipt)
	s.AwaitOutbox()
	subjects := mail.Subjects(mail.Account.Owner)
	Equal(t, "the owner's last mail", subjects[len(subjects)-1], "ERP è irraggiungibile; 8 ordini attendono")
	Equal(t, "alerts", s.Books.Count(`events where order_number is null`), 1)
	wantNotSaid(t, owner.Open("/admin"), "unreachable")
	owner.Open("/admin/destinations").WantText(t, "Up to date")
}

func TestADestinationIsNotUpToDateUntilSomethingHasArrived(t *testing.T) {
	s := Serve(t)
	owner, erp := s.SetUp(), NewReceiver(t, Status(http.StatusBadRequest))
	page := "/admin/destinations/" + s.API.Connect(t, erp.URL).ID
	owner.Open("/admin/destinations").WantText(t, "Nothing has arrived yet")
	owner.Submit(page, page+"/test")
	s.AwaitStates("skipped")
	list := owner.Open("/admin/destinations")
	list.WantText(t, "The test of", "failed")
	wantNotSaid(t, list, "Up to date")
}

func TestANewDestinationHasItsSafeguardsAndAnOlderOneIsOfferedThem(t *testing.T) {
	s := Serve(t)
	const add = "/admin/new-destination"
	owner, erp, earlier := s.SetUp(), NewReceiver(t, Receipt), s.API.Place(t)
	form := owner.Open(add).Fill(add, "name", "New", "url", erp.URL)
	form.Add("events", "order.paid")
	owner.Send(add, form)
	page := "/admin/destinations/" + s.Books.Column(`select id from destinations where created_first and skip_cancelled`)[0]
	s.API.Act(t, earlier.ID, "payments", `{"amount": 1000}`)
	owner.Open("/admin").WantText(t, "New: 1 event waits, because its order is older")
	owner.Open("/admin/deliveries/"+s.AwaitStates("pending")[0]).WantText(t, "Waits for its order")
	owner.Submit(page, page+"/has-orders").WantText(t, "now go out")
	s.AwaitStates("confirmed")

	older := "/admin/destinations/" + s.API.Connect(t, erp.URL).ID
	owner.Open(older).WantText(t, "We recommend")
	wantNotSaid(t, owner.Submit(older, older+"/safeguards", "skip_cancelled", "true", "created_first", "true"), "We recommend")

	owner.Submit(page, page+"/remove").WantText(t, "The destination is removed", "Removed destinations")
	owner.Open(page).WantText(t, "Only its history is left", "Order no. 1")
	wantNotSaid(t, owner.Open("/admin/deliveries/"+s.AwaitStates("confirmed")[0]), "Retry")
}

func TestAnExportWithARowForEachLineAndWhatItLeavesOut(t *testing.T) {
	s := Serve(t)
	owner, erp := s.SetUp(), NewReceiver(t, Receipt)
	s.API.Connect(t, erp.URL)
	s.API.PlaceWith(t, 2, `"external_ref": "A"`)
	s.API.Place(t)
	s.AwaitDeliveries()
	erp.AnswerWith(Status(http.StatusUnprocessableEntity))
	s.API.Place(t)
	s.AwaitStates("confirmed", "confirmed", "parked")
	s.Skip(time.Second)
	compare := func() Response {
		action := owner.Upload([]byte("Doc,Ref,Total\nV1,Order no. 1,10.00\nV1,Order no. 1,10.00\n")).URL
		run := owner.Submit(action, action, "reference_column", "Ref", "total_column", "Total", "document_column", "Doc").URL
		awaitRuns(t, s)
		return owner.Open(run)
	}
	compare().WantText(t, "1 difference", "1 document was compared", "1 order agrees", "1 order was refused")
	finding := "/admin/findings/" + s.Books.Column(`select id from findings`)[0]
	owner.Submit("/admin/reconciliation", finding+"/dismiss")
	second := compare()
	second.WantText(t, "No differences, but 2 left out", "1 difference is still there, but was dismissed")
	wantNotSaid(t, second, "All agree")
	owner.Submit("/admin/reconciliation?state=dismissed", finding+"/reopen").WantText(t, "open again", "Order no. 2", "Missing")
}

func TestAnOrderIsTracedByAnyOfItsNames(t *testing.T) {
	s := Serve(t)
	owner := s.SetUp()
	s.API.Connect(t, NewReceiver(t, Receipt).URL)
	order := s.API.PlaceWith(t, 1, `"external_ref": "WEB-77"`)
	s.AwaitDeliveries()
	s.API.AddSource(t, "").Tell("e", "order.invoiced", time.Now(), fmt.Sprintf(`{"order_id": %q, "number": "INV/9"}`, order.ID))
	for _, name := range []string{"Order+no.+1", "Ordine+n.+1", "WEB-77", "so-17", "INV/9"} {
		Equal(t, "traces of "+name, strings.Count(owner.Open("/admin/trace?q="+name).Body, "<article"), 1)
	}
}

func TestASourcesLogSaysWhatWasReported(t *testing.T) {
	s := Serve(t)
	owner, source, order := s.SetUp(), s.API.AddSource(t, ""), s.API.Place(t)
	for _, amount := range []int{400, 600} {
		source.Tell("evt", "order.paid", time.Now(), fmt.Sprintf(`{"order_id": %q, "amount": %d}`, order.ID, amount))
	}
	source.Tell("count", "stock.set", time.Now(), `{"sku": "MUG", "stock": 0}`)
	log := owner.Open("/admin/sources/" + source.ID)
	log.WantText(t, "Order no. 1 · Payment of €4.00", "Payment of €6.00", "an earlier call had this id", "Stock of MUG: 0")
	wantNotSaid(t, log, "Paid in full")
	wantNotSaid(t, log, "1 repeat")
}

func TestTheReasonForARefusalStandsAboveTheEarlierAttempts(t *testing.T) {
	s := Serve(t)
	owner, erp := s.SetUp(), NewReceiver(t, Status(http.StatusServiceUnavailable))
	s.API.Connect(t, erp.URL)
	s.API.Place(t)
	Await(t, "several attempts have failed", func() bool { return len(erp.Calls()) > 4 })
	erp.AnswerWith(func(w http.ResponseWriter, _ Call) {
		http.Error(w, "No such postal code", http.StatusUnprocessableEntity)
	})
	text := owner.Open("/admin/deliveries/" + s.AwaitStates("parked")[0]).Text()
	above, _, _ := strings.Cut(text, "Attempt 1")
	Equal(t, "the reason comes first", strings.Contains(above, "No such postal code"), true)
}
