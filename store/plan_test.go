package store

import (
	"testing"

	. "semel/internal/testkit"
)

// Every test of a whole shop has its statements' plans read. This shows that a scan would be found.
func TestAFullScanOfAGrowingTableIsNoticed(t *testing.T) {
	s := setup(t)
	for statement, scans := range map[string]int{
		`select id from orders where city = ?`:                                              1,
		`select count(*) from keys`:                                                         1,
		`update deliveries as d set waiting = false where d.document = ?`:                   1,
		`select 1 from destinations t cross join events e on e.actor_name = t.name`:         1,
		`select rowid from product_words`:                                                   1,
		`select rowid from product_words where product_words match ?`:                       0,
		`select id from orders where erasure = 'wanted'`:                                    0,
		`select 1 from destinations t cross join orders o on o.id = t.name where t.url = ?`: 0,
	} {
		Equal(t, "scans in "+statement, len(s.books.Scans(statement)), scans)
	}
}
