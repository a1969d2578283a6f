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
