package wire

import (
	"time"

	"semel/orders"
)

// Shipment is an order's goods leaving.
type Shipment struct {
	ID        string    `json:"id" format:"uuid"`
	OrderID   string    `json:"order_id" format:"uuid"`
	Carrier   *string   `json:"carrier" example:"Poste Italiane"`
	Tracking  *string   `json:"tracking"`
	CreatedAt time.Time `json:"created_at"`
}

// NewShipment converts a shipment.
func NewShipment(s orders.Shipment) Shipment {
	return Shipment{ID: s.ID, OrderID: s.OrderID, Carrier: orNull(s.Carrier), Tracking: orNull(s.Tracking), CreatedAt: s.CreatedAt}
}

// ShipmentInput ships an order.
type ShipmentInput struct {
	VersionInput

	Carrier  string `json:"carrier,omitempty" maxLength:"200" example:"Poste Italiane"`
	Tracking string `json:"tracking,omitempty" maxLength:"255" doc:"The buyer sees it on the order's page."`
}

// Action checks the input and converts it.
func (in ShipmentInput) Action() (orders.Action, error) {
	action := orders.Ship{Carrier: in.Carrier, Tracking: in.Tracking}
	return in.Guard(action), action.Check().Err()
}
