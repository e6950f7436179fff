package shopifytest

import (
	"encoding/json"
	"fmt"
	"maps"
	"net/http"
	"path"
	"slices"
	"strconv"
	"strings"

	"semel/internal/practiceshop"
)

type (
	call struct {
		Query     string
		Variables struct {
			ID          string
			After       string
			Tracking    tracking
			Fulfillment struct {
				TrackingInfo                tracking
				LineItemsByFulfillmentOrder []struct {
					FulfillmentOrderID        string
					FulfillmentOrderLineItems []struct {
						ID       string
						Quantity int64
					}
				}
			}
		}
	}
	tracking struct{ Number string }
)

// workOffset keeps the ids of a fulfilment order's lines apart from those of the order's own.
const workOffset = 1 << 60

func numberOf(globalID string) uint64 {
	number, _ := strconv.ParseUint(path.Base(globalID), 10, 64)
	return number
}

// serveGraphQL parses no document. It knows each of Semel's by a word.
func serveGraphQL(b *practiceshop.Books, w http.ResponseWriter, r *http.Request) {
	var c call
	_ = json.NewDecoder(r.Body).Decode(&c)
	var data object
	switch has := func(word string) bool { return strings.Contains(c.Query, word) }; {
	case has("accessScopes"):
		scopes := []object{{"handle": "read_orders"}}
		if !b.Faults.IsReadOnly {
			scopes = append(scopes, object{"handle": "write_merchant_managed_fulfillment_orders"})
		}
		data = object{"shop": object{"currencyCode": "EUR"}, "currentAppInstallation": object{"accessScopes": scopes}}
	case has("localizedFields"):
		data = object{"order": object{"localizedFields": object{"nodes": []object{}}}}
	case b.Faults.IsReadOnly:
		practiceshop.Answer(w, http.StatusOK,
			object{"errors": []object{{"message": "Access denied", "extensions": object{"code": "ACCESS_DENIED"}}}})
		return
	case has("fulfillmentOrders"):
		work := object{"id": fmt.Sprint("gid://shopify/FulfillmentOrder/", numberOf(c.Variables.ID))}
		data = object{"order": object{"fulfillmentOrders": object{"nodes": []object{work}}}}
	case has("fulfillmentOrder("):
		data = openLines(b.Orders[numberOf(c.Variables.ID)], numberOf(c.Variables.After))
	case has("fulfillmentCreate"):
		data = create(b, c)
	case has("fulfillmentTrackingInfoUpdate"):
		data = track(b, c)
	}
	practiceshop.Answer(w, http.StatusOK, object{"data": data})
}

// openLines is a page of what is left to send. Its cursor is the id of its last line.
func openLines(order practiceshop.Order, after uint64) object {
	const pageLength = 250
	left := order.UnitsLeft()
	ids := slices.DeleteFunc(slices.Sorted(maps.Keys(left)), func(id uint64) bool { return id <= after })
	page := object{"hasNextPage": len(ids) > pageLength}
	var lines []object
	for _, id := range ids[:min(len(ids), pageLength)] {
		lines = append(lines, object{
			"id": fmt.Sprint("gid://shopify/FulfillmentOrderLineItem/", id+workOffset), "remainingQuantity": left[id],
			"lineItem": object{"id": fmt.Sprint("gid://shopify/LineItem/", id)},
		})
		page["endCursor"] = fmt.Sprint(id)
	}
	return object{"fulfillmentOrder": object{"lineItems": object{"nodes": lines, "pageInfo": page}}}
}

func result(errors ...object) object { return object{"result": object{"userErrors": errors}} }

// create has no idempotency key: a part that is sent twice is shipped twice, if that much is left.
func create(b *practiceshop.Books, c call) object {
	given := c.Variables.Fulfillment
	work := given.LineItemsByFulfillmentOrder[0]
	order, units := b.Orders[numberOf(work.FulfillmentOrderID)], map[uint64]int64{}
	for _, line := range work.FulfillmentOrderLineItems {
		id := numberOf(line.ID) - workOffset
		if units[id] = line.Quantity; line.Quantity > order.UnitsLeft()[id] {
			return result(object{"message": "Invalid fulfillment order line item quantity requested."})
		}
	}
	b.Ship(&order, units, given.TrackingInfo.Number)
	b.Save(order)
	b.Written()
	return result()
}

func track(b *practiceshop.Books, c call) object {
	for _, order := range b.Orders {
		if i := slices.IndexFunc(order.Parcels, func(p practiceshop.Parcel) bool { return p.ID == numberOf(c.Variables.ID) }); i >= 0 {
			order.Parcels = slices.Clone(order.Parcels)
			order.Parcels[i].Code = c.Variables.Tracking.Number
			b.Mails++
			b.Save(order)
			b.Written()
			return result()
		}
	}
	return result(object{"message": "Fulfillment does not exist."})
}
