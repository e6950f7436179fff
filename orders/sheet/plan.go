package sheet

import (
	"cmp"
	"maps"
	"slices"
	"strings"
	"time"

	"semel/orders/catalogue"
	"semel/orders/fold"
)

// Shelf is the shop's catalogue at one moment.
type Shelf interface {
	// Owner returns the slug of the product that has a SKU, or "".
	Owner(sku string) (string, error)
	// Product returns the zero product if there is none.
	Product(slug string) (catalogue.Product, error)
	Now() time.Time
}

// Effect is what an import does to a variant.
type Effect string

// The effects.
const (
	Added     Effect = "added"
	Changed   Effect = "changed"
	Unchanged Effect = "unchanged"
)

// Outcome is a variant as an import leaves it.
type Outcome struct {
	catalogue.Offer

	Effect Effect
}

// Plan is what importing a catalogue would do. It must not be carried out if it has problems.
type Plan struct {
	Edits    []catalogue.ProductEdit // of the products that are new or change, in the file's order
	Problems Problems
	Remarks  Problems

	Products, NewProducts int
	Variants              map[Effect]int
	PhotoLinks            int
	First                 []Outcome // a preview, with added and changed variants first
}

// previewLength is as many rows as a person looks through.
const previewLength = 50

// Plan compares the file with the shop, and works out the edits.
func (c *Catalogue) Plan(shelf Shelf) (Plan, error) {
	plan := Plan{Problems: c.Problems.clone(), Remarks: c.remarks.clone(), Variants: map[Effect]int{}}
	targets, err := c.findTargets(shelf, &plan.Problems)
	if err != nil {
		return plan, err
	}
	var unchanged []Outcome
	for _, t := range targets {
		edit := merger{c, t, &plan, shelf.Now()}.edit()
		outcomes, changes := outcomesOf(t.before, edit)
		for _, outcome := range outcomes {
			plan.Variants[outcome.Effect]++
			if outcome.Effect == Unchanged && len(unchanged) < previewLength {
				unchanged = append(unchanged, outcome)
			} else if outcome.Effect != Unchanged && len(plan.First) < previewLength {
				plan.First = append(plan.First, outcome)
			}
		}
		plan.Products++
		if t.before.Slug == "" {
			plan.NewProducts++
		}
		plan.PhotoLinks += len(edit.PhotoLinks)
		if changes || len(edit.PhotoLinks) > 0 {
			plan.Edits = append(plan.Edits, edit)
		}
	}
	plan.First = append(plan.First, unchanged[:min(len(unchanged), previewLength-len(plan.First))]...)
	slices.SortStableFunc(plan.Problems.First, func(a, b *Problem) int { return cmp.Compare(a.Row, b.Row) })
	return plan, nil
}

func variantsBySKU(p catalogue.Product) map[string]catalogue.Variant {
	variants := make(map[string]catalogue.Variant, len(p.Variants))
	for _, variant := range p.Variants {
		variants[variant.SKU] = variant
	}
	return variants
}

func outcomesOf(before catalogue.Product, edit catalogue.ProductEdit) (outcomes []Outcome, changes bool) {
	before.Published = before.Published || before.Slug == ""
	after, known := edit.Apply(before), variantsBySKU(before)
	productChanges := after.Name != before.Name || after.Description != before.Description || after.VATRate != before.VATRate ||
		after.Published != before.Published || !maps.Equal(folded(edit.Categories.Or(before.CategoryNames())), folded(before.CategoryNames()))
	for _, variantEdit := range edit.Variants {
		was, effect := known[variantEdit.SKU], Unchanged
		is := variantEdit.Apply(was)
		if was.SKU == "" {
			effect = Added
		} else if productChanges || !is.Same(was) {
			effect = Changed
		}
		changes = changes || effect != Unchanged
		offer := catalogue.Offer{Variant: is, ProductName: after.Name, VATRate: after.VATRate, Published: after.Published}
		outcomes = append(outcomes, Outcome{offer, effect})
	}
	return outcomes, changes
}

func folded(names []string) map[string]bool {
	set := map[string]bool{}
	for _, name := range names {
		set[fold.Text(strings.TrimSpace(name))] = true
	}
	return set
}
