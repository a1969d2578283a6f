//go:build !cuda

package backends

import (
	"cmp"

	"github.com/wordeq/wordeq/cpu"
	"github.com/wordeq/wordeq/lasso"
)

const hasCUDA = false

func cuda([]int) (lasso.Backend, error) { return nil, ErrCPUBuild }

func start(backend lasso.Backend, _ func(string)) (started lasso.Backend, release func()) {
	return cmp.Or[lasso.Backend](backend, cpu.Backend{}), func() {}
}
