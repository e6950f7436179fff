package cli

import (
	"context"
	"fmt"

	"semel/store"
)

type verifyCommand struct{ dataFlag }

func (verifyCommand) Help() string { return "Exits with 0 only if everything holds." }

func (c verifyCommand) Run(ctx context.Context, process Process) error {
	return c.withExistingShop(ctx, func(db *store.Store) (err error) {
		for result := range db.Verify(ctx) {
			if len(result.Faults) == 0 {
				fmt.Fprintln(process.Stdout, "ok     ", result.Claim)
				continue
			}
			err = exit{status: exitFailed}
			fmt.Fprintln(process.Stdout, "FAILED ", result.Claim)
			for _, fault := range result.Faults {
				fmt.Fprintln(process.Stdout, "         ", fault)
			}
		}
		return err
	})
}
