package cli

import (
	"context"
	"errors"
	"fmt"
	"net"
	"net/netip"
	"net/url"
	"os"
	"runtime/debug"
	"slices"
	"strings"
	"time"

	"semel/internal/server"
	"semel/orders/integration"
	"semel/store"
)

// stripeFlag lets tests put a stand-in in Stripe's place.
type stripeFlag struct {
	StripeURL string `hidden:""`
}

// serveFlags are shared by the commands that run a shop.
type serveFlags struct {
	stripeFlag
	Listen          string        `default:"127.0.0.1:8080" help:"HTTP address."`
	KeyTTL          time.Duration `default:"720h" help:"How long a key's answer is kept."`
	KeyLease        time.Duration `default:"30s" help:"How long an attempt may hold a key before another may take over."`
	RetryMin        time.Duration `default:"5s" help:"First pause after a failed delivery."`
	RetryMax        time.Duration `default:"15m" help:"Longest pause between a delivery's attempts."`
	ChannelPoll     time.Duration `default:"5m" help:"How often a connected shop is asked for changes."`
	DeliveryTimeout time.Duration `default:"15s" help:"How long to wait for a destination's answer."`
	StuckAfter      time.Duration `default:"15m" help:"Age at which an unfinished delivery counts as stuck."`
	RateLimit       uint16        `default:"120" help:"Anonymous writes per minute and address; 0 turns the limit off."`
	BaseURL         string        `placeholder:"URL" help:"Address by which buyers reach the shop behind a proxy, such as https://shop.example.com."`
	TrustedProxies  []network     `placeholder:"ADDRESS" help:"Addresses or networks whose X-Forwarded-For and X-Forwarded-Proto are believed."`
	ViesURL         string        `default:"https://ec.europa.eu/taxation_customs/vies/rest-api/check-vat-number" help:"Where EU VAT numbers are checked, if the settings ask for that."`
	BackupEvery     time.Duration `default:"24h" help:"Time between scheduled backups; 0 turns them off."`
	BackupKeep      int           `default:"7" help:"How many scheduled backups are kept."`
}

// network is an address, or a range such as 10.0.0.0/8.
type network struct{ netip.Prefix }

func (n *network) UnmarshalText(text []byte) (err error) {
	spelled := strings.TrimSpace(string(text))
	if address, err := netip.ParseAddr(spelled); err == nil {
		spelled = fmt.Sprint(address, "/", address.BitLen())
	}
	if n.Prefix, err = netip.ParsePrefix(spelled); err != nil {
		return fmt.Errorf("%q is neither an address such as 127.0.0.1 nor a network such as 10.0.0.0/8", text)
	}
	return nil
}

func (f serveFlags) Validate() error {
	for _, flag := range []struct {
		name  string
		value time.Duration
	}{
		{"key-ttl", f.KeyTTL}, {"key-lease", f.KeyLease},
		{"retry-min", f.RetryMin}, {"retry-max", f.RetryMax}, {"delivery-timeout", f.DeliveryTimeout}, {"stuck-after", f.StuckAfter},
		{"channel-poll", f.ChannelPoll},
	} {
		// Times are stored in milliseconds.
		if flag.value < time.Millisecond {
			return fmt.Errorf("--%s must be at least 1ms, not %s", flag.name, flag.value)
		}
	}
	if f.RetryMin > f.RetryMax {
		return fmt.Errorf("--retry-min (%s) must not be longer than --retry-max (%s)", f.RetryMin, f.RetryMax)
	}
	if (f.BackupEvery != 0 && f.BackupEvery < time.Second) || f.BackupKeep < 1 {
		return errors.New("--backup-every must be 0 or at least 1s, and --backup-keep at least 1")
	}
	if f.BaseURL != "" && !isOrigin(f.baseURL()) {
		return fmt.Errorf("--base-url must be a scheme and a host with nothing behind it, such as https://shop.example.com, not %q", f.BaseURL)
	}
	if _, _, err := net.SplitHostPort(f.Listen); err != nil {
		return fmt.Errorf("--listen must be a host and a port, such as 127.0.0.1:8080, not %q", f.Listen)
	}
	return nil
}

func (f serveFlags) baseURL() string { return strings.TrimSuffix(f.BaseURL, "/") }

// isOrigin reports whether an address is an HTTP or HTTPS scheme and a host, with nothing behind it.
func isOrigin(address string) bool {
	parsed, err := url.Parse(address)
	if err != nil {
		return false
	}
	return slices.Contains([]string{"http", "https"}, parsed.Scheme) && parsed.Host != "" && address == parsed.Scheme+"://"+parsed.Host
}

func (f serveFlags) config(folder string, process Process) server.Config {
	var proxies []netip.Prefix
	for _, proxy := range f.TrustedProxies {
		proxies = append(proxies, proxy.Prefix)
	}
	return server.Config{
		Folder: folder, Listen: f.Listen, Version: process.Version, StripeURL: f.StripeURL, VIESURL: f.ViesURL,
		BaseURL: f.baseURL(), TrustedProxies: proxies, RateLimit: int(f.RateLimit),
		Store: store.Options{
			KeyTTL: f.KeyTTL, KeyLease: f.KeyLease, StuckAfter: f.StuckAfter,
			BackupEvery: f.BackupEvery, BackupKeep: f.BackupKeep, Log: process.logger(),
		},
		Schedule: integration.Schedule{RetryMin: f.RetryMin, RetryMax: f.RetryMax, Timeout: f.DeliveryTimeout, ChannelPoll: f.ChannelPoll},
	}
}

type serveCommand struct {
	dataFlag
	serveFlags

	Domain     string `group:"HTTPS" placeholder:"NAME" help:"Get a certificate for this name, accepting the issuer's terms, and listen on :443 unless --listen names another address."`
	ListenHTTP string `group:"HTTPS" default:":80" help:"Where plain HTTP is sent on to HTTPS; empty is nowhere."`
	AcmeURL    string `group:"HTTPS" default:"https://acme-v02.api.letsencrypt.org/directory" help:"Directory of the certificate's issuer."`
}

// defaultListen is the default of --listen.
const defaultListen = "127.0.0.1:8080"

func (c serveCommand) Validate() error {
	if c.Domain != "" && (strings.ContainsAny(c.Domain, ":/ ,*") || !strings.Contains(c.Domain, ".")) {
		return fmt.Errorf("--domain must be one bare name, such as shop.example.com, not %q", c.Domain)
	}
	return c.serveFlags.Validate()
}

func (serveCommand) Help() string {
	return `An empty folder is a working start: euros, Italy, prices with VAT.

Example:

  semel serve --data /var/lib/semel --domain shop.example.com`
}

func (c serveCommand) Run(ctx context.Context, process Process) (err error) {
	config := c.config(c.Data, process)
	config.HTTPS = server.HTTPS{Domain: strings.ToLower(c.Domain), ACMEURL: c.AcmeURL, ListenHTTP: c.ListenHTTP}
	if c.Domain != "" && c.Listen == defaultListen {
		config.Listen = ":443"
	}
	shop, err := server.Open(ctx, config)
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, shop.Close()) }()

	link, err := shop.SetUpLink(ctx)
	if err != nil {
		return err
	}
	fmt.Fprint(process.Stdout, fmt.Sprintln("Semel is serving at", shop.LocalURL)+setUpHint(link, process))
	tuneCollector()
	return shop.Run(ctx)
}

// setUpHint tells the owner how to make the first user. The link is empty if a user exists.
func setUpHint(link string, process Process) string {
	if link == "" {
		return ""
	}
	if os.Getenv("JOURNAL_STREAM") != "" && !isTerminal(process.Stdout) {
		// Under systemd, standard output is the log, and a log must not hold a link that signs in.
		return "To set up the admin, run: semel user add EMAIL\n"
	}
	return fmt.Sprintf("\nSet up the admin at this link. It works once, within 24 hours:\n\n  %s\n\n", link)
}

// tuneCollector keeps garbage from filling a small server's memory. GOMEMLIMIT overrides its limit.
func tuneCollector() {
	if os.Getenv("GOMEMLIMIT") == "" {
		// Without a limit, garbage would make any large piece of work take twice its size. Work that needs more still gets it.
		debug.SetMemoryLimit(128 << 20)
	}
	// Without this, a quiet shop would keep the garbage of its start for minutes.
	time.AfterFunc(time.Second, debug.FreeOSMemory)
}
