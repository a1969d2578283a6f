package lasso

import (
	"context"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/wordeq/wordeq/internal/parallel"
	"github.com/wordeq/wordeq/internal/simd"
	"github.com/wordeq/wordeq/matrix"
)

const (
	// For signals and atoms of unit length, α walks down these rungs.
	firstRung, rungRatio, lastRung = 0.3, 0.7, 0.005
	// A signal stops at the first rung that gives it this many candidates for each term.
	candidatesPerTerm = 2.5
)

// solveForTerms lets the lasso nominate a few times p.Terms atoms for each signal, and keeps the
// p.Terms of them that fit it best. A signal's code does not depend on the others.
func (c *Coder) solveForTerms(ctx context.Context, batch Batch, p Params) (Result, error) {
	rows, terms := batch.Signals.Rows, p.Terms
	enough := min(int(math.Ceil(candidatesPerTerm*float64(terms))), c.atoms.Cols, c.atoms.Rows)
	p.Terms, p.Refit = 0, false
	result := Result{Codes: matrix.Sparse{Cols: c.atoms.Rows}, Gaps: make([]float64, rows), Errors: make([]float64, rows)}
	if _, err := rowLengths(batch.Signals, "signals", batch.First); err != nil {
		return Result{}, err
	}

	candidates, waiting := make([][]int32, rows), simd.Sequence(rows)
	var starts matrix.Sparse
	for rung := firstRung; rung >= lastRung && len(waiting) > 0 && c.longest > 0; rung *= rungRatio {
		units := Batch{Signals: matrix.NewDense(len(waiting), c.atoms.Cols), Start: starts}
		for k, i := range waiting {
			copy(units.Signals.Row(k), batch.Signals.Row(int(i)))
			simd.Normalize(units.Signals.Row(k))
			units.Barred = append(units.Barred, batch.BarredAtom(int(i)))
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
			if candidates[i], result.Gaps[i] = atoms, solved.Gaps[k]; len(atoms) < enough {
				waiting = append(waiting, i)
				starts.AppendRow(atoms, x)
			}
		}
	}

	codes := make([]matrix.Sparse, rows)
	parallel.Chunks(rows, 4, func(from, to int) {
		set := newActiveSet(c.precise(), c.atoms.Cols, p)
		for i := from; i < to; i++ {
			set.begin(batch.Signals.Row(i))
			set.keepBest(candidates[i], terms)
			codes[i], result.Errors[i] = set.code()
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

// keepBest fits the candidates by least squares, and drops the cheapest term until n are left.
// With H the inverse of their Gram matrix, dropping term i adds xᵢ²/Hᵢᵢ to the error.
func (a *activeSet) keepBest(candidates []int32, n int) {
	for _, j := range candidates {
		a.insert(term{atom: j}, dependent)
	}
	x, inverse := make([]float64, len(a.terms)), make([][]float64, len(a.terms))
	for i, t := range a.terms {
		x[i], inverse[i] = floats.Dot(a.atom(t.atom), a.signal), make([]float64, len(a.terms))
		inverse[i][i] = 1
		a.factor.solve(inverse[i])
	}
	a.factor.solve(x)

	kept := simd.Sequence(len(x))
	for len(kept) > n {
		cheapest, least := 0, math.Inf(1)
		for k, i := range kept {
			// A term that the penalty forbids goes first.
			if cost := a.Penalty.Pull(x[i]) * math.Abs(x[i]) / inverse[i][i]; cost < least {
				cheapest, least = k, cost
			}
		}
		out := kept[cheapest]
		kept = slices.Delete(kept, cheapest, cheapest+1)
		for _, i := range kept {
			share := inverse[i][out] / inverse[out][out]
			x[i] -= share * x[out]
			floats.AddScaled(inverse[i], -share, inverse[out])
		}
	}

	all, support := slices.Clone(a.terms), make([]int32, len(kept))
	a.terms, a.factor = a.terms[:0], a.factor[:0]
	for k, i := range kept {
		if support[k] = all[i].atom; a.Penalty.Pull(x[i]) > 0 {
			a.insert(term{support[k], x[i], math.Copysign(1, x[i])}, dependent)
		}
	}
	a.updateResidual()
	if a.Penalty == NonNegative {
		a.refit(support)
	}
}
