package lasso

import (
	"context"

	"github.com/wordeq/wordeq/matrix"
)

// Backend is a place to run FISTA in float32. Package internal/lassotest holds its test suite.
// A [Coder] has checked all that a backend is given.
type Backend interface {
	// Name is "cpu" or "cuda".
	Name() string
	// Load readies the atoms, once for any number of batches. They do not change until Close.
	Load(atoms matrix.Dense) (Solver, error)
}

// Solver is a backend with its atoms loaded.
type Solver interface {
	// Batching says how to keep the solver busy.
	Batching() Batching
	// Solve works on each signal until its relative duality gap is at most its target, or
	// it has taken MaxSteps, or float32 gets no further, and reports the gap reached.
	//
	// With Refit it refits each code that met its target, as [Params] says. Any code that it does
	// not refit, for that or another reason, it returns with an error of NaN, and the Coder refits it.
	//
	// With Terms it runs the pursuit of [Schedule] instead, always refits, and reports gaps of 0 or
	// [Unresolved].
	//
	// It stops early with ctx's error. It is safe for concurrent use.
	Solve(ctx context.Context, task Task) (Result, error)
	// Close frees the atoms.
	Close() error
}

// Batching is the size and number of batches that a solver wants at once.
type Batching struct {
	Rows     int
	InFlight int
}

// Task is a batch made ready for a solver. Its Start, if it has rows, uses no barred atom
// and suits the penalty. Targets stands in for Tolerance.
type Task struct {
	Batch
	Params
	Targets []float64 // one a signal
}

// Slice returns the task of the signals in [from, to).
func (t Task) Slice(from, to int) Task { return Task{t.slice(from, to), t.Params, t.Targets[from:to]} }
