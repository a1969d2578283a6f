//go:build !cuda

package backends

import (
	"github.com/wordeq/wordeq/cpu"
	"github.com/wordeq/wordeq/lasso"
)

const hasCUDA = false

func cuda([]int) (lasso.Backend, error) { return nil, ErrCPUBuild }

func start(backend lasso.Backend) (started lasso.Backend, release func()) { return backend, func() {} }

func startFirstCard(func(string)) (backend lasso.Backend, release func()) {
	return cpu.Backend{}, func() {}
}
