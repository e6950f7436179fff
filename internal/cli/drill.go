package cli

import (
	"bufio"
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"strings"
	"time"

	"github.com/mattn/go-isatty"

	"semel/internal/drill"
	"semel/internal/server"
	"semel/orders/check"
	"semel/orders/integration"
)

type drillCommand struct {
	JSON           bool   `help:"Print JSON instead of a table."`
	HTML           string `placeholder:"FILE" help:"Also write a one-page report."`
	ERPIgnoresKeys bool   `name:"erp-ignores-keys" help:"Have the practice ERP ignore keys, to see the drill fail."`

	URL             string        `group:"Your own receiver" placeholder:"URL" help:"Send duplicate, parallel and altered deliveries to this test receiver instead."`
	Secret          string        `group:"Your own receiver" help:"The secret that it checks signatures with."`
	Header          []string      `group:"Your own receiver" sep:"none" placeholder:"'NAME: VALUE'" help:"A header to send. May be repeated."`
	ReconcileURL    string        `group:"Your own receiver" placeholder:"URL" help:"Where it lists its documents. Without this, they are counted by its receipts."`
	SKU             string        `group:"Your own receiver" default:"SEMEL-DRILL" help:"The SKU that the made-up orders hold."`
	DeliveryTimeout time.Duration `group:"Your own receiver" default:"15s" help:"How long to wait for an answer."`
	Yes             bool          `group:"Your own receiver" help:"Do not ask before sending."`
}

func (drillCommand) Help() string {
	return `It touches no shop of yours, and exits with 0 only if every step holds.

Examples:

  semel drill --html drill.html
  semel drill --url http://127.0.0.1:5678/webhook/orders --secret whsec_...`
}

func (c drillCommand) Validate() error {
	if c.URL == "" {
		if c.Secret != "" || c.ReconcileURL != "" || len(c.Header) > 0 {
			return errors.New("the flags that describe a receiver need --url")
		}
		return nil
	}
	if c.ERPIgnoresKeys {
		return errors.New("--erp-ignores-keys is about the practice ERP, which --url does not use")
	}
	_, err := c.destination()
	return err
}

func (c drillCommand) destination() (integration.Destination, error) {
	headers := map[string]string{}
	for _, header := range c.Header {
		name, value, _ := strings.Cut(header, ":")
		headers[strings.TrimSpace(name)] = strings.TrimSpace(value)
	}
	edit := integration.DestinationEdit{URL: check.Some(c.URL), ReconcileURL: check.Some(c.ReconcileURL), Headers: check.Some(headers)}
	destination := edit.Apply(integration.NewDestination("", time.Now()))
	if c.Secret != "" {
		destination.Secret = c.Secret
	}
	return destination, edit.Check().Err()
}

func (c drillCommand) Run(ctx context.Context, process Process) error {
	onStep := func(step drill.Step) { step.Print(process.Stdout) }
	if c.JSON {
		onStep = func(drill.Step) {}
	}
	run := c.drill
	if c.URL != "" {
		run = c.probe
	}
	report, err := run(ctx, process, onStep)
	if err != nil {
		return err
	}
	if err := c.write(ctx, process, report); err != nil {
		return err
	}
	if report.Verdict != drill.Safe {
		return exit{status: exitFailed}
	}
	return nil
}

func (c drillCommand) drill(ctx context.Context, process Process, onStep func(drill.Step)) (drill.Report, error) {
	program, err := os.Executable()
	if err != nil {
		return drill.Report{}, err
	}
	return drill.Run(ctx, drill.Options{Program: program, Version: process.Version, ERPIgnoresKeys: c.ERPIgnoresKeys, OnStep: onStep})
}

func (c drillCommand) probe(ctx context.Context, process Process, onStep func(drill.Step)) (drill.Report, error) {
	destination, err := c.destination()
	if err != nil {
		return drill.Report{}, err
	}
	probe := drill.Probe{Destination: destination, SKU: c.SKU, Timeout: c.DeliveryTimeout, Version: process.Version, OnStep: onStep}
	fmt.Fprintf(process.Stderr, "%s\n\n", probe.Warning())
	if !c.Yes && isatty.IsTerminal(process.Stdin.Fd()) && !confirm(ctx, process) {
		return drill.Report{}, errors.New("nothing was sent")
	}
	return probe.Run(ctx)
}

// confirm asks the person at the terminal whether to go on.
func confirm(ctx context.Context, process Process) bool {
	fmt.Fprint(process.Stderr, "Go on? [y/N] ")
	typed := make(chan string, 1)
	go func() {
		line, _ := bufio.NewReader(process.Stdin).ReadString('\n') // An empty input means no.
		typed <- strings.ToLower(strings.TrimSpace(line))
	}()
	select {
	case line := <-typed:
		return line == "y" || line == "yes"
	case <-ctx.Done():
		return false
	}
}

func (c drillCommand) write(ctx context.Context, process Process, report drill.Report) error {
	if c.JSON {
		encoder := json.NewEncoder(process.Stdout)
		encoder.SetIndent("", "  ")
		if err := encoder.Encode(report); err != nil {
			return err
		}
	} else {
		fmt.Fprintf(process.Stdout, "%s (%.1f s)\n", report.Summary, report.Seconds)
	}
	if c.HTML == "" {
		return nil
	}
	var page bytes.Buffer
	if err := drill.Page(report).Render(ctx, &page); err != nil {
		return err
	}
	return os.WriteFile(c.HTML, page.Bytes(), 0o644) //nolint:gosec // The report is made to be shown.
}

// drillShopCommand is serve with a trap. Only the drill starts it.
type drillShopCommand struct {
	serveFlags

	Data string     `required:""`
	Trap drill.Trap `required:"" enum:"none,stall-after-claim,die-after-claim,die-after-commit"`
}

func (c drillShopCommand) Run(ctx context.Context, process Process) (err error) {
	config := c.config(c.Data, process)
	c.Trap.Set(&config.Store)
	shop, err := server.Open(ctx, config)
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, shop.Close()) }()

	ctx, stop := context.WithCancel(ctx)
	defer stop()
	go func() {
		_, _ = io.Copy(io.Discard, process.Stdin) // The drill holds this pipe open, so any end of it means that the drill is gone.
		stop()
	}()
	fmt.Fprintln(process.Stdout, shop.URL)
	return shop.Run(ctx)
}
