package coding

import (
	"math/rand/v2"
	"slices"

	"github.com/wordeq/wordeq/internal/leastsq"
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
	// With this many directions, the bar that they set is passed by 0.4 to 2.3% of noise.
	directions = 512
	quantile   = 0.99
	// A gain under this is float32's rounding, whatever the random directions did.
	leastGain = 1e-6
)

// randomDirections returns Gaussian vectors, the same on every call.
func randomDirections(width int) matrix.Dense {
	random := rand.New(rand.NewPCG(1, 15))
	m := matrix.NewDense(directions, width)
	for i := range m.Data {
		m.Data[i] = float32(random.NormFloat64())
	}
	return m
}

// measureChance takes the codes of random signals. It returns what 99% of them stay under: in the share
// that is explained, and in the gain of the k-th term, for each k up to terms.
func measureChance(atoms, signals matrix.Dense, codes matrix.Sparse, terms int, penalty lasso.Penalty) (explained float64, gains []float64) {
	totals := make([]float64, signals.Rows)
	steps := make([][]float64, terms)
	for k := range steps {
		steps[k] = make([]float64, signals.Rows)
	}
	f := leastsq.Fit{Atoms: simd.View(atoms.Data, atoms.Cols), NonNegative: penalty == lasso.NonNegative}
	for i := range signals.Rows {
		support, _ := codes.Row(i)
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

func percentile(values []float64) float64 {
	slices.Sort(values)
	return values[int(quantile*float64(len(values)))]
}

// pruneByChance replaces the codes and errors of a result. While a code has k terms, the one that it
// would miss least is dropped and the others are fitted again, unless that term gains more than
// gains[k−1] and all k explain more than total(k). Without the second test,
// noise would have a chance at every step.
func pruneByChance(atoms, signals matrix.Dense, result *lasso.Result, gains []float64, total func(k int) float64, penalty lasso.Penalty) {
	kept := matrix.NewSparse(signals.Rows, result.Codes.Cols, len(result.Codes.Data))
	f := leastsq.Fit{Atoms: simd.View(atoms.Data, atoms.Cols), NonNegative: penalty == lasso.NonNegative}
	for i := range signals.Rows {
		support, values := result.Codes.Row(i)
		f.Begin(signals.Row(i), support, nil)
		for k := len(f.Terms); k > 0; k-- {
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
