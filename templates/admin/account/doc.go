// Package account holds the pages of the admin's section for signing in, and users.
package account
