package orderdb

import (
	"semel/orders"
	"semel/store/internal/shopdb"
	"semel/store/internal/sqlite"
)

func nextNumber(c *sqlite.Conn, series orders.Series) (int64, error) {
	// Orders get their own statement, because SQLite plans the invoices' statement again for each kind bound to it.
	last := `select max(sequence) from invoices where kind = ?1 and year = ?2`
	if series == orders.OrderSeries {
		last = `select max(number) from orders`
	}
	return shopdb.Get(c, "number", sqlite.Single[int64], `
		select max(1 + coalesce((`+last+`), 0), coalesce((select max(first) from number_jumps where series = ?1 and year = ?2), 0))`,
		series.Name, series.Year)
}

// NextNumbers returns the next number of each series in a year.
func NextNumbers(c *sqlite.Conn, year int) (numbers []orders.NextNumber, _ error) {
	for _, series := range orders.SeriesOf(year) {
		number, err := nextNumber(c, series)
		if err != nil {
			return nil, err
		}
		numbers = append(numbers, orders.NextNumber{Series: series, Number: number})
	}
	return numbers, nil
}

// SkipTo moves a series forward, and never back.
func SkipTo(c *sqlite.Conn, to orders.NextNumber) error {
	next, err := nextNumber(c, to.Series)
	if err != nil || to.Number <= next {
		return err
	}
	return c.Exec(`insert into number_jumps (series, year, first) values (?, ?, ?)`, to.Name, to.Year, to.Number)
}

// MoveNumbers moves series past the numbers that were handed out after the backup.
func MoveNumbers(targets []orders.NextNumber) shopdb.Change[struct{}] {
	return func(tx *shopdb.Tx) (done struct{}, _ error) {
		for _, to := range targets {
			next, err := nextNumber(tx.Conn, to.Series)
			if err != nil {
				return done, err
			}
			current := orders.NextNumber{Series: to.Series, Number: next}
			if err := current.CheckMove(to.Number); err != nil {
				return done, err
			}
			if err := SkipTo(tx.Conn, to); err != nil {
				return done, err
			}
		}
		return done, nil
	}
}
