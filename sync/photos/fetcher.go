// Package photos fetches the pictures that imported files link to, once the owner has asked for it.
package photos

import (
	"context"
	"errors"
	"fmt"
	"io"
	"log/slog"
	"net"
	"net/http"
	"net/netip"
	"net/url"
	"slices"
	"syscall"
	"time"

	"semel/internal/wait"
	"semel/orders/catalogue"
	"semel/orders/photo"
	"semel/store"
)

const (
	fetchTimeout = 30 * time.Second
	// pollInterval is how soon the server notices that photos are wanted.
	pollInterval = time.Second
	// maxHeaderBytes replaces a default of 10 MB, which as tiny headers would take many times that.
	maxHeaderBytes = 64 << 10
)

var errNotPublic = errors.New("it is not at a public address")

// reserved are the ranges that netip takes for public, although they lead into a provider's network or wrap another address.
var reserved = []string{
	"0.0.0.0/8", "100.64.0.0/10", "192.0.0.0/24", "192.0.2.0/24", "198.18.0.0/15", "198.51.100.0/24", "203.0.113.0/24", "240.0.0.0/4",
	"2001::/23", "2001:db8::/32", "2002::/16",
}

// IsPublic reports whether an address is on the public Internet. An imported file must not make the shop call its own network.
func IsPublic(address netip.Addr) bool {
	address = address.Unmap()
	within := func(prefix string) bool { return netip.MustParsePrefix(prefix).Contains(address) }
	if !address.IsGlobalUnicast() || address.IsPrivate() || slices.ContainsFunc(reserved, within) {
		return false
	}
	return address.Is4() || within("2000::/3")
}

// Fetcher fetches photos.
type Fetcher struct {
	store     *store.Store
	client    *http.Client
	userAgent string
}

// New returns a fetcher that dials only the addresses that are allowed, after a redirect too.
func New(db *store.Store, version string, allowed func(netip.Addr) bool) *Fetcher {
	// The dialler sees the address that a name has resolved to. No proxy is taken from the environment: it would dial unchecked.
	dialer := &net.Dialer{Control: func(_, address string, _ syscall.RawConn) error {
		if target, err := netip.ParseAddrPort(address); err != nil || !allowed(target.Addr()) {
			return errNotPublic
		}
		return nil
	}}
	transport := &http.Transport{
		DialContext: dialer.DialContext, IdleConnTimeout: pollInterval, ForceAttemptHTTP2: true, MaxResponseHeaderBytes: maxHeaderBytes,
	}
	return &Fetcher{store: db, userAgent: "Semel/" + version, client: &http.Client{Timeout: fetchTimeout, Transport: transport}}
}

// Run fetches what is wanted, until the context ends.
func (f *Fetcher) Run(ctx context.Context, log *slog.Logger) {
	for ctx.Err() == nil {
		if err := f.FetchWanted(ctx, func() {}); err != nil && ctx.Err() == nil {
			log.ErrorContext(ctx, "photos could not be stored", "error", err)
		}
		wait.For(ctx, pollInterval)
	}
}

// FetchWanted fetches one link at a time, so that a product's photos keep their order. It calls progress after each.
func (f *Fetcher) FetchWanted(ctx context.Context, progress func()) error {
	for {
		link, found, err := f.store.NextPhotoLink(ctx)
		if err != nil || !found {
			return err
		}
		picture, err := f.fetch(ctx, link.URL)
		if ctx.Err() != nil {
			return ctx.Err() // The link stays wanted.
		}
		link.Failure = ""
		if err != nil {
			link.Failure = err.Error()
		}
		if err := f.store.FinishPhotoLink(ctx, link, picture); err != nil {
			return err
		}
		progress()
	}
}

func (f *Fetcher) fetch(ctx context.Context, link string) (none catalogue.Photo, _ error) {
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, link, nil)
	if err != nil {
		return none, err
	}
	request.Header.Set("User-Agent", f.userAgent)
	response, err := f.client.Do(request)
	if errors.Is(err, errNotPublic) {
		return none, errNotPublic
	}
	if failure, ok := errors.AsType[*url.Error](err); ok {
		return none, failure.Err
	}
	if err != nil {
		return none, err
	}
	defer response.Body.Close()
	if response.StatusCode != http.StatusOK {
		return none, fmt.Errorf("its server answered %d", response.StatusCode)
	}
	if response.ContentLength > photo.MaxBytes {
		return none, photo.ErrTooLarge
	}
	content, err := io.ReadAll(io.LimitReader(response.Body, photo.MaxBytes+1))
	if err != nil {
		return none, err
	}
	return photo.Prepare(content)
}
