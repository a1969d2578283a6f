package lassotest

import (
	"fmt"
	"math"
	"math/rand/v2"
	"testing"

	"gonum.org/v1/gonum/floats"

	"github.com/wordeq/wordeq/lasso"
)

// RandomForest returns trees of any shape and about the given size, whose nodes are interleaved.
func RandomForest(rng *rand.Rand, nodes, size int) lasso.Forest {
	forest := make(lasso.Forest, nodes)
	for node := range forest {
		if forest[node] = lasso.None; node > 0 && rng.IntN(size) > 0 {
			forest[node] = int32(node - 1 - rng.IntN(min(node, 2*size)))
		}
	}
	return forest
}

// TreeNorm works out a forest's norm from its definition.
func TreeNorm(forest lasso.Forest, x []float64) (norm float64) {
	squares := make([]float64, len(forest))
	for node := range forest {
		for group := int32(node); group != lasso.None; group = forest[group] {
			squares[group] += x[node] * x[node]
		}
	}
	for _, square := range squares {
		norm += math.Sqrt(square)
	}
	return norm
}

func (s suite) trees(t *testing.T) {
	// On identity atoms the solution is the prox. The child shrinks first, to 0.5, and then the pair.
	p := s.problem(Rows([]float32{1, 0}, []float32{0, 1}), Rows([]float32{1, 1}), 1)
	p.Penalty, p.Forest = lasso.Tree, lasso.Forest{lasso.None, 0}
	if got := p.Examine(p.SolveBare(t, s.backend).Codes, 0).Code; !floats.EqualApprox(got, []float64{0.5528, 0.2764}, 1e-4) {
		t.Errorf("got %v", got)
	}

	for seed := range uint64(8) {
		t.Run(fmt.Sprint("seed ", seed), func(t *testing.T) {
			rng := rand.New(rand.NewPCG(seed, 2))
			p := s.random(seed, 5, 1+rng.IntN(80), 10+rng.IntN(40), 0.05+0.2*rng.Float64())
			p.Penalty, p.Forest = lasso.Tree, RandomForest(rng, p.Atoms.Rows, 1+rng.IntN(15))
			scale(p.Atoms.Row(0), 1.7)
			result := p.SolveBare(t, s.backend)
			p.Certify(t, result)
			for i := range p.Signals.Rows {
				x := p.Examine(result.Codes, i).Code
				for node, parent := range p.Forest {
					if parent != lasso.None && x[node] != 0 && x[parent] == 0 {
						t.Fatalf("row %d uses node %d without its parent", i, node)
					}
				}
			}
			// A warm start, to a gap so fine that float32 cannot vouch for it.
			p.Start, p.Tolerance = result.Codes, 1e-5
			p.Certify(t, p.Solve(t, s.backend))
		})
	}
}
