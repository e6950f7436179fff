package sheet

import (
	"cmp"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"

	"golang.org/x/text/language"
	"golang.org/x/text/language/display"

	"semel/orders/catalogue"
	"semel/orders/check"
	"semel/orders/customer"
	"semel/orders/party"
	"semel/orders/tax"
)

// The fields of a list of customers.
const (
	CustomerName Field = "customer"
	FirstName    Field = "first_name"
	LastName     Field = "last_name"
	Company      Field = "company"
	Email        Field = "email"
	Phone        Field = "phone"
	OtherPhone   Field = "other_phone"
	Line1        Field = "line1"
	Line2        Field = "line2"
	PostalCode   Field = "postal_code"
	City         Field = "city"
	Province     Field = "province"
	Country      Field = "country"
	VATID        Field = "vat_id"
	TaxCode      Field = "tax_code"
	SDICode      Field = "sdi_code"
	PEC          Field = "pec"
	Notes        Field = "notes"
	ListCode     Field = "price_list"
	PaymentDays  Field = "payment_days"
)

// CustomerFields returns them all.
func CustomerFields() []Field { return fieldsOf(customersKind) }

// inAddress names a field as spreadsheets do, and then with the prefixes of Shopify's and WooCommerce's exports.
func inAddress(field Field, headers ...string) naming {
	ranks := slices.Clone(headers)
	for _, prefix := range []string{"Default Address ", "Billing ", "Shipping "} {
		for _, rank := range headers {
			ranks = append(ranks, prefix+strings.ReplaceAll(rank, "|", "|"+prefix))
		}
	}
	return named(field, ranks...)
}

var customersKind = listKind{
	namings: []naming{
		inAddress(LastName, "Last name|Surname|Cognome"),
		inAddress(FirstName, "First name|Given name"),
		named(CustomerName, "Name|Nome|Full name|Nome e cognome|Cognome e nome|Nominativo|Customer name|Nome cliente",
			"Customer|Cliente", "Referente|Contact|Contatto"),
		inAddress(Company, "Company|Company name|Ragione sociale|Denominazione", "Azienda|Ditta|Società"),
		inAddress(Email, "Email|Email address|Indirizzo email|Mail|Posta elettronica", "User email|Customer email"),
		named(Phone, "Phone|Phone number|Telephone|Telefono|Tel"),
		inAddress(OtherPhone, "Mobile|Cellulare|Cell", "Phone"),
		inAddress(Line1, "Address|Address 1|Address line 1|Street|Indirizzo|Indirizzo 1|Via"),
		inAddress(Line2, "Address 2|Address line 2|Indirizzo 2"),
		inAddress(PostalCode, "Postal code|Postcode|Zip|Zip code|CAP|Codice postale"),
		inAddress(City, "City|Town|Città|Comune", "Località"),
		inAddress(Province, "Province code", "Province|Provincia|Prov|PR", "State|Region|Regione"),
		inAddress(Country, "Country code", "Country|Country / Region|Paese|Paese / Regione|Nazione"),
		inAddress(VATID, "VAT number|VAT ID|VAT|Partita IVA|P. IVA"),
		inAddress(TaxCode, "Tax code|Codice fiscale|Cod. fiscale|Cod. fisc|CF"),
		inAddress(SDICode, "SDI code|SDI|Codice SDI|Codice destinatario|Codice univoco"),
		inAddress(PEC, "PEC|Indirizzo PEC"),
		named(Notes, "Notes|Note"),
		named(ListCode, "Price list|Listino"),
		named(PaymentDays, "Payment days|Giorni di pagamento|Payment terms|Termini di pagamento"),
	},
	missing: func(c columns) Field {
		isWide := len(c.at) > 1 // A title such as "Cliente" is no header.
		if isWide && (c.has(CustomerName) || c.has(LastName) || c.has(Company)) {
			return ""
		}
		return CustomerName
	},
}

// CustomerList is a file of customers, as far as it could be read.
type CustomerList struct {
	Found

	Rows     []CustomerRow
	Problems Problems // with any, nothing is imported
	Remarks  Problems
}

// CustomerRow names only what its cells hold, so that an empty one changes nothing.
type CustomerRow struct {
	customer.Edit

	Number int
}

// customerTable is a table of customers, with what it needs to know of the shop.
type customerTable struct {
	columns

	country string
	lists   []catalogue.PriceList
}

// ReadCustomers reads a spreadsheet, or an export of Shopify or WooCommerce. An address without a country is in the shop's own.
func ReadCustomers(content []byte, layout Layout, country string, lists []catalogue.PriceList) (*CustomerList, error) {
	list := &CustomerList{}
	file, err := Open(content, layout.Encoding)
	if err != nil {
		return list, err
	}
	rowOf := map[string]int{}
	list.Found, err = file.readList(customersKind, layout.Chosen, func(c columns, rows table) error {
		for row, err := range rows {
			if err != nil {
				return err
			}
			list.add(customerTable{c, country, lists}, row, rowOf)
			if len(list.Rows)+list.Problems.Count > check.MaxCustomers {
				return &Problem{Cause: TooManyRecords, Value: strconv.Itoa(check.MaxCustomers)}
			}
		}
		return nil
	})
	return list, err
}

func (l *CustomerList) add(t customerTable, row Row, rowOf map[string]int) {
	if isTitle := row.filled() == 1 && t.cell(row, Email) == ""; isTitle || (row.filled() <= 2 && slices.ContainsFunc(row.Cells, isSumLabel)) {
		l.Remarks.add(&Problem{Cause: Heading, Row: row.Number, Value: shorten(strings.Join(strings.Fields(strings.Join(row.Cells, " ")), " "))})
		return
	}
	edit, problem := t.edit(row)
	if address := edit.ShippingAddress.Value; edit.ShippingAddress.Set && (address.Line1 == "" || address.City == "") {
		l.Remarks.addOnce(&Problem{Cause: HalfAddress, Row: row.Number})
		edit.ShippingAddress = check.Optional[party.Address]{}
	}
	if edit.Billing.Set && !edit.ShippingAddress.Set {
		problem = cmp.Or(problem, &Problem{Cause: NoBillingAddress, Row: row.Number})
	}
	made := edit.Apply(customer.Customer{})
	identity := cmp.Or(customer.EmailKey(made.Email()), made.NameKey())
	if mistakes := append(made.Check(), made.Details.CheckTyped(party.Needs{})...); len(mistakes) > 0 {
		problem = cmp.Or(problem, t.blame(row, mistakes[0]))
	}
	if rowOf[identity] > 0 {
		problem = cmp.Or(problem, &Problem{Cause: SKUTwice, Row: row.Number, Value: cmp.Or(made.Email(), made.Name()), OtherRow: rowOf[identity]})
	}
	if problem != nil {
		l.Problems.add(problem)
		return
	}
	rowOf[identity] = row.Number
	l.Rows = append(l.Rows, CustomerRow{edit, row.Number})
}

func (t customerTable) blame(row Row, mistake check.FieldError) *Problem {
	field := Field(mistake.Field[strings.LastIndex(mistake.Field, ".")+1:])
	switch {
	case field == Name:
		field = CustomerName
	case field == Phone && t.cell(row, Phone) == "":
		field = OtherPhone
	}
	if t.cell(row, field) == "" {
		return &Problem{Cause: Lacks, Row: row.Number, Field: field}
	}
	return t.problem(NotValid, row, field)
}

func given(text string) check.Optional[string] {
	return check.Optional[string]{Set: text != "", Value: text}
}

func (t customerTable) line(row Row, fields ...Field) string {
	var words []string
	for _, field := range fields {
		words = append(words, strings.Fields(t.cell(row, field))...)
	}
	return strings.Join(words, " ")
}

// code undoes what a spreadsheet does to digits, which in Italy have a known length.
func (t customerTable) code(row Row, field Field, italianLength int, country string) string {
	code := plainCode(t.line(row, field))
	if _, err := strconv.ParseUint(code, 10, 64); err == nil && country == tax.Italy && len(code) >= italianLength-3 {
		return strings.Repeat("0", max(italianLength-len(code), 0)) + code
	}
	return strings.ToUpper(code)
}

var daysCell = regexp.MustCompile(`(?i)^(\d{1,3})(?:[.,]0+)? ?(?:gg\.?|giorni|days?)?$`)

func (t customerTable) edit(row Row) (edit customer.Edit, _ *Problem) {
	person := t.line(row, CustomerName, LastName) // Beside "Cognome", "Nome" is the first name.
	if t.has(FirstName) {
		person = t.line(row, FirstName, LastName)
	}
	company, email := t.line(row, Company), t.line(row, Email)
	edit.Name = given(cmp.Or(person, t.line(row, CustomerName), company, email))
	edit.Email = given(email)
	edit.Phone = given(plainCode(cmp.Or(t.line(row, Phone), t.line(row, OtherPhone))))
	edit.Notes = given(lineEnds.Replace(t.cell(row, Notes)))
	country := cmp.Or(countryCodes()[bareName(t.cell(row, Country))], t.cell(row, Country), t.country)
	address := party.Address{
		Line1: t.line(row, Line1), Line2: t.line(row, Line2), PostalCode: t.code(row, PostalCode, 5, country),
		City: t.line(row, City), Province: t.line(row, Province),
	}
	if !address.IsZero() {
		address.Company = company
		address.Country = country
		edit.ShippingAddress = check.Some(address)
	}
	billing := party.Billing{
		VATID: tax.TypedVATID(t.code(row, VATID, 11, country)), TaxCode: t.code(row, TaxCode, 11, country),
		SDICode: t.code(row, SDICode, 7, country), PEC: t.line(row, PEC),
	}
	if strings.Trim(billing.SDICode, "0") == "" {
		billing.SDICode = ""
	}
	if billing.VATID+billing.TaxCode != "" {
		billing.Name = cmp.Or(company, edit.Name.Value)
		edit.Billing = check.Some(billing)
	}
	return edit, cmp.Or(t.checkCells(row), t.readTerms(row, &edit))
}

func (t customerTable) checkCells(row Row) *Problem {
	if len(row.Cells) > len(t.header.Cells) {
		return &Problem{Cause: TooManyCells, Row: row.Number}
	}
	for _, field := range []Field{Phone, OtherPhone, VATID, TaxCode} {
		if mangled.MatchString(t.cell(row, field)) {
			return t.problem(MangledCode, row, field)
		}
	}
	return nil
}

func (t customerTable) readTerms(row Row, edit *customer.Edit) *Problem {
	if name := t.cell(row, ListCode); name != "" {
		i := slices.IndexFunc(t.lists, func(l catalogue.PriceList) bool { return sameName(l.Code, name) || sameName(l.Name, name) })
		if i < 0 {
			return t.problem(NoSuchList, row, ListCode)
		}
		edit.PriceList = check.Some(t.lists[i].Code)
	}
	if text := t.cell(row, PaymentDays); text != "" {
		match := daysCell.FindStringSubmatch(text)
		if match == nil {
			return t.problem(NotACount, row, PaymentDays)
		}
		days, _ := strconv.ParseInt(match[1], 10, 64) // The pattern has only digits there.
		edit.PaymentDays = check.Some(days)
	}
	return nil
}

// countryCodes has each country under its code, and its English and Italian name.
var countryCodes = sync.OnceValue(func() map[string]string {
	codes := map[string]string{}
	for _, code := range tax.Countries() {
		region, _ := language.ParseRegion(code)
		for _, name := range []string{code, display.English.Regions().Name(region), display.Italian.Regions().Name(region)} {
			codes[bareName(name)] = code
		}
	}
	delete(codes, "")
	return codes
})
