package cpu

import (
	"context"
	"math"

	"github.com/wordeq/wordeq/internal/leastsq"
	"github.com/wordeq/wordeq/lasso"
	"github.com/wordeq/wordeq/matrix"
)

// form is one form of FISTA. S is its state for a signal in progress.
type form[S any] interface {
	AtomCount() int
	NewSlot() S
	Begin(s S, job job)
	// Correlate does the matrix products for all the signals at once.
	Correlate(slots []S)
	// Proceed works on a signal until it needs new correlations, or is done.
	Proceed(s S) (done bool)
	// Collect adds a finished signal's code to codes.
	Collect(s S, codes *matrix.Sparse) outcome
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

type outcome struct {
	row               int
	gap, squaredError float64
}

// crew runs a batch on one core. A finished signal gives its slot to the next, which
// keeps the products full.
type crew[S any] struct {
	form  form[S]
	slots []S
	fit   leastsq.Fit
	codes matrix.Sparse // in the order of finishing
}

func newCrew[S any](d *dictionary, f form[S]) batchSolver {
	return &crew[S]{form: f, fit: leastsq.Fit{Atoms: d.plain, Lengths: d.lengths}}
}

func (c *crew[S]) solve(ctx context.Context, task *lasso.Task) (lasso.Result, error) {
	rows := task.Signals.Rows
	for len(c.slots) < min(rows, abreast) {
		c.slots = append(c.slots, c.form.NewSlot())
	}
	c.codes = matrix.Sparse{Ends: c.codes.Ends[:0], Indices: c.codes.Indices[:0], Data: c.codes.Data[:0]}
	result := lasso.Result{Gaps: make([]float64, rows), Errors: make([]float64, rows)}
	place := make([]int, rows)

	for next, busy := 0, 0; next < rows || busy > 0; {
		for ; next < rows && busy < len(c.slots); next, busy = next+1, busy+1 {
			c.form.Begin(c.slots[busy], job{task, next})
		}
		c.form.Correlate(c.slots[:busy])
		for i := busy - 1; i >= 0; i-- {
			if err := ctx.Err(); err != nil {
				return lasso.Result{}, err
			}
			if c.form.Proceed(c.slots[i]) {
				end := c.form.Collect(c.slots[i], &c.codes)
				if task.Refit {
					end.squaredError = c.refitLast(job{task, end.row}, end.gap)
				}
				place[end.row], result.Gaps[end.row], result.Errors[end.row] = c.codes.Rows()-1, end.gap, end.squaredError
				busy--
				c.slots[i], c.slots[busy] = c.slots[busy], c.slots[i]
			}
		}
	}

	result.Codes = matrix.NewSparse(rows, c.form.AtomCount(), len(c.codes.Data))
	for _, i := range place {
		result.Codes.AppendRow(c.codes.Row(i))
	}
	return result, nil
}

// refitLast refits the last code, while its atoms are still in the cache, and returns its error.
func (c *crew[S]) refitLast(j job, gap float64) float64 {
	if !(gap <= j.Targets[j.row]) {
		return math.NaN()
	}
	last := c.codes.Rows() - 1
	atoms, values := c.codes.Row(last)
	c.fit.NonNegative, c.fit.Floor = j.Penalty == lasso.NonNegative, j.Floor
	kept, squaredError := c.fit.Refit(j.Signals.Row(j.row), atoms, values)
	end := c.codes.Offset(last) + int64(kept)
	c.codes.Ends[last], c.codes.Indices, c.codes.Data = end, c.codes.Indices[:end], c.codes.Data[:end]
	return squaredError
}
