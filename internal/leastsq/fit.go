// Package leastsq fits a signal with a few atoms, in float64.
package leastsq

import (
	"cmp"
	"math"
	"slices"

	"github.com/wordeq/wordeq/internal/simd"
)

// Dependent is the share of its squared length under which an atom counts as a combination of
// others. It lies above float64's rounding and below what float32 can tell apart.
const Dependent = 1e-13

const (
	// A smaller weight would lose its digits in float32.
	leastFloat32 = 0x1p-126
	// Terms that cancel, and are so many times as long as the signal, lose their sum's digits.
	mostCancelling = 1e3
)

// Fit is least squares by the normal equations, which can gain and lose terms. For k terms of
// width d, Begin costs O(k²d + k³), Add O(kd + k²) and Drop O(k²). It can be reused for any signal.
type Fit struct {
	Atoms       simd.Rows[float32]
	NonNegative bool
	Terms       []Term // read only

	signal  []float32
	squared float64 // ‖signal‖²
	factor  Cholesky
	cells   []float64 // of factor
	dots    []float64 // L⁻¹ times each term's atom·signal
	inverse []float64 // the diagonal of (LLᵀ)⁻¹, or empty until Weakest needs it
	index   []int32   // the terms' atoms
	wide, x []float64 // room for a vector, and for a value a term
	sorted  []Term    // room for Code
}

// Term is an atom with its weight in a fit.
type Term struct {
	Atom           int32
	Weight, length float64
}

// Begin fits a signal with some atoms. Of those that depend on one another, the ones with the
// heavier values stay or, if values is nil, the first.
func (f *Fit) Begin(signal []float32, atoms []int32, values []float32) {
	f.signal, f.squared = signal, simd.Dot(signal, signal)
	f.Terms, f.index, f.inverse = f.Terms[:0], f.index[:0], f.inverse[:0]
	for k, j := range atoms {
		t := Term{Atom: j, length: simd.Norm(f.Atoms.Row(int(j)))}
		if values != nil {
			t.Weight = math.Abs(float64(values[k])) * t.length
		}
		f.Terms = append(f.Terms, t)
	}
	slices.SortStableFunc(f.Terms, func(s, t Term) int { return cmp.Compare(t.Weight, s.Weight) })
	for _, t := range f.Terms {
		f.index = append(f.index, t.Atom)
	}
	f.factorise()
	f.wide = simd.Widen(f.wide, signal)
	simd.WideDots(f.dots, f.wide, f.Atoms, f.index)
	f.factor.Forward(f.dots)
	f.solve()
}

// factorise keeps the terms that those before them do not span. It goes column by column, which
// is faster than Add, since the entries of a column need not wait for one another.
func (f *Fit) factorise() {
	n := len(f.Terms)
	f.cells = slices.Grow(f.cells[:0], n*(n+1)/2)[:n*(n+1)/2]
	f.dots, f.factor = slices.Grow(f.dots[:0], n)[:n], f.factor[:0]
	for i, t := range f.Terms {
		k := len(f.factor)
		row := f.cells[i*(i+1)/2:][:k+1]
		left := t.length*t.length - simd.DoubleDot(row[:k], row)
		if !(left > Dependent*t.length*t.length) || k == f.Atoms.Width {
			continue
		}
		row[k], f.index[k], f.Terms[k] = math.Sqrt(left), t.Atom, t
		f.factor = append(f.factor, row)
		f.wide = simd.Widen(f.wide, f.Atoms.Row(int(t.Atom)))
		simd.WideDots(f.dots[i+1:], f.wide, f.Atoms, f.index[i+1:])
		for j := i + 1; j < n; j++ {
			later := f.cells[j*(j+1)/2:]
			later[k] = (f.dots[j] - simd.DoubleDot(row[:k], later)) / row[k]
		}
	}
	n = len(f.factor)
	f.Terms, f.index, f.dots = f.Terms[:n], f.index[:n], f.dots[:n]
}

func (f *Fit) solve() {
	f.x = append(f.x[:0], f.dots...)
	f.factor.Backward(f.x)
	for k, x := range f.x {
		f.Terms[k].Weight = x
	}
}

// Add takes in an atom as the last term, unless the others span it, and reports whether it did.
func (f *Fit) Add(j int32) (added bool) {
	atom, k := f.Atoms.Row(int(j)), len(f.Terms)
	row, squared := make([]float64, k, k+1), simd.Dot(atom, atom)
	f.wide = simd.Widen(f.wide, atom)
	simd.WideDots(row, f.wide, f.Atoms, f.index)
	if f.factor, added = f.factor.With(row, squared, Dependent); added {
		f.Terms, f.index = append(f.Terms, Term{Atom: j, length: math.Sqrt(squared)}), append(f.index, j)
		f.dots = append(f.dots, (simd.Dot(atom, f.signal)-simd.DoubleDot(row, f.dots))/f.factor[k][k])
		f.inverse = f.inverse[:0]
		f.solve()
	}
	return added
}

// Drop takes out term k, and fits the others again.
func (f *Fit) Drop(k int) {
	if len(f.inverse) > 0 {
		column := f.unit(k, len(f.Terms))
		f.factor.Solve(column)
		for i, g := range column {
			f.inverse[i] -= g * g / column[k]
		}
		f.inverse = slices.Delete(f.inverse, k, k+1)
	}
	f.Terms, f.index = slices.Delete(f.Terms, k, k+1), slices.Delete(f.index, k, k+1)
	f.factor = f.factor.Without(k, f.dots)
	f.dots = f.dots[:len(f.Terms)]
	f.solve()
}

// unit returns axis k of n, in scratch memory.
func (f *Fit) unit(k, n int) []float64 {
	clear(f.x)
	f.x[k] = 1
	return f.x[:n]
}

// Weakest returns the term whose loss would add least to the squared error, and that amount.
// Under NonNegative the amount has the weight's sign, so that negative terms go first.
func (f *Fit) Weakest() (k int, gain float64) {
	for i := len(f.inverse); i < len(f.Terms); i++ {
		row := f.unit(i, i+1)
		f.factor[:i+1].Backward(row) // row i of L⁻¹
		f.inverse = append(f.inverse, 0)
		for j, g := range row {
			f.inverse[j] += g * g
		}
	}
	gain = math.Inf(1)
	for i, t := range f.Terms {
		if g := f.pull(t.Weight) * math.Abs(t.Weight) / f.inverse[i]; g < gain {
			k, gain = i, g
		}
	}
	return k, gain
}

func (f *Fit) pull(weight float64) float64 {
	if f.NonNegative {
		return weight
	}
	return math.Abs(weight)
}

// Explained returns ‖signal‖² less the squared error.
func (f *Fit) Explained() float64 { return simd.DoubleDot(f.dots, f.dots) }

// SquaredError returns ‖signal − fit‖².
func (f *Fit) SquaredError() float64 { return max(f.squared-f.Explained(), 0) }

// Residual returns signal − fit, padded with zeros, in the memory of dst if that has room.
func (f *Fit) Residual(dst []float64) []float64 {
	dst = simd.Widen(dst, f.signal)
	for _, t := range f.Terms {
		f.wide = simd.Widen(f.wide, f.Atoms.Row(int(t.Atom)))
		simd.AddScaled(dst, -t.Weight, f.wide)
	}
	return dst
}

// Code returns the terms by rising atom, in the memory of atoms and values if that has room.
func (f *Fit) Code(atoms []int32, values []float32) ([]int32, []float32) {
	f.sorted = append(f.sorted[:0], f.Terms...)
	slices.SortFunc(f.sorted, func(s, t Term) int { return cmp.Compare(s.Atom, t.Atom) })
	atoms, values = atoms[:0], values[:0]
	for _, t := range f.sorted {
		atoms, values = append(atoms, t.Atom), append(values, float32(t.Weight))
	}
	return atoms, values
}

// DropLight drops the lightest term while its weight times its atom's length is under the floor.
// It also drops the terms that float32 cannot hold.
func (f *Fit) DropLight(floor float64) {
	for k := f.unfit(floor); k >= 0; k = f.unfit(floor) {
		f.Drop(k)
	}
}

// unfit returns the term that DropLight drops next, or -1.
func (f *Fit) unfit(floor float64) int {
	lightest, heaviest, faint := -1, -1, -1
	least, most := floor, mostCancelling*math.Sqrt(f.squared)
	for k, t := range f.Terms {
		weight := t.Weight * t.length
		if math.Abs(weight) > most {
			heaviest, most = k, math.Abs(weight)
		}
		if f.pull(weight) < least {
			lightest, least = k, f.pull(weight)
		}
		if math.Abs(t.Weight) < leastFloat32 {
			faint = k
		}
	}
	if lightest >= 0 {
		return lightest
	}
	return max(heaviest, faint)
}
