package shopify

import (
	"context"
	"maps"
	"path"

	"semel/orders/channel"
	"semel/orders/integration"
)

// work is some units of one of Shopify's fulfilment orders, which say what a location has to send.
type (
	work struct {
		ID    string     `json:"fulfillmentOrderId"`
		Lines []workLine `json:"fulfillmentOrderLineItems"`
	}
	workLine struct {
		ID       string `json:"id"`
		Quantity int64  `json:"quantity"`
	}
)

// Shopify refuses a query that could cost over 1,000 points, which is about as many records. So lines are asked for apart.
const (
	listOpenWork = `query Work($id: ID!) { order(id: $id) {
		fulfillmentOrders(first: 250, query: "status:open OR status:in_progress") { nodes { id } } } }`
	listOpenLines = `query Lines($id: ID!, $after: String) { fulfillmentOrder(id: $id) { lineItems(first: 250, after: $after) {
		nodes { id remainingQuantity lineItem { id } } pageInfo { hasNextPage endCursor } } } }`
)

type node struct {
	ID string `json:"id"`
}

// openLine is what a fulfilment order has left of one of the order's lines.
type openLine struct {
	ID   string `json:"id"`
	Left int64  `json:"remainingQuantity"`
	Line node   `json:"lineItem"`
}

// workFor finds all of some units among what is left to send.
func (a *Adapter) workFor(ctx context.Context, c channel.Channel, orderRef string, units map[string]int64) (works []work, _ error) {
	open, err := a.openWork(ctx, c, orderRef)
	if err != nil {
		return nil, err
	}
	for _, candidate := range open {
		lines, err := a.openLines(ctx, c, candidate.ID)
		if err != nil {
			return nil, err
		}
		taken := work{ID: candidate.ID}
		for _, line := range lines {
			ref := path.Base(line.Line.ID)
			if quantity := min(units[ref], line.Left); quantity > 0 {
				units[ref] -= quantity
				taken.Lines = append(taken.Lines, workLine{line.ID, quantity})
			}
		}
		if len(taken.Lines) > 0 {
			works = append(works, taken)
		}
	}
	maps.DeleteFunc(units, func(_ string, left int64) bool { return left == 0 })
	if len(units) > 0 {
		return nil, integration.Obstacle{Kind: integration.ShopRefused, Subject: "not all of these goods are open for fulfilment"}
	}
	return works, nil
}

func (a *Adapter) openWork(ctx context.Context, c channel.Channel, orderRef string) ([]node, error) {
	var answer struct {
		Order struct {
			Work struct {
				Nodes []node `json:"nodes"`
			} `json:"fulfillmentOrders"`
		} `json:"order"`
	}
	err := a.graphQL(ctx, c, listOpenWork, variables{"id": globalID("Order", orderRef)}, &answer)
	return answer.Order.Work.Nodes, err
}

func (a *Adapter) openLines(ctx context.Context, c channel.Channel, workID string) (lines []openLine, _ error) {
	values := variables{"id": workID}
	for {
		var answer struct {
			Work struct {
				Lines struct {
					Nodes []openLine `json:"nodes"`
					Page  struct {
						HasNext bool   `json:"hasNextPage"`
						End     string `json:"endCursor"`
					} `json:"pageInfo"`
				} `json:"lineItems"`
			} `json:"fulfillmentOrder"`
		}
		if err := a.graphQL(ctx, c, listOpenLines, values, &answer); err != nil {
			return nil, err
		}
		page := answer.Work.Lines
		lines = append(lines, page.Nodes...)
		if !page.Page.HasNext {
			return lines, nil
		}
		values["after"] = page.Page.End
	}
}
