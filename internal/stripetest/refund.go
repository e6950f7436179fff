package stripetest

import (
	"encoding/json"
	"fmt"
	"net/http"
	"slices"
)

// Refund is money on its way back to a card.
type Refund struct {
	ID       string            `json:"id"`
	Object   string            `json:"object"`
	Payment  string            `json:"payment_intent"`
	Amount   int64             `json:"amount"`
	Status   string            `json:"status"`
	Metadata map[string]string `json:"metadata"`
}

func (s *Stripe) refunded(payment string) (sum int64) {
	for _, refund := range s.refunds {
		if refund.Payment == payment && refund.Status != "failed" {
			sum += refund.Amount
		}
	}
	return sum
}

func (s *Stripe) refund(payment string, amount int64, tags map[string]string) *Refund {
	if session := s.session(payment); session == nil || amount < 1 || amount > session.Amount-s.refunded(payment) {
		return nil
	}
	s.refunds = append(s.refunds, &Refund{fmt.Sprintf("re_%06d", len(s.refunds)), "refund", payment, amount, s.refundStatus, tags})
	return s.refunds[len(s.refunds)-1]
}

func (s *Stripe) createRefund(r *http.Request) answer {
	if refund := s.refund(r.Form.Get("payment_intent"), number(r, "amount"), metadata(r, "metadata")); refund != nil {
		return reply(refund)
	}
	return invalid("The refund is greater than the unrefunded amount.")
}

func (s *Stripe) listRefunds(r *http.Request) answer {
	payment := r.Form.Get("payment_intent")
	found := slices.DeleteFunc(slices.Clone(s.refunds), func(refund *Refund) bool { return payment != "" && refund.Payment != payment })
	return pageOf(r, found, func(refund *Refund) string { return refund.ID })
}

// RefundInDashboard refunds as the owner would at Stripe. It returns the zero refund if less than the amount is left.
func (s *Stripe) RefundInDashboard(payment string, amount int64) (made Refund) {
	s.locked(func() {
		if refund := s.refund(payment, amount, nil); refund != nil {
			made = *refund
		}
	})
	return made
}

// SetRefunds sets the status of all refunds, future ones included.
func (s *Stripe) SetRefunds(status string) {
	s.locked(func() {
		s.refundStatus = status
		for _, refund := range s.refunds {
			refund.Status = status
		}
	})
}

// Refunds returns every refund, oldest first.
func (s *Stripe) Refunds() (refunds []Refund) {
	s.locked(func() {
		for _, refund := range s.refunds {
			refunds = append(refunds, *refund)
		}
	})
	return refunds
}

// Event returns the body of a new event, in an API version that is not the library's.
func Event[T Session | Refund](s *Stripe, kind string, subject T) (body string) {
	object, _ := json.Marshal(subject) // Its shapes hold only text and numbers.
	s.locked(func() {
		s.events++
		body = fmt.Sprintf(`{"id": "evt_%d", "object": "event", "api_version": "2020-08-27", "type": %q, "data": {"object": %s}}`,
			s.events, kind, object)
	})
	return body
}
