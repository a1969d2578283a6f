//go:build cuda

// Package gpu is the lasso backend for NVIDIA cards. It builds under the tag cuda, by make cuda.
//
// Each card has several lanes, and a lane takes a batch from upload to download on a stream of its
// own. So one batch's copies and host work overlap with the kernels of the others.
package gpu

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"sync/atomic"

	"golang.org/x/sync/errgroup"
	"gorgonia.org/cu"

	"github.com/wordeq/wordeq/internal/parallel"
	"github.com/wordeq/wordeq/lasso"
	"github.com/wordeq/wordeq/matrix"
)

const (
	// A batch has about a warp for each that an H100 can hold, and at most so many bytes of signals.
	batchRows, batchBytes = 8192, 64 << 20
	// The host's part of a batch takes longer than the card's, so a card can use many lanes.
	fewestLanes, mostLanes = 3, 8
	// This keeps a lane's indices within 32 bits.
	laneBytes = 2 << 30
)

// ErrOutOfMemory matches the error of a card that has no room for the atoms, or for even one signal.
var ErrOutOfMemory = errors.New("the GPU is out of memory")

// Backend implements [lasso.Backend].
type Backend struct {
	Devices []int // the cards that share the work, as CUDA numbers them; nil means the first
}

// Name returns "cuda".
func (Backend) Name() string { return "cuda" }

// Check starts the driver, and returns an error unless the cards are there.
func (b Backend) Check() error {
	if err := initDriver(); err != nil {
		return err
	}
	count, err := cu.NumDevices()
	if err != nil {
		return named("cuDeviceGetCount", err)
	}
	for i, ordinal := range b.ordinals() {
		if ordinal < 0 || ordinal >= count {
			return fmt.Errorf("there is no GPU %d: CUDA finds %d, numbered from 0", ordinal, count)
		}
		if slices.Contains(b.Devices[:i], ordinal) {
			return fmt.Errorf("GPU %d is named twice", ordinal)
		}
	}
	return nil
}

func (b Backend) ordinals() []int {
	if len(b.Devices) == 0 {
		return []int{0}
	}
	return b.Devices
}

// Load starts the cards, and copies the atoms to each.
func (b Backend) Load(atoms matrix.Dense) (lasso.Solver, error) {
	s, err := b.open()
	if err != nil {
		return nil, err
	}
	return s.load(atoms)
}

// open returns a solver that has its cards, but no atoms.
func (b Backend) open() (*solver, error) {
	if err := b.Check(); err != nil {
		return nil, err
	}
	ordinals := b.ordinals()
	s := &solver{devices: make([]device, len(ordinals))}
	for range min(max(parallel.Workers()/len(ordinals), fewestLanes), mostLanes) {
		for i := range s.devices {
			d := &s.devices[i]
			l := &lane{device: d}
			s.lanes, d.lanes = append(s.lanes, l), append(d.lanes, l)
		}
	}
	return s, s.closeIf(together(len(ordinals), func(i int) error { return s.devices[i].open(ordinals[i]) }))
}

// together runs n calls at once, and returns the first of their errors.
func together(n int, call func(i int) error) error {
	var calls errgroup.Group
	for i := range n {
		calls.Go(func() error { return call(i) })
	}
	return calls.Wait()
}

type solver struct {
	devices   []device
	lanes     []*lane // of the cards in turn
	idle      chan *lane
	inService atomic.Int32
	rows      int
}

// closeIf closes the solver if there is an error, and returns that error.
func (s *solver) closeIf(err error) error {
	if err != nil {
		_ = s.Close()
	}
	return err
}

func (s *solver) load(atoms matrix.Dense) (lasso.Solver, error) {
	if err := s.closeIf(together(len(s.devices), func(i int) error { return s.devices[i].load(atoms) })); err != nil {
		return nil, err
	}
	s.idle = make(chan *lane, len(s.lanes))
	for _, l := range s.lanes {
		// Half of the free memory is left for cuBLAS and for other programs.
		bytes := min(l.free/2/len(l.lanes), laneBytes)
		l.atomCount = atoms.Rows
		l.mostRows = max(min(batchRows, batchBytes/(4*atoms.Cols), bytes/l.rowBytes()), 1)
		s.rows = max(s.rows, l.mostRows)
		s.idle <- l
	}
	s.inService.Store(int32(len(s.lanes)))
	return s, nil
}

func (s *solver) Batching() lasso.Batching {
	return lasso.Batching{Rows: s.rows, InFlight: len(s.lanes)}
}

func (s *solver) Solve(ctx context.Context, task lasso.Task) (result lasso.Result, err error) {
	for {
		var l *lane
		select {
		case l = <-s.idle:
		case <-ctx.Done():
			return lasso.Result{}, ctx.Err()
		}
		lanes := s.inService.Load()
		err = l.do(func() error { result, err = l.solve(ctx, task); return err })
		if !isOutOfMemory(err) || lanes == 1 {
			s.idle <- l
			return result, cmp.Or(ctx.Err(), err)
		}
		// A lane with no room for even one row retires, unless another just did and so made room.
		if !s.inService.CompareAndSwap(lanes, lanes-1) {
			s.idle <- l
		}
	}
}

func (s *solver) Close() (err error) {
	for i := range s.devices {
		err = cmp.Or(err, s.devices[i].close())
	}
	return err
}
