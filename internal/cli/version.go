package cli

import "fmt"

type versionCommand struct{}

func (versionCommand) Run(process Process) error {
	_, err := fmt.Fprintln(process.Stdout, "semel", process.Version)
	return err
}
