package integration

import (
	"fmt"

	"semel/orders"
	"semel/orders/check"
)

// RestoreReview is what the owner has to see before a restored shop talks to other systems again.
type RestoreReview struct {
	Comparisons []LastComparison
	Numbers     []orders.NextNumber
	Pending     int64 // deliveries
	Credits     int   // orders whose credit note has waited
}

// LastComparison is a destination's last finished reconciliation since the restore. Its run is zero if there is none.
type LastComparison struct {
	Destination Destination
	Run         Reconciliation
}

// CheckResumable refuses until each ledger has been asked. One that failed counts: its system may be gone for good.
func (r RestoreReview) CheckResumable() error {
	for _, c := range r.Comparisons {
		if c.Destination.HasLedger() && !c.Destination.Paused && c.Run.ID == "" {
			return &check.Refusal{Code: check.NotReconciled, Detail: fmt.Sprintf("The shop has not been compared with %q yet.", c.Destination.Name)}
		}
	}
	return nil
}
