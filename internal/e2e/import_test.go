package e2e

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	. "semel/internal/testkit"
)

func TestTheImportCommandListsWhatItClears(t *testing.T) {
	t.Parallel()
	folder, file := t.TempDir(), filepath.Join(t.TempDir(), "list.csv")
	load := func(row string, flags ...string) ending {
		OK(t, os.WriteFile(file, []byte("SKU,Name,Price,Barcode\n"+row), 0o600))
		return run(t, append([]string{"import", file, "--vat-rate", "22", "--data", folder}, flags...)...)
	}
	barcodes := func() []string { return OpenBooks(t, folder).Column(`select barcode from variants`) }
	load("A,Cup,10,8001")
	preview := load("A,Cup,12,", "--dry-run").Stdout
	Equal(t, preview, strings.Contains(preview, `price 10.00 → 12.00; barcode "8001" → none`), true)
	load("A,Cup,12,", "--empty-cells", "keep")
	Equal(t, "with the flag", barcodes(), []string{"8001"})
	Equal(t, "the note", load("A,Cup,12,").Stderr, "Empty cells clear these; --empty-cells keep would leave them:\n  barcode of A\n")
	Equal(t, "without it", barcodes(), []string{""})
}
