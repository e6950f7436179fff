package orders

import (
	"fmt"
	"slices"
	"strings"

	"semel/orders"
	"semel/orders/tax"
	"semel/templates"
	"semel/templates/admin/ui"
	"semel/templates/locale"
)

// resultOf words an outcome before it is made, a sentence for each thing that follows.
func resultOf(f ui.Frame, before orders.Order, outcome orders.Outcome) []string {
	var sentences []string
	for _, event := range outcome.Events {
		sentences = append(sentences, eventResult(f, event)...)
	}
	sentences = append(sentences, stockResult(f, outcome)...)
	return append(sentences, stateResult(f, before, outcome.Order)...)
}

func eventResult(f ui.Frame, e orders.Event) []string {
	switch {
	case e.Type == orders.OrderPaymentVoided:
		return []string{priced(f, "result.void", e.Payment.Amount)}
	case e.Payment != nil:
		return []string{f.With("result.payment", locale.Args{"Price": price(f, e.Payment.Amount), "Day": f.DayOf(e.Payment.ReceivedAt)})}
	case e.Type == orders.OrderRefundRequested && e.Refund.Discount > 0:
		return []string{priced(f, "result.card_refund", e.Refund.Amount), priced(f, "result.later_discount", e.Refund.Discount)}
	case e.Type == orders.OrderRefundRequested:
		return []string{priced(f, "result.card_refund", e.Refund.Amount)}
	case e.Refund != nil:
		return []string{priced(f, "result.refund", e.Refund.Amount)}
	case e.Type == orders.OrderCreditRecorded:
		contents := templates.CreditContents(f.Locale, e.Order, *e.Credit)
		args := locale.Args{"Price": price(f, e.Credit.Total()), "Contents": contents, "VAT": vatOf(f, e.Credit.VAT)}
		return []string{f.With("result.credit", args)}
	case e.Type == orders.OrderCredited:
		return []string{priced(f, "result.credit_note", e.Invoice.Total)}
	case e.Type == orders.OrderInvoiced:
		return []string{f.T("result.invoice")}
	case e.Alert != nil:
		return []string{alertText(f, e.Order, *e.Alert)}
	default:
		return nil
	}
}

// vatOf spells each rate's tax, as in "€4.85 at 22%".
func vatOf(f ui.Frame, split tax.Split) string {
	if len(split) == 0 {
		return price(f, 0)
	}
	var parts []string
	for _, vat := range split {
		parts = append(parts, f.With("result.at_rate", locale.Args{"Price": price(f, vat.Tax), "Rate": f.Percent(vat.Rate)}))
	}
	return strings.Join(parts, ", ")
}

func stockResult(f ui.Frame, outcome orders.Outcome) []string {
	var goods []string
	id := "result.stock_back"
	for _, move := range outcome.StockMoves {
		line := slices.IndexFunc(outcome.Order.Lines, func(l orders.Line) bool { return l.SKU == move.SKU })
		goods = append(goods, fmt.Sprintf("%s × %s", f.Number(max(move.Change, -move.Change)), outcome.Order.Lines[line].Name))
		if move.Change < 0 {
			id = "result.stock_taken"
		}
	}
	if len(goods) == 0 {
		return nil
	}
	return []string{f.With(id, locale.Args{"Goods": strings.Join(goods, ", ")})}
}

func stateResult(f ui.Frame, before, after orders.Order) (sentences []string) {
	if after.Credited() > before.Credited() && after.InvoiceNumber != "" && after.InvoiceID == "" {
		sentences = append(sentences, f.With("result.erp_invoice", locale.Args{"Number": after.InvoiceNumber}))
	}
	if before.HasGoodsToShip() && !after.HasGoodsToShip() && after.Status != orders.Cancelled {
		sentences = append(sentences, f.T("result.nothing_to_ship"))
	}
	switch due := after.Due(); {
	case due > 0:
		sentences = append(sentences, priced(f, "result.due", due))
	case due < 0:
		sentences = append(sentences, priced(f, "result.owed_back", -due))
	default:
		sentences = append(sentences, f.T("result.nothing_due"))
	}
	if at := after.CancelsAt(); !at.IsZero() {
		sentences = append(sentences, f.With("order.held", locale.Args{"Time": f.Minute(at)}))
	}
	return sentences
}
