package migrations

import (
	"fmt"
	"math/big"
	"slices"
	"strings"

	"semel/store/internal/sqlite"
)

// This is the arithmetic of format 1. It repeats that of the rules on purpose: those may change, and a migration must not.

type vat struct{ rate, net, tax int64 }

// split has an entry for each of an order's rates, always in the same order.
type split []vat

// storedVAT is an entry as JSON columns hold it.
type storedVAT struct {
	Rate string `json:"rate"`
	Net  int64  `json:"net"`
	Tax  int64  `json:"tax"`
}

func spellRate(hundredths int64) string {
	return strings.TrimSuffix(strings.TrimRight(fmt.Sprintf("%d.%02d", hundredths/100, hundredths%100), "0"), ".")
}

func (s split) stored() sqlite.JSONColumn[[]storedVAT] {
	stored := []storedVAT{}
	for _, v := range s.withoutZeros() {
		stored = append(stored, storedVAT{spellRate(v.rate), v.net, v.tax})
	}
	return sqlite.AsJSON(&stored)
}

// like returns stored entries as a split of the same rates.
func (s split) like(stored []storedVAT) split {
	read := s.share(0)
	for i, v := range read {
		for _, entry := range stored {
			if entry.Rate == spellRate(v.rate) {
				read[i] = vat{v.rate, entry.Net, entry.Tax}
			}
		}
	}
	return read
}

func (s split) withoutZeros() split {
	return slices.DeleteFunc(slices.Clone(s), func(v vat) bool { return v.net+v.tax == 0 })
}

func (s split) gross() (sum int64) {
	for _, v := range s {
		sum += v.net + v.tax
	}
	return sum
}

func (s split) plus(other split, sign int64) split {
	sum := slices.Clone(s)
	for i, v := range other {
		sum[i].net += sign * v.net
		sum[i].tax += sign * v.tax
	}
	return sum
}

func (s split) fitsIn(whole split) bool {
	return !slices.ContainsFunc(whole.plus(s, -1), func(v vat) bool { return v.net < 0 || v.tax < 0 })
}

// share takes a gross amount from the rates in proportion, and rounds the net of what remains.
func (s split) share(amount int64) split {
	weights, share := make([]int64, len(s)), make(split, len(s))
	for i, v := range s {
		weights[i] = v.net + v.tax
	}
	for i, part := range spread(amount, weights) {
		v, divisor := s[i], 100_00+s[i].rate
		remainingNet := (2*(weights[i]-part)*100_00 + divisor) / (2 * divisor)
		net := min(max(v.net-remainingNet, part-v.tax, 0), v.net, part)
		share[i] = vat{v.rate, net, part - net}
	}
	return share
}

// spread shares an amount out by weights, of which at least one is above zero unless the amount is zero.
// What rounding leaves over goes to the largest remainders.
func spread(amount int64, weights []int64) []int64 {
	shares, rests := make([]int64, len(weights)), make([]int64, len(weights))
	if amount == 0 {
		return shares
	}
	whole, left := new(big.Int), amount
	for _, weight := range weights {
		whole.Add(whole, big.NewInt(weight))
	}
	for i, weight := range weights {
		share, rest := new(big.Int).QuoRem(new(big.Int).Mul(big.NewInt(amount), big.NewInt(weight)), whole, new(big.Int))
		shares[i] = share.Int64()
		rests[i] = rest.Int64()
		left -= shares[i]
	}
	for range left {
		largest := slices.Index(rests, slices.Max(rests))
		shares[largest]++
		rests[largest] = -1
	}
	return shares
}
