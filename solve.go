package wordeq

import (
	"cmp"
	"context"
	"time"

	"github.com/wordeq/wordeq/cpu"
	"github.com/wordeq/wordeq/internal/backends"
	"github.com/wordeq/wordeq/internal/coding"
	"github.com/wordeq/wordeq/lasso"
	"github.com/wordeq/wordeq/matrix"
)

// Signals is a matrix that is read a few rows at a time, by the methods Shape and Read of a [vectors.Array].
type Signals = coding.Signals

// Solve minimises ‖y − xB‖² + α‖x‖₁ for each signal y, with nothing normalised, clamped or
// rescaled. For signals that are already in memory, use a [lasso.Coder].
func Solve(ctx context.Context, atoms matrix.Dense, signals Signals, o Options) (matrix.Sparse, Report, error) {
	start := time.Now()
	o, err := o.complete()
	if err != nil {
		return matrix.Sparse{}, Report{}, err
	}
	input := &coding.Input{Signals: signals}
	backend, release, err := backends.Start(o.Backend, func() (backends.Job, error) {
		rows, _ := signals.Shape()
		head, err := input.Head()
		return backends.Job{Rows: rows, Atoms: atoms.Rows, Width: atoms.Cols, Params: o.params()}.Scaled(atoms, head), err
	}, o.Notice)
	if err != nil {
		return matrix.Sparse{}, Report{}, err
	}
	defer release()
	coder, err := lasso.NewCoder(backend, atoms)
	if err != nil {
		return matrix.Sparse{}, Report{}, err
	}
	defer func() { _ = coder.Close() }()
	o.Backend = backend
	return solveInput(ctx, coder, input, o, start)
}

// SolveWith is like Solve, on atoms that are already loaded on o.Backend.
func SolveWith(ctx context.Context, coder *lasso.Coder, signals Signals, o Options) (matrix.Sparse, Report, error) {
	o, err := o.complete()
	if err != nil {
		return matrix.Sparse{}, Report{}, err
	}
	return solveInput(ctx, coder, &coding.Input{Signals: signals}, o, time.Now())
}

func solveInput(ctx context.Context, coder *lasso.Coder, input *coding.Input, o Options, start time.Time) (matrix.Sparse, Report, error) {
	problem, seconds := coding.Job{Coder: coder, Params: o.params()}, Seconds{}
	codes, tally, err := problem.Codes(ctx, input, o.stage("solve"))
	if err != nil {
		return matrix.Sparse{}, Report{}, err
	}
	problem.Warn(tally, o.Warn)
	seconds.Since("solve", start)
	return codes, newReport(tally, cmp.Or[lasso.Backend](o.Backend, cpu.Backend{}).Name(), seconds), nil
}
