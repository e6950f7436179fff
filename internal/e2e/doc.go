// Package e2e tests Semel from outside: in a real browser, and on the built program.
package e2e
