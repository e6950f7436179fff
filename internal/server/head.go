package server

import (
	"bytes"
	"crypto/tls"
	"net"

	"semel/web"
)

const (
	// maxHeadLines has room for the request's line and for Host, which is not among a parsed request's headers.
	maxHeadLines = web.MaxHeaders + 2
	// maxReadBytes bounds the lines that are parsed before they are counted, and those of the next request that come with this one.
	maxReadBytes = 1 << 10

	// A long head is rare, and arrives in a moment. So only a few may be on their way, and the slowest of them makes room.
	longHeadBytes = 4 << 10
	maxLongHeads  = 128
)

// headListener bounds what unfinished heads of HTTP/1 hold. The HTTP server limits only the bytes of each, and holds 32 KiB of
// tiny headers as 700 KiB for as long as their sender stalls. HTTP/2 charges for each header by itself.
type headListener struct {
	net.Listener

	longHeads *connections
}

func (l headListener) Accept() (net.Conn, error) {
	conn, err := l.Listener.Accept()
	if err != nil {
		return nil, err
	}
	secure, isSecure := conn.(*tls.Conn)
	if !isSecure {
		return &headConn{Conn: conn, socket: conn, longHeads: l.longHeads}, nil
	}
	if state := secure.ConnectionState(); !state.HandshakeComplete || state.NegotiatedProtocol == "h2" {
		return secure, nil // The HTTP server sees to both, but only on a connection of this very type.
	}
	return secureHeadConn{&headConn{Conn: secure, socket: secure.NetConn(), longHeads: l.longHeads}, secure}, nil
}

// headConn counts the lines and bytes of each request's head. [noteState] tells it where one begins and ends.
type headConn struct {
	net.Conn

	socket    net.Conn // beneath TLS, where closing cannot block
	longHeads *connections

	isInHead     bool
	lines, bytes int
	place        *connection // among the long heads
}

func (c *headConn) reset(isInHead bool) {
	if c.place != nil {
		c.place.leave()
	}
	c.place = nil
	c.isInHead = isInHead
	c.lines = 0
	c.bytes = 0
}

func (c *headConn) Read(p []byte) (int, error) {
	if c.lines > maxHeadLines {
		// The head goes on past its limit. A line without end makes the HTTP server answer 431, where an error would give 400.
		return copy(p, bytes.Repeat([]byte{'x'}, len(p))), nil
	}
	if c.bytes > longHeadBytes && c.place == nil {
		c.place = c.longHeads.admit(c.socket)
	}
	n, err := c.Conn.Read(p[:min(len(p), maxReadBytes)])
	if c.isInHead {
		c.lines += bytes.Count(p[:n], []byte{'\n'})
		c.bytes += n
	}
	return n, err
}

// secureHeadConn lets the HTTP server see that its requests came over TLS.
type secureHeadConn struct {
	*headConn

	secure *tls.Conn
}

func (c secureHeadConn) ConnectionState() tls.ConnectionState { return c.secure.ConnectionState() }
