package server

import (
	"context"
	"crypto/tls"
	"net"
	"time"
)

// secureListener hands out connections only after their TLS handshakes, when [headListener] can tell which protocol they speak.
// Each handshake has a goroutine of its own, so that a slow one holds up no other.
type secureListener struct {
	net.Listener

	config *tls.Config
	ready  chan accepted
	closed <-chan struct{}
	stop   context.CancelFunc
}

type accepted struct {
	conn net.Conn
	err  error
}

func newSecureListener(ctx context.Context, plain net.Listener, config *tls.Config) *secureListener {
	ctx, stop := context.WithCancel(context.WithoutCancel(ctx))
	l := &secureListener{Listener: plain, config: config, ready: make(chan accepted), closed: ctx.Done(), stop: stop}
	go l.acceptAll(ctx)
	return l
}

func (l *secureListener) acceptAll(ctx context.Context) {
	for ctx.Err() == nil {
		conn, err := l.Listener.Accept()
		if err == nil {
			go l.shakeHands(ctx, tls.Server(conn, l.config))
			continue
		}
		select {
		case l.ready <- accepted{err: err}: // The HTTP server decides whether to pause or to end.
		case <-l.closed:
		}
	}
}

func (l *secureListener) shakeHands(ctx context.Context, conn *tls.Conn) {
	// The connection remembers a failure, which the HTTP server then meets and logs.
	_ = conn.SetDeadline(time.Now().Add(headerTimeout))
	_ = conn.HandshakeContext(ctx)
	_ = conn.SetDeadline(time.Time{})
	select {
	case l.ready <- accepted{conn: conn}:
	case <-l.closed:
		_ = conn.Close()
	}
}

func (l *secureListener) Accept() (net.Conn, error) {
	select {
	case next := <-l.ready:
		return next.conn, next.err
	case <-l.closed:
		return nil, net.ErrClosed
	}
}

func (l *secureListener) Close() error {
	l.stop()
	return l.Listener.Close()
}
