package cli

import (
	"context"
	"fmt"
	"io"
	"slices"
	"strings"

	"semel/orders"
	"semel/orders/bank"
	"semel/orders/money"
	"semel/orders/sheet"
	"semel/store"
	"semel/store/bankdb"
)

type bankCommands struct {
	Import bankImportCommand `cmd:"" help:"Store a statement's booked credits, and record the payments that are certain."`
}

type bankImportCommand struct {
	dataFlag

	File        string            `arg:"" help:"A camt.053 file, or the bank's CSV or xlsx export."`
	DryRun      bool              `help:"Show what would be done, and do nothing."`
	Column      map[string]string `placeholder:"FIELD=HEADER" mapsep:"none" help:"Take a field from a column whose header is not recognised. Semel remembers it for files with this header."`
	Encoding    string            `placeholder:"NAME" help:"Encoding of a CSV file that is not UTF-8, such as windows-1252."`
	Decimal     string            `placeholder:"MARK" help:"Decimal mark, a comma or a point, for amounts such as 1.234."`
	Dates       sheet.DayOrder    `default:"" enum:",day-first,month-first" placeholder:"ORDER" help:"How dates such as 03/04/2026 are meant: day-first or month-first."`
	OnlyCredits bool              `help:"Confirm that a file without any minus sign lists only money in."`
}

func (bankImportCommand) Help() string {
	return `Files may overlap: each credit is stored once. What is not certain waits for you in the admin, under Money.

Examples:

  semel bank import statement.xml --dry-run
  semel bank import export.csv --column date=Tag --column amount=Summe --column text=Zweck`
}

func (c bankImportCommand) Validate() error {
	for name := range c.Column {
		if !slices.Contains(sheet.StatementFields(), sheet.Field(name)) {
			return fmt.Errorf("--column knows the fields %s, not %q", sheet.StatementFields(), name)
		}
	}
	return checkDecimal(c.Decimal)
}

func (c bankImportCommand) Run(ctx context.Context, process Process) error {
	content, err := readSheet(c.File)
	if err != nil {
		return fmt.Errorf("%s: %w", c.File, err)
	}
	layout := sheet.StatementLayout{Dates: c.Dates, OnlyCredits: c.OnlyCredits}
	layout.Layout = sheet.Layout{Encoding: c.Encoding, Decimal: c.Decimal, Chosen: map[sheet.Field]string{}}
	for name, header := range c.Column {
		layout.Chosen[sheet.Field(name)] = header
	}
	return c.withExistingShop(ctx, func(db *store.Store) error {
		file, err := db.ReadStatement(ctx, content, layout)
		if err != nil {
			return fmt.Errorf("nothing was imported from %s: %w", c.File, err)
		}
		if file.Problems.Count > 0 {
			return fmt.Errorf("nothing was imported from %s:\n%s", c.File, strings.TrimSuffix(file.Problems.String(), "\n"))
		}
		if c.DryRun {
			preview, err := db.PreviewStatement(ctx, &file.Statement)
			if err == nil {
				printStatement(process.Stdout, "Would import", file.Statement, preview)
			}
			return err
		}
		done, err := store.Apply(ctx, db, bankdb.Import(file))
		if err != nil {
			return err
		}
		if err := db.MatchCertain(ctx, orders.Actor{Kind: orders.ByCommand}); err != nil {
			return fmt.Errorf("the credits are stored, and the running shop will finish matching them: %w", err)
		}
		if done.Certain, err = db.CountMatched(ctx, done.IDs); err != nil {
			return err
		}
		printStatement(process.Stdout, "Imported", file.Statement, done)
		return nil
	})
}

func printStatement(w io.Writer, verb string, s bank.Statement, p bank.Preview) {
	amount := func(minorUnits int64) string {
		text, _ := money.PlainAmount(minorUnits, s.Currency, ".") // The shop's currency is a known one.
		return text
	}
	for _, m := range p.First {
		verdict := string(m.State())
		if m.Suggestion.IsCertain {
			verdict = "certain"
		}
		fmt.Fprintf(w, "%s %12s  %-9s  %.100q\n", m.BookedOn, amount(m.Amount), verdict, m.Text)
	}
	fmt.Fprintf(w, "%s credits: %d, for %s %s. Of those, certain payments: %d; for you to look at: %d.\n",
		verb, p.New, amount(p.Sum), s.Currency, p.Certain, max(p.New-p.Certain, 0))
	fmt.Fprintf(w, "Left out: stored before %d, debits %d, not booked %d, balances %d, in another currency %d.\n",
		p.Known, s.Debits, s.Pending, s.Balances, s.Foreign)
	if s.Reversals > 0 {
		fmt.Fprintf(w, "Debits that take a credit back: %d. If that credit has paid an order, undo its match.\n", s.Reversals)
	}
}
