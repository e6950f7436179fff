// Package customer holds the rules of those who buy again: their records, their terms, and how they sign in.
package customer

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"
	"unicode/utf8"

	"semel/orders/check"
	"semel/orders/fold"
	"semel/orders/party"
)

// Customer is the shop's record of a buyer. An order keeps its own copy of the details.
type Customer struct {
	Terms

	ID      string
	Details party.Details // without a note
	Notes   string        // the shop's own

	// IsGathered says that the record was made of a guest's first order, and that nobody has saved it since.
	IsGathered  bool
	OtherEmails []string // of the records that were merged into it; they gather orders, but do not sign in
	CreatedAt   time.Time
}

// Terms are what a customer gets that a guest does not.
type Terms struct {
	PriceList     string // its code
	PaymentDays   int64  // 0 is payment in advance
	DeliveryNotes bool   // each parcel gets one
}

// Name is the customer's own.
func (c Customer) Name() string { return c.Details.Customer.Name }

// Email may be empty.
func (c Customer) Email() string { return c.Details.Customer.Email }

// EmailKey is the same for all spellings of one address.
func EmailKey(email string) string { return strings.ToLower(email) }

// Emails returns the keys of all addresses under which the customer's orders are gathered.
func (c Customer) Emails() (keys []string) {
	for _, email := range append([]string{c.Email()}, c.OtherEmails...) {
		if key := EmailKey(email); key != "" && !slices.Contains(keys, key) {
			keys = append(keys, key)
		}
	}
	return keys
}

// NameKey tells customers without an email apart, as far as that can be done.
func (c Customer) NameKey() string {
	return strings.Join(fold.Words(c.Name()+" "+c.Details.ShippingAddress.City), " ")
}

// Check lists the malformed fields.
func (c Customer) Check() check.Invalid {
	invalid := c.Details.Check(party.Needs{})
	for i := range invalid {
		invalid[i].Field = strings.TrimPrefix(invalid[i].Field, "customer.")
	}
	invalid.Paragraphs("notes", c.Notes, check.MaxNoteLength)
	invalid.OptionalLine("price_list", c.PriceList, check.MaxCodeLength)
	invalid.Between("payment_days", c.PaymentDays, 0, check.MaxPaymentDays)
	return invalid
}

// SearchText is the words by which the customer can be found.
func (c Customer) SearchText() string {
	d := c.Details
	texts := append([]string{
		d.Customer.Name, d.Customer.Email, d.Customer.Phone, party.Digits(d.Customer.Phone),
		d.ShippingAddress.Company, d.ShippingAddress.City, d.Billing.Name, d.Billing.VATID, d.Billing.TaxCode,
	}, c.OtherEmails...)
	return strings.Join(fold.Words(strings.Join(texts, " ")), " ")
}

// Gather makes the record of a guest from their first order. It leaves out what is about that order alone.
func Gather(details party.Details) Customer {
	details.Note = ""
	details.Billing.PurchaseOrder = ""
	return Customer{Details: details, IsGathered: true}
}

// Edit changes the fields that it names.
type Edit struct {
	Name, Email, Phone, Notes, PriceList check.Optional[string]

	ShippingAddress check.Optional[party.Address]
	Billing         check.Optional[party.Billing] // the zero value asks for no invoices
	PaymentDays     check.Optional[int64]
	DeliveryNotes   check.Optional[bool]
}

// Apply returns the customer as the edit leaves them.
func (e Edit) Apply(c Customer) Customer {
	d := c.Details
	d.Customer = party.Customer{Name: e.Name.Or(d.Customer.Name), Email: e.Email.Or(d.Customer.Email), Phone: e.Phone.Or(d.Customer.Phone)}
	d.ShippingAddress = e.ShippingAddress.Or(d.ShippingAddress)
	d.Billing = e.Billing.Or(d.Billing)
	if d.Billing.Wanted() {
		d = d.WithBilling(d.Billing)
	}
	c.Details = d
	c.OtherEmails = slices.DeleteFunc(slices.Clone(c.OtherEmails), func(email string) bool { return strings.EqualFold(email, c.Email()) })
	c.Notes = e.Notes.Or(c.Notes)
	c.Terms = Terms{e.PriceList.Or(c.PriceList), e.PaymentDays.Or(c.PaymentDays), e.DeliveryNotes.Or(c.DeliveryNotes)}
	c.IsGathered = false
	return c
}

// Import is [Edit.Apply] for a row of a file. That does not replace the email by which it was found, nor empty what it has no cell for.
func (e Edit) Import(c Customer) Customer {
	e.Email.Set = e.Email.Set && c.ID == ""
	e.Name.Set = c.ID == "" || e.Name.Value != e.Email.Value
	if had, billing := c.Details.Billing, &e.Billing.Value; billing.VATID == "" || strings.HasSuffix(had.VATID, billing.VATID) {
		billing.VATID = cmp.Or(billing.VATID, had.VATID)
		billing.TaxCode = cmp.Or(billing.TaxCode, had.TaxCode)
		billing.SDICode = cmp.Or(billing.SDICode, had.SDICode)
		billing.PEC = cmp.Or(billing.PEC, had.PEC)
		billing.Address = had.Address
	}
	return e.Apply(c)
}

// Merge returns a record that has taken over another. What both have stays as it is, and the other fills the gaps.
func (c Customer) Merge(other Customer) (Customer, error) {
	if c.ID == other.ID {
		return c, &check.Refusal{Code: check.SameCustomer, CustomerID: c.ID, Detail: "These are one record already."}
	}
	notes := strings.TrimSpace(c.Notes + "\n\n" + other.Notes)
	if utf8.RuneCountInString(notes) > check.MaxNoteLength {
		detail := fmt.Sprintf("Together, the notes have more than %d characters. Shorten them first.", check.MaxNoteLength)
		return c, &check.Refusal{Code: check.NotesTooLong, CustomerID: c.ID, Detail: detail}
	}
	c.Notes = notes
	d, from := &c.Details, other.Details
	c.OtherEmails = append(append([]string{}, c.OtherEmails...), other.OtherEmails...)
	if d.Customer.Email != "" && from.Customer.Email != "" {
		c.OtherEmails = append(c.OtherEmails, from.Customer.Email)
	}
	d.Customer.Email = cmp.Or(d.Customer.Email, from.Customer.Email)
	d.Customer.Phone = cmp.Or(d.Customer.Phone, from.Customer.Phone)
	d.ShippingAddress = cmp.Or(d.ShippingAddress, from.ShippingAddress)
	if !d.Billing.Wanted() && from.Billing.Wanted() {
		d.Billing = from.Billing
		d.Billing.Address = from.BillingAddress()
	}
	c.Terms = Terms{cmp.Or(c.PriceList, other.PriceList), cmp.Or(c.PaymentDays, other.PaymentDays), c.DeliveryNotes || other.DeliveryNotes}
	c.IsGathered = false
	return c, nil
}

// Fill returns an order's details, with the customer's own in place of those that are not given.
func (c Customer) Fill(given party.Details) party.Details {
	given.Customer = cmp.Or(given.Customer, c.Details.Customer)
	if !given.Billing.Wanted() && c.Details.Billing.Wanted() {
		given.Billing = c.Details.Billing
		if !given.ShippingAddress.IsZero() {
			given.Billing.Address = c.Details.BillingAddress() // The invoice does not follow the goods elsewhere.
		}
	}
	given.ShippingAddress = cmp.Or(given.ShippingAddress, c.Details.ShippingAddress)
	if given.Billing.Wanted() {
		return given.WithBilling(given.Billing) // Its country may be known only now.
	}
	return given
}

// Unknown refuses an id that no customer has.
func Unknown() *check.Refusal {
	return &check.Refusal{Code: check.UnknownCustomer, Detail: "There is no customer with this id."}
}

// EmailTaken refuses a second record for one address.
func EmailTaken(id string) *check.Refusal {
	return &check.Refusal{
		Code:       check.DuplicateCustomer,
		Duplicate:  true,
		CustomerID: id,
		Detail:     "This email belongs to the customer " + id + ".",
	}
}

// Filter narrows a list of customers.
type Filter struct {
	Search      string
	Email       string
	PriceList   string
	OnlyEntered bool // it leaves out the records that were only gathered
	AmongNewest int  // if not 0, only so many records are looked through
}

// Standing is a customer with the sums of their orders that are not cancelled.
type Standing struct {
	Customer

	Orders  int64
	Spent   int64 // what those are worth after credits
	Owes    int64
	Overdue int64 // of that
	IsOwed  int64 // by the shop, for cancelled orders too
}

// Import is what a file of customers does, or has done.
type Import struct {
	Added, Changed, Unchanged int

	First []Imported // some of those that are added or changed
}

// Imported is a customer before a file's row and after it. A new one was zero before.
type Imported struct{ Before, After Customer }

// Count notes a row's effect, and reports whether it has any.
func (i *Import) Count(row Imported) bool {
	const shown = 50
	switch {
	case row.Before.ID == "":
		i.Added++
	case row.Before.Details != row.After.Details || row.Before.Terms != row.After.Terms || row.Before.Notes != row.After.Notes,
		row.Before.IsGathered:
		i.Changed++
	default:
		i.Unchanged++
		return false
	}
	if len(i.First) < shown {
		i.First = append(i.First, row)
	}
	return true
}
