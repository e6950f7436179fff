package customers_test

import (
	"net/url"
	"strings"
	"testing"
	"time"

	. "semel/internal/shoptest"
	. "semel/internal/testkit"
	"semel/orders"
	"semel/store/orderdb"
)

func upload(owner Owner, action, content string) Response {
	return owner.SendFiles(action, url.Values{"idempotency_key": {orders.NewID()}}, []byte(content))
}

func TestAPhoneOrderForAKnownCustomerAndTheSameAgain(t *testing.T) {
	s := Serve(t)
	owner, bar := s.SetUp(), s.API.AddBar(t)
	const action = "/admin/new-order"
	start := action + "?customer=quadri"
	owner.Submit(start, action, "sku-0", "mu", "quantity-0", "3", "price", "true").WantText(t, "3 × €7.00 = €21.00", "Payment is due by")
	owner.Submit(start, action, "sku-0", "nothing").WantText(t, "No product on sale matches")
	Equal(t, "orders so far", s.Books.Count("orders"), 0)
	placed := owner.Submit(start, action, "sku-0", "mu", "quantity-0", "3", "custom_name-0", "Pallet", "custom_price-0", "5")
	id := s.Books.Column(`select id from orders`)[0]
	placed.WantText(t, "Via Po 2", "To ship")
	owner.Submit(action+"?from="+id, action)
	Equal(t, "both orders", s.Books.Column(`select total || customer_id || payment_method from orders`),
		[]string{"2600" + bar.ID + "bank_transfer", "2600" + bar.ID + "bank_transfer"})
	owner.Open("/admin/customers/"+bar.ID).WantText(t, "€52.00", "Spent on 2 orders", "Pays in 30 days")
	owner.Open("/admin/search?q=01234567897").WantText(t, "Owes €52.00")
}

func TestACustomerIsEditedAndMerged(t *testing.T) {
	s := Serve(t)
	owner := s.SetUp()
	s.API.Place(t)
	owner.Submit("/admin/new-customer", "/admin/new-customer", "name", "Bar", "payment_days", "999").WantText(t, "Days to pay")
	page, _, _ := strings.Cut(owner.Submit("/admin/new-customer", "/admin/new-customer", "name", "Bar", "payment_days", "60").URL, "?")
	otherTab := owner.Open(page+"/edit").Fill(page+"/edit", "notes", "Back door")
	owner.Submit(page+"/edit", page+"/edit", "phone", "06 5555 0100")
	Equal(t, "an outdated form", owner.Send(page+"/edit", otherTab).Status, 422)
	owner.Submit(page+"/merge?other=buyer", page+"/merge").WantText(t, "The records are merged", "buyer@example.com", "Spent on 1 order")
	Equal(t, "records", s.Books.Count("customers where document is not null"), 1)
	s.WantVerified()
}

func TestAMergeThatWouldCutNotesIsNotOffered(t *testing.T) {
	s := Serve(t)
	owner := s.SetUp()
	add := func(name string) string {
		added := owner.Submit("/admin/new-customer", "/admin/new-customer", "name", name, "notes", strings.Repeat("n", 1500))
		page, _, _ := strings.Cut(added.URL, "?")
		return page
	}
	kept := add("Bar")
	add("Osteria")
	review := owner.Open(kept + "/merge?other=Osteria")
	review.WantText(t, "too long for one", "Osteria")
	Equal(t, "a form that merges", strings.Contains(review.Body, `name="other"`), false)
}

func TestCustomersAreImportedOnceAndEmptyCellsChangeNothing(t *testing.T) {
	s := Serve(t)
	owner, bar := s.SetUp(), s.API.AddBar(t)
	const file = "Nome;Email;Telefono;Comune\nBar Quadrifoglio;BAR@example.com;011 555 0100;\nSenza Posta;;06 5555 0100;\nClienti di Roma;;;\n"
	upload(owner, "/admin/customer-import", file+"Terzo;no mail;;\n").WantText(t, "Row 5", "does not have the right form")
	page := upload(owner, "/admin/customer-import", file)
	page.WantText(t, "New: 1 · Changed: 1 · Unchanged: 0")
	owner.Send(page.URL, page.Form(page.URL)).WantText(t, "Senza Posta")
	upload(owner, "/admin/customer-import", file).WantText(t, "New: 0 · Changed: 0 · Unchanged: 2")
	owner.Open("/admin/customers/"+bar.ID).WantText(t, "011 555 0100", "Via Po 2", "Quadrifoglio Srl", "Pays in 30 days")
}

func TestAPriceListIsEditedOnItsPageAndAsAFile(t *testing.T) {
	s := Serve(t)
	s.Stock(Product("CUP", 500, 5))
	owner := s.SetUp()
	const page = "/admin/price-lists/hotel"
	prices := func() []string {
		return s.Books.Column(`select concat_ws(' ', sku, from_quantity, price) from list_prices`)
	}
	owner.Submit("/admin/price-lists", "/admin/price-lists", "name", "Hotel")
	owner.Submit(page, page+"/price", "sku", "mug", "price", "8,50")
	otherTab := owner.Open(page).Form(page + "/prices")
	owner.Submit(page, page+"/prices", "price-4d5547-1", "8")
	owner.Send(page+"/prices", otherTab)
	Equal(t, "after an untouched form", prices(), []string{"MUG 1 800"})

	upload(owner, page+"/import", owner.Visitor.Open(page+"/export?format=xlsx").Body).WantText(t, "New prices: 0 · Changed: 0 · Removed: 0")
	exported := owner.Visitor.Open(page + "/export?format=csv").Body
	upload(owner, page+"/import", exported+"NONE,,,1.00,\n").WantText(t, "no article with the code “NONE”")
	preview := upload(owner, page+"/import", strings.Replace(exported, "5.00,,", "5.00,4.00,6", 1))
	owner.Send(preview.URL, preview.Form(preview.URL))
	Equal(t, "after the file", prices(), []string{"CUP 6 400", "MUG 1 800"})
	owner.Submit(page, page+"/remove")
	Equal(t, "after its removal", prices(), nil)
}

func TestEachStepOfRemindersGoesOnce(t *testing.T) {
	s := Serve(t)
	bar := s.API.AddBar(t)
	order := s.API.PlaceFor(t, bar.ID, 1)
	s.API.Act(t, s.API.PlaceFor(t, bar.ID, 1).ID, "payments", `{"amount": 800}`)
	mail := s.SendMail()
	const day = 24 * time.Hour
	s.Skip(35 * day)
	owner := s.SetUp()
	page := owner.Open("/admin/overdue")
	page.WantText(t, "Up to 30 days · €8.00")
	otherTab := page.Form("/admin/orders/" + order.ID + "/reminder")
	owner.Send("/admin/overdue", page.Form("/admin/overdue")).WantText(t, "last reminder: 1 of 3")
	owner.Send("/admin/orders/"+order.ID+"/reminder", otherTab).WantText(t, "No reminder is due")
	s.AwaitOutbox()
	owner.Submit("/admin/overdue", "/admin/reminders", "reminds", "true")
	for range 2 {
		s.Skip(30 * day)
		OK(t, s.Store.SendReminders(t.Context()))
		s.AwaitOutbox()
	}
	Equal(t, "mails", mail.Subjects(BarEmail), []string{"Ordine n. 1: promemoria di pagamento", "Ordine n. 1: ultimo sollecito"})
	Equal(t, "it names the account", strings.Contains(mail.To(BarEmail)[0].Text, "IBAN"), true)
	s.WantVerified()
}

func TestARemindersStepIsNotSpentWhileAWithdrawalIsOpen(t *testing.T) {
	s := Serve(t)
	bar := s.API.AddBar(t)
	withdrawn := s.API.PlaceFor(t, bar.ID, 1)
	s.API.PlaceFor(t, bar.ID, 1)
	NewVisitor(s.URL).Withdraw(s.PagePath(withdrawn.ID) + "/withdrawal")
	mail := s.SendMail()
	s.Skip(35 * 24 * time.Hour)
	owner := s.SetUp()
	remindAll := func() Response {
		page := owner.Submit("/admin/overdue", "/admin/overdue")
		s.AwaitOutbox()
		return page
	}
	remindAll().WantText(t, "no reminder while a withdrawal is open")
	Equal(t, "reminders", s.Books.Column(`select reminders from orders order by number`), []string{"0", "1"})

	Change(s, orderdb.HandleWithdrawal(s.Books.Column(`select id from withdrawals`)[0]))
	remindAll().WantNoText(t, "withdrawal is open")
	Equal(t, "mails", mail.Subjects(BarEmail), []string{"Ordine n. 2: promemoria di pagamento", "Ordine n. 1: promemoria di pagamento"})
	s.WantVerified()
}
