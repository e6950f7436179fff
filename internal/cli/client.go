package cli

import (
	"context"
	"fmt"

	"semel/orders/access"
	"semel/store"
	"semel/store/accessdb"
)

type clientCommands struct {
	Add addClientCommand `cmd:"" help:"Make an API client and print its token."`
}

type addClientCommand struct {
	dataFlag

	Name   string        `arg:"" help:"What the client is for, such as n8n."`
	Rights access.Rights `default:"administer" enum:"read,write,administer" help:"What it may do: read, write, or administer destinations too."`
}

func (addClientCommand) Help() string {
	return `The token is shown this once; the shop keeps only its hash. It works before the first start, and beside a running shop.

Example:

  TOKEN=$(semel client add n8n)`
}

func (c addClientCommand) Run(ctx context.Context, process Process) error {
	client, err := access.NewClient(c.Name, c.Rights)
	if err != nil {
		return err
	}
	return c.withShop(ctx, func(db *store.Store) error {
		token := access.NewToken()
		if _, err := store.Apply(ctx, db, accessdb.AddClient(client, token)); err != nil {
			return err
		}
		_, err := fmt.Fprintln(process.Stdout, token)
		return err
	})
}
