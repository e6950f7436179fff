package money

import (
	"math/big"
	"slices"
)

// Spread shares an amount out in proportion, to the exact minor unit: what is
// left over goes to the largest remainders. If all weights are zero, the first share gets everything.
func Spread(amount int64, weights []int64) []int64 {
	shares := make([]int64, len(weights))
	if amount == 0 || len(weights) == 0 {
		return shares
	}
	var whole int64
	for _, weight := range weights {
		whole += weight
	}
	if whole == 0 {
		shares[0] = amount
		return shares
	}
	left := amount
	remainders := make([]int64, len(weights))
	for i, weight := range weights {
		var share, remainder big.Int // The product of two amounts can overflow.
		share.Mul(big.NewInt(amount), big.NewInt(weight))
		share.QuoRem(&share, big.NewInt(whole), &remainder)
		shares[i] = share.Int64()
		remainders[i] = remainder.Int64()
		left -= shares[i]
	}
	for range left {
		largest := slices.Index(remainders, slices.Max(remainders))
		shares[largest]++
		remainders[largest] = -1
	}
	return shares
}

// DivideHalfUp divides and rounds a half up. The dividend must not be negative, and the divisor must be positive.
func DivideHalfUp(dividend, divisor int64) int64 {
	return (2*dividend + divisor) / (2 * divisor)
}
