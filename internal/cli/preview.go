package cli

import (
	"fmt"
	"io"
	"strconv"
	"strings"
	"text/tabwriter"
	"time"

	"semel/orders/merchant"
	"semel/orders/money"
	"semel/orders/sheet"
	"semel/orders/tax"
)

func printSummary(w io.Writer, verb string, plan sheet.Plan) error {
	_, err := fmt.Fprintf(w, "%s %d products (%d new). Variants: %d added, %d changed, %d unchanged.\n",
		verb, plan.Products, plan.NewProducts, plan.Variants[sheet.Added], plan.Variants[sheet.Changed], plan.Variants[sheet.Unchanged])
	return err
}

// printEmptied lists the shop's values for which the file has an empty cell.
func printEmptied(w io.Writer, plan sheet.Plan, answer sheet.EmptyCells) {
	switch {
	case len(plan.Emptied) == 0:
	case answer == sheet.KeepValues:
		fmt.Fprintln(w, "These are empty in the file, and stay as the shop has them:")
	default:
		fmt.Fprintln(w, "Empty cells clear these; --empty-cells keep would leave them:")
	}
	for _, emptied := range plan.Emptied {
		fmt.Fprintf(w, "  %s of %s", emptied.Field, strings.Join(emptied.First, ", "))
		if more := emptied.Count - len(emptied.First); more > 0 {
			fmt.Fprintf(w, " and %d more", more)
		}
		fmt.Fprintln(w)
	}
}

func printPreview(w io.Writer, plan sheet.Plan, settings merchant.Settings) error {
	zone, err := settings.Zone()
	if err != nil {
		return err
	}
	spell := func(v sheet.Value) string { return spellValue(v, settings.Currency, zone) }
	table := tabwriter.NewWriter(w, 0, 0, 2, ' ', 0)
	fmt.Fprintln(table, "\tSKU\tName\tPrice\tVAT\tStock\tChanges")
	for _, row := range plan.First {
		stock := "untracked"
		if row.Stock != nil {
			stock = strconv.FormatInt(*row.Stock, 10)
		}
		changes := make([]string, len(row.Changes))
		for i, change := range row.Changes {
			changes[i] = fmt.Sprintf("%s %s → %s", change.Field, spell(change.Old), spell(change.New))
		}
		price := spell(sheet.Value{Kind: sheet.Amount, Number: row.Price})
		fmt.Fprintf(table, "%s\t%s\t%s\t%s\t%s%%\t%s\t%s\n",
			row.Effect, row.SKU, row.Name(), price, row.VATRate, stock, strings.Join(changes, "; "))
	}
	return table.Flush()
}

// spellValue quotes text, as a description has line ends.
func spellValue(v sheet.Value, currency string, zone *time.Location) string {
	switch v.Kind {
	case sheet.Text:
		return strconv.Quote(v.Text)
	case sheet.Amount:
		amount, _ := money.PlainAmount(v.Number, currency, ".") // Only an unknown currency fails, and the shop's is known.
		return amount
	case sheet.Rate:
		return tax.Rate(v.Number).String() + "%"
	case sheet.Count:
		return strconv.FormatInt(v.Number, 10)
	case sheet.Grams:
		return fmt.Sprint(v.Number, " g")
	case sheet.Moment:
		return v.At.In(zone).Format(time.DateTime)
	case sheet.Flag:
		return map[int64]string{0: "no", 1: "yes"}[v.Number]
	default:
		return "none"
	}
}
