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
	open    func(Wire) Books
	caller  *remote.Caller
	timeout time.Duration
}

// NewConnector returns a connector that waits up to a timeout for each of its calls.
func NewConnector(open func(Wire) Books, version string, timeout time.Duration) *Connector {
	return &Connector{open: open, caller: remote.NewCaller(version), timeout: timeout}
}

func (c *Connector) books(to integration.Destination) Books {
	return c.open(Wire{To: to, caller: c.caller, timeout: c.timeout})
}

// Inspect tests the connection, and looks for some SKUs. It changes nothing in the ERP.
func (c *Connector) Inspect(ctx context.Context, to integration.Destination, skus []string) (inspection integration.Inspection) {
	books := c.books(to)
	var products map[string][]Product
	var err error
	if inspection.ERPTerms, err = books.Terms(ctx); err == nil {
		_, err = books.Sales(ctx, integration.SaleReferencePrefix)
	}
	if err == nil {
		products, err = productsBySKU(ctx, books, to.ERP, skus)
	}
	if err != nil {
		return integration.Inspection{Failure: remote.ResultOf(err)}
	}
	inspection.UnknownSKUs = slices.DeleteFunc(slices.Clone(skus), func(sku string) bool { return len(products[sku]) > 0 })
	return inspection
}

func productsBySKU(ctx context.Context, books Books, settings integration.ERPSettings, skus []string) (map[string][]Product, error) {
	codes := make([]string, len(skus))
	for i, sku := range skus {
		codes[i] = settings.CodeOf(sku)
	}
	products, err := books.Products(ctx, codes)
	byCode, bySKU := map[string][]Product{}, map[string][]Product{}
	for _, product := range products {
		byCode[product.Code] = append(byCode[product.Code], product)
	}
	for i, sku := range skus {
		bySKU[sku] = byCode[codes[i]]
	}
	return bySKU, err
}

// Documents lists the sales that stand. It takes no notice of the time: an earlier destination may have made some.
func (c *Connector) Documents(ctx context.Context, to integration.Destination, _ time.Time) iter.Seq2[integration.Document, error] {
	return func(yield func(integration.Document, error) bool) {
		books := c.books(to)
		for after := int64(0); ; {
			sales, err := books.Page(ctx, after)
			if err != nil {
				yield(integration.Document{}, err)
			}
			if err != nil || len(sales) == 0 {
				return
			}
			for _, sale := range sales {
				document := integration.Document{Reference: remote.Excerpt(integration.OrderIDOfSale(sale.Reference)), Name: sale.name(), Total: sale.Total}
				after = sale.ID
				if sale.Stage != Cancelled && !yield(document, nil) {
					return
				}
			}
		}
	}
}

func (s SalesOrder) name() string {
	if s.Number == "" {
		return fmt.Sprintf("(%d)", s.ID)
	}
	return remote.Excerpt(s.Number)
}
