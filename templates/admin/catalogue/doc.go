// Package catalogue holds the pages of the admin's section for products, stock, categories, coupons and imports.
package catalogue
