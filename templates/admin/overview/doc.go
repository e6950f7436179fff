// Package overview holds the pages of the admin's section for the first page.
package overview
