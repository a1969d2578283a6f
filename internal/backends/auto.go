//go:build cuda

package backends

import (
	"context"
	"errors"
	"fmt"
	"sync"
	"sync/atomic"

	"github.com/wordeq/wordeq/cpu"
	"github.com/wordeq/wordeq/gpu"
	"github.com/wordeq/wordeq/lasso"
	"github.com/wordeq/wordeq/matrix"
)

// cardOrCPU is the first card until that fails to start or runs out of memory, and then the CPU.
type cardOrCPU struct {
	card    *gpu.Started
	notice  func(string)
	checked sync.Once
	onCPU   atomic.Bool
}

// leaveCard moves the job to the CPU, and says why once.
func (b *cardOrCPU) leaveCard(reason error) {
	if !b.onCPU.Swap(true) {
		b.notice(fmt.Sprint("running on the CPU: ", reason))
	}
}

// onCard waits for the card to start.
func (b *cardOrCPU) onCard() bool {
	b.checked.Do(func() {
		if _, err := cuda(nil); err != nil {
			b.leaveCard(err)
		} else if err := b.card.Check(); err != nil {
			b.leaveCard(err)
		}
	})
	return !b.onCPU.Load()
}

func (b *cardOrCPU) Name() string {
	if b.onCard() {
		return b.card.Name()
	}
	return cpu.Backend{}.Name()
}

func (b *cardOrCPU) Load(atoms matrix.Dense) (lasso.Solver, error) {
	onCPU := sync.OnceValues(func() (lasso.Solver, error) { return cpu.Backend{}.Load(atoms) })
	if b.onCard() {
		solver, err := b.card.Load(atoms)
		if err == nil {
			return cardOrCPUSolver{solver, b, onCPU}, nil
		}
		if !errors.Is(err, gpu.ErrOutOfMemory) {
			return nil, err
		}
		b.leaveCard(err)
	}
	return onCPU()
}

// cardOrCPUSolver has its atoms on the card, which may yet lack room for a batch.
type cardOrCPUSolver struct {
	lasso.Solver
	backend *cardOrCPU
	onCPU   func() (lasso.Solver, error) // which needs no closing
}

func (s cardOrCPUSolver) Solve(ctx context.Context, task lasso.Task) (lasso.Result, error) {
	if s.backend.onCard() {
		result, err := s.Solver.Solve(ctx, task)
		if !errors.Is(err, gpu.ErrOutOfMemory) {
			return result, err
		}
		s.backend.leaveCard(err)
	}
	solver, err := s.onCPU()
	if err != nil {
		return lasso.Result{}, err
	}
	return solver.Solve(ctx, task)
}
