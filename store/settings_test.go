package store

import (
	"testing"

	. "semel/internal/testkit"
	"semel/store/orderdb"
)

func TestAnOrderSeesWhatAnotherProcessHasChanged(t *testing.T) {
	s := setup(t)
	total := func() int64 { return must(s, orderdb.PlaceOrder(Draft("MUG", 1))).Total }
	Equal(t, "at first", total(), 4_90)
	OK(t, s.books.Exec(`update variants set price = 600`))
	Equal(t, "after a change of price", total(), 6_00)
	OK(t, s.books.Exec(`update settings set document = json_set(document, '$.prices_include_vat', json('false'))`))
	Equal(t, "after a change of settings", total(), 7_32)
}
