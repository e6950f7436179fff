package catalogue

import (
	"cmp"
	"maps"
	"regexp"
	"slices"
	"strings"

	"semel/orders/check"
	"semel/orders/fold"
)

// Picker offers the values of one option.
type Picker struct {
	Name  string // empty for the one that tells twins apart
	Picks []Pick
}

// Pick is a value, with the variant that choosing it leads to.
type Pick struct {
	Value     string // empty for the variants that lack the option
	SKU       string
	IsChosen  bool
	IsSoldOut bool
	IsOther   bool // it does not come with the other chosen values, so choosing it changes one of them
}

// Chosen returns the variant with a SKU. Without one, it proposes the first in stock, or else the first that can be ordered.
func (p Product) Chosen(sku string) Variant {
	for _, suits := range []func(Variant) bool{
		func(v Variant) bool { return v.SKU == sku }, func(v Variant) bool { return v.Covers(1) }, p.CanSell,
	} {
		if i := slices.IndexFunc(p.Variants, suits); i >= 0 {
			return p.Variants[i]
		}
	}
	return p.Variants[0]
}

// Pickers returns one for each option, as they stand while a variant is chosen.
func (p Product) Pickers(chosen Variant) (pickers []Picker) {
	names := p.OptionNames()
	for _, name := range names {
		pickers = append(pickers, p.picker(name, names, chosen))
	}
	var twins Picker
	for _, v := range p.Variants {
		if maps.Equal(v.Options, chosen.Options) {
			twins.Picks = append(twins.Picks, Pick{Value: v.SKU, SKU: v.SKU, IsChosen: v.SKU == chosen.SKU, IsSoldOut: !p.CanSell(v)})
		}
	}
	if len(twins.Picks) > 1 {
		pickers = append(pickers, twins)
	}
	return pickers
}

// picker leads each value to the variant that keeps the most of the other chosen values. Among equals, one that can be ordered wins.
func (p Product) picker(name string, names []string, chosen Variant) Picker {
	picker := Picker{Name: name}
	positions, ranks := map[string]int{}, map[string]int{}
	for _, v := range p.Variants {
		changes := 0
		for _, other := range names {
			if other != name && v.Options[other] != chosen.Options[other] {
				changes++
			}
		}
		value := v.Options[name]
		pick := Pick{Value: value, SKU: v.SKU, IsChosen: v.SKU == chosen.SKU, IsSoldOut: !p.CanSell(v), IsOther: changes > 0}
		rank := 2 * changes
		if pick.IsChosen {
			rank = -1
		} else if pick.IsSoldOut {
			rank++
		}
		if _, isListed := positions[value]; !isListed {
			positions[value] = len(picker.Picks)
			picker.Picks = append(picker.Picks, pick)
			ranks[value] = rank
		} else if rank < ranks[value] {
			picker.Picks[positions[value]] = pick
			ranks[value] = rank
		}
	}
	return picker
}

// OptionValues are the values that an option of a new product has.
type OptionValues struct {
	Name   string
	Values []string
}

var (
	valueSeparator = regexp.MustCompile(`[;\n]|,\s`)
	decimalValue   = regexp.MustCompile(`^[^,]*\d,\d[^,]*$`)
)

// SplitValues reads a list such as "S, M, L", each value once. The comma of "0,75 l" parts nothing.
func SplitValues(typed string) (values []string) {
	isListed := map[string]bool{}
	for _, part := range valueSeparator.Split(typed, -1) {
		items := []string{part}
		if !decimalValue.MatchString(part) {
			items = strings.Split(part, ",")
		}
		for _, item := range items {
			item = strings.TrimSpace(item)
			if key := fold.Text(item); item != "" && !isListed[key] && len(values) <= check.MaxVariants {
				isListed[key] = true
				values = append(values, item)
			}
		}
	}
	return values
}

// Combine returns a variant for each combination of some options' values, all like a model. Without options that is the model itself.
func Combine(model VariantEdit, options []OptionValues) ([]VariantEdit, error) {
	model.Options = check.Some(map[string]string{})
	variants := []VariantEdit{model}
	for _, option := range options {
		if err := CheckVariantCount(len(variants) * len(option.Values)); err != nil {
			return nil, err
		}
		var longer []VariantEdit
		for _, shorter := range variants {
			for _, value := range option.Values {
				variant := shorter
				variant.Options.Value = maps.Clone(shorter.Options.Value)
				variant.Options.Value[option.Name] = value
				longer = append(longer, variant)
			}
		}
		variants = longer
	}
	return variants, nil
}

// WithOptionOf returns the SKUs of the variants that share an option's value with one of them. Without an option, that is only itself.
func (p Product) WithOptionOf(sku, option string) (skus []string) {
	value := p.Chosen(sku).Options[option]
	for _, v := range p.Variants {
		if v.SKU == sku || (value != "" && v.Options[option] == value) {
			skus = append(skus, v.SKU)
		}
	}
	return skus
}

// PhotoOf returns a variant's own photo, or else the product's main one.
func (p Product) PhotoOf(v Variant) string { return cmp.Or(v.OwnPhotoID, p.MainPhotoID()) }
