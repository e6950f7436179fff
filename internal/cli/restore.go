package cli

import (
	"context"
	"fmt"
	"time"

	"semel/store/backup"
)

type restoreCommand struct {
	dataFlag

	File string `arg:"" help:"A backup, or the file that litestream restore wrote."`
}

func (restoreCommand) Help() string {
	return "Stop the shop first. What the folder holds is set aside, not overwritten."
}

func (c restoreCommand) Run(ctx context.Context, process Process) error {
	restored, err := backup.Restore(ctx, c.File, c.Data, time.Now())
	if restored.SetAside != "" {
		fmt.Fprintln(process.Stdout, "The data that was there is now in", restored.SetAside)
	}
	if err != nil {
		return fmt.Errorf("nothing was restored: %w", err)
	}
	fmt.Fprintln(process.Stdout, "The shop is restored. Start it and open the admin: deliveries and invoices wait for you there.")
	if restored.NumbersKept {
		fmt.Fprintln(process.Stdout, "Order and invoice numbers go on after those of the data that was there.")
	} else {
		fmt.Fprintln(process.Stdout, "Do so at once: new orders may repeat the numbers of forgotten ones until you have moved them.")
	}
	return nil
}
