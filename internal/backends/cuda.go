//go:build cuda

package backends

import (
	"fmt"

	"github.com/wordeq/wordeq/gpu"
	"github.com/wordeq/wordeq/lasso"
)

const hasCUDA = true

func cuda(devices []int) (lasso.Backend, error) {
	if err := (gpu.Backend{}).Check(); err != nil {
		return nil, fmt.Errorf("%w (%w)", ErrNoGPU, err)
	}
	backend := gpu.Backend{Devices: devices}
	return backend, backend.Check()
}

// start begins to open a backend's cards, if it has any.
func start(backend lasso.Backend) (started lasso.Backend, release func()) {
	if cards, ok := backend.(gpu.Backend); ok {
		s := cards.Start()
		return s, func() { _ = s.Close() }
	}
	return backend, func() {}
}

// startFirstCard also returns a call that waits, and says why the card cannot be used.
func startFirstCard() (card lasso.Backend, check func() error, release func()) {
	s := gpu.Backend{}.Start()
	return s, func() error {
		if _, err := cuda(nil); err != nil {
			return err
		}
		return s.Check()
	}, func() { _ = s.Close() }
}
