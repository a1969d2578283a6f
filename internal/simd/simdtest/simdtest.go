// Package simdtest runs tests at every level of package simd.
package simdtest

import (
	"math"
	"slices"
	"testing"

	"github.com/wordeq/wordeq/internal/simd"
)

// EachLevel runs test once a level, and skips aloud those that this processor lacks.
// The level is global, so the caller must not be a parallel test.
func EachLevel(t *testing.T, test func(t *testing.T)) {
	t.Helper()
	usual := simd.Level()
	for _, level := range simd.Levels {
		t.Run(level, func(t *testing.T) {
			if err := simd.Use(level); err != nil {
				t.Skip(err)
			}
			test(t)
		})
	}
	if err := simd.Use(usual); err != nil {
		t.Fatal(err)
	}
}

// HardToRound returns a vector of width 400. When the current level scales it to bytes, every value
// but the first has this fractional part.
func HardToRound(fraction float32) []float32 {
	whole, first := float32(30), float32(127) // the largest value sets the scale
	if simd.Level() == "avx2" {
		whole = 19 // the length of 80 values does
		first = float32(math.Sqrt(176.4*176.4 - 79*math.Pow(float64(whole+fraction), 2)))
	}
	v := slices.Repeat([]float32{whole + fraction}, 400)
	v[0] = first
	return v
}
