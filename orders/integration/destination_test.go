package integration_test

import (
	"encoding/base64"
	"net/netip"
	"regexp"
	"strings"
	"testing"
	"time"

	. "semel/internal/testkit"
	"semel/orders"
	"semel/orders/check"
	"semel/orders/integration"
)

// These are tests of the rule alone: nothing is dialled.
func TestLinkLocalAddressesAreRefused(t *testing.T) {
	t.Parallel()
	for address, want := range map[string]bool{
		"127.0.0.1": true, "::1": true, "10.0.0.5": true, "192.168.1.2": true, "fd12::1": true, "203.0.113.7": true,
		"169.254.0.1": false, "169.254.255.254": false, "::ffff:169.254.0.1": false,
		"fe80::1": false, "fe80::1%eth0": false, "224.0.0.1": false,
	} {
		Equal(t, "may dial "+address, integration.MayDial(netip.MustParseAddr(address)), want)
	}
	for _, url := range []string{"http://169.254.0.1/", "https://[fe80::1%25eth0]:8443/", "http://[::ffff:169.254.0.1]/"} {
		Equal(t, url, FieldsOf(Webhook(url).Check()), []string{"url"})
	}
}

func TestADestinationsMistakesNameTheirFields(t *testing.T) {
	t.Parallel()
	Equal(t, "loopback", Webhook("http://localhost:5678/webhook/order?x=1").Check(), nil)
	for _, url := range []string{
		"", "erp.example.com", "ftp://erp.example.com", "http://", "http://a:b@erp.example.com", "http://erp.example.com:99999",
	} {
		Equal(t, url, FieldsOf(Webhook(url).Check()), []string{"url"})
	}
	headers := func(name, value string) integration.DestinationEdit {
		return integration.DestinationEdit{Headers: check.Some(map[string]string{name: value})}
	}
	for field, edit := range map[string]integration.DestinationEdit{
		"kind":                    {Kind: check.Some[integration.DestinationKind]("fax")},
		"events":                  {Events: check.Some([]orders.EventType{})},
		"events[1]":               {Events: check.Some([]orders.EventType{orders.OrderPaid, "order.*"})},
		"concurrency":             {Concurrency: check.Some[int64](0)},
		"key_retention":           {KeyRetention: check.Some(new(-time.Second))},
		"reconcile_url":           {ReconcileURL: check.Some("documents")},
		"headers.IDEMPOTENCY-KEY": headers("IDEMPOTENCY-KEY", "fixed"),
		"headers.X Token":         headers("X Token", "a"),
		"headers.X-Token":         headers("X-Token", "a\r\nHost: b"),
	} {
		Equal(t, "fields", FieldsOf(edit.Check()), []string{field})
	}
}

func TestASecretIsPrintableOnceDecoded(t *testing.T) {
	t.Parallel()
	secret := integration.NewDestination("id", time.Time{}).Secret
	encoded, prefixed := strings.CutPrefix(secret, "whsec_")
	if !prefixed || !regexp.MustCompile(`^[!-~]{24,64}$`).Match(Must(base64.StdEncoding.DecodeString(encoded))) {
		t.Errorf("the secret is %q", secret)
	}
	Equal(t, "the next secret is the same", integration.NewDestination("id", time.Time{}).Secret == secret, false)
}
