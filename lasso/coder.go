package lasso

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"slices"

	"github.com/wordeq/wordeq/internal/parallel"
	"github.com/wordeq/wordeq/internal/simd"
	"github.com/wordeq/wordeq/matrix"
)

// Coder solves batches on one set of atoms. It is safe for concurrent use.
type Coder struct {
	solver  Solver
	atoms   simd.Rows[float32] // the caller's own
	lengths []float64
	longest float64
}

// NewCoder loads the atoms on a backend. They must not change until Close.
func NewCoder(backend Backend, atoms matrix.Dense) (*Coder, error) {
	if atoms.Rows == 0 || atoms.Cols == 0 {
		return nil, fmt.Errorf("there are no atoms: their matrix is %d × %d", atoms.Rows, atoms.Cols)
	}
	if err := atoms.Check(); err != nil {
		return nil, err
	}
	c := &Coder{atoms: simd.View(atoms.Data, atoms.Cols)}
	c.lengths = simd.Norms(c.atoms)
	c.longest = slices.Max(c.lengths)
	if j := slices.IndexFunc(c.lengths, func(length float64) bool { return !isFinite(length) }); j >= 0 {
		return nil, notFinite(j, "atoms")
	}
	var err error
	if c.solver, err = backend.Load(atoms); err != nil {
		return nil, err
	}
	return c, nil
}

// Close frees the backend's copy of the atoms.
func (c *Coder) Close() error { return c.solver.Close() }

// Batching says how to keep the backend busy with calls to Solve.
func (c *Coder) Batching() Batching { return c.solver.Batching() }

// Solve finds a code for each signal of a batch of any size.
// A signal has converged if its gap is at most the tolerance.
func (c *Coder) Solve(ctx context.Context, batch Batch, p Params) (Result, error) {
	if err := cmp.Or(p.Check(), c.check(batch, p)); err != nil {
		return Result{}, err
	}
	p = p.WithDefaults()
	rows, batching := batch.Signals.Rows, c.Batching()
	if rows <= batching.Rows {
		return c.solve(ctx, batch, p)
	}
	var parts []Result
	err := parallel.Ordered(ctx, batching.InFlight, parallel.Starts(rows, batching.Rows),
		func(ctx context.Context, from int) (Result, error) {
			return c.solve(ctx, batch.slice(from, min(from+batching.Rows, rows)), p)
		},
		func(part Result) error {
			parts = append(parts, part)
			return nil
		})
	if err != nil {
		return Result{}, err
	}
	return join(parts, rows), nil
}

func join(parts []Result, rows int) Result {
	terms := 0
	for _, part := range parts {
		terms += len(part.Codes.Data)
	}
	all := Result{Codes: matrix.NewSparse(rows, 0, terms), Gaps: make([]float64, 0, rows), Errors: make([]float64, 0, rows)}
	for _, part := range parts {
		all.Append(part)
	}
	return all
}

// solve takes a batch that suits the solver. This is its only pass over the signals.
func (c *Coder) solve(ctx context.Context, batch Batch, p Params) (Result, error) {
	lengths := make([]float64, batch.Signals.Rows)
	for i := range lengths {
		if lengths[i] = simd.Norm(batch.Signals.Row(i)); !isFinite(lengths[i]) {
			return Result{}, notFinite(batch.First+i, "signals")
		}
	}
	task := Task{batch, p, make([]float64, len(lengths))}
	task.Start = matrix.Sparse{}
	if p.Terms == 0 {
		task.Start = batch.feasibleStart(p.Penalty)
		for i, length := range lengths {
			task.Targets[i] = c.target(length, &p)
		}
	}
	result, err := c.solver.Solve(ctx, task)
	if err != nil {
		return Result{}, err
	}
	return c.finish(ctx, task, lengths, result)
}

// target aims under the tolerance by the noise, but not at what noise puts out of reach.
func (c *Coder) target(length float64, p *Params) float64 {
	noise := c.noise(length, p.Alpha)
	if p.Penalty == Tree { // nothing takes over, so try in spite of the noise
		return max(0.95*p.Tolerance-noise, min(noise, p.Tolerance/2))
	}
	return max(0.95*p.Tolerance-noise, noise)
}

// EmptyingAlpha returns the least α at which the signal's code is empty.
func (c *Coder) EmptyingAlpha(signal []float32, barred []int32, penalty Penalty) float64 {
	pull := 0.0
	for j := range c.atoms.Count {
		if !slices.Contains(barred, int32(j)) {
			pull = max(pull, penalty.Pull(simd.Dot(signal, c.atoms.Row(j))))
		}
	}
	return 2 * pull
}

func (c *Coder) check(b Batch, p Params) error {
	rows := b.Signals.Rows
	switch {
	case b.Signals.Cols != c.atoms.Width:
		return fmt.Errorf("the signals have %d columns but the atoms have %d; in both, a vector is a row", b.Signals.Cols, c.atoms.Width)
	case p.Penalty == Tree && len(p.Forest) != c.atoms.Count:
		return fmt.Errorf("the forest has %d nodes for %d atoms", len(p.Forest), c.atoms.Count)
	case b.Barred != nil && len(b.Barred) != rows:
		return fmt.Errorf("%d lists of barred atoms for %d signals", len(b.Barred), rows)
	case b.Start.Rows() != 0 && (b.Start.Rows() != rows || b.Start.Cols != c.atoms.Count):
		return fmt.Errorf("the starting codes are %d × %d, not %d × %d", b.Start.Rows(), b.Start.Cols, rows, c.atoms.Count)
	}
	for _, barred := range b.Barred {
		for _, j := range barred {
			if j < 0 || int(j) >= c.atoms.Count {
				return fmt.Errorf("barred atom %d is not one of the %d atoms", j, c.atoms.Count)
			}
		}
	}
	if err := b.Start.Check(); err != nil {
		return fmt.Errorf("starting codes: %w", err)
	}
	return b.Signals.Check()
}

func notFinite(row int, name string) error {
	return fmt.Errorf("row %d of the %s (from 0) holds NaN or a value too large for float32", row, name)
}

func isFinite(x float64) bool { return math.Abs(x) <= math.MaxFloat64 }

func (b Batch) slice(from, to int) Batch {
	part := Batch{Signals: b.Signals.Slice(from, to), First: b.First + from, KeepLasso: b.KeepLasso}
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
