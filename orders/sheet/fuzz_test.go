package sheet_test

import (
	"errors"
	"testing"

	. "semel/internal/testkit"
	"semel/orders/check"
	"semel/orders/integration"
	"semel/orders/merchant"
	"semel/orders/sheet"
	"semel/orders/tax"
)

// wantOnlyProblems demands that a file is refused in words that the admin can show.
func wantOnlyProblems(t *testing.T, err error) {
	t.Helper()
	if _, isProblem := errors.AsType[*sheet.Problem](err); err != nil && !isProblem {
		t.Errorf("the error %v is a %T", err, err)
	}
}

func FuzzCatalogue(f *testing.F) {
	SeedFuzz(f, 600,
		"Listino\n\nCodice;Nome;Prezzo;IVA;Giacenza;Peso (kg)\nA1;Olio;12,50;4%;3;0,5\nB2;\"Vino; rosso\";1.234,56;22;;\n",
		"SKU,Name,Options,Price,Sale price,Sale ends\nA,Shoe,Size: 42,50.00,40.00,31/12/2026\n",
		"Type,SKU,Name,Published,Regular price,Parent,Attribute 1 name,Attribute 1 value(s),Description\n"+
			"variable,S,Shoe,1,,,Size,42,<p>a</p>\n"+
			"variation,S1,Shoe,1,5,S,Size,42,\n",
		"Handle,Title,Body (HTML),Option1 Name,Option1 Value,Variant SKU,Variant Price\nshoe,Shoe,<b>a</b>,Size,42,S1,5.00\n")
	f.Fuzz(func(t *testing.T, text string) {
		_, err := sheet.ReadCatalogue([]byte(text), sheet.Answers{VATRate: check.Some[tax.Rate](22_00)}, merchant.DefaultSettings())
		wantOnlyProblems(t, err)
	})
}

func FuzzLedger(f *testing.F) {
	SeedFuzz(f, 400, "March\nRef;Total\n1;19,60\n#2;1.234,56\n", "Ref,Total\n1,\"1,234.56\"\n")
	f.Fuzz(func(t *testing.T, text string) {
		wantOnlyProblems(t, sheet.CheckLedger([]byte(text), integration.Layout{Reference: "Ref", Total: "Total"}, "EUR"))
	})
}
