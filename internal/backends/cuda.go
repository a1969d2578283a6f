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

// start begins to open a backend's cards, if it has any. A nil backend stands for the first card, or else the CPU.
func start(backend lasso.Backend, notice func(string)) (started lasso.Backend, release func()) {
	switch cards := backend.(type) {
	case nil:
		s := gpu.Backend{}.Start()
		return &cardOrCPU{card: s, notice: notice}, func() { _ = s.Close() }
	case gpu.Backend:
		s := cards.Start()
		return s, func() { _ = s.Close() }
	}
	return backend, func() {}
}
