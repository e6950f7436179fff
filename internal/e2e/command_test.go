package e2e

import (
	"fmt"
	"net/http"
	"os"
	"regexp"
	"strings"
	"syscall"
	"testing"
	"time"

	. "semel/internal/shoptest"
	. "semel/internal/testkit"
	"semel/orders/wire"
)

func wantRefusal(t *testing.T, got ending, status int, reason string) {
	t.Helper()
	if got.Status != status || got.Stdout != "" || !strings.Contains(got.Stderr, reason) {
		t.Errorf("%+v, where status %d and the reason %q were due", got, status, reason)
	}
}

// stockAndConnect stocks mugs, opens the checkout, and sends orders to a URL.
func stockAndConnect(t *testing.T, api Client, stock int, url string) {
	t.Helper()
	mug := fmt.Sprintf(`{"name": "Mug", "vat_rate": "22", "variants": [{"sku": "MUG", "price": 490, "stock": %d}]}`, stock)
	Equal(t, "status", api.Do("PUT /products/mug", mug).Status, 201)
	api.OpenCheckout(t)
	Decode[wire.DestinationWithSecret](t,
		api.Do("POST /destinations", fmt.Sprintf(`{"name": "ERP", "kind": "webhook", "url": %q, "expects_receipt": true}`, url), "erp"), 201)
}

func TestVersionAndHelp(t *testing.T) {
	t.Parallel()
	Equal(t, "the version is one line", regexp.MustCompile(`^semel \S+\n$`).MatchString(run(t, "version").Stdout), true)
	help := strings.Join(strings.Fields(run(t, "serve", "--help").Stdout), " ")
	for _, flag := range []string{
		"(default: semel-data) ($SEMEL_DATA)", `--listen="127.0.0.1:8080"`,
		"--key-ttl=720h", "--key-lease=30s", "--retry-min=5s", "--retry-max=15m", "--delivery-timeout=15s",
	} {
		Equal(t, "help shows "+flag, strings.Contains(help, flag), true)
	}
}

func TestAWrongCommandLineSaysWhatIsWrong(t *testing.T) {
	t.Parallel()
	for line, reason := range map[string]string{
		"sreve":                        `did you mean "serve"`,
		"client add":                   "<name>",
		"serve --key-ttl 30d":          "--key-ttl",
		"serve --key-lease 0s":         "--key-lease must be at least 1ms",
		"serve SEMEL_RETRY_MIN=1h":     "must not be longer than --retry-max",
		"serve --listen 8080":          "a host and a port",
		"demo --listen :8080":          "loopback",
		"demo --listen 192.0.2.1:8080": "loopback",
		"demo --retry-min 0s":          "at least 1ms",
	} {
		wantRefusal(t, run(t, strings.Fields(line)...), 2, reason)
	}
	wantRefusal(t, run(t, "client", "add", " "), 1, "name is required")
}

func TestClientsCanBeAddedBeforeAndBesideAShop(t *testing.T) {
	t.Parallel()
	folder := t.TempDir()
	before := run(t, "client", "add", "n8n", "SEMEL_DATA="+folder)
	Equal(t, "the token stands alone", regexp.MustCompile(`^\S+\n$`).MatchString(before.Stdout), true)
	shop := start(t, "serve", "--data", folder, "SEMEL_KEY_TTL=1h")
	Equal(t, "health", NewVisitor(shop.URL).Open("/healthz").Status, http.StatusOK)

	for _, token := range []string{strings.TrimSpace(before.Stdout), addClient(t, folder)} {
		api := Client{URL: shop.URL, Token: token}
		api.Order("k")
		record := Decode[wire.Key](t, api.Get("/keys/k"), 200)
		Equal(t, "the key's lifetime", record.ExpiresAt.Sub(record.CreatedAt), time.Hour)
	}
}

func TestAShopThatCannotStartSaysWhy(t *testing.T) {
	t.Parallel()
	folder := t.TempDir()
	shop := start(t, "serve", "--data", folder)
	stockAndConnect(t, Client{URL: shop.URL, Token: addClient(t, folder)}, 1, NewReceiver(t, Receipt).URL)
	again := func(name string) ending { return run(t, name, "--data", folder, "--listen", "127.0.0.1:0") }
	wantRefusal(t, again("serve"), 1, "another Semel is already serving this folder")
	wantRefusal(t, run(t, "serve", "--listen", strings.TrimPrefix(shop.URL, "http://")), 1, "choose another address with --listen")

	shop.stop(os.Kill)
	wantRefusal(t, again("demo"), 1, "not a demo")
	books := OpenBooks(t, folder)
	Equal(t, "destinations", books.Count("destinations"), 1)
	OK(t, books.Exec(`insert into goose_db_version (version_id, is_applied) values (9999, true)`))
	wantRefusal(t, again("serve"), 1, "written by a newer Semel")
}

func TestSIGTERMFinishesTheDeliveryUnderWay(t *testing.T) {
	t.Parallel()
	folder, gate := t.TempDir(), NewGate()
	gate.Arm()
	receiver := NewReceiver(t, func(w http.ResponseWriter, call Call) {
		gate.Pass()
		Receipt(w, call)
	})
	shop := start(t, "serve", "--data", folder)
	api := Client{URL: shop.URL, Token: addClient(t, folder)}
	stockAndConnect(t, api, 1, receiver.URL)
	api.Order("k")
	gate.AwaitArrival(t)

	stopped := Background(func() int { return shop.stop(syscall.SIGTERM) })
	Await(t, "the shop takes no more calls", func() bool {
		_, err := api.Try("GET /orders", "")
		return err != nil
	})
	gate.Open()
	Equal(t, "exit status", stopped(), 0)
	Equal(t, "attempts", OpenBooks(t, folder).Column(`select outcome from attempts`), []string{"confirmed"})
}

func TestADemoWorksAtOnceAndLeavesNothingBehind(t *testing.T) {
	t.Parallel()
	shop := start(t, "demo")
	v := NewVisitor(shop.URL)
	v.Confirm(v.Review("demo-olio", 2)).WantText(t, "Total €34.90")
	Await(t, "the ERP shows the document", func() bool { return strings.Contains(v.Open("/erp").Text(), "SO-1 €34.90") })
	Equal(t, "exit status", shop.stop(os.Interrupt), 0)
	Equal(t, "files left", len(Must(os.ReadDir(shop.cmd.Dir))), 0)
}

func TestADemoWithAFolderGoesOnWhereItStopped(t *testing.T) {
	t.Parallel()
	folder := t.TempDir()
	for _, document := range []string{"SO-1", "SO-2"} {
		shop := start(t, "demo", "--data", folder)
		v := NewVisitor(shop.URL)
		v.Confirm(v.Review("demo-olio", 1))
		Await(t, "the ERP shows "+document, func() bool { return strings.Contains(v.Open("/erp").Text(), document) })
		shop.stop(os.Interrupt)
	}
	books := OpenBooks(t, folder)
	Equal(t, "stock", books.Stock("demo-olio"), 598)
	Equal(t, "destinations", books.Count("destinations"), 1)
}
