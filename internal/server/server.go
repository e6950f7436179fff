// Package server wires a running shop: the store, the HTTP server and the workers.
package server

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"log/slog"
	"net"
	"net/http"
	"time"

	"github.com/labstack/echo/v4"
	"golang.org/x/sync/errgroup"

	"semel/orders"
	"semel/store"
	"semel/sync/cashier"
	"semel/sync/outbox"
	"semel/sync/photos"
	"semel/sync/reconcile"
	"semel/templates"
	"semel/web"
	"semel/web/admin"
)

const (
	// The timeouts leave room for a poor mobile link, and free what a dead one holds.
	headerTimeout  = 10 * time.Second
	requestTimeout = time.Minute
	idleTimeout    = 2 * time.Minute
	maxHeaderBytes = 64 << 10

	// drainTimeout cuts off callers that stall a shutdown. Their keys make a retry safe.
	drainTimeout = 10 * time.Second
)

// Config says which shop to run, and how.
type Config struct {
	Folder   string
	Listen   string
	Version  string
	Store    store.Options // its Log is the whole server's, and must be set
	Schedule orders.Schedule
	Banner   templates.Banner

	StripeURL string // empty is Stripe's own
}

// Server is a shop that is open and holds its address, but answers only once it runs.
type Server struct {
	URL    string
	Store  *store.Store
	Routes *echo.Echo

	config   Config
	listener net.Listener
	partners Partners
	cashier  *cashier.Cashier
}

// Open claims the shop's folder and then its address.
func Open(ctx context.Context, config Config) (*Server, error) {
	config.Store.Serving = true
	db, err := store.Open(ctx, config.Folder, config.Store)
	if err != nil {
		return nil, err
	}
	listener, err := new(net.ListenConfig).Listen(ctx, "tcp", config.Listen)
	if err != nil {
		return nil, errors.Join(fmt.Errorf("%w; choose another address with --listen", err), db.Close())
	}
	url := urlOf(listener.Addr())
	if err := db.NoteAddress(ctx, url); err != nil {
		return nil, errors.Join(err, listener.Close(), db.Close())
	}
	partners := NewPartners(config.Version, config.Schedule.Timeout, config.StripeURL)
	till := cashier.New(db, partners.stripe)
	return &Server{
		URL: url, Store: db, config: config, listener: listener, partners: partners, cashier: till,
		Routes: web.New(web.Options{Store: db, Log: config.Store.Log, Version: config.Version, Banner: config.Banner, Inspect: partners.inspect, Cashier: till}),
	}, nil
}

// urlOf returns an address that a browser can open, also for a server that listens on every interface.
func urlOf(address net.Addr) string {
	if tcp, ok := address.(*net.TCPAddr); ok && tcp.IP.IsUnspecified() {
		return fmt.Sprintf("http://localhost:%d", tcp.Port)
	}
	return "http://" + address.String()
}

// SetUpLink returns a new link at which the first user is made, or "" if somebody can sign in.
func (s *Server) SetUpLink(ctx context.Context) (string, error) {
	token := rand.Text()
	if offered, err := store.Apply(ctx, s.Store, store.OfferSetUp(token)); err != nil || !offered {
		return "", err
	}
	return admin.SetUpLink(s.URL, token), nil
}

// Run serves until the context ends, and then finishes the requests and delivery attempts under way.
func (s *Server) Run(ctx context.Context) error {
	log := s.config.Store.Log
	site := &http.Server{
		Handler: s.Routes, ErrorLog: slog.NewLogLogger(log.Handler(), slog.LevelWarn), MaxHeaderBytes: maxHeaderBytes,
		ReadHeaderTimeout: headerTimeout, ReadTimeout: requestTimeout, WriteTimeout: requestTimeout, IdleTimeout: idleTimeout,
	}

	group, ctx := errgroup.WithContext(ctx)
	group.Go(func() error {
		if err := site.Serve(s.listener); !errors.Is(err, http.ErrServerClosed) {
			return err
		}
		return nil
	})
	group.Go(func() error {
		outbox.New(s.Store, s.partners.senders, s.partners.Ledgers, s.config.Schedule, log).Run(ctx)
		return nil
	})
	group.Go(func() error { reconcile.New(s.Store, s.partners.Ledgers, log).Run(ctx); return nil })
	group.Go(func() error { photos.New(s.Store, s.config.Version, photos.IsPublic).Run(ctx, log); return nil })
	group.Go(func() error { s.cashier.Run(ctx, log); return nil })
	group.Go(func() error { s.Store.RunChores(ctx); return nil })
	group.Go(func() error {
		<-ctx.Done()
		log.InfoContext(ctx, "stopping; finishing what is under way")
		draining, cancel := context.WithTimeout(context.WithoutCancel(ctx), drainTimeout)
		defer cancel()
		if site.Shutdown(draining) != nil {
			return site.Close()
		}
		return nil
	})
	return group.Wait()
}

// Close gives up the address and the folder.
func (s *Server) Close() error {
	_ = s.listener.Close() // Run has closed it already, if it was called.
	return s.Store.Close()
}
