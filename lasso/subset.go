package lasso

import (
	"math"
	"slices"

	"github.com/wordeq/wordeq/internal/simd"
)

const (
	// An atom of which the chosen ones leave less than this share is their combination, in float32.
	leastNewShare = 1e-4
	// A swap must lower the error by more than rounding does, for a signal of unit length.
	leastGain = 1e-7
)

// subsetTable chooses a few of a signal's candidate atoms, by stepwise regression. It is the Gram
// matrix of the candidates and the signal, all at unit length, under Goodnight's sweep operator.
// Sweeping a candidate in or out takes O(candidates²). The last column then holds the coefficients of
// those that are in, and for any candidate, last²/|diagonal| is what its sweep changes in the error.
type subsetTable struct {
	penalty    Penalty
	candidates []int32
	n          int // the last row and column are the signal's
	cells      []float64
	in         []bool
	scales     []float64 // one over each length
	signal     []float32
	dots       []float32
}

func (t *subsetTable) row(i int) []float64 { return t.cells[i*(t.n+1):][:t.n+1] }

func resize[T any](v []T, n int) []T {
	v = slices.Grow(v[:0], n)[:n]
	clear(v)
	return v
}

func (t *subsetTable) fill(atoms simd.Rows[float32], candidates []int32, signal []float32) {
	n := len(candidates)
	t.candidates, t.n, t.cells, t.in = candidates, n, resize(t.cells, (n+1)*(n+1)), resize(t.in, n)
	t.scales, t.dots, t.signal = resize(t.scales, n+1), resize(t.dots, n), resize(t.signal, atoms.Stride)
	copy(t.signal, signal)
	simd.Normalize(t.signal)
	t.scales[n] = 1
	for i := range n + 1 {
		vector := t.signal
		if i < n {
			vector = atoms.Row(int(candidates[i]))
		}
		if simd.Dots(t.dots, vector, atoms, candidates[:min(i+1, n)]); i < n {
			t.scales[i] = 1 / math.Sqrt(float64(t.dots[i]))
		}
		for k, dot := range t.dots[:min(i+1, n)] {
			cosine := float64(dot) * t.scales[i] * t.scales[k]
			t.row(i)[k], t.row(k)[i] = cosine, cosine
		}
	}
}

// sweep takes candidate k in, or out again. The signal's own row is never read, so it is left behind.
func (t *subsetTable) sweep(k int) {
	pivotRow := t.row(k)
	pivot, sign := 1/pivotRow[k], 1.0
	if t.in[k] = !t.in[k]; !t.in[k] {
		sign = -1
	}
	for i := range t.n {
		if row := t.row(i); i != k {
			share := row[k] * pivot
			for j, x := range pivotRow[:len(row)] {
				row[j] -= share * x
			}
			row[k] = sign * share
		}
	}
	for j := range pivotRow {
		pivotRow[j] *= sign * pivot
	}
	pivotRow[k] = -pivot
}

// worth returns how much lower the error is with candidate i than without.
// It is negative if the penalty forbids its sign.
func (t *subsetTable) worth(i int) float64 {
	row := t.row(i)
	if !t.in[i] && !(row[i] > leastNewShare) {
		return 0
	}
	return t.penalty.Pull(row[t.n]) * math.Abs(row[t.n]/row[i])
}

// extreme returns the candidate of least worth that is in, or that of most worth that is out.
func (t *subsetTable) extreme(in bool) (candidate int, worth float64) {
	candidate = None
	for i := range t.n {
		if t.in[i] == in {
			if w := t.worth(i); candidate == None || w < worth == in {
				candidate, worth = i, w
			}
		}
	}
	return candidate, worth
}

// best adds the most useful candidate again and again, dropping the least useful whenever there are
// over size, until the error stops falling. It returns atoms, and their terms for the signal at unit length.
func (t *subsetTable) best(size int) (atoms []int32, terms []float32) {
	for count, turns := 0, 0; turns < 2*t.n; turns++ {
		added, gain := t.extreme(false)
		if added == None || !(gain > leastGain) {
			break
		}
		t.sweep(added)
		count++
		if dropped, loss := t.extreme(true); count > size || loss < 0 {
			t.sweep(dropped)
			if count--; !(gain-loss > leastGain) {
				break
			}
		}
	}
	for i, in := range t.in {
		if x := t.row(i)[t.n]; in && t.penalty.Pull(x) > 0 {
			atoms, terms = append(atoms, t.candidates[i]), append(terms, float32(x*t.scales[i]))
		}
	}
	return atoms, terms
}
