package server

import (
	"crypto/tls"
	"net"
	"net/http"
	"sync"
	"sync/atomic"
	"time"
)

// maxConnections bounds memory: while its head arrives, each may take 40 KiB.
const maxConnections = 2048

// connections are some that share a limit.
type connections struct {
	limit int

	mutex sync.Mutex
	open  map[*connection]struct{}
}

func newConnections(limit int) *connections {
	return &connections{limit: limit, open: map[*connection]struct{}{}}
}

// connection is one that counts against the limit.
type connection struct {
	net.Conn

	among        *connections
	waitingSince atomic.Int64 // for a request's head; 0 while it has a request
}

// admit makes room by closing the connection that has waited longest for a request, so that idle and slow ones lock nobody out.
// It returns nil if all have a request under way.
func (all *connections) admit(conn net.Conn) *connection {
	all.mutex.Lock()
	defer all.mutex.Unlock()
	if len(all.open) >= all.limit {
		oldest := all.longestWaiting()
		if oldest == nil {
			return nil
		}
		delete(all.open, oldest)
		_ = oldest.Conn.Close() // It may have closed by itself.
	}
	admitted := &connection{Conn: conn, among: all}
	admitted.waitingSince.Store(time.Now().UnixNano())
	all.open[admitted] = struct{}{}
	return admitted
}

func (all *connections) longestWaiting() (oldest *connection) {
	var earliest int64
	for c := range all.open {
		if since := c.waitingSince.Load(); since != 0 && (oldest == nil || since < earliest) {
			oldest = c
			earliest = since
		}
	}
	return oldest
}

// leave gives up the connection's place.
func (c *connection) leave() {
	c.among.mutex.Lock()
	defer c.among.mutex.Unlock()
	delete(c.among.open, c)
}

func (c *connection) Close() error {
	c.leave()
	return c.Conn.Close()
}

// limitedListener closes a connection for which there is no room. Left in the operating system's queue, it would hang.
type limitedListener struct {
	net.Listener

	open *connections
}

func (l *limitedListener) Accept() (net.Conn, error) {
	for {
		conn, err := l.Listener.Accept()
		if err != nil {
			return nil, err
		}
		if admitted := l.open.admit(conn); admitted != nil {
			return admitted, nil
		}
		_ = conn.Close() // Nothing was written.
	}
}

// noteState tells each layer of a connection whether the HTTP server is waiting for a request on it.
func noteState(conn net.Conn, state http.ConnState) {
	isWaiting := state == http.StateNew || state == http.StateIdle
	switch c := conn.(type) {
	case secureHeadConn:
		noteState(c.headConn, state)
	case *headConn:
		c.reset(isWaiting)
		noteState(c.socket, state)
	case *tls.Conn:
		noteState(c.NetConn(), state)
	case *connection:
		var since int64
		if isWaiting {
			since = time.Now().UnixNano()
		}
		c.waitingSince.Store(since)
	}
}
