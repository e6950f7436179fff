package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net"
	"net/netip"
	"os"

	"semel/internal/demo"
)

type demoCommand struct {
	serveFlags

	Data string `placeholder:"FOLDER" help:"Folder that keeps the demo between runs (default: a temporary one)."`
}

func (demoCommand) Help() string {
	return "Turn on a fault in the practice ERP, order something, and watch many attempts become one document."
}

func (c demoCommand) Validate() error {
	if err := c.serveFlags.Validate(); err != nil {
		return err
	}
	host, _, _ := net.SplitHostPort(c.Listen)
	if address, _ := netip.ParseAddr(host); host != "localhost" && !address.IsLoopback() {
		return fmt.Errorf("--listen must be a loopback address, not %q: the practice ERP is open to whoever reaches it", c.Listen)
	}
	return nil
}

func (c demoCommand) Run(ctx context.Context, process Process) (err error) {
	folder := c.Data
	if folder == "" {
		if folder, err = os.MkdirTemp("", "semel-demo-"); err != nil {
			return err
		}
		defer func() { err = errors.Join(err, os.RemoveAll(folder)) }()
	}
	shop, err := demo.Open(ctx, c.config(folder, process))
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, shop.Close()) }()

	link, err := shop.SetUpLink(ctx)
	if err != nil {
		return err
	}
	fmt.Fprintf(process.Stdout, `The Semel demo is running. Ctrl-C stops it.

  Shop          %[1]s
  Practice ERP  %[1]s%[2]s
  Admin         %[4]s
  API token     semel client add me --data %[3]q

`, shop.URL, demo.ERPPath, folder, cmp.Or(link, shop.URL+"/admin"))
	return shop.Run(ctx)
}
