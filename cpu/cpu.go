// Package cpu is the lasso backend for ordinary processors. A batch runs on one core, and a
// code's bits depend on neither the batch nor the number of cores.
//
// Its products go through gonum's BLAS, except where the processor has AVX2, AVX-512 or NEON.
// There the kernels of internal/simd take over.
package cpu

import (
	"context"
	"sync"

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
}

type batchSolver interface {
	solve(ctx context.Context, task *lasso.Task) (lasso.Result, error)
}

func (*solver) Appetite() lasso.Appetite {
	return lasso.Appetite{Rows: batchRows, InFlight: parallel.Workers()}
}

func (s *solver) Solve(ctx context.Context, task lasso.Task) (lasso.Result, error) {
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
