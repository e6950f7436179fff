package integration

import (
	"fmt"

	"semel/orders"
	"semel/orders/check"
)

// RestoreReview is what the owner has to see before a restored shop talks to other systems again.
type RestoreReview struct {
	Comparisons     []LastComparison
	Series          []SeriesReview
	AreNumbersKnown bool  // every series is past the numbers that were used after the backup
	IsCarriedOver   bool  // so are the removals and erasures since the backup
	Pending         int64 // deliveries
	Credits         int   // orders whose credit note has waited
}

// SeriesReview is where one series of numbers stands.
type SeriesReview struct {
	orders.NextNumber

	LastKnown int64 // the last that the backup has
}

// LastComparison is a destination's last finished reconciliation since the restore. Its run is zero if there is none.
type LastComparison struct {
	Destination Destination
	Run         Reconciliation
}

// CheckResumable refuses until the numbers are known, and each ledger has been asked.
// One that failed counts: its system may be gone for good.
func (r RestoreReview) CheckResumable() error {
	for _, c := range r.Comparisons {
		if c.Destination.HasLedger() && !c.Destination.Paused && c.Run.ID == "" {
			return &check.Refusal{Code: check.NotReconciled, Detail: fmt.Sprintf("The shop has not been compared with %q yet.", c.Destination.Name)}
		}
	}
	if !r.AreNumbersKnown {
		return &check.Refusal{Code: check.NumbersUnknown, Detail: "The last order and invoice numbers that were used have not been given."}
	}
	return nil
}
