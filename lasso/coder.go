package lasso

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"math"
	"slices"
	"sync"

	"github.com/wordeq/wordeq/internal/parallel"
	"github.com/wordeq/wordeq/internal/simd"
	"github.com/wordeq/wordeq/matrix"
)

// Coder solves batches on one set of atoms. It is safe for concurrent use.
type Coder struct {
	solver  Solver
	atoms   matrix.Dense
	lengths []float64                 // of the atoms
	longest float64                   // the length of the longest atom
	precise func() []float64          // the atoms in float64, which most jobs never need
	padded  func() simd.Rows[float32] // nor these
}

// NewCoder loads the atoms on a backend. They must not change until Close.
func NewCoder(backend Backend, atoms matrix.Dense) (*Coder, error) {
	if atoms.Rows == 0 || atoms.Cols == 0 {
		return nil, fmt.Errorf("there are no atoms: their matrix is %d × %d", atoms.Rows, atoms.Cols)
	}
	if err := atoms.Check(); err != nil {
		return nil, err
	}
	lengths, err := rowLengths(atoms, "atoms", 0)
	if err != nil {
		return nil, err
	}
	solver, err := backend.Load(atoms)
	if err != nil {
		return nil, err
	}
	precise := sync.OnceValue(func() []float64 { return widen(nil, atoms.Data) })
	padded := sync.OnceValue(func() simd.Rows[float32] { return simd.PadRows(atoms.Data, atoms.Cols) })
	return &Coder{solver, atoms, lengths, slices.Max(lengths), precise, padded}, nil
}

// Close frees the backend's copy of the atoms.
func (c *Coder) Close() error { return c.solver.Close() }

// Appetite says how to keep the backend busy with calls to Solve.
func (c *Coder) Appetite() Appetite { return c.solver.Appetite() }

// Stream solves batch after batch, several at once, and emits the results in order. next
// returns about the rows that it is asked for, and io.EOF after the last.
func (c *Coder) Stream(ctx context.Context, p Params, next func(rows int) (Batch, error), emit func(Batch, Result) error) error {
	type solved struct {
		Batch
		Result
	}
	appetite := c.Appetite()
	return parallel.Ordered(ctx, appetite.InFlight,
		func() (Batch, error) { return next(appetite.Rows) },
		func(ctx context.Context, batch Batch) (solved, error) {
			result, err := c.Solve(ctx, batch, p)
			return solved{batch, result}, err
		},
		func(s solved) error { return emit(s.Batch, s.Result) })
}

// Solve finds a code for each signal of a batch of any size.
// A signal has converged if its gap is at most the tolerance.
func (c *Coder) Solve(ctx context.Context, batch Batch, p Params) (Result, error) {
	if err := cmp.Or(p.Check(), c.check(batch, p)); err != nil {
		return Result{}, err
	}
	if batch.Signals.Rows <= c.Appetite().Rows {
		return c.solve(ctx, batch, p.WithDefaults())
	}
	var all Result
	done := 0
	err := c.Stream(ctx, p, func(rows int) (Batch, error) {
		if done == batch.Signals.Rows {
			return Batch{}, io.EOF
		}
		part := batch.slice(done, min(done+rows, batch.Signals.Rows))
		done += part.Signals.Rows
		return part, nil
	}, func(_ Batch, part Result) error {
		all.Append(part)
		return nil
	})
	return all, err
}

func (c *Coder) solve(ctx context.Context, batch Batch, p Params) (Result, error) {
	if p.Terms > 0 {
		return c.solveForTerms(ctx, batch, p)
	}
	lengths, err := rowLengths(batch.Signals, "signals", batch.First)
	if err != nil {
		return Result{}, err
	}
	task := Task{batch, p, make([]float64, len(lengths))}
	task.Start = batch.feasibleStart(p.Penalty)
	for i, length := range lengths {
		// Aim under the tolerance by the noise, but not at what noise puts out of reach.
		noise := c.noise(length, p.Alpha)
		task.Targets[i] = max(0.95*p.Tolerance-noise, noise)
		if p.Penalty == Tree { // nothing takes over, so try in spite of the noise
			task.Targets[i] = min(task.Targets[i], max(0.95*p.Tolerance-noise, p.Tolerance/2))
		}
	}
	result, err := c.solver.Solve(ctx, task)
	if err != nil {
		return Result{}, err
	}
	return c.finish(ctx, task, lengths, result)
}

// EmptyingAlpha returns the least α at which the signal's code is empty.
func (c *Coder) EmptyingAlpha(signal []float32, barred []int32, penalty Penalty) float64 {
	pull := 0.0
	for j := range c.atoms.Rows {
		if !slices.Contains(barred, int32(j)) {
			pull = max(pull, penalty.Pull(simd.Dot(signal, c.atoms.Row(j))))
		}
	}
	return 2 * pull
}

func (c *Coder) check(b Batch, p Params) error {
	rows := b.Signals.Rows
	switch {
	case b.Signals.Cols != c.atoms.Cols:
		return fmt.Errorf("the signals have %d columns but the atoms have %d; in both, a vector is a row", b.Signals.Cols, c.atoms.Cols)
	case p.Penalty == Tree && len(p.Forest) != c.atoms.Rows:
		return fmt.Errorf("the forest has %d nodes for %d atoms", len(p.Forest), c.atoms.Rows)
	case b.Barred != nil && len(b.Barred) != rows:
		return fmt.Errorf("%d lists of barred atoms for %d signals", len(b.Barred), rows)
	case b.Start.Rows() != 0 && (b.Start.Rows() != rows || b.Start.Cols != c.atoms.Rows):
		return fmt.Errorf("the starting codes are %d × %d, not %d × %d", b.Start.Rows(), b.Start.Cols, rows, c.atoms.Rows)
	}
	for _, barred := range b.Barred {
		for _, j := range barred {
			if j < 0 || int(j) >= c.atoms.Rows {
				return fmt.Errorf("barred atom %d is not one of the %d atoms", j, c.atoms.Rows)
			}
		}
	}
	if err := b.Start.Check(); err != nil {
		return fmt.Errorf("starting codes: %w", err)
	}
	return b.Signals.Check()
}

func rowLengths(m matrix.Dense, name string, first int) ([]float64, error) {
	lengths := make([]float64, m.Rows)
	for i := range lengths {
		if lengths[i] = simd.Norm(m.Row(i)); !isFinite(lengths[i]) {
			return nil, fmt.Errorf("row %d of the %s (from 0) holds NaN or a value too large for float32", first+i, name)
		}
	}
	return lengths, nil
}

func isFinite(x float64) bool { return math.Abs(x) <= math.MaxFloat64 }

func (b Batch) slice(from, to int) Batch {
	part := Batch{Signals: b.Signals.Slice(from, to), First: b.First + from}
	if b.Barred != nil {
		part.Barred = b.Barred[from:to]
	}
	if b.Start.Rows() > 0 {
		part.Start = b.Start.Slice(from, to)
	}
	return part
}

// feasibleStart returns the starting codes without the terms that the problem forbids.
func (b Batch) feasibleStart(penalty Penalty) matrix.Sparse {
	start := matrix.NewSparse(b.Start.Rows(), b.Start.Cols, len(b.Start.Data))
	for i := range b.Start.Rows() {
		atoms, values := b.Start.Row(i)
		for k, x := range values {
			if !slices.Contains(b.BarredAtoms(i), atoms[k]) && isFinite(float64(x)) && penalty.Pull(float64(x)) > 0 {
				start.Add(atoms[k], x)
			}
		}
		start.EndRow()
	}
	return start
}
