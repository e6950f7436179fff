package web_test

import (
	"fmt"
	"net/http"
	"strings"
	"testing"

	. "semel/internal/shoptest"
	. "semel/internal/testkit"
	"semel/orders/tax"
	"semel/orders/wire"
	"semel/store/settingsdb"
)

// sellAbroad has mugs at 12.20, and ships them anywhere for 6.10.
func sellAbroad(t *testing.T) *Shop {
	t.Helper()
	s := Serve(t)
	s.Stock(Product("MUG", 12_20, 100_000))
	post := Post(6_10)
	post.Countries = append(post.Countries, "CH")
	Change(s, settingsdb.SaveShippingMethod(post))
	s.Invoice(false)
	return s
}

func place(t *testing.T, s *Shop, members ...string) wire.Order {
	t.Helper()
	return Decode[wire.Order](t, s.API.Post("/orders", OrderOf(members...)), http.StatusCreated)
}

func taxes(rates []wire.VAT) (text string) {
	for _, vat := range rates {
		text += fmt.Sprintln(vat.Rate, vat.Net, vat.Tax, vat.Exemption)
	}
	return strings.TrimSpace(text)
}

func editOrder(t *testing.T, s *Shop, id string, members ...string) wire.Order {
	t.Helper()
	return Decode[wire.Order](t, s.API.Post("/orders/"+id+"/edits", "{"+strings.Join(members, ",")+"}"), http.StatusOK)
}

func TestAnExportLosesItsVATAndGetsItBackToTheCent(t *testing.T) {
	s := sellAbroad(t)
	s.Stock(Product("ODD", 4_92, 9))
	order := place(t, s, ZurichAddress, `"shipping_method": "post"`)
	Equal(t, "the export", taxes(order.VAT), "0 1500 0 export")
	order = editOrder(t, s, order.ID, `"lines": [{"sku": "MUG", "quantity": 1}, {"sku": "ODD", "quantity": 1}]`)
	Equal(t, "with a new line", taxes(order.VAT), "0 1903 0 export")
	s.API.Act(t, order.ID, "payments", `{"amount": 1903}`)

	WantProblem(t, s.API.Do("PATCH /orders/"+order.ID, "{"+RomeAddress+"}"), 422, "vat_would_change")
	order = editOrder(t, s, order.ID, RomeAddress)
	Equal(t, "at home", []int64{order.Lines[1].UnitPrice, order.Shipping, order.Total, order.Due}, []int64{4_92, 6_10, 23_22, 4_19})
	Equal(t, "events", s.Events(order.ID)[3:], []string{"order.edited", "order.updated"})
	Equal(
		t,
		"takings",
		s.Books.Column(`select rate || exemption || ' ' || sum(net + tax) from takings group by rate`),
		[]string{"0export 0", "2200 1903"},
	)

	s.API.Do("PATCH /settings", `{"keep_price_without_vat": true}`)
	kept := place(t, s, ZurichAddress)
	Equal(t, "with the price kept", taxes(kept.VAT), "0 1220 0 export")
	credit := Decode[wire.Credit](t, s.API.Post("/orders/"+kept.ID+"/credits", `{"amount": 100}`), http.StatusCreated)
	Equal(t, "its credit", taxes(credit.VAT), "0 100 0 export")
	s.WantVerified()
}

func TestOnlyAConfirmedNumberExemptsAndAReplayNeverAsks(t *testing.T) {
	s := sellAbroad(t)
	body := OrderOf(BerlinAddress, GermanBusiness)
	Equal(t, "without the setting", place(t, s, BerlinAddress, GermanBusiness).VATCheck, nil)
	s.CheckVATIDs(VIESValid)
	answers := AtOnce(5, func(int) Response { return s.API.Do("POST /orders", body, "once") })
	order := Decode[wire.Order](t, s.API.Do("POST /orders", body, "once"), http.StatusCreated)
	Equal(t, fmt.Sprint("questions for ", len(answers), " requests and a replay"), len(s.VIES.Calls()), 1)
	Equal(t, "the question", string(s.VIES.Calls()[0].Body),
		`{"countryCode":"DE","vatNumber":"123456788","requesterMemberStateCode":"IT","requesterNumber":"12345678903"}`)
	Equal(t, "the order", []string{taxes(order.VAT), order.VATCheck.Reference}, []string{"0 1000 0 intra_eu", "WAPI1"})
	WantProblem(t, s.API.Do("PATCH /orders/"+order.ID, `{"billing": null}`), 422, "vat_would_change")

	doubtful := place(t, s, BerlinAddress, `"billing": {"name": "Beispiel GmbH", "vat_id": "DE123"}`)
	Equal(t, "a doubtful number", doubtful.Total, 12_20)
	WantProblem(t, s.API.Post("/orders/"+doubtful.ID+"/invoice", "{}"), 422, "vat_id_doubtful")
	WantProblem(t, s.API.Do("PATCH /orders/"+doubtful.ID, "{"+GermanBusiness+"}"), 422, "vat_would_change")
	Equal(t, "once it is corrected", editOrder(t, s, doubtful.ID, GermanBusiness).Total, 10_00)

	for answer, want := range map[string]tax.IDResult{
		VIESInvalid: tax.IDInvalid, VIESDown: tax.IDUnavailable, "<html>": tax.IDUnavailable, `{}`: tax.IDUnavailable,
		`{"errorWrappers": [{"error": "INVALID_INPUT"}]}`: tax.IDInvalid, `{"valid": false, "userError": "TIMEOUT"}`: tax.IDUnavailable,
	} {
		s.CheckVATIDs(answer)
		taxed := place(t, s, BerlinAddress, GermanBusiness)
		Equal(t, answer, fmt.Sprint(taxed.Total, taxed.VATCheck.Result), fmt.Sprint(12_20, want))
	}
	Equal(t, "an exemption outlives an outage", editOrder(t, s, order.ID, GermanBusiness).Total, 10_00)
	Equal(t, "the log holds the number", strings.Contains(s.Log(), "123456788"), false)
	s.WantVerified()
}

func TestABuyerOrdersWithVATWhileVIESIsDownAndTheOwnerRemovesItLater(t *testing.T) {
	s := sellAbroad(t)
	s.CheckVATIDs(VIESDown)
	mailbox, owner, buyer := s.SendMail(), s.SetUp(), NewVisitor(s.URL)
	buyer.Add("MUG", 1)
	details := buyer.Open("/checkout").Fill("/checkout", "name", "Test Buyer", "email", "buyer@example.com", "line1", "Weg 1",
		"postal_code", "10115", "city", "Berlin", "country", "DE", "invoice", "true", "vat_id", "USt-IdNr. 123 456 788")
	review := buyer.Send("/checkout", details)
	review.WantText(t, "cannot check your VAT number just now", "Total €18.30")
	buyer.Confirm(review.Form("/checkout/confirm"))

	s.CheckVATIDs(VIESValid)
	Await(t, "the number is checked again", func() bool { return s.Books.Count(`order_alerts where kind = 'vat_id_valid'`) == 1 })
	s.AwaitOutbox()
	Equal(
		t,
		"the owner is mailed",
		strings.Contains(strings.Join(mailbox.Subjects(OwnerEmail), " "), "partita IVA del cliente è valida"),
		true,
	)
	id := s.Books.Column(`select id from orders`)[0]
	preview := owner.Submit("/admin/orders/"+id, "/admin/orders/"+id+"/vat")
	preview.WantText(t, "Total: €18.30 → €15.00")
	owner.Confirm(preview).WantText(t, "No VAT: supply to a business", "VIES confirmed")
	Equal(t, "alerts", s.Order(id).Alerts, nil)
	s.WantVerified()
}

func TestTheCheckoutShowsAnExportAndChecksWhatIsTyped(t *testing.T) {
	s := sellAbroad(t)
	buyer := NewVisitor(s.URL)
	buyer.Add("MUG", 1)
	send := func(fields ...string) Response {
		fields = append([]string{"name", "Test Buyer", "email", "buyer@example.com", "line1", "Weg 1", "city", "Town"}, fields...)
		empty := []string{"invoice", "", "vat_id", "", "tax_code", "", "sdi_code", "", "pec", "", "billing_name", ""}
		fields = append(empty, fields...)
		return buyer.Send("/checkout", buyer.Open("/checkout").Fill("/checkout", fields...))
	}
	italian := func(fields ...string) Response {
		return send(append([]string{"country", "IT", "postal_code", "00184", "invoice", "true"}, fields...)...)
	}
	italian("vat_id", "OO743110157").WantText(t, "Check the VAT number")
	italian("vat_id", "P.IVA 00743110158").WantText(t, "A digit or a letter is wrong")
	italian("tax_code", "RSSMRA85T10A562T").WantText(t, "A digit or a letter is wrong")
	italian("vat_id", "00743110157", "sdi_code", "UF1234").WantText(t, "public body")
	italian("vat_id", "00743110157", "pec", "società@pec.example.it").WantText(t, "without accents")
	italian("vat_id", "00743110157", "billing_name", "山田").WantText(t, "Latin letters")
	send("country", "DE", "postal_code", "1", "invoice", "true", "vat_id", "12").WantText(t, "not a postal code", "Check the VAT number")
	send("country", "IE", "postal_code", "").WantText(t, "Check and confirm")
	send("country", "ES", "postal_code", "35001").WantText(t, "1 × €10.00", "Total €15.00", "No VAT: export", "import duties")
	buyer.Open("/cart").WantText(t, "€10.00", "Total €15.00")
	send("country", "CH", "postal_code", "8001", "invoice", "true", "vat_id", "CHE-123.456.788 MWST").WantText(t, "CHE123456788")
}

func TestAnOwnersCorrectionThatChangesTheVATIsReviewedFirst(t *testing.T) {
	s := sellAbroad(t)
	owner, id := s.SetUp(), place(t, s, RomeAddress).ID
	page := "/admin/orders/" + id
	preview := owner.Submit(page, page+"/address", "postal_code", "23041", "city", "Livigno")
	preview.WantText(t, "This changes the order’s VAT", "Total: €12.20 → €10.00")
	Equal(t, "before the confirmation", s.Order(id).Total, 12_20)
	owner.Confirm(preview).WantText(t, "Livigno", "No VAT: export")
	Equal(t, "after it", s.Order(id).Total, 10_00)
}

func TestDistanceSalesAreWatchedAndAddedUpByStateAndRate(t *testing.T) {
	s := sellAbroad(t)
	owner := s.SetUp()
	sell := func(quantity int, members ...string) wire.Order {
		order := editOrder(t, s, place(t, s, members...).ID, fmt.Sprintf(`"lines": [{"sku": "MUG", "quantity": %d}]`, quantity))
		s.API.Act(t, order.ID, "payments", fmt.Sprintf(`{"amount": %d}`, order.Total))
		return order
	}
	sell(799, BerlinAddress)
	sell(500, ZurichAddress)
	owner.Open("/admin").WantNoText(t, "€10,000")
	sell(2, BerlinAddress)
	owner.Open("/admin").WantText(t, "nearing €10,000")

	form := owner.Open("/admin/vat?suggest=true").Form("/admin/vat/destinations")
	Equal(t, "what is suggested", []string{form.Get("DE-22"), form.Get("FI-22"), form.Get("CH-22")}, []string{"19", "25.5", ""})
	Equal(t, "before it is saved", place(t, s, BerlinAddress).TaxedIn, "")
	owner.Send("/admin/vat/destinations", form)
	taxed := sell(10, BerlinAddress)
	s.API.Act(t, taxed.ID, "refunds", `{"lines": [{"sku": "MUG", "quantity": 1}]}`)
	owner.Open("/admin").WantNoText(t, "€10,000")
	owner.Open("/admin/eu-sales").WantText(t, "you have sold €8,102.27 this year", "Germany 19% €92.27 €17.53", "Germany 22% €8,010.00")
	owner.Open("/admin/takings").WantText(t, "19% · Germany", "0% · export")
	Equal(t, "the file", owner.Open("/admin/export/eu-sales?format=csv").Body,
		"State,OSS,VAT rate,Currency,Net,VAT\nDE,no,22,EUR,8010.00,1762.20\nDE,yes,19,EUR,92.27,17.53\n")
	s.WantVerified()
}

func TestNoNumberIsSpentOnWhatSdIWouldReject(t *testing.T) {
	s := sellAbroad(t)
	for billing, code := range map[string]string{
		`"vat_id": "OO743110157"`:                                  "vat_id_doubtful",
		`"vat_id": "00743110157", "pec": "società@pec.example.it"`: "pec_unfit",
		`"vat_id": "12345678903"`:                                  "buyer_is_seller",
		`"tax_code": "12345678903"`:                                "buyer_is_seller",
		`"vat_id": "00743110157", "address": {"line1": "山田", "postal_code": "100-0001", "city": "東京", "country": "JP"}`: "latin_spelling_needed",
	} {
		order := place(t, s, RomeAddress, `"billing": {"name": "Cliente", `+billing+`}`)
		WantProblem(t, s.API.Post("/orders/"+order.ID+"/invoice", "{}"), 422, code)
	}
	Equal(t, "invoices", s.Books.Count(`invoices`), 0)
}

func TestASeriesStartsWhereTheOwnerSaysAndARejectedInvoiceKeepsItsNumber(t *testing.T) {
	s := sellAbroad(t)
	for _, first := range []int{420, 42} {
		Decode[wire.Settings](t, s.API.Do("PATCH /settings", fmt.Sprintf(`{"invoicing": {"first_number": %d}}`, first)), http.StatusOK)
	}
	order := place(t, s, RomeAddress, BillingMember)
	rejected := Decode[wire.Invoice](t, s.API.Post("/orders/"+order.ID+"/invoice", "{}"), http.StatusCreated)
	Equal(t, "the number", strings.Split(rejected.Number, "/")[0], "42")
	WantProblem(t, s.API.Do("PATCH /settings", `{"invoicing": {"by": "semel", "first_number": 50}}`), 422, "series_started")
	owner := s.SetUp()
	Equal(t, "asking for the headers", s.API.Do("HEAD /invoices/"+rejected.ID+"/xml", "").Status, http.StatusOK)
	Equal(t, "asking for the PDF", s.API.Get("/invoices/"+rejected.ID+"/pdf").Status, http.StatusOK)
	owner.Open("/admin/invoices").WantText(t, "downloaded yet")
	oldFile := s.API.Get("/invoices/" + rejected.ID + "/xml").Body
	Await(t, "the download is noted", func() bool { return s.Books.Count("invoices_to_download") == 0 })
	owner.Open("/admin/invoices").WantNoText(t, "downloaded yet")

	billing := `{"billing": {"name": "Cliente Srl", "vat_id": "IT01234567897", "sdi_code": "XYZ9876"}}`
	corrected := Decode[wire.Invoice](t, s.API.Post("/invoices/"+rejected.ID+"/correction", billing), http.StatusCreated)
	WantProblem(t, s.API.Post("/invoices/"+rejected.ID+"/correction", billing), 422, "invoice_replaced")
	want := rejected
	want.ID = corrected.ID
	want.FileName = corrected.FileName
	Equal(t, "the correction", corrected, want)
	Equal(t, "the list", Decode[wire.List[wire.Invoice]](t, s.API.Get("/invoices"), http.StatusOK).Data, []wire.Invoice{corrected})
	Equal(t, "the old one's successor", Decode[wire.Invoice](t, s.API.Get("/invoices/"+rejected.ID), http.StatusOK).ReplacedBy, corrected.ID)
	Equal(t, "the old file", s.API.Get("/invoices/"+rejected.ID+"/xml").Body, oldFile)

	s.API.Act(t, order.ID, "credits", `{"amount": 100}`)
	path := "/admin/invoice-corrections/" + corrected.ID
	owner.Submit(path, path, "sdi_code", "AAA1111").WantText(t, "The document is corrected")
	owner.Open("/admin/invoices").WantText(t, "2 documents have not been downloaded yet")
	archive := owner.Visitor.Open("/admin/export/invoices?new=true").Body
	for _, name := range []string{rejected.FileName, corrected.FileName} {
		Equal(t, "the archive has "+name, strings.Contains(archive, name), false)
	}
	Equal(t, "files, each named twice in a zip", strings.Count(archive, "xml/IT"), 4)
	owner.Open("/admin/invoices").WantNoText(t, "downloaded yet")
	period := owner.Visitor.Open("/admin/export/invoices?from=2026-03-01&to=2026-03-31").Header.Get("Content-Disposition")
	Equal(t, "a period's archive", period, `attachment; filename="invoices-2026-03-01-to-2026-03-31.zip"`)
	s.WantVerified()
}
