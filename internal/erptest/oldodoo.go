package erptest

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"testing"
)

// OldOdoo runs a fake of an Odoo without the JSON-2 API, and returns its URL. It tells its series, and has no other page.
func OldOdoo(t testing.TB, series string) string {
	t.Helper()
	routes := http.NewServeMux()
	routes.HandleFunc("POST /web/webclient/version_info", func(w http.ResponseWriter, _ *http.Request) {
		fmt.Fprintf(w, `{"jsonrpc": "2.0", "id": null, "result": {"server_version": "%s+e", "server_serie": %[1]q}}`, series)
	})
	server := httptest.NewServer(routes)
	t.Cleanup(server.Close)
	return server.URL
}
