package simd_test

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"gonum.org/v1/gonum/floats"

	"github.com/wordeq/wordeq/internal/simd"
	"github.com/wordeq/wordeq/internal/simd/simdtest"
)

func TestCentreAtAnyScale(t *testing.T) {
	simdtest.EachLevel(t, func(t *testing.T) {
		rng := rand.New(rand.NewPCG(3, 3))
		for _, scale := range []float64{1e-42, 1e-20, 1e-12, 1, 1e17, 1e20, 3e38} {
			for n := 1; n < 70; n++ {
				raw, mean, want := make([]float32, n), make([]float32, n), make([]float64, n)
				for i := range n {
					raw[i], mean[i] = float32(scale*rng.Float64()), float32(-scale*rng.Float64())
					want[i] = float64(raw[i]) - float64(mean[i])
				}
				wantLength := floats.Norm(want, 2)
				floats.Scale(1/wantLength, want)
				length := simd.Centre(raw, raw, mean)
				if got := simd.Widen(nil, raw)[:n]; !floats.EqualApprox(got, want, 3e-7) || !(math.Abs(length/wantLength-1) < 3e-7) {
					t.Fatalf("scale %g: got %v of length %g, want %v of length %g", scale, got, length, want, wantLength)
				}
				if length := simd.Centre(raw, mean, mean); length != 0 || simd.Norm(raw) != 0 {
					t.Fatalf("the mean itself became %v, of length %g", raw, length)
				}
			}
		}
	})
}

func TestAnyBadValueShows(t *testing.T) {
	simdtest.EachLevel(t, func(t *testing.T) {
		const n = 53
		for i := range n {
			for _, bad := range []float64{math.NaN(), math.Inf(1), math.Inf(-1)} {
				v := slices.Repeat([]float32{math.MaxFloat32}, n)
				v[i] = float32(bad)
				if !simd.Finite(v[:i]) || simd.Finite(v) || simd.Centre(v, v, make([]float32, n)) <= math.MaxFloat64 {
					t.Fatalf("%g in place %d was misjudged", bad, i)
				}
			}
		}
	})
}

func BenchmarkCentre(b *testing.B) {
	dst, raw, mean := make([]float32, 300), slices.Repeat([]float32{1}, 300), make([]float32, 300)
	for b.Loop() {
		simd.Centre(dst, raw, mean)
	}
}
