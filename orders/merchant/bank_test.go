package merchant_test

import (
	"strings"
	"testing"

	. "semel/internal/testkit"
	"semel/orders/check"
	"semel/orders/merchant"
)

func TestThereIsNoTransferCodeThatABankWouldReject(t *testing.T) {
	t.Parallel()
	const swiss, bic = "CH9300762011623852957", "UBSWCHZH80A"
	for name, c := range map[string]struct {
		iban, bic, holder, currency string
		total                       int64
		hasCode                     bool
	}{
		"in the EU":                  {IBAN, "", "Esempio", "EUR", 1, true},
		"in the rest of the EEA":     {"NO9386011117947", "", "Esempio", "EUR", 10_00, true},
		"in Switzerland":             {swiss, "", "Esempio", "EUR", 10_00, false},
		"in Switzerland, with a BIC": {swiss, bic, "Esempio", "EUR", 10_00, true},
		"in San Marino":              {"SM86U0322509800000000270100", "", "Esempio", "EUR", 10_00, false},
		"outside SEPA":               {"TR330006100519786457841326", "TGBATRIS", "Esempio", "EUR", 10_00, false},
		"in francs":                  {swiss, bic, "Esempio", "CHF", 10_00, false},
		"of nothing":                 {IBAN, "", "Esempio", "EUR", 0, false},
		"of the largest amount":      {IBAN, "", "Esempio", "EUR", 999_999_999_99, true},
		"of more":                    {IBAN, "", "Esempio", "EUR", 1_000_000_000_00, false},
		"of too many bytes":          {IBAN, "", strings.Repeat("𝔸", check.MaxHolderLength), "EUR", 10_00, false},
	} {
		account := merchant.Payments{IBAN: c.iban, BIC: c.bic, AccountHolder: c.holder}
		Equal(t, name, account.TransferCode(c.total, c.currency, "Order no. 1") != "", c.hasCode)
	}
}

func TestABICHasItsForm(t *testing.T) {
	t.Parallel()
	for bic, isSound := range map[string]bool{
		"": true, "UNCRITMM": true, "ubsw ch zh 80a": true, "UNCRITM": false, "UNCRITMMX": false, "UNCR12MM": false, "UNCRITMM,XX": false,
	} {
		edit := merchant.SettingsEdit{Payments: check.Some(merchant.Payments{IBAN: IBAN, BIC: bic, AccountHolder: "Esempio"})}
		Equal(t, bic, len(edit.Check()) == 0, isSound)
	}
}
