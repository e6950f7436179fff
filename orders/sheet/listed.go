package sheet

import (
	"encoding/binary"
	"slices"
	"time"

	"semel/orders/calendar"
	"semel/orders/catalogue"
	"semel/orders/check"
)

// listedVariant is a variant of the file.
type listedVariant struct {
	place

	edit          catalogue.VariantEdit // its sale has no days yet
	saleDays      calendar.Period
	stockAtExport check.Optional[*int64]
	published     check.Optional[bool] // only in a price list
}

// packedVariant is a [listedVariant] in a sixth of its memory. A file may have [MaxRows] of them, and all wait until it is stored.
type packedVariant struct {
	place

	sku    string
	values []byte
}

func (v listedVariant) pack() packedVariant {
	var c coder
	c.variant(&v)
	return packedVariant{v.place, v.edit.SKU, slices.Clone(c.bytes)}
}

func (p packedVariant) unpack() listedVariant {
	v := listedVariant{place: p.place, edit: catalogue.VariantEdit{SKU: p.sku}}
	c := coder{bytes: p.values, unpacks: true}
	c.variant(&v)
	return v
}

// coder packs values or unpacks them. The same calls do both, so the two cannot disagree.
type coder struct {
	bytes   []byte
	unpacks bool
}

func (c *coder) variant(v *listedVariant) {
	units := func(units **int64) { pointer(c, units, c.number) }
	optional(c, &v.edit.Price, c.number)
	optional(c, &v.edit.Sale, func(sale **catalogue.SalePrice) {
		pointer(c, sale, func(s *catalogue.SalePrice) { c.number(&s.Price) })
	})
	optional(c, &v.edit.Stock, units)
	optional(c, &v.edit.Weight, c.number)
	optional(c, &v.edit.Barcode, c.text)
	optional(c, &v.edit.Options, c.options)
	optional(c, &v.stockAtExport, units)
	optional(c, &v.published, c.flag)
	c.moment(&v.saleDays.From)
	c.moment(&v.saleDays.Until)
}

func (c *coder) number(number *int64) {
	if !c.unpacks {
		c.bytes = binary.AppendVarint(c.bytes, *number)
		return
	}
	value, length := binary.Varint(c.bytes)
	*number = value
	c.bytes = c.bytes[length:]
}

func (c *coder) flag(flag *bool) {
	var number int64
	if *flag {
		number = 1
	}
	c.number(&number)
	*flag = number == 1
}

func (c *coder) text(text *string) {
	length := int64(len(*text))
	c.number(&length)
	if !c.unpacks {
		c.bytes = append(c.bytes, *text...)
		return
	}
	*text = string(c.bytes[:length])
	c.bytes = c.bytes[length:]
}

// moment keeps milliseconds, as the shop does.
func (c *coder) moment(at *time.Time) {
	millis := check.Optional[int64]{Set: !at.IsZero(), Value: at.UnixMilli()}
	optional(c, &millis, c.number)
	if millis.Set {
		*at = time.UnixMilli(millis.Value).UTC()
	}
}

func (c *coder) options(options *map[string]string) {
	count := int64(len(*options))
	c.number(&count)
	if !c.unpacks {
		for name, value := range *options {
			c.text(&name)
			c.text(&value)
		}
		return
	}
	*options = make(map[string]string, count)
	for range count {
		var name, value string
		c.text(&name)
		c.text(&value)
		(*options)[name] = value
	}
}

func optional[T any](c *coder, value *check.Optional[T], code func(*T)) {
	if c.flag(&value.Set); value.Set {
		code(&value.Value)
	}
}

func pointer[T any](c *coder, value **T, code func(*T)) {
	isThere := *value != nil
	if c.flag(&isThere); !isThere {
		return
	}
	if c.unpacks {
		*value = new(T)
	}
	code(*value)
}
