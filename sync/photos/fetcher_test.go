package photos_test

import (
	"image/color"
	"net/http"
	"net/http/httptest"
	"net/netip"
	"strings"
	"sync/atomic"
	"testing"

	. "semel/internal/testkit"
	"semel/store"
	"semel/store/cataloguedb"
	"semel/sync/photos"
)

func TestOnlyTheInternetAtLargeIsPublic(t *testing.T) {
	t.Parallel()
	const public = "93.184.216.34 2a00:1450::1 ::ffff:93.184.216.34"
	const private = `127.0.0.1 0.0.0.0 10.1.2.3 172.16.0.1 192.168.1.1 169.254.0.1 100.64.0.1 224.0.0.1 255.255.255.255
		::1 :: fe80::1 fd00::1 ::ffff:10.0.0.1 64:ff9b::a00:1 2002:a00:1::`
	for want, addresses := range map[bool]string{true: public, false: private} {
		for address := range strings.FieldsSeq(addresses) {
			Equal(t, address, photos.IsPublic(netip.MustParseAddr(address)), want)
		}
	}
}

func TestLinksAreFetchedOnceAndOnlyWhenWantedAndAllowed(t *testing.T) {
	t.Parallel()
	var calls atomic.Int64
	oldShop := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		calls.Add(1)
		switch r.URL.Path {
		case "/mug.png":
			Must(w.Write(PNG(10, 10, color.White)))
		case "/page":
			Must(w.Write([]byte("<html>")))
		default:
			http.NotFound(w, r)
		}
	}))
	defer oldShop.Close()
	folder := t.TempDir()
	db := Must(store.Open(t.Context(), folder, store.Options{}))
	t.Cleanup(func() { OK(t, db.Close()) })
	books, product := OpenBooks(t, folder), Product("MUG", 1, 1)
	product.PhotoLinks = []string{oldShop.URL + "/gone.png", oldShop.URL + "/mug.png", oldShop.URL + "/page"}
	fetch := func(wanted bool, allowed func(netip.Addr) bool) []string {
		Must(store.Apply(t.Context(), db, cataloguedb.SaveProduct(product)))
		if wanted {
			Must(store.Apply(t.Context(), db, cataloguedb.WantPhotos()))
		}
		OK(t, photos.New(db, "test", allowed).FetchWanted(t.Context(), func() {}))
		return books.Column(`select state || ' ' || substr(failure, 1, 24) from photo_links order by number`)
	}

	Equal(t, "unasked", fetch(false, netip.Addr.IsLoopback)[1], "listed ")
	Equal(t, "at a private address", fetch(true, photos.IsPublic)[1], "failed it is not at a public ad")
	Equal(t, "calls so far", calls.Load(), 0)
	want := []string{"failed its server answered 404", "fetched ", "failed it is not a JPEG, PNG, W"}
	for range 2 {
		Equal(t, "links", fetch(true, netip.Addr.IsLoopback), want)
		Equal(t, "photos", books.Count("photos"), 1)
	}
}
