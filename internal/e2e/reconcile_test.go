package e2e

import (
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"semel/internal/shoptest"
	. "semel/internal/testkit"
	"semel/orders/wire"
)

func TestReconcileSaysByItsStatusWhetherBothSidesAgree(t *testing.T) {
	t.Parallel()
	folder, ledger := t.TempDir(), NewLedgerServer(t)
	want := func(status int, phrase string, args ...string) {
		t.Helper()
		end := run(t, append([]string{"reconcile", "--data", folder}, args...)...)
		if end.Status != status || !strings.Contains(end.Stdout+end.Stderr, phrase) {
			t.Errorf("reconcile %v ended with %+v, not with %d and %q", args, end, status, phrase)
		}
	}
	want(2, "there is no shop")
	api := shoptest.Client{Token: addClient(t, folder), URL: start(t, "serve", "--data", folder).URL}
	want(2, "no destination to compare with")

	api.Do("PUT /products/mug", `{"name": "Mug", "vat_rate": "22", "variants": [{"sku": "MUG", "price": 490}]}`)
	api.Connect(t, NewReceiver(t, Receipt).URL, fmt.Sprintf(`"reconcile_url": %q`, ledger.URL))
	first, second, books := api.Place(t), api.Place(t), OpenBooks(t, folder)
	Await(t, "both are confirmed", func() bool { return books.Count(`deliveries where state = 'confirmed'`) == 2 })

	ledger.Hold(wire.LedgerRow{OrderID: first.ID, Total: 490})
	want(1, "missing    order 2, €4.90")
	ledger.Hold(wire.LedgerRow{OrderID: first.ID, Total: 490}, wire.LedgerRow{OrderID: second.ID, Total: 490})
	want(0, "documents compared: 2, differences: 0")
	ledger.AnswerWith(http.NotFound)
	want(2, "could not compare")

	export := func(content string, more ...string) []string {
		file := filepath.Join(t.TempDir(), "export.csv")
		OK(t, os.WriteFile(file, []byte(content), 0o600))
		return append([]string{"--file", file, "--reference", "rif", "--total", "totale"}, more...)
	}
	want(0, "differences: 0", export("Rif;Totale\n#1;4,90\n"+second.IdempotencyKey+";4,9\n")...)
	want(1, "missing    order 2", export("Rif;Totale\n1;4,90\n")...)
	want(0, "differences: 0", export("Rif;Totale\n1;4,90\n", "--to", "2020-01-01")...)
	want(2, "no row of the file names an order", export("Rif;Totale\nSO-1;4,90\n")...)
	want(2, "--decimal", export("Rif;Totale\n1;4.900\n")...)
	want(2, "--from must be a date", export("", "--from", "01/02/2026")...)
	Equal(t, "open, as no run has shown it there", books.Column(`select kind from findings where state = 'open'`), []string{"missing"})

	want(1, "duplicate  order 1", export("Rif;Totale;N\n1;4,90;A\n1;99;B\n2;4,90;C\n", "--document", "N")...)
	want(0, "differences: 0", export("Rif;Totale\n1;4,90\n", "--to", "2020-01-01")...)
	Equal(t, "open after an export of other days", books.Count(`findings where state = 'open'`), 2)
}
