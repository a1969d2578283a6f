//go:build !cuda

package backends

import "github.com/wordeq/wordeq/lasso"

const hasCUDA = false

func cuda([]int) (lasso.Backend, error) { return nil, ErrCPUBuild }

func start(backend lasso.Backend) (started lasso.Backend, release func()) { return backend, func() {} }

func startFirstCard() (card lasso.Backend, check func() error, release func()) {
	return nil, func() error { return ErrCPUBuild }, func() {}
}
