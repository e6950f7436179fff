package testkit

import (
	"bytes"
	"image/color"
	"image/png"
	"strings"

	"github.com/disintegration/imaging"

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
		Slug: strings.ToLower(sku), Name: orders.To("Product " + sku), VATRate: orders.To[orders.Rate](22_00),
		Variants: []orders.VariantEdit{{SKU: sku, Price: orders.To(price), Stock: orders.To(&stock)}},
	}
}

// Webhook is a destination with the default settings.
func Webhook(url string) orders.DestinationEdit {
	return orders.DestinationEdit{Name: orders.To("ERP"), Kind: orders.To(orders.Webhook), URL: orders.To(url)}
}

// Seller returns a business in Turin.
func Seller() orders.Seller {
	return orders.Seller{
		Name: "Esempio Srl", Email: "shop@example.com", VATID: "IT12345678903",
		Address: orders.Address{Line1: "Via Po 2", PostalCode: "10124", City: "Torino", Province: "TO", Country: "IT"},
	}
}

// IBAN is the one that Italy's banks give as an example.
const IBAN = "IT60X0542811101000000123456"

// OpenForOrders are the settings that the checkout needs, beside a shipping method.
func OpenForOrders() orders.SettingsEdit {
	return orders.SettingsEdit{Seller: orders.To(Seller()), Payments: orders.To(orders.Payments{IBAN: IBAN, AccountHolder: "Esempio Srl"})}
}

// Post goes to the whole European Union.
func Post(price int64) orders.ShippingMethod {
	return orders.ShippingMethod{Code: "post", Name: "Post", Price: price, Countries: orders.EUCountries()}
}

// PNG returns a picture of one colour.
func PNG(width, height int, colour color.Color) []byte {
	var file bytes.Buffer
	if err := png.Encode(&file, imaging.New(width, height, colour)); err != nil {
		panic(err)
	}
	return file.Bytes()
}
