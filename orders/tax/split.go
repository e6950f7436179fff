package tax

import (
	"slices"

	"semel/orders/money"
)

// Split are an amount's parts by VAT rate.
type Split []VAT

// Add adds other portions of the same rates, or with a sign of -1 takes them off.
func (p Split) Add(others []VAT, sign int64) {
	for _, other := range others {
		i := slices.IndexFunc(p, func(vat VAT) bool { return vat.Rate == other.Rate })
		p[i].Net, p[i].Tax = p[i].Net+sign*other.Net, p[i].Tax+sign*other.Tax
	}
}

// Share returns a part of the portions, in proportion and to the cent. Shares of what is left end by adding up to the whole.
func (p Split) Share(amount int64) (share []VAT) {
	gross := make([]int64, len(p))
	for i, vat := range p {
		gross[i] = vat.Net + vat.Tax
	}
	for i, part := range money.Spread(amount, gross) {
		// Rounding what remains, rather than the part, keeps errors from piling up in the last share.
		if net := min(max(p[i].Net-p[i].Rate.Net(gross[i]-part), part-p[i].Tax, 0), p[i].Net, part); part > 0 {
			share = append(share, VAT{Rate: p[i].Rate, Net: net, Tax: part - net})
		}
	}
	return share
}
