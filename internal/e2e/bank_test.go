package e2e

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	. "semel/internal/shoptest"
	. "semel/internal/testkit"
	"semel/orders/wire"
)

func TestTheBankCommandPaysAnOrderOnceAndSaysWhatIsLeft(t *testing.T) {
	t.Parallel()
	folder, file := t.TempDir(), filepath.Join(t.TempDir(), "statement.csv")
	api := Client{URL: start(t, "serve", "--data", folder).URL, Token: addClient(t, folder)}
	const mug = `{"name": "Mug", "vat_rate": "22", "variants": [{"sku": "MUG", "price": 490}]}`
	Equal(t, "status", api.Do("PUT /products/mug", mug).Status, 201)
	order := Decode[wire.Order](t, api.Order("k"), 201)
	today := time.Now().In(Must(time.LoadLocation("Europe/Rome"))).Format(time.DateOnly)
	statement := fmt.Sprintf("Data;Descrizione;Importo\n%[1]s;Ordine n. 1;%[2]d,%02[3]d\n%[1]s;Affitto;700,00\n%[1]s;Canone;-9,00\n",
		today, order.Total/100, order.Total%100)
	OK(t, os.WriteFile(file, []byte(statement), 0o600))

	for _, step := range []struct {
		flag, says string
		paid       int64
	}{
		{"--dry-run", "certain payments: 1; for you to look at: 1.\nLeft out: stored before 0, debits 1", 0},
		{"--dry-run=false", "certain payments: 1; for you to look at: 1.\nLeft out: stored before 0, debits 1", order.Total},
		{"--dry-run=false", "certain payments: 0; for you to look at: 0.\nLeft out: stored before 2, debits 1", order.Total},
	} {
		got := run(t, "bank", "import", file, "--data", folder, step.flag)
		Equal(t, got.Stdout+got.Stderr, strings.Contains(got.Stdout, step.says), true)
		Equal(t, "paid", Decode[wire.Order](t, api.Get("/orders/"+order.ID), 200).Paid, step.paid)
	}
}
