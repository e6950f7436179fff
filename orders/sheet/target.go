package sheet

import (
	"cmp"
	"slices"

	"semel/orders/catalogue"
)

// target is a product of the shop, and all that the file says of it.
type target struct {
	slug    string
	entries []*entry
	isNew   bool
}

// unpacked is an entry, with its product at hand.
type unpacked struct {
	*entry
	listedProduct
}

// matcher finds the products that the file's entries are about.
type matcher struct {
	*planner

	slugs  slugMaker
	listed map[string]bool // the SKUs that a row stands for
}

// findTargets matches the file's entries with the shop's products: by SKU, or else by slug, or else by name.
func (p *planner) findTargets() (targets []*target, _ error) {
	m := matcher{p, newSlugMaker(p.shelf, p.entries), map[string]bool{}}
	for _, e := range p.entries {
		for _, v := range e.variants {
			m.listed[v.sku] = true
		}
	}
	bySlug := map[string]*target{}
	for _, e := range p.entries {
		t, err := m.targetOf(unpacked{e, e.product()}, bySlug)
		if err != nil {
			return nil, err
		}
		if known := bySlug[t.slug]; known != nil {
			t = known
		} else {
			bySlug[t.slug] = t
			targets = append(targets, t)
		}
		t.entries = append(t.entries, e)
	}
	return targets, nil
}

func (m matcher) targetOf(e unpacked, bySlug map[string]*target) (*target, error) {
	slug, err := m.ownerOf(e)
	switch {
	case err != nil || slug != "":
		return &target{slug: slug}, err
	case e.edit.Slug == "":
		return m.byName(e)
	case bySlug[e.edit.Slug] != nil:
		return bySlug[e.edit.Slug], nil
	}
	existing, err := m.shelf.Product(e.edit.Slug)
	if err != nil {
		return nil, err
	}
	// Other goods that happen to have a product's slug do not join it.
	if existing.Slug == "" || sameText(e.edit.Name.Or(existing.Name), existing.Name) {
		return &target{slug: e.edit.Slug, isNew: existing.Slug == ""}, nil
	}
	return m.newTarget(e)
}

func (m matcher) newTarget(e unpacked) (*target, error) {
	slug, err := m.slugs.free(e.edit.Name.Value)
	return &target{slug: slug, isNew: true}, err
}

// ownerOf returns the slug of the product that has an entry's SKUs, or "" if all are new.
func (m matcher) ownerOf(e unpacked) (slug string, err error) {
	owners := make([]string, len(e.variants))
	for i, v := range e.variants {
		if owners[i], err = m.shelf.Owner(v.sku); err == nil && owners[i] == "" {
			owners[i], err = m.ownerOfLookalike(e, v)
		}
		if err != nil {
			return "", err
		}
	}
	slug = cmp.Or(owners...)
	if e.edit.Slug != "" && slices.Contains(owners, e.edit.Slug) {
		slug = e.edit.Slug
	}
	for i, owner := range owners {
		if owner != "" && owner != slug {
			m.plan.Problems.add(e.variants[i].problem(SKUTaken, SKU, owner))
		}
	}
	return slug, nil
}

// ownerOfLookalike takes 123 for the shop's 00123, or p-3 for its P-3, unless the file shows that they are different goods.
func (m matcher) ownerOfLookalike(e unpacked, v packedVariant) (string, error) {
	alike, err := m.shelf.Lookalikes(v.sku)
	if err != nil || len(alike) == 0 {
		return "", err
	}
	known := alike[0]
	sameProduct := e.edit.Slug == known.ProductSlug || sameText(e.edit.Name.Or(known.ProductName), known.ProductName)
	listed := catalogue.Variant{Options: v.unpack().edit.Options.Value}
	sameVariant := len(listed.Options) == 0 || listed.Choice() == known.Choice()
	if len(alike) > 1 || m.listed[known.SKU] || !sameProduct || !sameVariant {
		m.plan.Remarks.add(v.problem(LooksLike, SKU, known.SKU))
		return "", nil
	}
	m.listed[known.SKU] = true
	m.knownAs[v.sku] = known.SKU
	m.plan.Remarks.add(v.problem(TakenAs, SKU, known.SKU))
	return known.ProductSlug, nil
}

// byName lets a price list's rows with options join the shop's product of their name, as they would join its rows in the file.
func (m matcher) byName(e unpacked) (*target, error) {
	name := e.edit.Name.Value
	namesakes, err := m.shelf.Namesakes(name)
	if err != nil {
		return nil, err
	}
	namesakes = slices.DeleteFunc(namesakes, func(p catalogue.Product) bool { return !sameText(p.Name, name) })
	switch {
	case len(namesakes) == 0:
	case e.loose || m.Format != PriceList:
		m.plan.Remarks.add(e.problem(SameName, Name, name))
	case len(namesakes) > 1:
		m.plan.Problems.add(e.problem(SeveralProducts, Name, name))
	default:
		product := namesakes[0]
		if e.edit.VATRate.Or(product.VATRate) != product.VATRate {
			m.plan.Problems.add(e.problem(OtherRate, VAT, product.Name))
		}
		m.joined[e.entry] = true
		m.plan.Remarks.add(e.problem(Joined, "", product.Name))
		return &target{slug: product.Slug}, nil
	}
	return m.newTarget(e)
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
		maker.taken[e.product().edit.Slug] = true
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
