package coding

import (
	"math/rand/v2"
	"slices"

	"github.com/wordeq/wordeq/internal/leastsq"
	"github.com/wordeq/wordeq/internal/linear"
	"github.com/wordeq/wordeq/internal/simd"
	"github.com/wordeq/wordeq/lasso"
	"github.com/wordeq/wordeq/matrix"
)

// The test against chance tells the terms that mean something from those that would fit any direction.
//
// With tens of thousands of atoms, a few terms explain a good part of pure noise. So seeded random
// directions are solved as the signals are, and a code keeps only the terms that do better.
// Signals have unit length or are zero, so that a fall in squared error is a share of the whole.

const (
	// With this many directions, a bar that is set for 1% is passed by 0.4 to 2.3% of noise.
	directions = 512
	// A gain under this is float32's rounding, whatever the random directions did.
	leastGain = 1e-6
)

// randomDirections returns Gaussian vectors, the same on every call.
func randomDirections(width int) matrix.Dense {
	return linear.Gaussian(directions, width, rand.NewPCG(1, 15))
}

// measureChance takes the codes of random signals. It returns what a quantile of them stay under: in
// the share that is explained and, under a budget, in the gain of each k-th term.
func measureChance(atoms, signals matrix.Dense, result lasso.Result, p lasso.Params, quantile float64) (explained float64, gains []float64) {
	percentile := func(values []float64) float64 {
		slices.Sort(values)
		return values[int(quantile*float64(len(values)))]
	}
	totals := make([]float64, signals.Rows)
	if p.Terms == 0 {
		for i, squaredError := range result.Errors {
			totals[i] = simd.Dot(signals.Row(i), signals.Row(i)) - squaredError
		}
		return max(percentile(totals), leastGain), nil
	}
	steps := make([][]float64, min(p.Terms, atoms.Rows, atoms.Cols))
	for k := range steps {
		steps[k] = make([]float64, signals.Rows)
	}
	f := leastsq.Fit{Atoms: simd.View(atoms.Data, atoms.Cols), NonNegative: p.Penalty == lasso.NonNegative}
	for i := range signals.Rows {
		support, _ := result.Codes.Row(i)
		f.Begin(signals.Row(i), support, nil)
		totals[i] = f.Explained()
		for len(f.Terms) > 0 {
			weakest, gain := f.Weakest()
			steps[len(f.Terms)-1][i] = gain
			f.Drop(weakest)
		}
	}
	for _, step := range steps {
		gains = append(gains, max(percentile(step), leastGain))
	}
	return min(percentile(totals), 1), gains
}

// pruneByChance replaces the codes and errors of a result. It drops one term at a time, and fits the
// others again. Any term that does not stand goes first. Then, of k terms, the one that the code
// would miss least goes, unless it gains more than gains[k−1] and all k explain more than total(k).
// Without the second test, noise would have a chance at every step.
func pruneByChance(atoms, signals matrix.Dense, result *lasso.Result, gains []float64, total func(k int) float64,
	stands func(row int, atom int32, weight float64) bool, penalty lasso.Penalty,
) {
	kept := matrix.NewSparse(signals.Rows, result.Codes.Cols, len(result.Codes.Data))
	f := leastsq.Fit{Atoms: simd.View(atoms.Data, atoms.Cols), NonNegative: penalty == lasso.NonNegative}
	for i := range signals.Rows {
		support, values := result.Codes.Row(i)
		f.Begin(signals.Row(i), support, nil)
		for k := len(f.Terms); k > 0; k-- {
			if fallen := slices.IndexFunc(f.Terms, func(t leastsq.Term) bool { return !stands(i, t.Atom, t.Weight) }); fallen >= 0 {
				f.Drop(fallen)
				continue
			}
			weakest, gain := f.Weakest()
			if k <= len(gains) && gain > gains[k-1] && f.Explained() > total(k) {
				break
			}
			f.Drop(weakest)
		}
		result.Errors[i] = f.SquaredError()
		kept.AppendRow(f.Code(support, values))
	}
	result.Codes = kept
}
