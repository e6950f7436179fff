package settingsdb

import (
	"context"

	"semel/orders/catalogue"
	"semel/orders/wire"
	"semel/store/internal/shopdb"
	"semel/store/internal/sqlite"
)

func shippingColumns(m *catalogue.ShippingMethod) []any {
	return []any{sqlite.Via(m, func(stored wire.ShippingMethod) catalogue.ShippingMethod { return stored.Method(stored.Code) })}
}

// ListShippingMethods returns all shipping methods, oldest first.
func ListShippingMethods(c *sqlite.Conn) ([]catalogue.ShippingMethod, error) {
	return sqlite.All(c, shippingColumns, `select document from shipping_methods order by number`)
}

// ShippingMethods returns all shipping methods, oldest first.
func (s *Store) ShippingMethods(ctx context.Context) ([]catalogue.ShippingMethod, error) {
	return shopdb.Read(ctx, s.db, ListShippingMethods)
}

// ShippingMethodPage lists the shipping methods.
func (s *Store) ShippingMethodPage(ctx context.Context, paging shopdb.Paging) (shopdb.Page[catalogue.ShippingMethod], error) {
	return shopdb.Read(ctx, s.db, func(c *sqlite.Conn) (shopdb.Page[catalogue.ShippingMethod], error) {
		return shopdb.QueryPage(c, paging, sqlite.WithNumber(shippingColumns),
			`select number, document from shipping_methods where number < ? order by number desc limit ?`)
	})
}

// CurrentShippingMethod reads a shipping method as part of a change.
func CurrentShippingMethod(code string) shopdb.Change[catalogue.ShippingMethod] {
	return func(tx *shopdb.Tx) (catalogue.ShippingMethod, error) {
		return shopdb.Get(tx.Conn, "shipping method", shippingColumns, `select document from shipping_methods where code = ?`, code)
	}
}

// SaveShippingMethod creates or replaces a shipping method.
func SaveShippingMethod(method catalogue.ShippingMethod) shopdb.Change[shopdb.Saved[catalogue.ShippingMethod]] {
	return func(tx *shopdb.Tx) (none shopdb.Saved[catalogue.ShippingMethod], _ error) {
		document := sqlite.AsJSON(new(wire.NewShippingMethod(method)))
		replaced, err := tx.Change(`update shipping_methods set document = ? where code = ?`, document, method.Code)
		if err != nil {
			return none, err
		}
		saved := shopdb.Saved[catalogue.ShippingMethod]{Record: method, Created: replaced == 0}
		if !saved.Created {
			return saved, nil
		}
		count, err := sqlite.One(tx.Conn, sqlite.Single[int], `select count(*) from shipping_methods`)
		if err != nil {
			return none, err
		}
		if err := catalogue.CheckShippingMethodCount(count + 1); err != nil {
			return none, err
		}
		return saved, tx.Exec(`insert into shipping_methods (code, document) values (?, ?)`, method.Code, document)
	}
}

// AddShippingMethod creates a shipping method, under a code made of its name.
func AddShippingMethod(method catalogue.ShippingMethod) shopdb.Change[shopdb.Saved[catalogue.ShippingMethod]] {
	return func(tx *shopdb.Tx) (none shopdb.Saved[catalogue.ShippingMethod], _ error) {
		code, err := catalogue.FreeSlug(method.Name, sqlite.Exists(tx.Conn, `select 1 from shipping_methods where code = ?`))
		if err != nil {
			return none, err
		}
		added := method
		added.Code = code
		return SaveShippingMethod(added)(tx)
	}
}

// RemoveShippingMethod deletes a shipping method. Orders keep its name and charge.
func RemoveShippingMethod(code string) shopdb.Change[struct{}] {
	return shopdb.OnRecord("shipping method", `delete from shipping_methods where code = ?`, code)
}
