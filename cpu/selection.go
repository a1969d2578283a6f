package cpu

import (
	"math"
	"slices"

	"github.com/wordeq/wordeq/internal/simd"
	"github.com/wordeq/wordeq/lasso"
)

const (
	// An atom of which the members leave less than this share is their combination, in float32.
	leastNewShare = 1e-4
	// The 16-bit cosines are off by about 1e-5, so a smaller share of the error may be no gain at all.
	leastGainShare = 1e-8
	// Nor is this much, for a signal of unit length.
	leastGain = 1e-12
)

// selection chooses a few of a signal's candidate atoms, by stepwise regression. Its table is the
// candidates' Gram matrix G under Goodnight's sweep operator, which takes a candidate in or out.
//
// Only the diagonal and the signal's column c are kept whole. A sweep subtracts vvᵀ/pivot from the
// table, so any row follows from G's and the vectors v so far. For n candidates of width d, the
// k-th sweep costs O(nd + nk).
//
// For a member, c is its weight and the diagonal is negative. For any candidate, c²/|diagonal| is
// how much lower the error is with it than without.
type selection struct {
	penalty    lasso.Penalty
	units      simd.Rows[int16] // the candidates at unit length, and then the residual
	all        []int32          // 0, 1, 2, …
	negligible float32          // a change in the error

	c, diagonal []float32
	sweeps      simd.Rows[float32] // each v
	inverses    []float32          // each 1/pivot
	shares      []float32
	members     []int32
}

// begin empties the selection, and takes the correlations of new candidates with the residual.
func (s *selection) begin(d *dictionary, candidates []int32, residual []float32, length float64, penalty lasso.Penalty) {
	n := len(candidates)
	if s.units.Count <= n {
		s.units = simd.NewRows[int16](n+n/4+1, d.atoms.Width)
	}
	for i, j := range candidates {
		simd.Quantize(s.units.Row(i), d.atoms.Row(int(j)), d.lengths[j])
	}
	simd.Quantize(s.units.Row(n), residual, length)

	s.penalty, s.negligible = penalty, float32(max(leastGainShare*length*length, leastGain))
	s.c, s.diagonal = resize(s.c, n), resize(s.diagonal, n)
	s.inverses, s.members = s.inverses[:0], s.members[:0]
	s.dots(s.c, n, float32(length))
	for i := range s.diagonal {
		s.diagonal[i] = 1
	}
}

func (s *selection) sequence(n int) []int32 {
	if len(s.all) < n {
		s.all = simd.Sequence(2 * n)
	}
	return s.all[:n]
}

// dots sets dst to the candidates' cosines with one of the units, times a length.
func (s *selection) dots(dst []float32, unit int, length float32) {
	simd.FixedDots(dst, s.units.Row(unit), s.units, s.sequence(len(dst)))
	scale := length / simd.GramOne
	for i := range dst {
		dst[i] *= scale
	}
}

// choose runs a round, and reports whether any candidate entered. The first candidates are the
// members of the last round, with these weights.
func (s *selection) choose(weights []float32, round lasso.Round) (gained bool) {
	n, most := len(s.c), len(weights)+2*round.Reach
	s.sweeps = simd.Rows[float32]{Count: most, Width: n, Stride: simd.Pad(n), Data: resize(s.sweeps.Data, most*simd.Pad(n))}
	for i := range int32(len(weights)) {
		if s.diagonal[i] > leastNewShare/100 { // in another order than they entered, members may add less
			s.sweep(i)
		}
	}
	// So far the members fit the residual, which their old weights left.
	for _, i := range s.members {
		s.c[i] += weights[i]
	}

	for len(s.members) < min(round.Reach, s.units.Width) {
		best := s.bestOutsider()
		if best == lasso.None {
			break
		}
		s.sweep(best)
		gained = true
	}
	for len(s.members) > 0 {
		worst, worth := s.worstMember()
		if len(s.members) <= round.Terms && worth > s.negligible {
			break
		}
		s.sweep(worst)
	}
	return gained
}

// sweep takes candidate p in, or out again.
func (s *selection) sweep(p int32) {
	k, pivot := len(s.inverses), s.diagonal[p]
	v := s.sweeps.Row(k)[:len(s.c)]
	s.dots(v, int(p), 1)
	s.shares = resize(s.shares, k)
	for i, inverse := range s.inverses {
		s.shares[i] = s.sweeps.Data[i*s.sweeps.Stride+int(p)] * inverse
	}
	simd.Subtract(v, v, s.sweeps, s.sequence(k), s.shares)

	// With this in its own place, the same update also scales the pivot's row by ±1/pivot.
	if at := slices.Index(s.members, p); at >= 0 {
		v[p], s.members = pivot+1, slices.Delete(s.members, at, at+1)
	} else {
		v[p], s.members = pivot-1, append(s.members, p)
	}
	inverse := 1 / pivot
	step, c, diagonal := s.c[p]*inverse, s.c[:len(v)], s.diagonal[:len(v)]
	for i, x := range v {
		c[i] -= x * step
		diagonal[i] -= x * x * inverse
	}
	s.diagonal[p], s.inverses = -inverse, append(s.inverses, inverse)
}

// bestOutsider returns the candidate that would remove the most error, or None if none would.
func (s *selection) bestOutsider() int32 {
	best, most := int32(lasso.None), s.negligible
	for i, left := range s.diagonal {
		if c := s.c[i]; c*c > most*left && left > leastNewShare && (c > 0 || s.penalty != lasso.NonNegative) {
			best, most = int32(i), c*c/left
		}
	}
	return best
}

// worstMember returns the member that removes the least error. A forbidden sign makes that negative.
func (s *selection) worstMember() (worst int32, least float32) {
	worst, least = s.members[0], math.MaxFloat32
	for _, i := range s.members {
		worth := s.c[i] * s.c[i] / -s.diagonal[i]
		if s.c[i] < 0 && s.penalty == lasso.NonNegative {
			worth = -worth
		}
		if worth < least {
			worst, least = i, worth
		}
	}
	return worst, least
}
