package backup

import "time"

// RestoreUntil swaps a copy in, but stops before one of the file operations, as a kill or its failure would.
// It reports whether the restore was decided by then, and whether there was such an operation.
func RestoreUntil(data, copied string, operation int) (isDecided, wasCut bool, _ error) {
	staging := stagingSteps(data, copied)
	if operation < len(staging) {
		return false, true, run(staging[:operation])
	}
	if err := run(staging); err != nil {
		return false, false, err
	}
	operation -= len(staging)
	swap, _ := swapSteps(data, time.Now())
	return true, operation < len(swap), run(swap[:min(operation, len(swap))])
}
