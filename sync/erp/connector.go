package erp

import (
	"context"
	"fmt"
	"iter"
	"slices"
	"time"

	"semel/orders/integration"
	"semel/sync/remote"
)

// Connector is the sender and the ledger of one kind of ERP.
type Connector struct {
	open    func(Client) Books
	caller  *remote.Caller
	timeout time.Duration
}

// NewConnector returns a connector that waits up to a timeout for each of its calls.
func NewConnector(open func(Client) Books, version string, timeout time.Duration) *Connector {
	return &Connector{open: open, caller: remote.NewCaller(version), timeout: timeout}
}

func (c *Connector) books(to integration.Destination) Books {
	return c.open(Client{To: to, caller: c.caller, timeout: c.timeout})
}

// Inspect tests the connection, and reports which of the SKUs the ERP lacks. It changes nothing in the ERP.
func (c *Connector) Inspect(ctx context.Context, to integration.Destination, skus []string) integration.Inspection {
	inspection, err := inspect(ctx, c.books(to), to.ERP, skus)
	if err != nil {
		return integration.Inspection{Failure: remote.ResultOf(err)}
	}
	return inspection
}

func inspect(ctx context.Context, books Books, settings integration.ERPSettings, skus []string) (integration.Inspection, error) {
	terms, err := books.Terms(ctx)
	if err != nil {
		return integration.Inspection{}, err
	}
	// This search only proves that the user may read sales orders.
	if _, err := books.Sales(ctx, integration.SaleReferencePrefix); err != nil {
		return integration.Inspection{}, err
	}
	products, err := productsBySKU(ctx, books, settings, skus)
	if err != nil {
		return integration.Inspection{}, err
	}
	unknown := slices.DeleteFunc(slices.Clone(skus), func(sku string) bool { return len(products[sku]) > 0 })
	return integration.Inspection{ERPTerms: terms, UnknownSKUs: unknown}, nil
}

func productsBySKU(ctx context.Context, books Books, settings integration.ERPSettings, skus []string) (map[string][]Product, error) {
	codes := make([]string, len(skus))
	for i, sku := range skus {
		codes[i] = settings.CodeOf(sku)
	}
	products, err := books.Products(ctx, codes)
	if err != nil {
		return nil, err
	}
	byCode, bySKU := map[string][]Product{}, map[string][]Product{}
	for _, product := range products {
		byCode[product.Code] = append(byCode[product.Code], product)
	}
	for i, sku := range skus {
		bySKU[sku] = byCode[codes[i]]
	}
	return bySKU, nil
}

// Documents lists the sales orders that are not cancelled.
// It ignores the start time, as an earlier destination may have made some of them.
func (c *Connector) Documents(ctx context.Context, to integration.Destination, _ time.Time) iter.Seq2[integration.Document, error] {
	return func(yield func(integration.Document, error) bool) {
		books := c.books(to)
		var lastID int64
		for {
			page, err := books.Page(ctx, lastID)
			if err != nil {
				yield(integration.Document{}, err)
				return
			}
			if len(page) == 0 {
				return
			}
			for _, salesOrder := range page {
				lastID = salesOrder.ID
				if salesOrder.Stage != Cancelled && !yield(salesOrder.document(), nil) {
					return
				}
			}
		}
	}
}

func (s SalesOrder) document() integration.Document {
	orderID := integration.OrderIDOfSale(s.Reference)
	return integration.Document{Reference: remote.Excerpt(orderID), Name: s.name(), Total: s.Total}
}

func (s SalesOrder) name() string {
	if s.Number == "" {
		return fmt.Sprintf("(%d)", s.ID)
	}
	return remote.Excerpt(s.Number)
}
