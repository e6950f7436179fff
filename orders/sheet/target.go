package sheet

import (
	"cmp"
	"slices"

	"semel/orders/catalogue"
	"semel/orders/fold"
)

// target is a product of the shop, and all that the file says of it.
type target struct {
	before  catalogue.Product // zero if it is new
	slug    string
	entries []*entry
}

// findTargets matches the file's entries with the shop's products: by SKU, or else by the slug that the file names.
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
		if t == nil {
			t, err = newTarget(e, slug, cmp.Or(owners...) != "", newSlugs)
		}
		if err != nil {
			return nil, err
		}
		t.entries = append(t.entries, e)
		if len(t.entries) == 1 {
			bySlug[t.slug] = t
			targets = append(targets, t)
		}
	}
	return targets, nil
}

// newTarget loads the product with a slug, or starts a new product if the entry has no slug or cannot use it.
func newTarget(e *entry, slug string, hasKnownSKU bool, newSlugs slugMaker) (*target, error) {
	name := e.edit.Name.Value
	if slug != "" {
		before, err := newSlugs.shelf.Product(slug)
		if err != nil {
			return nil, err
		}
		// Other goods that happen to have a product's slug do not join it.
		name = e.edit.Name.Or(before.Name)
		if before.Slug == "" || hasKnownSKU || fold.Text(name) == fold.Text(before.Name) {
			return &target{before: before, slug: slug}, nil
		}
	}
	freeSlug, err := newSlugs.free(name)
	return &target{slug: freeSlug}, err
}

// slugMaker gives new products addresses that neither the shop nor the file uses.
type slugMaker struct {
	shelf Shelf
	taken map[string]bool
	tried map[string]int // the last number tried for each name, so that a thousand equal names do not try a million slugs
}

func newSlugMaker(shelf Shelf, entries []*entry) slugMaker {
	maker := slugMaker{shelf, map[string]bool{}, map[string]int{}}
	for _, e := range entries {
		maker.taken[e.edit.Slug] = true
	}
	return maker
}

func (m slugMaker) free(name string) (string, error) {
	base := catalogue.Slugify(name)
	for {
		m.tried[base]++
		slug := catalogue.NumberedSlug(base, m.tried[base])
		if m.taken[slug] {
			continue
		}
		existing, err := m.shelf.Product(slug)
		if err != nil {
			return "", err
		}
		if existing.Slug == "" {
			m.taken[slug] = true
			return slug, nil
		}
	}
}
