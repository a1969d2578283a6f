package cpu

import (
	"context"
	"math"
	"slices"

	"github.com/wordeq/wordeq/internal/leastsq"
	"github.com/wordeq/wordeq/lasso"
	"github.com/wordeq/wordeq/matrix"
)

// form is one way to solve: a form of FISTA, or the pursuit. S is its state for a signal in progress.
type form[S any] interface {
	// SignalsPerProduct returns how many signals should share a product.
	SignalsPerProduct() int
	NewSlot() S
	Begin(s S, job job)
	// Correlate does the matrix products for all the signals at once.
	Correlate(slots []S)
	// Proceed works on a signal until it needs new correlations, or is done.
	Proceed(s S) (done bool)
	// Collect puts a finished signal's terms in an empty code.
	Collect(s S, c *code) outcome
}

// job is one signal of a task.
type job struct {
	*lasso.Task
	row int
}

func (j job) start() (atoms []int32, values []float32) {
	if j.Start.Rows() == 0 {
		return nil, nil
	}
	return j.Start.Row(j.row)
}

// over reports whether to stop at this gap after so many steps.
func (j job) over(gap float64, steps int) bool {
	return !(gap > j.Targets[j.row]) || steps >= j.MaxSteps
}

// code is a signal's terms, in any order.
type code struct {
	atoms  []int32
	values []float32
}

// addNonzero adds a term, unless it is zero.
func (c *code) addNonzero(atom int32, x float32) {
	if x != 0 {
		c.atoms, c.values = append(c.atoms, atom), append(c.values, x)
	}
}

type outcome struct {
	job
	gap, squaredError float64
}

// worker runs a batch on one core. A finished signal gives its slot to the next, which
// keeps the products full.
type worker[S any] struct {
	form  form[S]
	slots []S
	fit   leastsq.Fit
	code  code
	keys  []uint64

	codes, unfitted matrix.Sparse // in the order of finishing
}

func newWorker[S any](d *dictionary, f form[S]) batchSolver {
	return &worker[S]{form: f, fit: leastsq.Fit{Atoms: d.atoms}}
}

func (w *worker[S]) solve(ctx context.Context, task *lasso.Task) (lasso.Result, error) {
	rows := task.Signals.Rows
	for len(w.slots) < min(rows, w.form.SignalsPerProduct()) {
		w.slots = append(w.slots, w.form.NewSlot())
	}
	for _, codes := range []*matrix.Sparse{&w.codes, &w.unfitted} {
		*codes = matrix.Sparse{Cols: w.fit.Atoms.Count, Ends: codes.Ends[:0], Indices: codes.Indices[:0], Data: codes.Data[:0]}
	}
	w.fit.NonNegative = task.Penalty == lasso.NonNegative
	result := lasso.Result{Gaps: make([]float64, rows), Errors: make([]float64, rows)}
	place := make([]int, rows)

	for next, busy := 0, 0; next < rows || busy > 0; {
		for ; next < rows && busy < len(w.slots); next, busy = next+1, busy+1 {
			w.form.Begin(w.slots[busy], job{task, next})
		}
		w.form.Correlate(w.slots[:busy])
		for i := busy - 1; i >= 0; i-- {
			if err := ctx.Err(); err != nil {
				return lasso.Result{}, err
			}
			if w.form.Proceed(w.slots[i]) {
				end := w.finish(w.slots[i])
				place[end.row], result.Gaps[end.row], result.Errors[end.row] = w.codes.Rows()-1, end.gap, end.squaredError
				busy--
				w.slots[i], w.slots[busy] = w.slots[busy], w.slots[i]
			}
		}
	}

	result.Codes = reorder(w.codes, place)
	if w.unfitted.Rows() > 0 {
		result.Lasso = reorder(w.unfitted, place)
	}
	return result, nil
}

// reorder returns a copy of these rows.
func reorder(codes matrix.Sparse, rows []int) matrix.Sparse {
	ordered := matrix.NewSparse(len(rows), codes.Cols, len(codes.Data))
	for _, i := range rows {
		ordered.AppendRow(codes.Row(i))
	}
	return ordered
}

// finish adds a signal's code to the others. It refits now, while the atoms are in the cache.
func (w *worker[S]) finish(s S) outcome {
	c := &w.code
	c.atoms, c.values = c.atoms[:0], c.values[:0]
	end := w.form.Collect(s, c)
	if end.KeepLasso && end.Refit && end.Terms == 0 {
		w.appendCode(&w.unfitted)
	}
	switch {
	case !end.Refit:
	case end.gap <= end.Targets[end.row]:
		w.fit.Begin(end.Signals.Row(end.row), c.atoms, c.values)
		w.fit.DropLight(end.Floor)
		end.squaredError = w.fit.SquaredError()
		c.atoms, c.values = w.fit.Code(c.atoms, c.values)
	default:
		end.squaredError = math.NaN()
	}
	w.appendCode(&w.codes)
	return end
}

// appendCode adds the current code as a row, in the order of its atoms.
func (w *worker[S]) appendCode(codes *matrix.Sparse) {
	w.keys = w.keys[:0] // an atom above its value, so that they sort as integers
	for k, j := range w.code.atoms {
		w.keys = append(w.keys, uint64(j)<<32|uint64(math.Float32bits(w.code.values[k])))
	}
	slices.Sort(w.keys)
	for _, key := range w.keys {
		codes.Add(int32(key>>32), math.Float32frombits(uint32(key)))
	}
	codes.EndRow()
}
