package erptest

// Contact is whom a sale's invoice would go to.
type Contact struct {
	Name, VAT, TaxCode, SDICode, PEC string
	IsCompany                        bool
}

// Billed returns the contact that each sale's invoice would go to, oldest sale first.
func (e *FakeOdoo) Billed() (contacts []Contact) {
	e.mutex.Lock()
	defer e.mutex.Unlock()
	for _, sale := range e.rows["sale.order"] {
		contact := e.get("res.partner", sale["partner_invoice_id"])
		text := func(field string) string {
			value, _ := contact[field].(string)
			return value
		}
		contacts = append(contacts, Contact{
			Name: text("name"), VAT: text("vat"), IsCompany: contact["is_company"] == true,
			TaxCode: text("l10n_it_codice_fiscale"), SDICode: text("l10n_it_pa_index"), PEC: text("l10n_it_pec_email"),
		})
	}
	return contacts
}

// RemoveItaly takes away the module that has the fields for Italian invoices.
func (e *FakeOdoo) RemoveItaly() {
	e.mutex.Lock()
	defer e.mutex.Unlock()
	e.isForeign = true
}
