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

// findTargets goes by SKU, and else by the slug that the file names.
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
			// Other goods that happen to have a product's slug do not join it.
			if name := e.edit.Name.Or(t.before.Name); err == nil && t.before.Slug != "" && cmp.Or(owners...) == "" && fold.Text(name) != fold.Text(t.before.Name) {
				t = &target{}
				t.slug, err = newSlugs.free(name)
			}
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
	for base := catalogue.Slugify(name); ; {
		m.tried[base]++
		if slug := catalogue.NumberedSlug(base, m.tried[base]); !m.taken[slug] {
			if existing, err := m.shelf.Product(slug); err != nil || existing.Slug == "" {
				m.taken[slug] = true
				return slug, err
			}
		}
	}
}
