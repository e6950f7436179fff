package store

import (
	"context"
	"iter"
	"strings"

	"semel/orders"
)

// maxSearchWords bounds the statements that a search can make.
const maxSearchWords = 6

// Orders lists the orders that pass a filter.
func (s *Store) Orders(ctx context.Context, filter orders.OrderFilter, paging Paging) (Page[orders.Order], error) {
	return read(ctx, s, func(c *conn) (Page[orders.Order], error) {
		where, err := searchConditions(c, strings.TrimSpace(filter.Search))
		if err != nil {
			return Page[orders.Order]{}, err
		}
		where.addIf(filter.Status != "", `status = ?`, filter.Status)
		where.addIf(filter.Payment != "", `payment_status = ?`, filter.Payment)
		where.addIf(filter.Fulfillment != "", `fulfillment_status = ?`, filter.Fulfillment)
		where.addIf(!filter.Period.From.IsZero(), `created_at >= ?`, millis(filter.Period.From))
		where.addIf(!filter.Period.Until.IsZero(), `created_at < ?`, millis(filter.Period.Until))

		found, err := page(c, paging, orderColumns, selectOrder+`where `+where.sql+`number < ? order by number desc limit ?`, where.args...)
		for i := 0; err == nil && i < len(found.Items); i++ {
			err = loadParts(c, &found.Items[i])
		}
		return found, err
	})
}

// EveryOrder yields those that pass a filter, from the newest.
func (s *Store) EveryOrder(ctx context.Context, filter orders.OrderFilter) iter.Seq2[orders.Order, error] {
	return every(func(paging Paging) (Page[orders.Order], error) { return s.Orders(ctx, filter, paging) })
}

// CountOrders counts those of a period.
func (s *Store) CountOrders(ctx context.Context, period orders.Period) (int64, error) {
	return read(ctx, s, func(c *conn) (int64, error) {
		return get(c, "count", single[int64], `select count(*) from orders where created_at >= ?1 and (created_at < ?2 or ?2 = 0)`, millis(period.From), millis(period.Until))
	})
}

// searchConditions takes text that names an order to mean that order. Other text is words, which must all occur.
func searchConditions(c *conn, text string) (where conditions, err error) {
	if text == "" {
		return where, nil
	}
	named, found, err := findNamedOrder(c, text)
	if found {
		where.addIf(true, `number = ?`, named.number)
		return where, err
	}
	return wordConditions(text), err
}

func wordConditions(text string) (where conditions) {
	words := strings.Fields(orders.Fold(text))
	for _, word := range words[:min(len(words), maxSearchWords)] {
		where.addIf(true, `instr(search, ?)`, word)
	}
	return where
}

// findNamedOrder finds the id of the order that a text names: by its id, its
// number, or the key or id under which one of its events left the shop.
func findNamedOrder(c *conn, text string) (numbered[string], bool, error) {
	id, _ := orders.ParseID(text)
	number, _ := orders.ParseNumber(text)
	return find(c, withNumber(single[string]), `
		select number, id from orders where number = coalesce(
			(select number from orders where id = ?1),
			(select number from orders where number = ?2),
			(select order_number from events where outward_key = ?3),
			(select order_number from events where outward_key = ?1),
			(select order_number from events where id = ?1))`, id, number, text)
}
