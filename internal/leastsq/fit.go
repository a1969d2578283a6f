// Package leastsq fits a signal with a few atoms, in float64.
package leastsq

import (
	"cmp"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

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

// Fit refits code after code, by the normal equations. k terms of width d cost O(k²d + k³),
// and allocate nothing once it has seen as many.
type Fit struct {
	Atoms       simd.Rows[float32]
	Lengths     []float64 // of the atoms
	NonNegative bool
	Floor       float64

	terms  []term
	factor Cholesky
	cells  []float64 // of factor
	wide   []float64 // one vector
	dots   []float64 // of each term: atom·signal, and then L⁻¹ times that
	x      []float64 // the weights
}

type term struct {
	atom  int32
	value float64
}

// Refit overwrites a code with least squares on its support, and returns what is left of it, by
// rising atom, with its squared error. Of atoms that depend on one another, the heavier stay. Then,
// while the lightest term is under the floor, that term goes and the others are fitted again.
func (f *Fit) Refit(signal []float32, atoms []int32, values []float32) (kept int, squaredError float64) {
	f.terms = f.terms[:0]
	for k, j := range atoms {
		f.terms = append(f.terms, term{j, math.Abs(float64(values[k])) * f.Lengths[j]})
	}
	slices.SortStableFunc(f.terms, func(s, t term) int { return cmp.Compare(t.value, s.value) })
	f.factorise(signal, atoms)
	f.factor.Forward(f.dots)
	squared := simd.Dot(signal, signal)
	for {
		f.solve()
		k := f.unfit(math.Sqrt(squared))
		if k < 0 {
			break
		}
		f.terms = slices.Delete(f.terms, k, k+1)
		f.factor = f.factor.Without(k, f.dots)
		f.dots = f.dots[:len(f.terms)]
	}
	slices.SortFunc(f.terms, func(s, t term) int { return cmp.Compare(s.atom, t.atom) })
	for k, t := range f.terms {
		atoms[k], values[k] = t.atom, float32(t.value)
	}
	return len(f.terms), max(squared-floats.Dot(f.dots, f.dots), 0)
}

// factorise keeps the terms that those before them do not span, and lists their atoms in kept.
// It goes column by column, since the entries of a column need not wait for one another.
func (f *Fit) factorise(signal []float32, kept []int32) {
	n := len(f.terms)
	f.cells = slices.Grow(f.cells[:0], n*(n+1)/2)[:n*(n+1)/2]
	f.dots, f.factor = slices.Grow(f.dots[:0], n)[:n], f.factor[:0]
	for i, t := range f.terms {
		kept[i] = t.atom
	}
	for i, t := range f.terms {
		k := len(f.factor)
		row := f.cells[i*(i+1)/2:][:k+1]
		squared := f.Lengths[t.atom] * f.Lengths[t.atom]
		left := squared - simd.DoubleDot(row[:k], row)
		if !(left > Dependent*squared) || k == f.Atoms.Width {
			continue
		}
		row[k], kept[k], f.terms[k] = math.Sqrt(left), t.atom, t
		f.factor = append(f.factor, row)
		f.wide = simd.Widen(f.wide, f.Atoms.Row(int(t.atom)))
		simd.WideDots(f.dots[i+1:], f.wide, f.Atoms, kept[i+1:n])
		for j := i + 1; j < n; j++ {
			later := f.cells[j*(j+1)/2:]
			later[k] = (f.dots[j] - simd.DoubleDot(row[:k], later)) / row[k]
		}
	}
	n = len(f.factor)
	f.terms, f.dots, f.wide = f.terms[:n], f.dots[:n], simd.Widen(f.wide, signal)
	simd.WideDots(f.dots, f.wide, f.Atoms, kept[:n])
}

func (f *Fit) solve() {
	f.x = append(f.x[:0], f.dots...)
	f.factor.Backward(f.x)
	for k, x := range f.x {
		f.terms[k].value = x
	}
}

// unfit returns a term that must go, or -1: the lightest if it is under the floor, or else one that
// float32 cannot hold.
func (f *Fit) unfit(signalLength float64) int {
	lightest, heaviest, faint := -1, -1, -1
	least, most := f.Floor, mostCancelling*signalLength
	for k, t := range f.terms {
		weight := math.Abs(t.value) * f.Lengths[t.atom]
		if weight > most {
			heaviest, most = k, weight
		}
		if f.NonNegative && t.value < 0 {
			weight = -weight
		}
		if weight < least {
			lightest, least = k, weight
		}
		if math.Abs(t.value) < leastFloat32 {
			faint = k
		}
	}
	if lightest >= 0 {
		return lightest
	}
	return max(heaviest, faint)
}
