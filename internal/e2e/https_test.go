package e2e

import (
	"context"
	"crypto/tls"
	"crypto/x509"
	"encoding/pem"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	. "semel/internal/testkit"
)

// pebble is a real certificate authority, whose name server says that every name is this machine.
type pebble struct {
	directory, management, certificateFile string
	client                                 *http.Client
}

func startPebble(t *testing.T, tlsPort, httpPort string) pebble {
	t.Helper()
	program, folder := Tool(t, "pebble-*/pebble"), t.TempDir()
	// Pebble's own site borrows the certificate of Go's test server.
	lender := httptest.NewTLSServer(nil)
	t.Cleanup(lender.Close)
	p := pebble{directory: FreeAddress(t), management: FreeAddress(t), certificateFile: folder + "/cert.pem", client: lender.Client()}
	key := Must(x509.MarshalPKCS8PrivateKey(lender.TLS.Certificates[0].PrivateKey))
	const config = `{"pebble": {"listenAddress": %q, "managementListenAddress": %q,
		"certificate": "cert.pem", "privateKey": "key.pem", "tlsPort": %s, "httpPort": %s}}`
	for name, content := range map[string][]byte{
		"cert.pem":    pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: lender.Certificate().Raw}),
		"key.pem":     pem.EncodeToMemory(&pem.Block{Type: "PRIVATE KEY", Bytes: key}),
		"pebble.json": fmt.Appendf(nil, config, p.directory, p.management, tlsPort, httpPort),
	} {
		OK(t, os.WriteFile(filepath.Join(folder, name), content, 0o600))
	}
	names := FreeAddress(t)
	StartServer(t, names, exec.CommandContext(t.Context(), program+"-challtestsrv",
		"-dnsserver", names, "-management", FreeAddress(t), "-defaultIPv6", "", "-doh", "", "-http01", "", "-https01", "", "-tlsalpn01", ""))
	cmd := exec.CommandContext(t.Context(), program, "-config", "pebble.json", "-dnsserver", names)
	cmd.Dir = folder
	cmd.Env = []string{"PEBBLE_VA_NOSLEEP=1", "PEBBLE_WFE_NONCEREJECT=0"}
	StartServer(t, p.directory, cmd)
	return p
}

func fetch(t *testing.T, client *http.Client, url string) (*http.Response, []byte) {
	t.Helper()
	response := Must(client.Do(Must(http.NewRequestWithContext(t.Context(), http.MethodGet, url, nil))))
	defer response.Body.Close()
	return response, Must(io.ReadAll(response.Body))
}

func TestADomainGetsItsCertificateAndKeepsIt(t *testing.T) {
	t.Parallel()
	const domain = "shop.example.test"
	folder, secure, plain := t.TempDir(), FreeAddress(t), FreeAddress(t)
	port := func(address string) string { return strings.TrimPrefix(address, "127.0.0.1:") }
	ca := startPebble(t, port(secure), port(plain))
	serve := func(directory string) process {
		return start(t, "serve", "--data", folder, "--domain", domain, "--listen", secure, "--listen-http", plain,
			"--acme-url", directory, "SSL_CERT_FILE="+ca.certificateFile)
	}
	shop := serve("https://" + ca.directory + "/dir")

	_, root := fetch(t, ca.client, "https://"+ca.management+"/roots/0") //nolint:bodyclose // It is closed.
	roots := x509.NewCertPool()
	roots.AppendCertsFromPEM(root)
	browser := &http.Client{Timeout: Patience, Transport: &http.Transport{
		TLSClientConfig: &tls.Config{RootCAs: roots, MinVersion: tls.VersionTLS12}, DisableKeepAlives: true,
		DialContext: func(ctx context.Context, network, address string) (net.Conn, error) {
			return new(net.Dialer).DialContext(ctx, network, strings.Replace(address, domain, "127.0.0.1", 1))
		},
	}}
	visit := func() string {
		page, _ := fetch(t, browser, "http://"+plain+"/admin/sign-in?lang=it") //nolint:bodyclose // It is closed.
		Equal(t, "where plain HTTP leads", page.Request.URL.String(), "https://"+domain+":"+port(secure)+"/admin/sign-in?lang=it")
		Equal(t, "the cookie is secure", page.Cookies()[0].Secure, true)
		Equal(t, "HSTS is on", page.Header.Get("Strict-Transport-Security") != "", true)
		return page.TLS.PeerCertificates[0].SerialNumber.String()
	}
	first := visit()
	shop.stop(os.Interrupt)
	serve("https://" + FreeAddress(t) + "/dir")
	Equal(t, "the certificate after a restart, with the authority gone", visit(), first)
}
