package server

import (
	"bufio"
	"crypto/tls"
	"errors"
	"fmt"
	"io"
	"log/slog"
	"net"
	"net/http"
	"net/http/httptest"
	"os"
	"strings"
	"testing"
	"time"

	. "semel/internal/testkit"
)

// site serves a handler as the shop is served, with room for some connections.
func site(t *testing.T, room int, config *tls.Config, handler http.HandlerFunc) (address string, all *connections) {
	t.Helper()
	t.Parallel()
	s := &Server{connections: newConnections(room)}
	listener := Must(s.listen(t.Context(), "127.0.0.1:0", ""))
	if config != nil {
		listener = newSecureListener(t.Context(), listener, config)
	}
	wait := Background(func() error { return serve(t.Context(), listener, handler, slog.New(slog.DiscardHandler)) })
	t.Cleanup(func() { OK(t, wait()) })
	return listener.Addr().String(), s.connections
}

func dial(t *testing.T, address string) net.Conn {
	t.Helper()
	conn := Must(new(net.Dialer).DialContext(t.Context(), "tcp", address))
	OK(t, conn.SetDeadline(time.Now().Add(Patience)))
	t.Cleanup(func() { _ = conn.Close() })
	return conn
}

func isClosed(conn net.Conn) bool {
	_, err := conn.Read(make([]byte, 1))
	return err != nil && !errors.Is(err, os.ErrDeadlineExceeded)
}

func statusLine(conn net.Conn) string {
	return strings.TrimSpace(Must(bufio.NewReader(conn).ReadString('\n')))
}

const request = "GET / HTTP/1.1\r\nHost: shop\r\n\r\n"

func TestAtTheLimitTheLongestWaitingConnectionMakesRoom(t *testing.T) {
	arrived, proceed := make(chan struct{}), make(chan struct{})
	address, all := site(t, 2, nil, func(http.ResponseWriter, *http.Request) {
		arrived <- struct{}{}
		<-proceed
	})
	first, second, third := dial(t, address), dial(t, address), dial(t, address)
	Equal(t, "the first is closed", isClosed(first), true)
	for _, conn := range []net.Conn{second, third} {
		Must(io.WriteString(conn, request))
		<-arrived
	}
	Equal(t, "a further one is closed while all are busy", isClosed(dial(t, address)), true)
	close(proceed)
	for _, conn := range []net.Conn{second, third} {
		Equal(t, "a busy one's answer", statusLine(conn), "HTTP/1.1 200 OK")
		OK(t, conn.Close())
	}
	Await(t, "their places are free", func() bool {
		all.mutex.Lock()
		defer all.mutex.Unlock()
		return len(all.open) == 0
	})
}

func TestALongHeadTakesThePlaceOfOneThatStalls(t *testing.T) {
	address, _ := site(t, maxConnections, nil, func(http.ResponseWriter, *http.Request) {})
	long := "GET / HTTP/1.1\r\nHost: shop\r\nCookie: " + strings.Repeat("a", 30<<10)
	finished := dial(t, address)
	Must(io.WriteString(finished, long+"\r\n\r\n"))
	Equal(t, "a long head", statusLine(finished), "HTTP/1.1 200 OK")

	closed := make(chan bool, maxLongHeads+1)
	for range cap(closed) {
		conn := dial(t, address)
		Must(io.WriteString(conn, long))
		go func() { closed <- isClosed(conn) }()
	}
	Equal(t, "one is closed", <-closed, true)
	Must(io.WriteString(finished, long+"\r\n\r\n"))
	Equal(t, "the next long head on a connection that was idle", statusLine(finished), "HTTP/1.1 200 OK")
}

func TestTLSKeepsBothProtocolsAndTheLimitOnHeaders(t *testing.T) {
	issuer := httptest.NewUnstartedServer(nil) // Only its certificate and its client are used.
	issuer.EnableHTTP2 = true
	issuer.StartTLS()
	issuer.Close()
	config := &tls.Config{Certificates: issuer.TLS.Certificates, NextProtos: []string{"h2", "http/1.1"}}
	address, _ := site(t, 2, config, func(w http.ResponseWriter, r *http.Request) {
		fmt.Fprint(w, r.ProtoMajor, " ", r.TLS != nil) //nolint:gosec // Neither is text.
	})

	silent := dial(t, address) // Its handshake never comes, and holds up no other.
	transport, _ := issuer.Client().Transport.(*http.Transport)
	defer transport.CloseIdleConnections()
	response, err := transport.RoundTrip(Must(http.NewRequestWithContext(t.Context(), http.MethodGet, "https://"+address, nil)))
	OK(t, err)
	defer response.Body.Close()
	Equal(t, "over HTTP/2", string(Must(io.ReadAll(response.Body))), "2 true")

	conn := tls.Client(dial(t, address), &tls.Config{RootCAs: transport.TLSClientConfig.RootCAs, ServerName: "127.0.0.1"})
	Must(io.WriteString(conn, request))
	answer, err := http.ReadResponse(bufio.NewReader(conn), nil)
	OK(t, err)
	defer answer.Body.Close()
	Equal(t, "over HTTP/1", string(Must(io.ReadAll(answer.Body))), "1 true")
	Must(io.WriteString(conn, "GET / HTTP/1.1\r\n"+strings.Repeat("a:\r\n", 200)))
	Equal(t, "too many headers", statusLine(conn), "HTTP/1.1 431 Request Header Fields Too Large")
	Equal(t, "the silent one has made room", isClosed(silent), true)
}

func TestFailedConnectionsCannotFillTheLog(t *testing.T) {
	t.Parallel()
	var log strings.Builder
	errorLog := newSite(nil, slog.New(slog.NewTextHandler(&log, nil))).ErrorLog
	for range 1000 {
		errorLog.Print("handshake error from 192.0.2.1:1234")
	}
	Equal(t, "lines", strings.Count(log.String(), "handshake error from …"), 10)
}
