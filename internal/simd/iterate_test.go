package simd

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"
)

// smallLasso is a problem on correlated atoms of uneven lengths, so that steps are taken back and restarted.
type smallLasso struct {
	gram   Rows[float32]
	atZero []float32
	metric []float32
}

func newSmallLasso(rng *rand.Rand, members int) smallLasso {
	const width = 200
	n := RoundUp(members, Lanes)
	vectors := NewRows[float32](members+1, width) // the last is the signal
	for i := range vectors.Count {
		scale := 0.5 + rng.Float64()
		for k := range width {
			vectors.Row(i)[k] = float32(scale * (0.5 + rng.NormFloat64()) / math.Sqrt(width))
		}
	}
	p := smallLasso{NewRows[float32](members, n), make([]float32, n), slices.Repeat([]float32{1}, n)}
	for i := range members {
		for j := range members {
			p.gram.Row(i)[j] = float32(Dot(vectors.Row(i), vectors.Row(j)))
		}
		p.atZero[i], p.metric[i] = float32(Dot(vectors.Row(i), vectors.Row(members))), p.gram.Row(i)[i]
	}
	return p
}

func (p smallLasso) start() *Iterate {
	n := len(p.atZero)
	return &Iterate{X: make([]float32, n), OldX: make([]float32, n), C: slices.Clone(p.atZero), OldC: slices.Clone(p.atZero), Metric: p.metric, Curvature: 1}
}

func eachSmallLasso(t *testing.T, test func(t *testing.T, p smallLasso, low, high float32)) {
	defer func(usual kernels) { active = usual }(active)
	for _, active = range supported {
		t.Run(active.name, func(t *testing.T) {
			for members := 1; members <= mostFused+Lanes; members++ {
				const threshold = 0.02
				low := []float32{-threshold, float32(math.Inf(-1))}[members%2]
				test(t, newSmallLasso(rand.New(rand.NewPCG(uint64(members), 3)), members), low, threshold)
			}
		})
	}
}

func TestDescendTakesTheSameStepsAsItsTwin(t *testing.T) {
	takenBack := false
	eachSmallLasso(t, func(t *testing.T, p smallLasso, low, high float32) {
		fused, twin, members := p.start(), p.start(), Sequence(p.gram.Count)
		for steps := 1; steps <= 3; steps++ {
			fused.Descend(steps, low, high, p.atZero, p.gram, members)
			twin.descendGo(steps, low, high, p.atZero, p.gram, members)
			got := slices.Concat(fused.X, fused.C, []float32{fused.Curvature / twin.Curvature})
			want := slices.Concat(twin.X, twin.C, []float32{1})
			if distance := Distance(got, want); !(distance < 1e-4) {
				t.Fatalf("on %d members, %d steps end %g apart", len(members), steps, distance)
			}
		}
		takenBack = takenBack || twin.Curvature > 1
	})
	if !takenBack {
		t.Error("no step was too long, so the guard was not tried")
	}
}

// At the optimum, an atom in use has a correlation at the edge of the dead zone, and any other lies within it.
func TestDescendReachesTheOptimum(t *testing.T) {
	eachSmallLasso(t, func(t *testing.T, p smallLasso, low, high float32) {
		it := p.start()
		it.Descend(150, low, high, p.atZero, p.gram, Sequence(p.gram.Count))
		for j, x := range it.X[:p.gram.Count] {
			c := float64(p.atZero[j]) - Dot(p.gram.Row(j)[:len(it.X)], it.X)
			least, most := float64(low), float64(high)
			if x > 0 {
				least = most
			} else if x < 0 {
				most = least
			}
			if !(c > least-1e-4 && c < most+1e-4) {
				t.Fatalf("atom %d of %d has the weight %g and the correlation %g", j, p.gram.Count, x, c)
			}
		}
	})
}
