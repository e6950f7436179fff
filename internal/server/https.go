package server

import (
	"context"
	"net"
	"net/http"
	"path/filepath"
	"strings"

	"golang.org/x/crypto/acme"
	"golang.org/x/crypto/acme/autocert"
)

// HTTPS says for which name the shop gets its own certificate.
type HTTPS struct {
	Domain     string // empty is plain HTTP
	ACMEURL    string
	ListenHTTP string // where plain HTTP is sent on to HTTPS; empty is nowhere
}

// enableTLS makes the server speak TLS. The certificate is fetched at the first visit, and renewed before it expires.
func (s *Server) enableTLS(ctx context.Context) (err error) {
	https := s.config.HTTPS
	manager := &autocert.Manager{
		Prompt: autocert.AcceptTOS, HostPolicy: autocert.HostWhitelist(https.Domain),
		Cache: autocert.DirCache(filepath.Join(s.config.Folder, "certificates")), Client: &acme.Client{DirectoryURL: https.ACMEURL},
	}
	s.listener = newSecureListener(ctx, s.listener, manager.TLSConfig())
	if https.ListenHTTP == "" {
		return nil
	}
	s.plainRoutes = manager.HTTPHandler(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		target := s.URL + "/" + strings.TrimPrefix(r.URL.RequestURI(), "/")
		http.Redirect(w, r, target, http.StatusMovedPermanently) //nolint:gosec // The host is the shop's own.
	}))
	s.plainListener, err = s.listen(ctx, https.ListenHTTP, "--listen-http")
	return err
}

func secureURL(domain string, address net.Addr) string {
	if _, port, _ := net.SplitHostPort(address.String()); port != "443" {
		return "https://" + net.JoinHostPort(domain, port)
	}
	return "https://" + domain
}
