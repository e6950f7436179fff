package backup_test

import (
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"testing"
	"time"

	. "semel/internal/testkit"
	"semel/orders"
	"semel/store"
	"semel/store/backup"
	"semel/store/cataloguedb"
	"semel/store/orderdb"
)

// killedShop returns a folder as a kill leaves it, with 25 orders of which 20 are only in the log, and a backup of the first 3.
func killedShop(t *testing.T) (folder, backupFile string) {
	t.Helper()
	live, scratch := t.TempDir(), t.TempDir()
	db := Must(store.Open(t.Context(), live, store.Options{}))
	sell := func(count int) {
		for range count {
			Must(store.Apply(t.Context(), db, orderdb.PlaceOrder(Draft("MUG", 1))))
		}
	}
	Must(store.Apply(t.Context(), db, cataloguedb.SaveProduct(Product("MUG", 490, 100))))
	sell(3)
	folder, backupFile = filepath.Join(scratch, "data"), filepath.Join(scratch, "shop.backup")
	OK(t, db.Backup(t.Context(), backupFile))
	sell(2)
	OK(t, db.Close())
	db = Must(store.Open(t.Context(), live, store.Options{}))
	sell(20)
	// A child copies the files: closing one here would drop this process's locks on it.
	OK(t, exec.CommandContext(t.Context(), "cp", "-r", live, folder).Run())
	OK(t, db.Close())
	return folder, backupFile
}

func copyOf(t *testing.T, folder string) string {
	t.Helper()
	copied := t.TempDir()
	OK(t, os.CopyFS(copied, os.DirFS(folder)))
	return copied
}

func ordersIn(t *testing.T, folder string) int {
	t.Helper()
	db := Must(store.Open(t.Context(), folder, store.Options{Serving: true}))
	defer func() { OK(t, db.Close()) }()
	return len(Must(db.Orders(t.Context(), orders.OrderFilter{}, store.Paging{Limit: 100})).Items)
}

func TestARestoreThatStopsAtAnyFileOperationLeavesOneWholeShop(t *testing.T) {
	t.Parallel()
	killed, backupFile := killedShop(t)
	var operation int
	for wasCut := true; wasCut; operation++ {
		folder := copyOf(t, killed)
		copied := filepath.Join(folder, ".semel-1.partial")
		OK(t, os.WriteFile(copied, Must(os.ReadFile(backupFile)), 0o600))
		isDecided, isCut, err := backup.RestoreUntil(folder, copied, operation)
		OK(t, err)
		wasCut = isCut
		name := fmt.Sprint("stopped at operation ", operation)
		Equal(t, name+": commands find a shop", backup.HoldsShop(folder), true)
		got := []int{ordersIn(t, folder)}
		for _, setAside := range Must(filepath.Glob(folder + "/re[ps]*")) {
			got = append(got, ordersIn(t, setAside))
		}
		want := []int{25}
		if isDecided {
			want = []int{3, 25}
		}
		Equal(t, name+": the orders of the shop, and of what was set aside", got, want)
	}
	Equal(t, "there were many operations", operation > 10, true)
}

func TestAShopWhoseRestoreCannotBeFinishedSaysHowToGoOn(t *testing.T) {
	t.Parallel()
	folder, backupFile := killedShop(t)
	copied := filepath.Join(folder, ".semel-1.partial")
	OK(t, os.Link(backupFile, copied))
	_, _, err := backup.RestoreUntil(folder, copied, 6) // The log has been moved, and the file has not.
	OK(t, err)
	obstacle := filepath.Join(folder, "restoring", store.FileName)
	OK(t, os.MkdirAll(obstacle+"/full", 0o700))

	_, openErr := store.Open(t.Context(), folder, store.Options{Serving: true})
	_, restoreErr := backup.Restore(t.Context(), backupFile, folder, time.Now())
	Equal(t, "both are refused", errors.Is(openErr, backup.ErrUnfinished) && errors.Is(restoreErr, backup.ErrUnfinished), true)
	OK(t, os.RemoveAll(obstacle))
	Equal(t, "orders, once that is mended", ordersIn(t, folder), 3)
}
