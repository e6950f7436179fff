// Package orders holds the pages of the admin's section for orders, invoices, takings and buyers' data.
package orders
