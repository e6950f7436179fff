package cli

import (
	"context"
	"errors"
	"fmt"

	"semel/orders"
	"semel/store"
)

type clientCommands struct {
	Add addClientCommand `cmd:"" help:"Make an API client and print its token."`
}

type addClientCommand struct {
	dataFlag

	Name string `arg:"" help:"What the client is for, such as n8n."`
}

func (addClientCommand) Help() string {
	return `The token is shown this once; the shop keeps only its hash. It works before the first start, and beside a running shop.

Example:

  TOKEN=$(semel client add n8n)`
}

func (c addClientCommand) Run(ctx context.Context, process Process) (err error) {
	client, token, err := orders.NewClient(c.Name)
	if err != nil {
		return err
	}
	db, err := store.Open(ctx, c.Data, store.Options{})
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, db.Close()) }()

	if _, err := store.Apply(ctx, db, store.AddClient(client, token)); err != nil {
		return err
	}
	_, err = fmt.Fprintln(process.Stdout, token)
	return err
}
