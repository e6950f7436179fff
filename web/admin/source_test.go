package admin_test

import (
	"fmt"
	"path"
	"regexp"
	"testing"
	"time"

	. "semel/internal/shoptest"
	. "semel/internal/testkit"
)

func TestASourceIsAddedWatchedRotatedAndRemoved(t *testing.T) {
	s := Demo(t)
	owner, order, secret := s.SetUp(), s.API.Place(t), regexp.MustCompile(`whsec_\S+`)
	destinationID := s.Books.Column(`select id from destinations`)[0]
	added := owner.Submit("/admin/sources", "/admin/sources", "name", "Warehouse", "destination_id", destinationID)
	page := "/admin/sources/" + s.Books.Column(`select id from sources`)[0]
	Equal(t, "the secret, later", secret.FindString(owner.Open(page).Body), "")
	source := Source{ShopURL: s.URL, ID: path.Base(page), Secret: secret.FindString(added.Text())}
	added.WantText(t, "/hooks/"+source.ID)
	Equal(t, "sources with a destination", s.Books.Count(`sources where destination_number = 1`), 1)

	for _, id := range []string{"inv-1", "inv-1", "inv-2"} {
		source.Tell(id, "order.invoiced", time.Now(), fmt.Sprintf(`{"order_id": %q, "number": "INV/17"}`, order.ID))
	}
	source.Tell("count-1", "stock.set", time.Now(), `{"sku": "MUG", "stock": 3}`)
	owner.Submit(page, page+"/secret", "overlap", "0s")
	source.Tell("late", "stock.set", time.Now(), `{"sku": "MUG", "stock": 9}`)
	owner.Open(page).WantText(t, "1 repeat inv-1 Applied", "inv-2 Refused", "count-1 Applied", "Rejected The signature does not match")
	owner.Open("/admin/orders/"+order.ID).WantText(t, "Invoiced INV/17", "Warehouse (webhook)")
	owner.Open("/admin/trace?q=inv-1").WantText(t, "Order no. 1", "got the first answer again")

	owner.Submit(page, page+"/remove").WantText(t, "The source is removed")
	Equal(t, "sources", s.Books.Count("sources"), 0)
}
