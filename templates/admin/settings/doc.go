// Package settings holds the pages of the admin's section for the shop's settings and backups.
package settings
