// Package cpu is the lasso backend for ordinary processors. A batch runs on one core, and a
// code's bits depend on neither the batch nor the number of cores.
package cpu

import (
	"context"
	"sync"

	"github.com/wordeq/wordeq/internal/parallel"
	"github.com/wordeq/wordeq/internal/simd"
	"github.com/wordeq/wordeq/lasso"
	"github.com/wordeq/wordeq/matrix"
)

const (
	// Signals that share a product. They and a panel of atoms fill the L1 cache at width 300.
	abreast = 4 * simd.TileRows
	// Enough that the last, half-empty products of a batch cost little.
	batchRows = 256
)

// Backend implements [lasso.Backend] on as many cores as GOMAXPROCS allows.
type Backend struct{}

// Name returns "cpu".
func (Backend) Name() string { return "cpu" }

// Load copies the atoms. Each form lays them out its own way when first used.
func (Backend) Load(atoms matrix.Dense) (lasso.Solver, error) {
	d := &dictionary{atoms, simd.PadRows(atoms.Data, atoms.Cols), make([]float64, atoms.Rows)}
	for j := range d.lengths {
		d.lengths[j] = simd.Norm(atoms.Row(j))
	}
	fixed := sync.OnceValue(func() *fixedDictionary { return quantize(d) })
	packed := sync.OnceValue(func() *packedDictionary { return pack(d) })
	return &solver{crews: map[lasso.Form]*sync.Pool{
		lasso.WorkingSet: {New: func() any { return newCrew(d, newWorkingSetForm(fixed())) }},
		lasso.Dense:      {New: func() any { return newCrew(d, &denseForm{packedDictionary: packed()}) }},
	}}, nil
}

type dictionary struct {
	plain   matrix.Dense
	atoms   simd.Rows[float32]
	lengths []float64
}

func (d *dictionary) AtomCount() int { return d.atoms.Count }

type solver struct {
	crews map[lasso.Form]*sync.Pool // of batchSolver
}

type batchSolver interface {
	solve(ctx context.Context, task *lasso.Task) (lasso.Result, error)
}

func (*solver) Appetite() lasso.Appetite {
	return lasso.Appetite{Rows: batchRows, InFlight: parallel.Workers()}
}

func (s *solver) Solve(ctx context.Context, task lasso.Task) (lasso.Result, error) {
	pool := s.crews[task.Form]
	crew := pool.Get().(batchSolver)
	defer pool.Put(crew)
	return crew.solve(ctx, &task)
}

func (*solver) Close() error { return nil }
