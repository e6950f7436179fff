package cli

import (
	"context"
	"errors"
	"fmt"
	"net"
	"time"

	"semel/internal/server"
	"semel/orders"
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
	DeliveryTimeout time.Duration `default:"15s" help:"How long to wait for a destination's answer."`
	StuckAfter      time.Duration `default:"15m" help:"Age at which an unfinished delivery counts as stuck."`
}

func (f serveFlags) Validate() error {
	for _, flag := range []struct {
		name  string
		value time.Duration
	}{
		{"key-ttl", f.KeyTTL}, {"key-lease", f.KeyLease},
		{"retry-min", f.RetryMin}, {"retry-max", f.RetryMax}, {"delivery-timeout", f.DeliveryTimeout}, {"stuck-after", f.StuckAfter},
	} {
		// Times are stored in milliseconds.
		if flag.value < time.Millisecond {
			return fmt.Errorf("--%s must be at least 1ms, not %s", flag.name, flag.value)
		}
	}
	if f.RetryMin > f.RetryMax {
		return fmt.Errorf("--retry-min (%s) must not be longer than --retry-max (%s)", f.RetryMin, f.RetryMax)
	}
	if _, _, err := net.SplitHostPort(f.Listen); err != nil {
		return fmt.Errorf("--listen must be a host and a port, such as 127.0.0.1:8080, not %q", f.Listen)
	}
	return nil
}

func (f serveFlags) config(folder string, process Process) server.Config {
	return server.Config{
		Folder: folder, Listen: f.Listen, Version: process.Version, StripeURL: f.StripeURL,
		Store:    store.Options{KeyTTL: f.KeyTTL, KeyLease: f.KeyLease, StuckAfter: f.StuckAfter, Log: process.logger()},
		Schedule: orders.Schedule{RetryMin: f.RetryMin, RetryMax: f.RetryMax, Timeout: f.DeliveryTimeout},
	}
}

type serveCommand struct {
	dataFlag
	serveFlags
}

func (serveCommand) Help() string {
	return `An empty folder is a working start: euros, Italy, prices with VAT.

Example:

  semel serve --data /var/lib/semel --listen :8080`
}

func (c serveCommand) Run(ctx context.Context, process Process) (err error) {
	shop, err := server.Open(ctx, c.config(c.Data, process))
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, shop.Close()) }()

	link, err := shop.SetUpLink(ctx)
	if err != nil {
		return err
	}
	greeting := fmt.Sprintln("Semel is serving at", shop.URL)
	if link != "" {
		greeting += fmt.Sprintf("\nSet up the admin at this link. It works once, within 24 hours:\n\n  %s\n\n", link)
	}
	fmt.Fprint(process.Stdout, greeting)
	return shop.Run(ctx)
}
