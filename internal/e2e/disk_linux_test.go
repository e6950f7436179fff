package e2e

import (
	"net/http"
	"strconv"
	"strings"
	"testing"

	"golang.org/x/sys/unix"

	. "semel/internal/shoptest"
	. "semel/internal/testkit"
)

// A limit on the size of the process's files stands in for the disk, as it needs no privileges.
func TestAFullDiskLosesNothingAndHeals(t *testing.T) {
	t.Parallel()
	folder := t.TempDir()
	shop, api := openShop(t, folder, "--key-lease", "100ms", "--retry-min", "10ms")
	erp, _ := api.ConnectPracticeERP(t)
	limit := func(bytes uint64) {
		OK(t, unix.Prlimit(shop.cmd.Process.Pid, unix.RLIMIT_FSIZE, &unix.Rlimit{Cur: bytes, Max: unix.RLIM_INFINITY}, nil))
	}
	health := func() int { return NewVisitor(shop.URL).Open("/healthz").Status }

	limit(3 << 20)
	var answered int
	refused := api.Order("0")
	for refused.Status == http.StatusCreated {
		answered++
		refused = api.Order(strconv.Itoa(answered))
	}
	Equal(t, "it names the disk", strings.Contains(WantProblem(t, refused, 503, "unavailable").Detail, "disk is full"), true)
	Equal(t, "health while the disk is full", health(), http.StatusServiceUnavailable)
	Equal(t, "a page", NewVisitor(shop.URL).Open("/").Status, http.StatusOK)
	Equal(t, "a replay", api.Order("0").Status, http.StatusCreated)

	limit(unix.RLIM_INFINITY)
	Await(t, "the retry is taken", func() bool { return api.Order(strconv.Itoa(answered)).Status == http.StatusCreated })
	Equal(t, "health", health(), http.StatusOK)
	books := OpenBooks(t, folder)
	Await(t, "every delivery is confirmed", func() bool { return books.Count(`deliveries where state != 'confirmed'`) == 0 })
	books.WantOrders(int64(answered + 1))
	Equal(t, "documents", len(Must(erp.Documents(t.Context()))), answered+1)
}
