// Package e2e tests the promise from outside: in a real browser, and on the built program.
package e2e
