package lasso

import (
	"context"
	"fmt"
	"math"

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
	if isExtreme(length) || isExtreme(c.longest) {
		return math.Inf(1)
	}
	return roundingNoise * length * c.longest / alpha
}

func isExtreme(length float64) bool { return !(length <= extremeLength && length >= 1/extremeLength) }

// certified reports whether a backend's gap holds in spite of float32's noise.
func (c *Coder) certified(p *Params, gap, signalLength, codeLength float64) bool {
	if p.Terms > 0 {
		return gap != Unresolved
	}
	// Large terms that cancel leave more rounding in the residual than the signal does.
	return gap+c.noise(max(signalLength, codeLength*c.longest), p.Alpha) <= p.Tolerance
}

// finish takes to float64 the codes that the backend did not certify, or did not refit.
func (c *Coder) finish(ctx context.Context, task Task, lengths []float64, result Result) (Result, error) {
	var left []leftover
	for i, length := range lengths {
		atoms, x := result.Codes.Row(i)
		codeLength := simd.Norm(x)
		certified := c.certified(&task.Params, result.Gaps[i], length, codeLength)
		if !certified || !isFinite(codeLength) || task.Refit && math.IsNaN(result.Errors[i]) {
			left = append(left, leftover{i, certified, atoms, x})
		}
	}
	if len(left) == 0 {
		return result, nil
	}

	var unresolved []*leftover
	for k := range left {
		if task.Terms > 0 && !left[k].certified {
			unresolved = append(unresolved, &left[k])
		}
	}
	parallel.Chunks(len(unresolved), preciseSignals, func(from, to int) { c.pursue(ctx, &task, unresolved[from:to]) })
	parallel.Chunks(len(left), 4, func(from, to int) {
		set, fit := newActiveSet(c.atoms, task.Params), c.newFit(task.Penalty)
		for k := from; k < to; k++ {
			left[k].finish(ctx, &task, &result, set, &fit)
		}
	})

	codes := matrix.NewSparse(len(lengths), c.atoms.Count, len(result.Codes.Data))
	for i := range lengths {
		atoms, x := result.Codes.Row(i)
		if len(left) > 0 && left[0].row == i {
			atoms, x = left[0].atoms, left[0].values
			left = left[1:]
		}
		if !simd.Finite(x) {
			return Result{}, fmt.Errorf("the code of row %d is too large for float32; scale the atoms up", task.First+i)
		}
		codes.AppendRow(atoms, x)
	}
	result.Codes = codes
	return result, ctx.Err()
}

// leftover is a row that the backend left unfinished.
type leftover struct {
	row       int
	certified bool
	atoms     []int32
	values    []float32
}

// finish finds the row's code, and sets its gap and error in the result.
func (l *leftover) finish(ctx context.Context, task *Task, result *Result, set *activeSet, fit *leastsq.Fit) {
	i, signal := l.row, task.Signals.Row(l.row)
	switch {
	case task.Terms > 0:
		result.Gaps[i] = 0
	case task.Penalty == Tree:
		set.begin(signal)
		result.Gaps[i] = set.treeGap(l.atoms, l.values, task.BarredAtoms(i))
	case !l.certified:
		set.begin(signal)
		set.adopt(l.atoms, l.values)
		result.Gaps[i] = set.minimise(ctx, task.BarredAtoms(i))
		l.atoms, l.values, result.Errors[i] = set.code()
	}
	if task.Refit {
		fit.Begin(signal, l.atoms, l.values)
		fit.DropLight(task.Floor)
		result.Errors[i] = fit.SquaredError()
		l.atoms, l.values = fit.Code(l.atoms, l.values)
	}
}

func (c *Coder) newFit(penalty Penalty) leastsq.Fit {
	return leastsq.Fit{Atoms: c.atoms, NonNegative: penalty == NonNegative}
}

// treeGap measures a code under the tree penalty again, free of float32's noise.
func (a *activeSet) treeGap(atoms []int32, values []float32, barred []int32) float64 {
	n := len(a.Forest)
	x, c, lengths := make([]float64, n), make([]float64, n), make([]float64, n)
	for k, j := range atoms {
		x[j] = float64(values[k])
		a.terms = append(a.terms, a.newTerm(j, x[j], x[j]))
	}
	a.updateResidual()
	a.correlations(c, barred)
	point := Point{Error: floats.Dot(a.residual, a.residual), Dot: floats.Dot(x, c)}
	point.Norm, _ = climb(a.Forest, lengths, x, 0)
	_, point.Pull = climb(a.Forest, lengths, c, a.Alpha/2)
	return point.RelativeGap(a.Alpha)
}
