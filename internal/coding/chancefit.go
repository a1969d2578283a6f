package coding

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/wordeq/wordeq/internal/simd"
	"github.com/wordeq/wordeq/lasso"
	"github.com/wordeq/wordeq/matrix"
)

// An atom of which the others leave less than this share is their combination.
const dependent = 1e-9

// fit is least squares of a signal y on n atoms B, which can lose an atom in O(n²). Its table starts
// as the Gram matrix of the atoms and the signal. Pivoting on every atom turns it into
//
//	(BBᵀ)⁻¹   x
//	  −xᵀ     ‖y − xB‖²
//
// and pivoting on one again takes it out.
type fit struct {
	atoms   matrix.Dense
	penalty lasso.Penalty

	n       int
	table   []float64 // (n+1) × (n+1)
	total   float64   // ‖y‖²
	members []int     // places in the support, rising
}

func (f *fit) row(i int) []float64 { return f.table[i*(f.n+1):][:f.n+1] }

func (f *fit) begin(signal []float32, support []int32) {
	f.n = len(support)
	size := (f.n + 1) * (f.n + 1)
	f.table = slices.Grow(f.table[:0], size)[:size]
	vector := func(i int) []float32 {
		if i == f.n {
			return signal
		}
		return f.atoms.Row(int(support[i]))
	}
	for i := range f.n + 1 {
		for j := range i + 1 {
			dot := simd.Dot(vector(i), vector(j))
			f.row(i)[j], f.row(j)[i] = dot, dot
		}
	}
	f.total = f.squaredError()
	f.members = f.members[:0]
	for i := range f.n {
		if f.row(i)[i] > dependent {
			f.pivot(i)
			f.members = append(f.members, i)
		}
	}
}

// pivot is a step of Gauss-Jordan inversion in place, and is its own inverse.
func (f *fit) pivot(k int) {
	lead := f.row(k)
	diagonal := lead[k]
	lead[k] = 1
	floats.Scale(1/diagonal, lead)
	for i := range f.n + 1 {
		if row := f.row(i); i != k {
			factor := row[k]
			row[k] = 0
			floats.AddScaled(row, -factor, lead)
		}
	}
}

func (f *fit) weight(member int) float64 { return f.row(member)[f.n] }
func (f *fit) squaredError() float64     { return f.row(f.n)[f.n] }
func (f *fit) explained() float64        { return f.total - f.squaredError() }

// weakest returns the member whose loss would add least to the error, and that amount.
// A weight of a sign that the penalty forbids counts as a negative gain, so that it goes first.
func (f *fit) weakest() (member int, gain float64) {
	member, gain = f.members[0], math.Inf(1)
	for _, i := range f.members {
		x := f.weight(i)
		if g := f.penalty.Pull(x) * math.Abs(x) / f.row(i)[i]; g < gain {
			member, gain = i, g
		}
	}
	return member, gain
}

func (f *fit) drop(member int) {
	f.pivot(member)
	f.members = slices.DeleteFunc(f.members, func(i int) bool { return i == member })
}
