package cli

import (
	"errors"
	"fmt"
	"io"
	"os"
	"slices"

	"semel/orders/calendar"
	"semel/orders/merchant"
	"semel/orders/sheet"
)

// readSheet reads at most one byte over the size limit, so that a file which is too large is refused without being read whole.
func readSheet(path string) ([]byte, error) {
	file, err := os.Open(path) //nolint:gosec // The user names their own file.
	if err != nil {
		return nil, errors.Unwrap(err)
	}
	defer file.Close() //nolint:errcheck // It was only read.
	return io.ReadAll(io.LimitReader(file, sheet.MaxBytes+1))
}

func checkDecimal(mark string) error {
	if !slices.Contains([]string{"", ",", "."}, mark) {
		return fmt.Errorf("--decimal must be a comma or a point, not %q", mark)
	}
	return nil
}

// parsePeriod reads --from and --to as days of the shop's calendar.
func parsePeriod(from, to string, settings merchant.Settings) (calendar.Period, error) {
	zone, err := settings.Zone()
	if err != nil {
		return calendar.Period{}, err
	}
	period, invalid := calendar.ParsePeriod(from, to, zone)
	if invalid != nil {
		return period, fmt.Errorf("--%s %s", invalid[0].Field, invalid[0].Message)
	}
	return period, nil
}
