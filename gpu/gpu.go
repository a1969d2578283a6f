//go:build cuda

// Package gpu is the lasso backend for NVIDIA cards. It builds under the tag cuda, by make cuda.
//
// Each card has several lanes, and a lane takes a batch from upload to download on a stream of its
// own. So one batch's copies and host work overlap with the kernels of the others.
package gpu

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"sync"
	"sync/atomic"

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

// Load copies the atoms to each card.
func (b Backend) Load(atoms matrix.Dense) (lasso.Solver, error) {
	if err := b.Check(); err != nil {
		return nil, err
	}
	ordinals := b.ordinals()
	s, errs := &solver{devices: make([]device, len(ordinals))}, make([]error, len(ordinals))
	var opening sync.WaitGroup // a context takes a good part of a second to start
	for i, ordinal := range ordinals {
		opening.Go(func() { errs[i] = s.devices[i].load(ordinal, atoms) })
	}
	opening.Wait()
	if err := cmp.Or(errs...); err != nil {
		_ = s.Close()
		return nil, err
	}

	each := min(max(parallel.Workers()/len(ordinals), fewestLanes), mostLanes)
	s.idle = make(chan *lane, each*len(ordinals))
	for range each {
		for i := range s.devices {
			d := &s.devices[i]
			// Half of the free memory is left for cuBLAS and for other programs.
			rows := max(min(batchRows, batchBytes/(4*atoms.Cols), min(d.free/2/each, laneBytes)/d.rowBytes()), 1)
			l := &lane{device: d, atomCount: atoms.Rows, mostRows: rows}
			s.lanes, s.rows = append(s.lanes, l), max(s.rows, rows)
			s.idle <- l
		}
	}
	s.inService.Store(int32(len(s.lanes)))
	return s, nil
}

type solver struct {
	devices   []device
	lanes     []*lane
	idle      chan *lane
	inService atomic.Int32
	rows      int
}

func (s *solver) Appetite() lasso.Appetite {
	return lasso.Appetite{Rows: s.rows, InFlight: len(s.lanes)}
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
	for _, l := range s.lanes {
		err = cmp.Or(err, l.do(l.release))
	}
	s.lanes = nil
	for i := range s.devices {
		err = cmp.Or(err, s.devices[i].unload())
	}
	return err
}
