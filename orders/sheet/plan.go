package sheet

import (
	"cmp"
	"maps"
	"regexp"
	"slices"
	"strings"

	"semel/orders"
)

// Shelf is the shop's catalogue at one moment.
type Shelf interface {
	// Owner returns the slug of the product that has a SKU, or "".
	Owner(sku string) (string, error)
	// Product returns the zero product if there is none.
	Product(slug string) (orders.Product, error)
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
	orders.Offer

	Effect Effect
}

// Plan is what importing a catalogue would do. It must not be carried out if it has problems.
type Plan struct {
	Edits    []orders.ProductEdit // of the products that are new or change, in the file's order
	Problems Problems

	Products, NewProducts int
	Variants              map[Effect]int
	PhotoLinks            int
	First                 []Outcome // a few, those that change before the others
}

// previewLength is as many rows as a person looks through.
const previewLength = 50

// target is a product of the shop, and all that the file says of it.
type target struct {
	before  orders.Product // zero if it is new
	slug    string
	entries []*entry
}

// Plan holds the catalogue against the shop.
func (c *Catalogue) Plan(shelf Shelf) (Plan, error) {
	plan := Plan{Problems: Problems{slices.Clone(c.Problems.First), c.Problems.Count}, Variants: map[Effect]int{}}
	targets, err := c.findTargets(shelf, &plan.Problems)
	if err != nil {
		return plan, err
	}
	var unchanged []Outcome
	for _, t := range targets {
		edit := c.editOf(t, &plan.Problems)
		outcomes, changes := outcomesOf(t.before, edit)
		for _, outcome := range outcomes {
			if plan.Variants[outcome.Effect]++; outcome.Effect == Unchanged && len(unchanged) < previewLength {
				unchanged = append(unchanged, outcome)
			} else if outcome.Effect != Unchanged && len(plan.First) < previewLength {
				plan.First = append(plan.First, outcome)
			}
		}
		if plan.Products++; t.before.Slug == "" {
			plan.NewProducts++
		}
		if plan.PhotoLinks += len(edit.PhotoLinks); changes || len(edit.PhotoLinks) > 0 {
			plan.Edits = append(plan.Edits, edit)
		}
	}
	plan.First = append(plan.First, unchanged[:min(len(unchanged), previewLength-len(plan.First))]...)
	slices.SortStableFunc(plan.Problems.First, func(a, b *Problem) int { return cmp.Compare(a.Row, b.Row) })
	return plan, nil
}

// findTargets goes by the slug that the file names, if the shop has it, and else by SKU.
func (c *Catalogue) findTargets(shelf Shelf, problems *Problems) (targets []*target, err error) {
	bySlug := map[string]*target{}
	newSlugs := newSlugMaker(shelf, c.entries)
	for _, e := range c.entries {
		owners := make([]string, len(e.variants))
		for i, variant := range e.variants {
			if owners[i], err = shelf.Owner(variant.edit.SKU); err != nil {
				return nil, err
			}
		}
		slug := cmp.Or(cmp.Or(owners...), e.edit.Slug)
		if e.edit.Slug != "" && slices.Contains(owners, e.edit.Slug) {
			slug = e.edit.Slug
		}
		for i, owner := range owners {
			if owner != "" && owner != slug {
				problems.add(e.variants[i].problem(SKUTaken, SKU, owner))
			}
		}
		t := bySlug[slug]
		switch {
		case slug == "":
			t = &target{}
			t.slug, err = newSlugs.free(e.edit.Name.Value)
		case t == nil:
			t = &target{slug: slug}
			t.before, err = shelf.Product(slug)
		}
		if err != nil {
			return nil, err
		}
		if t.entries = append(t.entries, e); len(t.entries) == 1 {
			bySlug[t.slug], targets = t, append(targets, t)
		}
	}
	return targets, nil
}

// slugMaker gives new products addresses that neither the shop nor the file uses.
type slugMaker struct {
	shelf Shelf
	taken map[string]bool
	tried map[string]int // for each name, so that a thousand namesakes do not try a million slugs
}

func newSlugMaker(shelf Shelf, entries []*entry) slugMaker {
	maker := slugMaker{shelf, map[string]bool{}, map[string]int{}}
	for _, e := range entries {
		maker.taken[e.edit.Slug] = true
	}
	return maker
}

func (m slugMaker) free(name string) (string, error) {
	for base := orders.Slugify(name); ; {
		m.tried[base]++
		if slug := orders.NumberedSlug(base, m.tried[base]); !m.taken[slug] {
			if existing, err := m.shelf.Product(slug); err != nil || existing.Slug == "" {
				m.taken[slug] = true
				return slug, err
			}
		}
	}
}

// editOf joins what the file says of a product.
func (c *Catalogue) editOf(t *target, problems *Problems) orders.ProductEdit {
	first := t.entries[0]
	edit, isNew := first.edit, t.before.Slug == ""
	if first.loose && len(t.before.Variants) > 1 {
		// The row names one variant of several, so its words are not the whole product's.
		edit = orders.ProductEdit{VATRate: edit.VATRate}
	}
	edit.Slug, edit.KeepOthers = t.slug, !isNew
	edit.Name, edit.Description = unlessSame(edit.Name, t.before.Name), unlessSame(edit.Description, t.before.Description)
	edit.PhotoLinks = firstDistinct(edit.PhotoLinks, orders.MaxPhotos)
	for _, e := range t.entries[1:] {
		if rate := e.edit.VATRate; rate.Set && edit.VATRate.Set && rate != edit.VATRate {
			problem := e.problem(Differs, VAT, rate.Value.String())
			problem.OtherRow = first.row
			problems.add(problem)
		}
		edit.VATRate = cmp.Or(edit.VATRate, e.edit.VATRate)
	}
	if isNew {
		c.complete(&edit, first, problems)
	}
	known := variantsBySKU(t.before)
	count := len(known)
	for _, e := range t.entries {
		for _, variant := range e.variants {
			before, exists := known[variant.edit.SKU]
			if variant.check(before, problems); !exists {
				if count++; count == orders.MaxVariants+1 {
					problems.add(variant.problem(FullProduct, SKU, ""))
				}
			}
			edit.Variants = append(edit.Variants, c.inShopsPrices(variant, edit.VATRate.Or(t.before.VATRate), problems))
		}
	}
	return edit
}

// complete sees to what a new product cannot be without.
func (c *Catalogue) complete(edit *orders.ProductEdit, e *entry, problems *Problems) {
	if edit.Name.Value == "" {
		problems.addAbsent(e.place, Name)
	}
	switch {
	case edit.VATRate.Set:
	case e.taxClass != "":
		problems.addOnce(e.problem(NoClassRate, taxClass, e.taxClass))
	case c.answers.VATRate.Set || c.settings.NoVATNote != "":
		edit.VATRate = orders.To(c.answers.VATRate.Value)
	default:
		problems.addOnce(e.problem(NoRate, VAT, ""))
	}
}

func (p *Problems) addAbsent(at place, field Field) {
	if at.source.has(field) {
		p.add(at.problem(Empty, field, ""))
	} else {
		p.addOnce(&Problem{Cause: FieldMissing, Sheet: at.source.sheet, Row: at.row, Field: field, Value: at.source.header.listed()})
	}
}

// mangled is what a spreadsheet makes of a long number. Its last digits are lost.
var mangled = regexp.MustCompile(`^\d([.,]\d+)?[eE]\+\d+$`)

func (v listedVariant) check(before orders.Variant, problems *Problems) {
	if before.SKU == "" && !v.source.has(Price) {
		problems.addAbsent(v.place, Price)
	}
	if before.SKU == "" && mangled.MatchString(v.edit.SKU) {
		problems.add(v.problem(MangledCode, SKU, v.edit.SKU))
	}
	if barcode := v.edit.Barcode.Value; barcode != before.Barcode && mangled.MatchString(barcode) {
		problems.add(v.problem(MangledCode, Barcode, barcode))
	}
}

// inShopsPrices adds VAT or takes it out, if the file's prices are meant otherwise than the shop's.
func (c *Catalogue) inShopsPrices(v listedVariant, rate orders.Rate, problems *Problems) orders.VariantEdit {
	edit, gross := v.edit, c.settings.PricesIncludeVAT
	if c.answers.PricesIncludeVAT.Or(gross) == gross || len(edit.Check()) > 0 {
		return edit
	}
	convert := c.settings.RateFor(rate, c.settings.Country).Net
	if gross {
		convert = c.settings.RateFor(rate, c.settings.Country).Gross
	}
	if edit.Price.Value = convert(edit.Price.Value); edit.Sale.Value != nil {
		edit.Sale.Value = &orders.Sale{Price: convert(edit.Sale.Value.Price), During: edit.Sale.Value.During}
	}
	if len(edit.Check()) > 0 {
		problems.add(v.problem(NotAllowed, Price, v.edit.SKU))
	}
	return edit
}

// unlessSame leaves a text alone that differs only in what a file cannot keep.
func unlessSame(edit orders.Edit[string], current string) orders.Edit[string] {
	edit.Set = edit.Set && lineEnds.Replace(edit.Value) != lineEnds.Replace(strings.TrimSpace(current))
	return edit
}

func firstDistinct(texts []string, most int) (distinct []string) {
	for _, text := range texts {
		if len(distinct) < most && !slices.Contains(distinct, text) {
			distinct = append(distinct, text)
		}
	}
	return distinct
}

func variantsBySKU(p orders.Product) map[string]orders.Variant {
	variants := make(map[string]orders.Variant, len(p.Variants))
	for _, variant := range p.Variants {
		variants[variant.SKU] = variant
	}
	return variants
}

func outcomesOf(before orders.Product, edit orders.ProductEdit) (outcomes []Outcome, changes bool) {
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
		outcomes = append(outcomes, Outcome{orders.Offer{Variant: is, ProductName: after.Name, VATRate: after.VATRate, Published: after.Published}, effect})
	}
	return outcomes, changes
}

func folded(names []string) map[string]bool {
	set := map[string]bool{}
	for _, name := range names {
		set[orders.Fold(strings.TrimSpace(name))] = true
	}
	return set
}
