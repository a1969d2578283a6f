// Package dictionary learns atoms along with their codes. For signals y, it minimises
//
//	Σ ‖y − xB‖² + αΩ(x)
//
// over the codes x and the atoms B, which are at most of unit length, by fitting each to the
// other in turn. Ω is any penalty of package lasso. Neither step can raise the objective.
package dictionary

import (
	"context"
	"errors"

	"gonum.org/v1/gonum/floats"

	"github.com/wordeq/wordeq/internal/linear"
	"github.com/wordeq/wordeq/internal/simd"
	"github.com/wordeq/wordeq/lasso"
	"github.com/wordeq/wordeq/matrix"
)

// Alternation is a problem and how far it has come.
type Alternation struct {
	Backend lasso.Backend
	Params  lasso.Params
	Signals matrix.Dense
	Barred  [][]int32 // as in [lasso.Batch]

	Atoms        matrix.Dense
	lasso.Result // of FitCodes, which starts from these Codes if there are any
}

// FitCodes solves for the codes.
func (a *Alternation) FitCodes(ctx context.Context) error {
	coder, err := lasso.NewCoder(a.Backend, a.Atoms)
	if err != nil {
		return err
	}
	a.Result, err = coder.Solve(ctx, lasso.Batch{Signals: a.Signals, Barred: a.Barred, Start: a.Codes}, a.Params)
	return errors.Join(err, coder.Close())
}

// FitAtoms moves each atom in turn to its best place in the unit ball, given the codes and the
// other atoms: Mairal, Bach, Ponce and Sapiro's block coordinate descent. An unused atom stays.
func (a *Alternation) FitAtoms() {
	overlaps, pulls := moments(a.Codes, a.Signals)
	atoms, step := simd.PadRows(a.Atoms.Data, a.Atoms.Cols), make([]float32, simd.Pad(a.Atoms.Cols))
	uses := make([]float32, atoms.Count)
	for k, j := range a.Codes.Indices {
		uses[j] += a.Codes.Data[k] * a.Codes.Data[k]
	}
	a.Atoms = matrix.Dense{Cols: atoms.Width}
	for j, use := range uses {
		atom := atoms.Row(j)
		if use > 0 {
			others, weights := overlaps.Row(j)
			copy(step, pulls.Row(j))
			simd.Subtract(step, step, atoms, others, weights)
			for k, x := range step {
				atom[k] += x / use
			}
		}
		if simd.Norm(atom) > 1 {
			simd.Normalize(atom)
		}
		a.Atoms.Append(atom[:atoms.Width])
	}
}

// Objective returns a signal's mean, after FitCodes.
func (a *Alternation) Objective() float64 {
	return (floats.Sum(a.Errors) + Penalty(a.Params, a.Codes)) / float64(a.Signals.Rows)
}

// Penalty returns the sum of αΩ(x) over the codes.
func Penalty(p lasso.Params, codes matrix.Sparse) (sum float64) {
	if p.Penalty != lasso.Tree {
		for _, x := range codes.Data {
			sum += float64(max(x, -x))
		}
		return p.Alpha * sum
	}
	for i := range codes.Rows() {
		sum += p.Forest.Norm(linear.Expand(codes.Slice(i, i+1)).Data)
	}
	return p.Alpha * sum
}

// Above this share of nonzeros, dense products are the faster way to the moments.
const denseShare = 0.1

// moments returns XᵀX and XᵀY, which are all that the atoms' step needs.
func moments(x matrix.Sparse, y matrix.Dense) (overlaps matrix.Sparse, pulls matrix.Dense) {
	if float64(len(x.Data)) > denseShare*float64(x.Rows())*float64(x.Cols) {
		dense := linear.Expand(x)
		return linear.Compress(linear.Cross(dense, dense)), linear.Cross(dense, y)
	}
	byAtom := linear.Transpose(x)
	return linear.Bands(x.Cols, x.Cols, func(from, to int) (band matrix.Sparse) {
		sum := linear.NewAccumulator(x.Cols)
		for j := from; j < to; j++ {
			users, weights := byAtom.Row(j)
			for u, i := range users {
				others, values := x.Row(int(i))
				sum.AddScaled(weights[u], others, values)
			}
			sum.EndRow(&band)
		}
		return band
	}), linear.SparseTimes(byAtom, y)
}
