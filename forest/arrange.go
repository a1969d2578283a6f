package forest

import (
	"cmp"
	"context"
	"math"
	"slices"

	"github.com/wordeq/wordeq/internal/dictionary"
	"github.com/wordeq/wordeq/internal/linear"
	"github.com/wordeq/wordeq/internal/simd"
	"github.com/wordeq/wordeq/lasso"
	"github.com/wordeq/wordeq/matrix"
)

// At the paper's α, a round turns the atoms within their span by almost nothing. So they first
// find their places on a sample of words, under a stronger penalty.
const (
	arrangingAlpha     = 0.2 // of a typical coordinate; at 0.6, atoms begin to merge
	arrangingRounds    = 50
	regroupingRound    = 30 // when the atoms have become topics
	arrangingTolerance = 0.1
	sampleWords        = 4096
	sampleWordsANode   = 20 // if that is more
)

// arrange returns the first mixture, by alternating from the identity.
func (t *batchTrainer) arrange(ctx context.Context, z matrix.Dense) (matrix.Dense, error) {
	a := &dictionary.Alternation{Backend: t.backend, Params: t.params(), Signals: matrix.Dense{Cols: z.Cols}, Atoms: matrix.NewDense(z.Cols, z.Cols)}
	a.Params.Alpha, a.Params.Tolerance = arrangingAlpha*simd.Norm(z.Data)/math.Sqrt(float64(len(z.Data))), arrangingTolerance
	for j := range z.Cols {
		a.Atoms.Row(j)[j] = 1
	}
	sample := min(max(sampleWords, sampleWordsANode*z.Cols), z.Rows)
	for i := range sample {
		a.Signals.Append(z.Row(i * z.Rows / sample))
	}
	for round := range arrangingRounds {
		if err := a.FitCodes(ctx); err != nil {
			return matrix.Dense{}, err
		}
		a.FitAtoms()
		if round == regroupingRound {
			atoms := matrix.Dense{Cols: z.Cols}
			for _, j := range regroup(t.Forest, affinities(linear.Expand(a.Codes))) {
				atoms.Append(a.Atoms.Row(int(j)))
			}
			a.Atoms, a.Codes = atoms, matrix.Sparse{}
		}
	}
	return a.Atoms, nil
}

// affinities returns, for each two atoms, the correlation of their shares of a code's squared
// length. It is high if they are strong in the same words. The codes are overwritten.
func affinities(codes matrix.Dense) matrix.Dense {
	means := make([]float32, codes.Cols)
	for i := range codes.Rows {
		code := codes.Row(i)
		simd.Normalize(code)
		for j, x := range code {
			code[j] = x * x
			means[j] += x * x / float32(codes.Rows)
		}
	}
	for i := range codes.Data {
		codes.Data[i] -= means[i%codes.Cols]
	}
	covariances, correlations := linear.Cross(codes, codes), matrix.Dense{Cols: codes.Cols}
	for j := range covariances.Rows {
		correlations.Append(covariances.Row(j))
		for k := range correlations.Cols {
			correlations.Row(j)[k] /= float32(math.Sqrt(float64(covariances.Row(j)[j]*covariances.Row(k)[k]) + 1e-30))
		}
	}
	return correlations
}

// regroup returns the atom for each node. Atoms keep their depth, and go under the parents that they
// have most affinity with, the closest pair first. No small step could take an atom to another tree.
func regroup(f lasso.Forest, affinity matrix.Dense) (atoms []int32) {
	type offer struct {
		node, atom int
		worth      float32
	}
	atoms, depths := simd.Sequence(len(f)), nodeDepths(f)
	filled, placed := make([]bool, len(f)), make([]bool, len(f))
	for depth := 1; depth <= slices.Max(depths); depth++ {
		var offers []offer
		for node, parent := range f {
			for atom := 0; atom < len(f) && depths[node] == depth; atom++ {
				if depths[atom] == depth {
					offers = append(offers, offer{node, atom, affinity.Row(int(atoms[parent]))[atom]})
				}
			}
		}
		slices.SortFunc(offers, func(a, b offer) int { return cmp.Compare(b.worth, a.worth) })
		for _, o := range offers {
			if !filled[o.node] && !placed[o.atom] {
				atoms[o.node], filled[o.node], placed[o.atom] = int32(o.atom), true, true
			}
		}
	}
	return atoms
}
