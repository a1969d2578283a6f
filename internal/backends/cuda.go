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
		return nil, fmt.Errorf("found no GPU (%w); use --backend cpu, or the CPU build from go install ./cmd/wordeq", err)
	}
	backend := gpu.Backend{Devices: devices}
	return backend, backend.Check()
}
