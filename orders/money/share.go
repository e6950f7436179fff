package money

import (
	"math/big"
	"slices"
)

// Spread shares an amount out in proportion, to the exact minor unit: what is
// left over goes to the largest remainders. If nothing has weight, the first gets all.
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
	left, rests := amount, make([]int64, len(weights))
	for i, weight := range weights {
		var share, rest big.Int // The product of two amounts can overflow.
		share.QuoRem(share.Mul(big.NewInt(amount), big.NewInt(weight)), big.NewInt(whole), &rest)
		shares[i] = share.Int64()
		rests[i] = rest.Int64()
		left = left - share.Int64()
	}
	for range left {
		largest := slices.Index(rests, slices.Max(rests))
		shares[largest] = shares[largest] + 1
		rests[largest] = -1
	}
	return shares
}

func DivideHalfUp(dividend, divisor int64) int64 {
	return (2*dividend + divisor) / (2 * divisor)
}
