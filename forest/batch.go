package forest

import (
	"cmp"
	"context"
	"math/rand/v2"
	"slices"

	"github.com/wordeq/wordeq/internal/dictionary"
	"github.com/wordeq/wordeq/internal/linear"
	"github.com/wordeq/wordeq/internal/simd"
	"github.com/wordeq/wordeq/lasso"
	"github.com/wordeq/wordeq/matrix"
)

const (
	// The penalty hardly bears on which span the atoms take, so all rounds but these last ones are
	// plain least squares. Spare columns help those to settle.
	penalisedRounds = 2
	spareColumns    = 12
	// The gap is relative to the objective within the span, which is about a hundredth of the whole.
	batchTolerance = 0.01
)

// batchTrainer keeps the atoms as D = WQᵀ, where the state's contexts Q are orthonormal and its
// mixture W is square. Then ‖x − aD‖² = ‖x‖² − ‖z‖² + ‖z − aW‖² for z = xQ, which is a small
// dense problem for package dictionary. The best atoms for the codes A lie in the span of XᵀA, so
// each round first moves Q there. X takes part in just those two sparse products.
type batchTrainer struct {
	Settings
	backend       lasso.Backend
	x, transposed matrix.Sparse
	energy        float64 // ‖X‖²
}

func newBatchTrainer(x matrix.Sparse, s Settings, backend lasso.Backend) *batchTrainer {
	return &batchTrainer{s, backend, x, linear.Transpose(x), simd.Dot(x.Data, x.Data)}
}

func (t *batchTrainer) advance(ctx context.Context, s *state, round int) (float64, error) {
	if round == 1 {
		s.codes = random(t.x.Rows(), min(len(t.Forest)+spareColumns, t.x.Rows()), 1, rand.NewPCG(t.Seed, 0))
	}
	old := s.contexts
	s.contexts = linear.Orthonormal(linear.SparseTimes(t.transposed, linear.Orthonormal(s.codes)))
	if err := ctx.Err(); err != nil {
		return 0, err
	}
	z := linear.SparseTimes(t.x, s.contexts)
	a := &dictionary.Alternation{Backend: t.backend, Params: t.params(), Signals: z}
	a.Params.Tolerance = batchTolerance

	if first := max(t.Rounds-penalisedRounds, 0) + 1; round > first {
		a.Atoms, a.Codes = linear.Times(s.mixture, linear.Cross(old, s.contexts)), linear.Compress(s.codes)
		a.FitAtoms()
	} else {
		axes := t.principalAxes(z)
		a.Signals = linear.Times(z, axes)
		if round < first {
			s.codes = z
			return t.outside(a.Signals) + dictionary.Penalty(a.Params, linear.Compress(a.Signals))/float64(z.Rows), nil
		}
		s.contexts = linear.Times(s.contexts, axes)
		var err error
		if a.Atoms, err = t.arrange(ctx, a.Signals); err != nil {
			return 0, err
		}
	}
	if err := a.FitCodes(ctx); err != nil {
		return 0, err
	}
	s.mixture, s.codes = a.Atoms, linear.Expand(a.Codes)
	return t.outside(a.Signals) + a.Objective(), nil
}

// outside returns a word's mean of ‖x‖² − ‖z‖².
func (t *batchTrainer) outside(z matrix.Dense) float64 {
	return (t.energy - simd.Dot(z.Data, z.Data)) / float64(z.Rows)
}

// principalAxes returns a column for each node: an eigenvector of zᵀz, the wider the nearer a root.
func (t *batchTrainer) principalAxes(z matrix.Dense) matrix.Dense {
	nodes, depths := simd.Sequence(len(t.Forest)), nodeDepths(t.Forest)
	slices.SortStableFunc(nodes, func(a, b int32) int { return cmp.Compare(depths[a], depths[b]) })
	widest, _ := linear.Axes(z)
	axes := matrix.NewDense(z.Cols, len(nodes))
	for rank, node := range nodes {
		for i, x := range widest.Row(rank) {
			axes.Row(i)[node] = x
		}
	}
	return axes
}

// random returns a matrix of values that are uniform from −size to size.
func random(rows, cols int, size float32, source rand.Source) matrix.Dense {
	m, rng := matrix.NewDense(rows, cols), rand.New(source)
	for i := range m.Data {
		m.Data[i] = size * (2*rng.Float32() - 1)
	}
	return m
}
