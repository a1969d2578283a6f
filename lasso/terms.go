package lasso

import (
	"context"
	"math"

	"github.com/wordeq/wordeq/internal/parallel"
	"github.com/wordeq/wordeq/internal/simd"
	"github.com/wordeq/wordeq/matrix"
)

const (
	// For signals and atoms of unit length, α walks down from firstRung/√terms, which suits a typical word.
	firstRung, rungRatio, lastRung = 0.5, 0.6, 0.005
	// The lasso only nominates, so it can stop early.
	nominatingGap = 0.1
	// A signal stops at the first rung that gives it this many candidates for each term.
	candidatesPerTerm = 2
)

// solveForTerms lets the lasso nominate a few times p.Terms atoms for each signal, and keeps the
// p.Terms of them that fit it best. A signal's code does not depend on the others, and its gap is 0.
func (c *Coder) solveForTerms(ctx context.Context, batch Batch, p Params) (Result, error) {
	rows, terms := batch.Signals.Rows, p.Terms
	enough := min(candidatesPerTerm*terms, c.atoms.Cols, c.atoms.Rows)
	p.Terms, p.Refit, p.Tolerance = 0, false, nominatingGap
	result := Result{Codes: matrix.Sparse{Cols: c.atoms.Rows}, Gaps: make([]float64, rows), Errors: make([]float64, rows)}
	if _, err := rowLengths(batch.Signals, "signals", batch.First); err != nil {
		return Result{}, err
	}

	candidates, waiting := make([][]int32, rows), simd.Sequence(rows)
	var starts matrix.Sparse
	for rung := max(firstRung/math.Sqrt(float64(terms)), lastRung); rung >= lastRung && len(waiting) > 0 && c.longest > 0; rung *= rungRatio {
		units := Batch{Signals: matrix.NewDense(len(waiting), c.atoms.Cols), Start: starts}
		for k, i := range waiting {
			copy(units.Signals.Row(k), batch.Signals.Row(int(i)))
			simd.Normalize(units.Signals.Row(k))
			units.Barred = append(units.Barred, batch.BarredAtoms(int(i)))
		}
		p.Alpha = rung * c.longest
		solved, err := c.solve(ctx, units, p)
		if err != nil {
			return Result{}, err
		}
		asked := waiting
		waiting, starts = nil, matrix.Sparse{Cols: c.atoms.Rows}
		for k, i := range asked {
			atoms, x := solved.Codes.Row(k)
			if candidates[i] = atoms; len(atoms) < enough {
				waiting = append(waiting, i)
				starts.AppendRow(atoms, x)
			}
		}
	}

	codes := make([]matrix.Sparse, rows)
	parallel.Chunks(rows, 4, func(from, to int) {
		fit, table := c.newFit(p), subsetTable{penalty: p.Penalty}
		for i := from; i < to; i++ {
			table.fill(c.padded(), candidates[i], batch.Signals.Row(i))
			atoms, x := table.best(terms)
			codes[i], result.Errors[i] = refit(fit, batch.Signals.Row(i), atoms, x)
		}
	})
	for i, code := range codes {
		if err := checkRange(code, batch.First+i); err != nil {
			return Result{}, err
		}
		result.Codes.Append(code)
	}
	return result, ctx.Err()
}
