package testkit

import (
	"strings"

	"semel/orders"
)

// Details returns a buyer in Rome.
func Details() orders.Details {
	return orders.Details{
		Customer:        orders.Customer{Name: "Test Buyer", Email: "buyer@example.com"},
		ShippingAddress: orders.Address{Line1: "Via Roma 1", PostalCode: "00184", City: "Roma", Province: "RM", Country: "IT"},
	}
}

// Draft asks for a quantity of one variant.
func Draft(sku string, quantity int64) orders.Draft {
	return orders.Draft{Details: Details(), Items: []orders.Item{{SKU: sku, Quantity: quantity}}}
}

// Product has one variant, at 22% VAT. Its slug is the SKU in lower case.
func Product(sku string, price, stock int64) orders.ProductEdit {
	return orders.ProductEdit{
		Slug: strings.ToLower(sku), Name: "Product " + sku, VATRate: 22_00,
		Variants: []orders.VariantEdit{{SKU: sku, Price: orders.To(price), Stock: orders.To(&stock)}},
	}
}

// Webhook is a destination with the default settings.
func Webhook(url string) orders.DestinationEdit {
	return orders.DestinationEdit{Name: orders.To("ERP"), Kind: orders.To(orders.Webhook), URL: orders.To(url)}
}
