package cli

import (
	"context"
	"errors"
	"fmt"
	"io"
	"slices"
	"strconv"
	"strings"
	"text/tabwriter"
	"time"

	"semel/orders/check"
	"semel/orders/money"
	"semel/orders/sheet"
	"semel/orders/tax"
	"semel/store"
	"semel/store/cataloguedb"
	"semel/sync/photos"
)

// shownFailures is how many failed photo links are listed. That is enough to see the cause.
const shownFailures = 20

type importCommand struct {
	dataFlag

	File        string            `arg:"" help:"A CSV or xlsx file."`
	VATRate     string            `placeholder:"RATE" help:"VAT rate of the new products that have none in the file, such as 22."`
	DryRun      bool              `help:"Show what would be done, and do nothing."`
	Prices      string            `default:"as-shop" enum:"as-shop,with-vat,without-vat" help:"How the file's prices are meant: as-shop, with-vat or without-vat."`
	Column      map[string]string `placeholder:"FIELD=HEADER" mapsep:"none" help:"Take a field from a column whose header is not recognised. Without a header, leave the field out."`
	TaxClass    map[string]string `placeholder:"CLASS=RATE" help:"VAT rate of one of WooCommerce's tax classes."`
	Encoding    string            `placeholder:"NAME" help:"Encoding of a CSV file that is not UTF-8, such as windows-1252."`
	Decimal     string            `placeholder:"MARK" help:"Decimal mark, a comma or a point, for amounts such as 1.234."`
	FetchPhotos bool              `help:"Fetch the photos that imported files link to, from public addresses."`
}

func (importCommand) Help() string {
	return `It is all or nothing. Known SKUs are updated, and what the file does not list stays as it is.

Examples:

  semel import listino.xlsx --vat-rate 22 --dry-run
  semel import listino.csv --column sku=Matricola --column price="Al pubblico"
  semel import woocommerce.csv --vat-rate 22 --tax-class reduced-rate=10 --fetch-photos`
}

func (c importCommand) Validate() error {
	_, err := c.answers()
	return err
}

func (c importCommand) answers() (sheet.Answers, error) {
	answers := sheet.Answers{
		Encoding: c.Encoding, Decimal: c.Decimal, Columns: map[sheet.Field]string{}, TaxClasses: map[string]tax.Rate{},
		PricesIncludeVAT: check.Optional[bool]{Set: c.Prices != "as-shop", Value: c.Prices == "with-vat"},
	}
	answers.VATRate.Value, answers.VATRate.Set = tax.ParseTypedRate(c.VATRate)
	if c.VATRate != "" && !answers.VATRate.Set {
		return answers, fmt.Errorf("--vat-rate must be a percentage such as 22, not %q", c.VATRate)
	}
	for class, text := range c.TaxClass {
		rate, isRate := tax.ParseTypedRate(text)
		answers.TaxClasses[strings.ToLower(class)] = rate
		if !isRate {
			return answers, fmt.Errorf("--tax-class needs a percentage such as 10, not %q", text)
		}
	}
	for name, header := range c.Column {
		field := sheet.Field(strings.ToLower(name))
		answers.Columns[field] = header
		if !slices.Contains(sheet.Fields(), field) {
			return answers, fmt.Errorf("--column knows the fields %s, not %q", sheet.Fields(), name)
		}
	}
	return answers, checkDecimal(c.Decimal)
}

func (c importCommand) Run(ctx context.Context, process Process) error {
	content, err := readSheet(c.File)
	if err != nil {
		return fmt.Errorf("%s: %w", c.File, err)
	}
	answers, err := c.answers()
	if err != nil {
		return err
	}
	return c.withShop(ctx, func(db *store.Store) error {
		settings, err := db.Settings(ctx)
		if err != nil {
			return err
		}
		parsed, err := sheet.ReadCatalogue(content, answers, settings)
		if err != nil {
			return err
		}
		if err := c.load(ctx, db, parsed, settings.Currency, process); err != nil {
			return err
		}
		if c.DryRun {
			return nil
		}
		return c.fetchPhotos(ctx, db, process)
	})
}

func (c importCommand) load(ctx context.Context, db *store.Store, parsed *sheet.Catalogue, currency string, process Process) error {
	plan, err := db.PlanImport(ctx, parsed)
	if err != nil {
		return err
	}
	if plan.Problems.Count > 0 {
		return fmt.Errorf("nothing was imported from %s:\n%s", c.File, strings.TrimSuffix(plan.Problems.String(), "\n"))
	}
	if plan.Remarks.Count > 0 {
		fmt.Fprint(process.Stderr, "Please note:\n", plan.Remarks)
	}
	if c.DryRun {
		if err := printPreview(process.Stdout, plan, currency, db.Now()); err != nil {
			return err
		}
		return printSummary(process.Stdout, "Would import", plan)
	}
	step, end := process.progress("Importing", int64(len(plan.Edits)), len(plan.Edits) >= longWork)
	plan, err = store.Apply(ctx, db, cataloguedb.Import(parsed, step))
	end()
	if err != nil {
		return err
	}
	return printSummary(process.Stdout, "Imported", plan)
}

func printSummary(w io.Writer, verb string, plan sheet.Plan) error {
	_, err := fmt.Fprintf(w, "%s %d products (%d new). Variants: %d added, %d changed, %d unchanged.\n",
		verb, plan.Products, plan.NewProducts, plan.Variants[sheet.Added], plan.Variants[sheet.Changed], plan.Variants[sheet.Unchanged])
	return err
}

func printPreview(w io.Writer, plan sheet.Plan, currency string, now time.Time) error {
	table := tabwriter.NewWriter(w, 0, 0, 2, ' ', 0)
	fmt.Fprintln(table, "\tSKU\tName\tPrice\tVAT\tStock")
	for _, row := range plan.First {
		price, _ := money.PlainAmount(row.Charged(now), currency, ".") // Only an unknown currency fails, and the shop's is known.
		stock := "untracked"
		if row.Stock != nil {
			stock = strconv.FormatInt(*row.Stock, 10)
		}
		fmt.Fprintf(table, "%s\t%s\t%s\t%s\t%s%%\t%s\n", row.Effect, row.SKU, row.Name(), price, row.VATRate, stock)
	}
	return table.Flush()
}

func (c importCommand) fetchPhotos(ctx context.Context, db *store.Store, process Process) error {
	if c.FetchPhotos {
		wanted, err := store.Apply(ctx, db, cataloguedb.WantPhotos())
		if err != nil {
			return err
		}
		step, end := process.progress("Fetching photos", wanted, wanted > 0)
		err = photos.New(db, process.Version, photos.IsPublic).FetchWanted(ctx, step)
		end()
		if err != nil {
			return errors.Join(errors.New("the products are imported, but not all photos are fetched"), err)
		}
	}
	links, err := db.PhotoLinks(ctx, shownFailures)
	if links.Listed > 0 {
		fmt.Fprintf(process.Stderr, "Photos that are linked but not fetched: %d. Fetch them with --fetch-photos, or in the admin.\n",
			links.Listed)
	}
	if links.Failed > 0 && c.FetchPhotos {
		fmt.Fprintf(process.Stderr, "Photos that could not be fetched: %d\n", links.Failed)
		for _, link := range links.Failures {
			fmt.Fprintf(process.Stderr, "  %q: %q\n", link.URL, link.Failure)
		}
	}
	return err
}
