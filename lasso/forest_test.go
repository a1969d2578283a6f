package lasso_test

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"gonum.org/v1/gonum/floats"

	"github.com/wordeq/wordeq/internal/lassotest"
	"github.com/wordeq/wordeq/internal/simd"
	"github.com/wordeq/wordeq/lasso"
)

// slowProx knows nothing of the trees' order. It solves the prox's dual, in which each group owns
// a vector no longer than the threshold, by projecting one after another in random order.
func slowProx(rng *rand.Rand, forest lasso.Forest, z []float32, threshold float64) []float64 {
	x, members, shares := make([]float64, len(z)), make([][]int, len(z)), make([][]float64, len(z))
	for node := range forest {
		x[node] = float64(z[node])
		for group := int32(node); group != lasso.None; group = forest[group] {
			members[group], shares[group] = append(members[group], node), append(shares[group], 0)
		}
	}
	for range 2000 * len(forest) {
		group := rng.IntN(len(forest))
		share := shares[group]
		for k, node := range members[group] {
			x[node] += share[k]
			share[k] = x[node]
		}
		floats.Scale(min(threshold/floats.Norm(share, 2), 1), share)
		for k, node := range members[group] {
			x[node] -= share[k]
		}
	}
	return x
}

func TestForestAgainstASlowMinimiser(t *testing.T) {
	for seed := range uint64(30) {
		rng := rand.New(rand.NewPCG(seed, 3))
		forest := lassotest.RandomForest(rng, 1+rng.IntN(30), 1+rng.IntN(12))
		z, threshold := lassotest.Random(rng, 1, len(forest)).Data, 0.2*rng.Float32()
		got, want := slices.Clone(z), slowProx(rng, forest, z, float64(threshold))
		forest.Prox(got, threshold)
		for node, x := range got {
			if !(math.Abs(float64(x)-want[node]) < 1e-6) {
				t.Fatalf("seed %d: got %v, want %v", seed, got, want)
			}
		}
		if norm := lassotest.TreeNorm(forest, want); !(math.Abs(forest.Norm(got)-norm) < 1e-5) {
			t.Errorf("seed %d: the norm is %g, not %g", seed, norm, forest.Norm(got))
		}
		// The dual norm is the largest z·x/Ω(x), and what the prox last leaves comes close to it.
		dual, none, last := forest.DualNorm(z), slices.Clone(z), slices.Clone(z)
		forest.Prox(none, float32(1.001*dual))
		forest.Prox(last, float32(0.999*dual))
		if reached := simd.Dot(z, last) / forest.Norm(last) / dual; simd.Norm(none) != 0 || !(reached > 0.999 && reached < 1+1e-9) {
			t.Errorf("seed %d: over the dual norm the prox leaves %v, and under it a ratio of %g", seed, none, reached)
		}
	}
}
