// Package cpu is the lasso backend for ordinary processors. A full batch runs on one core, and a
// code's bits depend on neither the batch nor the number of cores.
//
// Its products go through gonum's BLAS, except where the processor has AVX2, AVX-512 or NEON.
// There the kernels of internal/simd take over.
package cpu

import (
	"context"
	"sync"
	"sync/atomic"

	"github.com/wordeq/wordeq/internal/parallel"
	"github.com/wordeq/wordeq/internal/simd"
	"github.com/wordeq/wordeq/lasso"
	"github.com/wordeq/wordeq/matrix"
)

// Enough that the last, half-empty products of a batch cost little, and few enough to share out evenly.
const batchRows = 32 * simd.TileRows

// Backend implements [lasso.Backend] on as many cores as GOMAXPROCS allows.
type Backend struct{}

// Name returns "cpu".
func (Backend) Name() string { return "cpu" }

// Load keeps the atoms where they are. Each form lays them out its own way when first used.
func (Backend) Load(atoms matrix.Dense) (lasso.Solver, error) {
	d := &dictionary{atoms: simd.View(atoms.Data, atoms.Cols)}
	d.lengths = simd.Norms(d.atoms)
	scaled := sync.OnceValue(func() *scaledDictionary { return scale(d) })
	units := newTables(d, func(j int) float64 { return d.lengths[j] })
	packed := sync.OnceValue(func() *packedDictionary { return pack(d) })
	return &solver{
		leastRows:  d.signalsPerEstimate() / 4,
		workingSet: sync.Pool{New: func() any { return newWorker(d, newWorkingSetForm(scaled())) }},
		dense:      sync.Pool{New: func() any { return newWorker(d, &denseForm{packedDictionary: packed()}) }},
		pursuit:    sync.Pool{New: func() any { return newWorker(d, newPursuitForm(d, units)) }},
	}, nil
}

type dictionary struct {
	atoms   simd.Rows[float32] // the caller's own, without padding
	lengths []float64
}

// solver holds the idle workers of each form.
type solver struct {
	workingSet, dense, pursuit sync.Pool

	batches   atomic.Int32 // in progress
	leastRows int          // that are worth a core, since each reads all the atoms
}

type batchSolver interface {
	solve(ctx context.Context, task *lasso.Task) (lasso.Result, error)
}

func (*solver) Batching() lasso.Batching {
	return lasso.Batching{Rows: batchRows, InFlight: parallel.Workers()}
}

// Solve shares a short batch, which is all of a small job, among the idle cores.
func (s *solver) Solve(ctx context.Context, task lasso.Task) (lasso.Result, error) {
	idle := parallel.Workers() - int(s.batches.Add(1))
	defer s.batches.Add(-1)
	rows := task.Signals.Rows
	if idle <= 0 || rows <= s.leastRows || rows >= batchRows {
		return s.solveOnOneCore(ctx, task)
	}
	size := simd.RoundUp((rows+idle)/(idle+1), s.leastRows)
	parts := parallel.Map(rows, size, func(from, to int) lasso.Result {
		part, _ := s.solveOnOneCore(ctx, task.Slice(from, to)) // only ctx can fail it
		return part
	})
	if err := ctx.Err(); err != nil {
		return lasso.Result{}, err
	}
	for _, part := range parts[1:] {
		parts[0].Append(part)
	}
	return parts[0], nil
}

func (s *solver) solveOnOneCore(ctx context.Context, task lasso.Task) (lasso.Result, error) {
	pool := &s.workingSet
	if task.Terms > 0 {
		pool = &s.pursuit
	} else if task.Form == lasso.Dense {
		pool = &s.dense
	}
	worker := pool.Get().(batchSolver)
	defer pool.Put(worker)
	return worker.solve(ctx, &task)
}

func (*solver) Close() error { return nil }
