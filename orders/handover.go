package orders

import (
	"slices"
	"strings"
)

// Handover is how far an order has come on its way to one destination.
type Handover struct {
	DestinationID  string
	Name           string
	Events         []EventType // that the destination hears of
	SkipsCancelled bool

	IsEarlierOrder  bool // it was placed before the destination was added, and has not been queued for it since
	MayHaveArrived  bool // the destination has some event of the order, or may have
	IsBeingSent     bool // an attempt is under way, so that is not known yet
	IsUnfinished    bool // some event is on its way, waits for a person, or is withheld until a reopening
	LacksCorrection bool // the order's last correction is in no event that has gone there, or will
	GotCancellation bool // the order's last cancellation has gone there, or will
}

func (h Handover) hears(event EventType) bool { return slices.Contains(h.Events, event) }

// hasOrder reports whether the destination has the order, may have it, or is going to get it.
func (h Handover) hasOrder() bool {
	return h.MayHaveArrived || h.IsBeingSent || (h.IsUnfinished && !h.IsEarlierOrder)
}

// canWithhold reports whether a cancellation keeps the order from the destination altogether, unless an attempt under way gets through.
func (h Handover) canWithhold() bool { return h.SkipsCancelled && h.hasOrder() && !h.MayHaveArrived }

// destinationsWhere joins the names of the destinations that pass a test.
func (c *change) destinationsWhere(test func(Handover) bool) string {
	var names []string
	for _, handover := range c.facts.Handovers {
		if test(handover) {
			names = append(names, handover.Name)
		}
	}
	return strings.Join(names, ", ")
}

// handOverCancellation withholds the order where that is still possible, and has the owner cancel it where nobody else will.
func (c *change) handOverCancellation() {
	for _, handover := range c.facts.Handovers {
		if handover.canWithhold() && !handover.IsBeingSent {
			c.WithheldFrom = append(c.WithheldFrom, handover.DestinationID)
		}
	}
	unaware := c.destinationsWhere(func(h Handover) bool {
		hasCancelledIt := h.DestinationID == c.facts.Actor.DestinationID
		return h.hasOrder() && !h.canWithhold() && !h.hears(OrderCancelled) && !hasCancelledIt
	})
	if alert := (Alert{Kind: AlertCancellationUnsent, Detail: unaware}); unaware != "" && !slices.Contains(c.Order.Alerts, alert) {
		c.raiseAlert(alert)
	}
}

// RecheckCancellation follows an attempt that was under way when the order was cancelled. Only now is it known whether that got through.
type RecheckCancellation struct{}

func (RecheckCancellation) apply(c *change) error {
	if c.Order.Status == Cancelled {
		c.handOverCancellation()
	}
	return nil
}

// handOverReopening sends what the cancellation withheld, and tells the owner where the order may still be cancelled.
func (c *change) handOverReopening() {
	c.EndsWithholding = true
	// Whoever has dismissed the alert has cancelled the order there by hand.
	wasCancelledByHand := !c.before.HasAlert(AlertCancellationUnsent)
	misled := c.destinationsWhere(func(h Handover) bool {
		return h.GotCancellation || (wasCancelledByHand && h.MayHaveArrived && !h.hears(OrderCancelled))
	})
	if misled != "" {
		c.raiseAlert(Alert{Kind: AlertCancellationSent, Detail: misled})
	}
}

// alertToUnsentCorrection makes no event of its own, and so no mail: whoever corrects an order is looking at it.
func (c *change) alertToUnsentCorrection(isUnaware func(Handover) bool) {
	c.Order.clearAlert(AlertCorrectionUnsent)
	unaware := c.destinationsWhere(func(h Handover) bool { return h.hasOrder() && isUnaware(h) })
	if unaware != "" && c.Order.Status != Cancelled {
		c.Order.setAlert(Alert{Kind: AlertCorrectionUnsent, Detail: unaware})
	}
}

// RecheckCorrection follows when an order was queued anew: a reissued event has its correction, and an old one lacks it.
type RecheckCorrection struct{}

func (RecheckCorrection) apply(c *change) error {
	c.alertToUnsentCorrection(func(h Handover) bool { return h.LacksCorrection })
	return nil
}
