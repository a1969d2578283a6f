//go:build cuda

package gpu

import (
	"sync/atomic"

	"github.com/wordeq/wordeq/lasso"
	"github.com/wordeq/wordeq/matrix"
)

// Started is a [Backend] whose cards start in the background, while the caller reads its input.
type Started struct {
	backend Backend
	ready   chan struct{} // closed once the next two are set
	err     error
	waiting atomic.Pointer[solver] // nil once taken
}

// Start returns at once. The caller must close the result.
func (b Backend) Start() *Started {
	started := &Started{backend: b, ready: make(chan struct{})}
	go func() {
		defer close(started.ready)
		s, err := b.open()
		if err == nil {
			err = s.closeIf(together(len(s.lanes), func(i int) error { return s.lanes[i].warmUp() }))
		}
		started.err = err
		if err == nil {
			started.waiting.Store(s)
		}
	}()
	return started
}

// warmUp opens the lane's stream, and multiplies zeros, since cuBLAS loads its code on first use.
func (l *lane) warmUp() error {
	const side = 16
	err := l.runAlone(func(s *stream) {
		zeros, product := alloc[uint16](s, &l.memory, side*side), alloc[uint16](s, &l.memory, side*side)
		s.zero(zeros, 2*side*side)
		if s.err == nil {
			s.err = s.blas.product(halfCorrelations, product, zeros, zeros, side, side, side)
		}
	})
	if isOutOfMemory(err) { // the job may do with fewer lanes
		return l.do(l.release)
	}
	return err
}

// Name returns "cuda".
func (s *Started) Name() string { return s.backend.Name() }

// Check waits for the cards, and returns an error unless they are there and have started.
func (s *Started) Check() error {
	<-s.ready
	return s.err
}

// Load is like [Backend.Load]. The first call takes the cards that were started.
func (s *Started) Load(atoms matrix.Dense) (lasso.Solver, error) {
	if err := s.Check(); err != nil {
		return nil, err
	}
	if started := s.waiting.Swap(nil); started != nil {
		return started.load(atoms)
	}
	return s.backend.Load(atoms)
}

// Close waits for the cards, and frees them unless Load has taken them.
func (s *Started) Close() error {
	<-s.ready
	if started := s.waiting.Swap(nil); started != nil {
		return started.Close()
	}
	return nil
}
