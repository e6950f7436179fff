package e2e

import (
	"fmt"
	"math/rand/v2"
	"net/http"
	"net/http/httptest"
	"os"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"semel/internal/erptest"
	. "semel/internal/shoptest"
	. "semel/internal/testkit"
	"semel/orders"
	"semel/orders/wire"
)

// weather is a random fault. It spoils a third of the calls that create something, and one in fifty of the others.
type weather struct {
	lost, late, underWay atomic.Int64

	mutex  sync.Mutex
	random *rand.Rand
}

func (w *weather) strike(call erptest.Call) *httptest.ResponseRecorder {
	w.underWay.Add(1)
	defer w.underWay.Add(-1)
	odds := 100
	if strings.HasSuffix(call.Name, "sale.create") || strings.HasSuffix(call.Name, "party.create") {
		odds = 6
	}
	w.mutex.Lock()
	luck, delay := w.random.IntN(odds), time.Duration(w.random.IntN(3000))*time.Millisecond
	w.mutex.Unlock()
	switch luck {
	case 0:
		w.lost.Add(1)
		call.Deliver()
	case 1: // Semel gives up, and its call goes through after that.
		w.late.Add(1)
		<-call.Abandoned
		time.Sleep(delay)
		call.Deliver()
	default:
		return call.Deliver()
	}
	return nil
}

func TestFiftyOrdersReachTrytonOnceThroughFaultsAndKills(t *testing.T) {
	t.Parallel()
	const count, buyers, killEvery = 50, 15, 8
	erp, folder := trytons.Start(t, "sale"), t.TempDir()
	link, storm := erptest.NewLink(t, erp.Connection().URL), &weather{random: rand.New(rand.NewPCG(*seed, 1))}
	link.Break(storm.strike)
	serve := func() process {
		return start(t, "serve", "--data", folder, "--retry-min", "10ms", "--retry-max", "100ms", "--delivery-timeout", "3s")
	}
	token, shop := addClient(t, folder), serve()
	api := Client{URL: shop.URL, Token: token}
	stockForERP(t, api)
	connectERP(t, api, erp, link)
	random := rand.New(rand.NewPCG(*seed, 2))
	for i := range count {
		var items []orders.Item
		for _, k := range random.Perm(len(erptest.Codes))[:1+random.IntN(3)] {
			items = append(items, orders.Item{SKU: erptest.Codes[k], Quantity: 1 + random.Int64N(9)})
		}
		Decode[wire.Order](t, api.Post("/orders", basket(fmt.Sprint("buyer", i%buyers, "@example.com"), items...)), http.StatusCreated)
	}

	books := OpenBooks(t, folder)
	for arrived := int64(1); arrived <= count; arrived++ {
		Await(t, fmt.Sprint(arrived, " orders have arrived"), func() bool {
			time.Sleep(20 * time.Millisecond)
			return books.Count(`deliveries where state = 'confirmed'`) >= arrived
		})
		if arrived%killEvery == 0 {
			shop.stop(os.Kill)
			shop = serve()
		}
	}
	link.Heal()
	Await(t, "the late calls have arrived", func() bool { return storm.underWay.Load() == 0 })

	wantOneSaleEach(t, books, erp)
	Equal(t, "sales", len(erp.Sales()), count)
	for i := range buyers {
		Equal(t, "customers of one buyer", erp.Customers(fmt.Sprint("buyer", i, "@example.com")), 1)
	}
	interrupted := books.Count(`attempts where outcome = 'interrupted'`)
	Equal(t, "every kind of fault struck", min(storm.lost.Load(), storm.late.Load(), interrupted) > 0, true)
	t.Logf("seed %d: %d answers lost, %d calls late, %d kills, %d attempts of which %d interrupted",
		*seed, storm.lost.Load(), storm.late.Load(), count/killEvery, books.Count("attempts"), interrupted)

	Equal(t, "a reconciliation's status", run(t, "reconcile", "--data", folder).Status, 0)
	erp.Delete(erp.Sales()[17].Number)
	Equal(t, "its status after a deletion", run(t, "reconcile", "--data", folder).Status, 1)
	Equal(t, "findings", books.Column(`select kind from findings`), []string{"missing"})
}
