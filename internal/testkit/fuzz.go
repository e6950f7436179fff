package testkit

import (
	"math/rand/v2"
	"slices"
	"testing"
)

// SeedFuzz adds some samples, and the same mutations of them on every run, so that a plain "go test" is a short search.
func SeedFuzz(f *testing.F, mutations int, samples ...string) {
	random := rand.New(rand.NewPCG(1, 7))
	pieces := []string{"", `"`, ",", ";", ".", "\n", "\t", " ", "-", "0", "99999999999999999999", "\x00", "\xff", "’", "\\", "=", "<", "😀"}
	pieces = append(pieces, samples...)
	for i := range len(samples) + mutations {
		text := []byte(samples[i%len(samples)])
		for edits := random.IntN(4); i >= len(samples) && edits >= 0; edits-- {
			at := random.IntN(len(text) + 1)
			text = slices.Replace(text, at, min(at+random.IntN(3), len(text)), []byte(pieces[random.IntN(len(pieces))])...)
		}
		f.Add(string(text))
	}
}
