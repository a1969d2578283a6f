package leastsq

import (
	"slices"

	"github.com/wordeq/wordeq/internal/simd"
)

// LeastGain is the share of a signal's squared length under which a term only fits float32's rounding.
const LeastGain = 1e-12

// A candidate must add this share of its squared length. Less may be the rounding of float32 atoms.
const leastNewShare = 1e-10

// Grow is forward selection. Until the fit has so many terms, it adds the candidate that lowers the
// squared error most, if that is by more than [LeastGain]. For n candidates, it costs O(nd + nk) for
// each term, old or new.
func (f *Fit) Grow(candidates []int32, terms int) {
	n := len(candidates)
	pulls := make([]float64, n) // each candidate's product with the residual
	left := make([]float64, n)  // the squared length that the terms leave of it
	f.wide = simd.Widen(f.wide, f.signal)
	simd.WideDots(pulls, f.wide, f.Atoms, candidates)
	for i, j := range candidates {
		left[i] = simd.Dot(f.Atoms.Row(int(j)), f.Atoms.Row(int(j)))
	}
	squared := slices.Clone(left)

	var along [][]float64 // row k has the candidates' lengths along what term k adds to those before it
	for len(f.Terms) < min(terms, f.Atoms.Width) {
		for k := len(along); k < len(f.Terms); k++ {
			row := make([]float64, n)
			f.wide = simd.Widen(f.wide, f.Atoms.Row(int(f.index[k])))
			simd.WideDots(row, f.wide, f.Atoms, candidates)
			for i, earlier := range along {
				simd.AddScaled(row, -f.factor[k][i], earlier)
			}
			for i := range row {
				row[i] /= f.factor[k][k]
				left[i] -= row[i] * row[i]
			}
			simd.AddScaled(pulls, -f.dots[k], row)
			along = append(along, row)
		}
		best, most := -1, LeastGain*f.squared
		for i, pull := range pulls {
			if gain := f.pull(pull) * max(pull, -pull) / left[i]; left[i] > leastNewShare*squared[i] && gain > most {
				best, most = i, gain
			}
		}
		if best < 0 || !f.Add(candidates[best]) {
			return
		}
	}
}
