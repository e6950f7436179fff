// Package orders holds the rules of an order and its life: pricing, payments,
// refunds, shipping and invoices. Neither it nor the packages beneath it know
// SQL or HTTP, and none reads the clock.
package orders
