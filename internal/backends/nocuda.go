//go:build !cuda

package backends

import (
	"errors"

	"github.com/wordeq/wordeq/lasso"
)

const hasCUDA = false

func cuda([]int) (lasso.Backend, error) {
	return nil, errors.New("this build of wordeq is for the CPU alone; run make cuda in its source folder to build one for GPUs")
}
