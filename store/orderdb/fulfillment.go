package orderdb

import (
	"semel/orders"
	"semel/store/internal/shopdb"
	"semel/store/internal/sqlite"
	"semel/store/settingsdb"
)

// Ship notes that an order's goods have left.
func Ship(shipment orders.Shipment) shopdb.Change[orders.Event] {
	return func(tx *shopdb.Tx) (orders.Event, error) {
		return changeOrder(tx, shipment.OrderID, func(order *orders.Order) (orders.Entry, error) {
			made := shipment
			made.ID = orders.NewID()
			made.CreatedAt = tx.Now
			if order.Erasure == orders.ErasureDone {
				made.Tracking = "" // It leads to the buyer's door, and nothing would erase it later.
			}
			if err := order.Ship(made); err != nil {
				return orders.Entry{}, err
			}
			return orders.Entry{Type: orders.OrderShipped},
				tx.Exec(`insert into shipments (order_number, id, carrier, tracking, created_at) values (?, ?, ?, ?, ?)`,
					order.Number, made.ID, made.Carrier, made.Tracking, sqlite.Millis(tx.Now))
		})
	}
}

func getShipment(c *sqlite.Conn, order *orders.Order) (*orders.Shipment, error) {
	shipment, err := shopdb.Get(c, "shipment", func(s *orders.Shipment) []any {
		return []any{&s.ID, &s.Carrier, &s.Tracking, sqlite.Time(&s.CreatedAt)}
	},
		`select id, carrier, tracking, created_at from shipments where order_number = ?`, order.Number)
	shipment.OrderID = order.ID
	return &shipment, err
}

// MarkDelivered notes that an order's goods have arrived.
func MarkDelivered(orderID string) shopdb.Change[orders.Event] {
	return func(tx *shopdb.Tx) (orders.Event, error) {
		return changeOrder(tx, orderID, func(order *orders.Order) (orders.Entry, error) {
			return orders.Entry{Type: orders.OrderDelivered}, order.MarkDelivered()
		})
	}
}

// CancelOrder ends an order, and returns its stock and its coupon.
func CancelOrder(orderID string) shopdb.Change[orders.Event] {
	return func(tx *shopdb.Tx) (orders.Event, error) {
		return changeOrder(tx, orderID, func(order *orders.Order) (orders.Entry, error) {
			if err := order.Cancel(); err != nil {
				return orders.Entry{}, err
			}
			if err := countUse(tx, order, -1); err != nil {
				return orders.Entry{}, err
			}
			return orders.Entry{Type: orders.OrderCancelled}, returnStock(tx, order.Number)
		})
	}
}

// CorrectOrder mends whom an order is for. If nothing differs, the event holds only the order.
func CorrectOrder(orderID string, correction orders.Correction) shopdb.Change[orders.Event] {
	return func(tx *shopdb.Tx) (orders.Event, error) {
		return changeOrder(tx, orderID, func(order *orders.Order) (orders.Entry, error) {
			settings, err := settingsdb.GetSettings(tx.Conn)
			if err != nil {
				return orders.Entry{}, err
			}
			if changed, err := order.Correct(correction, settings); !changed {
				return orders.Entry{}, err
			}
			return orders.Entry{Type: orders.OrderUpdated}, nil
		})
	}
}
