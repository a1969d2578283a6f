package cpu

import (
	"math"
	"slices"

	"github.com/wordeq/wordeq/internal/leastsq"
	"github.com/wordeq/wordeq/internal/simd"
	"github.com/wordeq/wordeq/lasso"
)

const (
	// An atom of which the members leave less than this share is their combination, in float32.
	leastNewShare = 1e-4
	// The 16-bit cosines are off by about 1e-5, so a smaller share of the error may be no gain at all.
	leastGainShare = 1e-8
	// Candidates of which the members leave less than this share were their near copies.
	crowdedShare = 0.15
	// Under this share, 16 bits may not rank them. See lasso.Round.
	blurredShare = 1e-3
)

// selection chooses a few of a signal's candidate atoms, by stepwise regression. Its table is the
// candidates' Gram matrix G under Goodnight's sweep operator, which takes a candidate in or out.
//
// Only the diagonal and the signal's column c are kept whole. A sweep subtracts vvᵀ/pivot from the
// table, so any row follows from G's and the vectors v so far. For n candidates of width d, the
// k-th sweep costs O(nd + nk).
//
// A sweep also divides the pivot's row by the pivot. That is done by zeroing its column in G and in
// the earlier vectors, and giving its own v a −1 there. So G is needed only between outsiders.
//
// For a member, c is its weight and the diagonal is negative. For any candidate, c²/|diagonal| is
// how much lower the error is with it than without.
type selection struct {
	penalty    lasso.Penalty
	units      simd.Rows[int16] // the candidates at unit length, and then the residual
	count      int              // of the candidates
	negligible float32          // a change in the error
	faint      float32          // a squared pull that a nearly spanned candidate could have

	c, diagonal []float32 // padded with zeros
	members     []int32
	rows        simd.Rows[float32] // of the table, for the four that may be entering
	sweeps      simd.Rows[float32] // each v
	inverses    []float32          // each 1/pivot

	all     []int32   // 0, 1, 2, …
	ones    []float32 // one for each candidate, padded with zeros
	tile    simd.GramTile
	scratch []float32
}

// begin takes new candidates, and the residual that the last round left.
func (s *selection) begin(d *dictionary, candidates []int32, residual []float32, length float64, penalty lasso.Penalty) {
	n := len(candidates)
	if s.units.Count < n+4 { // a tile may pass the last candidate
		s.units = simd.NewRows[int16](n+n/4+4, d.atoms.Width)
		s.all = simd.Sequence(2 * s.units.Count) // each candidate may enter, and leave
	}
	for i, j := range candidates {
		if i+2 < n {
			simd.Prefetch(d.atoms.Row(int(candidates[i+2])))
		}
		simd.Quantize(s.units.Row(i), d.atoms.Row(int(j)), d.lengths[j])
	}
	simd.Quantize(s.units.Row(n), residual, length)

	s.penalty = penalty
	s.negligible = float32(max(leastGainShare*length*length, leastsq.LeastGain))
	s.faint = float32(blurredShare * length * length)
	s.count, s.inverses, s.members = n, s.inverses[:0], s.members[:0]
	reshape(&s.rows, 4, n)
	padded := s.rows.Stride
	s.c, s.diagonal, s.scratch = resize(s.c, padded), resize(s.diagonal, padded), resize(s.scratch, 4*padded)
	clear(s.c[n:])
	clear(s.diagonal[n:])
	simd.FixedCosines(s.c, s.units.Row(n), s.units, s.all[:n])
	for i := range n {
		s.c[i] *= float32(length)
		s.diagonal[i] = 1
	}
	s.ones = append(s.ones[:0], s.diagonal...)
}

func reshape(m *simd.Rows[float32], count, width int) {
	m.Count, m.Width, m.Stride = count, width, simd.RoundUp(width, simd.Lanes)
	m.Data = resize(m.Data, count*m.Stride)
}

// grow begins a round, and reports whether any candidate entered. The first candidates are the
// members of the last round, with these weights.
func (s *selection) grow(weights []float32, round lasso.Round) (gained bool) {
	reshape(&s.sweeps, 2*round.Reach, s.count)
	old := len(weights)
	for first := 0; first < old; first += 4 {
		s.readmit(first, min(first+4, old))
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
		row := s.rows.Row(0)
		clear(row)
		simd.FixedCosines(row[old:], s.units.Row(int(best)), s.units, s.all[old:s.count])
		gained = s.enter(best, row, row[best], 0) || gained
	}
	return gained
}

// shrink ends a round.
func (s *selection) shrink(round lasso.Round) {
	for len(s.members) > 0 {
		worst, worth := s.worstMember()
		if len(s.members) <= round.Terms && worth > s.negligible {
			break
		}
		s.leave(worst)
	}
}

// readmit takes in the candidates in [first, end), four at most. Together they need only one pass
// over the units and the earlier sweeps.
func (s *selection) readmit(first, end int) {
	const scale = 1.0 / simd.GramOne
	clear(s.rows.Data)
	s.tile = simd.GramTile{
		Four: [4]int32(s.all[first:]), Scales: [4]float32{scale, scale, scale, scale},
		Across: s.rows.Data[first:], AcrossStride: s.rows.Stride, Down: s.scratch, // the columns are not needed
	}
	simd.Gram(&s.tile, s.units, s.all[first:simd.RoundUp(s.count, 4)], s.ones[first:])
	var squares [4]float32
	for k := range end - first {
		squares[k] = s.rows.Row(k)[first+k]
	}

	done := len(s.inverses)
	for i, inverse := range s.inverses {
		v := (*[4]float32)(s.sweeps.Data[i*s.sweeps.Stride+first:])
		shares := (*[4]float32)(s.scratch[4*i:])
		shares[0], shares[1], shares[2], shares[3] = v[0]*inverse, v[1]*inverse, v[2]*inverse, v[3]*inverse
	}
	simd.SubtractFour(s.rows, s.sweeps, s.scratch[:4*done])
	for k, p := range s.all[first:end] {
		if !s.enter(p, s.rows.Row(k), squares[k], done) {
			s.diagonal[p] = 0 // the later rows leave out its column
		}
	}
}

// enter takes in a candidate, unless the members span it. It takes the candidate's squared length
// in 16 bits, and its row of the table as the first sweeps, so many, have left it.
func (s *selection) enter(p int32, row []float32, square float32, done int) bool {
	// Rounding changed its length a little, which near copies would magnify.
	s.diagonal[p] += square - 1
	if !(s.diagonal[p] > leastNewShare/100) { // in another order than they first entered, members may add less
		return false
	}
	for _, i := range s.members[done:] { // none has left yet, so there is one for each sweep
		row[i] = 0
	}
	s.sweep(p, row, done)
	s.members = append(s.members, p)
	return true
}

// leave takes out a member, which cannot then enter again in this round.
func (s *selection) leave(p int32) {
	at, row := slices.Index(s.members, p), s.rows.Row(0)
	clear(row)
	s.sweep(p, row, at) // the sweeps before its own are zero in its column
	s.members = slices.Delete(s.members, at, at+1)
}

// sweep pivots on candidate p, whose row lacks only the sweeps from done on.
func (s *selection) sweep(p int32, row []float32, done int) {
	k, shares := len(s.inverses), s.scratch
	for i, inverse := range s.inverses {
		cell := &s.sweeps.Data[i*s.sweeps.Stride+int(p)]
		shares[i], *cell = *cell*inverse, 0
	}
	v := s.sweeps.Row(k)
	simd.Subtract(v, row, s.sweeps, s.all[done:k], shares[done:])
	v[p] = -1
	inverse := 1 / s.diagonal[p]
	step := s.c[p] * inverse
	simd.Eliminate(s.c, s.diagonal, v, step, inverse)
	s.c[p], s.diagonal[p] = step, -inverse
	s.inverses = append(s.inverses, inverse)
}

// usualShare returns what the members leave of a random atom's squared length.
func (s *selection) usualShare() float32 { return 1 - float32(len(s.members))/float32(s.units.Width) }

// blurred reports whether a candidate that the members nearly span may be the best. See [lasso.Round].
func (s *selection) blurred() (spanned bool) {
	least := blurredShare * s.usualShare()
	for i, left := range s.diagonal[:s.count] {
		if left < -0.5 { // a member's is −1 at most
			continue
		}
		if s.c[i]*s.c[i] > s.faint {
			return false
		}
		spanned = spanned || left < least
	}
	return spanned && least > 0
}

// crowded reports whether the members nearly span most of the candidates from first on.
func (s *selection) crowded(first int) bool {
	usual, spanned := s.usualShare(), 0
	for _, left := range s.diagonal[first:s.count] {
		if left < crowdedShare*usual {
			spanned++
		}
	}
	return 4*spanned > 3*(s.count-first)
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
