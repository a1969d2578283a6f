package lasso

import (
	"cmp"
	"context"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/wordeq/wordeq/internal/leastsq"
	"github.com/wordeq/wordeq/internal/simd"
)

const (
	// Where FISTA fails, it has often spread a term over many near copies of one atom.
	// Admitting the right one again is far quicker than dropping the others one by one.
	nearCopy = 1e-2
	// A pass over all atoms costs as much as many pivots, so each nominates several.
	nominees = 24
)

// activeSet solves one signal exactly in float64, by pivoting as in Lawson and Hanson's
// nonnegative least squares. With the signs of the terms fixed the lasso is a linear system,
// so a step costs O(kd + k²) for k terms, and ill conditioning does not slow it.
type activeSet struct {
	Params
	atoms            simd.Rows[float32]
	signal, residual []float64 // padded, as are the terms' vectors
	one              struct {  // on the stack, these would escape
		atom [1]int32
		dot  [1]float64
	}
	terms  []term // their atoms are linearly independent
	factor leastsq.Cholesky
}

type term struct {
	atom    int32
	x, sign float64
	vector  []float64
}

func newActiveSet(atoms simd.Rows[float32], p Params) *activeSet {
	return &activeSet{Params: p, atoms: atoms, residual: make([]float64, simd.Pad(atoms.Width))}
}

func widen(v []float32) []float64 { return simd.Widen(nil, v)[:len(v)] }

func (a *activeSet) newTerm(j int32, x, sign float64) term {
	return term{j, x, math.Copysign(1, sign), simd.Widen(nil, a.atoms.Row(int(j)))}
}

func (a *activeSet) correlation(j int32) float64 {
	a.one.atom[0] = j
	simd.WideDots(a.one.dot[:], a.residual, a.atoms, a.one.atom[:])
	return a.one.dot[0]
}

// correlations sets c for all atoms, but to 0 for the barred ones.
func (a *activeSet) correlations(c []float64, barred []int32) {
	simd.WideDots(c, a.residual, a.atoms, simd.Sequence(len(c)))
	for _, j := range barred {
		c[j] = 0
	}
}

func (a *activeSet) begin(signal []float32) {
	a.signal, a.terms, a.factor = simd.Widen(a.signal, signal), a.terms[:0], a.factor[:0]
}

// adopt starts from a code, less the smaller of any terms that depend on one another.
func (a *activeSet) adopt(atoms []int32, values []float32) {
	var terms []term
	for k, x := range widen(values) {
		if isFinite(x) {
			terms = append(terms, a.newTerm(atoms[k], x, x))
		}
	}
	slices.SortStableFunc(terms, func(s, t term) int { return cmp.Compare(t.x*t.sign, s.x*s.sign) })
	for _, t := range terms {
		a.insert(t, nearCopy)
	}
	a.updateResidual()
}

// insert adds a term, or else returns its atom as a combination of those already in.
func (a *activeSet) insert(t term, leastNew float64) (combination []float64) {
	atom := t.vector
	row := make([]float64, len(a.terms), len(a.terms)+1)
	for i, other := range a.terms {
		row[i] = simd.DoubleDot(atom, other.vector)
	}
	if factor, added := a.factor.With(row, simd.DoubleDot(atom, atom), leastNew); added && len(a.terms) < a.atoms.Width {
		a.terms, a.factor = append(a.terms, t), factor
		return nil
	}
	a.factor.Backward(row)
	return row
}

func (a *activeSet) updateResidual() {
	copy(a.residual, a.signal)
	for _, t := range a.terms {
		simd.AddScaled(a.residual, -t.x, t.vector)
	}
}

// move goes along a direction as far as limit, unless a term reaches zero first and leaves.
func (a *activeSet) move(direction []float64, limit float64) (distance float64, leaving int) {
	distance, leaving = limit, None
	for i, t := range a.terms {
		if direction[i]*t.sign < 0 && -t.x/direction[i] < distance {
			distance, leaving = max(-t.x/direction[i], 0), i
		}
	}
	if math.IsInf(distance, 1) {
		return 0, None
	}
	for i := range a.terms {
		a.terms[i].x += distance * direction[i]
	}
	if leaving != None {
		a.terms, a.factor = slices.Delete(a.terms, leaving, leaving+1), a.factor.Without(leaving, nil)
	}
	return distance, leaving
}

// settle minimises over the terms, dropping those whose sign would turn.
func (a *activeSet) settle(threshold float64) {
	defer a.updateResidual()
	gradient, newton := make([]float64, len(a.terms)), make([]float64, len(a.terms))
	for i, t := range a.terms {
		gradient[i] = a.correlation(t.atom) - threshold*t.sign
	}
	for {
		copy(newton, gradient)
		a.factor.Solve(newton)
		share, left := a.move(newton, 1)
		if left == None {
			return
		}
		gradient = slices.Delete(gradient, left, left+1)
		floats.Scale(1-share, gradient)
	}
}

// admit lets in an atom whose pull exceeds the threshold, and reports whether it did.
func (a *activeSet) admit(j int32, threshold float64) bool {
	c := a.correlation(j)
	if a.Penalty.Pull(c) <= threshold || slices.ContainsFunc(a.terms, func(t term) bool { return t.atom == j }) {
		return false
	}
	t := a.newTerm(j, 0, c)
	for combination := a.insert(t, leastsq.Dependent); combination != nil; combination = a.insert(t, leastsq.Dependent) {
		// The atom rebuilds others at a lower penalty, so it takes their place bit by bit.
		floats.Scale(-t.sign, combination)
		distance, left := a.move(combination, math.Inf(1))
		if left == None {
			break
		}
		t.x += distance * t.sign
	}
	if t.x != 0 {
		a.updateResidual()
	}
	a.settle(threshold)
	return true
}

// minimise solves the lasso to the tolerance, and returns the relative gap reached.
func (a *activeSet) minimise(ctx context.Context, barred []int32) float64 {
	threshold := a.Alpha / 2
	pulls := make([]float64, a.atoms.Count)
	a.settle(threshold)
	for steps, last := 0, math.Inf(1); ; {
		point := Point{Error: simd.DoubleDot(a.residual, a.residual)}
		a.correlations(pulls, barred)
		for j, c := range pulls {
			pulls[j] = a.Penalty.Pull(c)
		}
		point.Pull = floats.Max(pulls)
		for _, t := range a.terms {
			point.Norm += math.Abs(t.x)
			point.Dot += t.x * a.correlation(t.atom)
			pulls[t.atom] = 0
		}
		gap, objective := point.RelativeGap(a.Alpha), point.Objective(a.Alpha)
		if gap <= a.Tolerance || steps >= a.MaxSteps || !(objective < last) || ctx.Err() != nil {
			return gap
		}
		last = objective
		for range nominees {
			j := floats.MaxIdx(pulls)
			if pulls[j] <= threshold || steps >= a.MaxSteps {
				break
			}
			pulls[j] = 0
			if a.admit(int32(j), threshold) {
				steps++
			}
		}
	}
}

// code rounds the terms to float32, and gives their squared error.
func (a *activeSet) code() (atoms []int32, values []float32, squaredError float64) {
	byAtom := func(s, t term) int { return cmp.Compare(s.atom, t.atom) }
	for _, t := range slices.SortedFunc(slices.Values(a.terms), byAtom) {
		if x := float32(t.x); float64(x)*t.sign > 0 {
			atoms, values = append(atoms, t.atom), append(values, x)
		}
	}
	return atoms, values, simd.DoubleDot(a.residual, a.residual)
}
