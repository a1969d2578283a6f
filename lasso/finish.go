package lasso

import (
	"context"
	"fmt"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/wordeq/wordeq/internal/leastsq"
	"github.com/wordeq/wordeq/internal/parallel"
	"github.com/wordeq/wordeq/internal/simd"
	"github.com/wordeq/wordeq/matrix"
)

const (
	// Rounding moves a correlation by a few float32 units of ‖y‖‖b‖, and the relative gap by
	// that over α. At the default tolerance, float32 gives out near α = 0.005‖y‖‖b‖.
	roundingNoise = 2.5e-7
	// The solvers multiply four lengths together, which must stay in float32's range.
	extremeLength = 1e8
)

// noise estimates how wrong a float32 relative gap can be, for vectors of this length.
func (c *Coder) noise(length, alpha float64) float64 {
	if length == 0 || c.longest == 0 {
		return 0
	}
	if max(length, 1/length, c.longest, 1/c.longest) > extremeLength {
		return math.Inf(1)
	}
	return roundingNoise * length * c.longest / alpha
}

// finish takes to float64 the codes that float32 did not certify, and refits if asked.
func (c *Coder) finish(ctx context.Context, task Task, lengths []float64, result Result) (Result, error) {
	certified := make([]bool, len(lengths))
	var rows []int
	for i, length := range lengths {
		_, x := result.Codes.Row(i)
		// Large terms that cancel leave more rounding in the residual than the signal does.
		noise := c.noise(max(length, simd.Norm(x)*c.longest), task.Alpha)
		certified[i] = result.Gaps[i]+noise <= task.Tolerance
		if !certified[i] || task.Refit && math.IsNaN(result.Errors[i]) {
			rows = append(rows, i)
		}
	}
	if len(rows) == 0 {
		return result, nil
	}

	finished := make([]matrix.Sparse, len(lengths))
	parallel.Chunks(len(rows), 4, func(from, to int) {
		set, fit := newActiveSet(c.precise(), c.atoms.Cols, task.Params), c.newFit(task.Params)
		for _, i := range rows[from:to] {
			set.begin(task.Signals.Row(i))
			atoms, x := result.Codes.Row(i)
			switch {
			case task.Penalty == Tree:
				result.Gaps[i] = set.treeGap(atoms, x, task.BarredAtoms(i))
			case !certified[i]:
				set.adopt(atoms, x)
				result.Gaps[i] = set.minimise(ctx, task.BarredAtoms(i))
				finished[i], result.Errors[i] = set.code()
				atoms, x = finished[i].Row(0)
			}
			if task.Refit {
				finished[i], result.Errors[i] = refit(fit, task.Signals.Row(i), atoms, x)
			}
		}
	})

	codes := matrix.Sparse{Cols: c.atoms.Rows}
	for i, code := range finished {
		if err := checkRange(code, task.First+i); err != nil {
			return Result{}, err
		}
		if codes.Append(code); code.Rows() == 0 {
			codes.AppendRow(result.Codes.Row(i))
		}
	}
	result.Codes = codes
	return result, ctx.Err()
}

func (c *Coder) newFit(p Params) *leastsq.Fit {
	return &leastsq.Fit{Atoms: c.atoms, Lengths: c.lengths, NonNegative: p.Penalty == NonNegative, Floor: p.Floor}
}

func refit(fit *leastsq.Fit, signal []float32, atoms []int32, values []float32) (row matrix.Sparse, squaredError float64) {
	kept, squaredError := fit.Refit(signal, atoms, values)
	row.AppendRow(atoms[:kept], values[:kept])
	return row, squaredError
}

func checkRange(code matrix.Sparse, row int) error {
	if !isFinite(simd.Norm(code.Data)) {
		return fmt.Errorf("the code of row %d is too large for float32; scale the atoms up", row)
	}
	return nil
}

// treeGap measures a code under the tree penalty again, free of float32's noise.
func (a *activeSet) treeGap(atoms []int32, values []float32, barred []int32) float64 {
	n := len(a.Forest)
	x, c, lengths := make([]float64, n), make([]float64, n), make([]float64, n)
	for k, j := range atoms {
		x[j] = float64(values[k])
		a.terms = append(a.terms, term{atom: j, x: x[j]})
	}
	a.updateResidual()
	for j := range int32(n) {
		if !slices.Contains(barred, j) {
			c[j] = a.correlation(j)
		}
	}
	point := Point{Error: floats.Dot(a.residual, a.residual), Dot: floats.Dot(x, c)}
	point.Norm, _ = climb(a.Forest, lengths, x, 0)
	_, point.Pull = climb(a.Forest, lengths, c, a.Alpha/2)
	return point.RelativeGap(a.Alpha)
}
