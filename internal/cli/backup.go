package cli

import (
	"context"
	"fmt"

	"semel/store"
)

type backupCommand struct {
	dataFlag

	File string `arg:"" help:"Where to write it. Only an earlier backup is replaced."`
}

func (backupCommand) Help() string {
	return "It works beside a running shop, and checks the copy before the file gets its name."
}

func (c backupCommand) Run(ctx context.Context, process Process) error {
	return c.withExistingShop(ctx, func(db *store.Store) error {
		if err := db.Backup(ctx, c.File); err != nil {
			return fmt.Errorf("no backup was made: %w", err)
		}
		fmt.Fprintf(process.Stderr, "The backup is in %s, and was checked.\n", c.File)
		return nil
	})
}
