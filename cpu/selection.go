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
	count      int              // of the candidates
	length     float32          // of the residual
	negligible float32          // a change in the error

	c, diagonal []float32 // padded with zeros
	members     []int32
	gram        simd.Rows[float32] // a row for each unit, but only those of the members are known
	sweeps      simd.Rows[float32] // each v
	inverses    []float32          // each 1/pivot

	all     []int32 // 0, 1, 2, …
	four    [4]int32
	scratch []float32
}

// begin takes new candidates, and the residual that the last round left.
func (s *selection) begin(d *dictionary, candidates []int32, residual []float32, length float64, penalty lasso.Penalty) {
	n := len(candidates)
	if s.units.Count <= n {
		s.units = simd.NewRows[int16](n+n/4+1, d.atoms.Width)
		s.all = simd.Sequence(2 * s.units.Count) // each candidate may enter, and leave
	}
	for i, j := range candidates {
		simd.Quantize(s.units.Row(i), d.atoms.Row(int(j)), d.lengths[j])
	}
	simd.Quantize(s.units.Row(n), residual, length)

	s.penalty, s.length = penalty, float32(length)
	s.negligible = float32(max(leastGainShare*length*length, leastGain))
	s.count, s.inverses, s.members = n, s.inverses[:0], s.members[:0]
	reshape(&s.gram, n+1, n)
	padded := s.gram.Stride
	s.c, s.diagonal, s.scratch = resize(s.c, padded), resize(s.diagonal, padded), resize(s.scratch, 4*padded)
	clear(s.c[n:])
	clear(s.diagonal[n:])
}

func reshape(m *simd.Rows[float32], count, width int) {
	m.Count, m.Width, m.Stride = count, width, simd.RoundUp(width, simd.Lanes)
	m.Data = resize(m.Data, count*m.Stride)
}

// readmit takes in the first candidates, which the last round kept with these weights.
func (s *selection) readmit(weights []float32) {
	// Their rows and the residual's are all needed, and come faster four at a time.
	n := s.count
	for first := 0; first <= len(weights); first += 4 {
		for k := range s.four {
			if s.four[k] = int32(first + k); first+k >= len(weights) {
				s.four[k] = int32(n)
			}
		}
		simd.Gram(s.scratch, s.units, &s.four, s.all[:n])
		for k, unit := range s.four[:min(4, len(weights)+1-first)] {
			row, dots := s.gram.Row(int(unit))[:n], s.scratch
			for i := range row {
				row[i] = dots[4*i+k] * (1.0 / simd.GramOne)
			}
		}
	}
	for i, cosine := range s.gram.Row(n)[:n] {
		s.c[i], s.diagonal[i] = cosine*s.length, 1
	}
	for _, i := range s.all[:len(weights)] {
		s.enter(i)
	}
	// So far the members fit the residual, which their old weights left.
	for _, i := range s.members {
		s.c[i] += weights[i]
	}
}

// choose runs a round, and reports whether any candidate entered. The first candidates are the
// members of the last round, with these weights.
func (s *selection) choose(weights []float32, round lasso.Round) (gained bool) {
	reshape(&s.sweeps, 2*round.Reach, s.count)
	s.readmit(weights)
	for len(s.members) < min(round.Reach, s.units.Width) {
		best := s.bestOutsider()
		if best == lasso.None {
			break
		}
		simd.FixedCosines(s.gram.Row(int(best)), s.units.Row(int(best)), s.units, s.all[:s.count])
		gained = s.enter(best) || gained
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

// enter takes in a candidate whose row is known, unless the members span it.
func (s *selection) enter(p int32) bool {
	// Rounding changed its length a little, which near copies would magnify.
	s.diagonal[p] += s.gram.Row(int(p))[p] - 1
	if !(s.diagonal[p] > leastNewShare/100) { // in another order than they first entered, members may add less
		return false
	}
	s.sweep(p)
	return true
}

// sweep takes candidate p in, or out again.
func (s *selection) sweep(p int32) {
	k, pivot := len(s.inverses), s.diagonal[p]
	v := s.sweeps.Row(k)
	shares := s.scratch[:k]
	for i, inverse := range s.inverses {
		shares[i] = s.sweeps.Data[i*s.sweeps.Stride+int(p)] * inverse
	}
	row := s.gram.Row(int(p))
	clear(row[s.count:])
	simd.Subtract(v, row, s.sweeps, s.all[:k], shares)

	// With this in its own place, the same update also scales the pivot's row by ±1/pivot.
	if at := slices.Index(s.members, p); at >= 0 {
		v[p], s.members = pivot+1, slices.Delete(s.members, at, at+1)
	} else {
		v[p], s.members = pivot-1, append(s.members, p)
	}
	inverse := 1 / pivot
	simd.Eliminate(s.c, s.diagonal, v, s.c[p]*inverse, inverse)
	s.diagonal[p], s.inverses = -inverse, append(s.inverses, inverse)
}

// bestOutsider returns the candidate that would remove the most error, or None if none would.
func (s *selection) bestOutsider() int32 {
	gains := s.scratch[:len(s.c)]
	most := simd.Gains(gains, s.c, s.diagonal, leastNewShare, s.penalty == lasso.NonNegative)
	if !(most > s.negligible) {
		return lasso.None
	}
	return int32(slices.Index(gains, most))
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
