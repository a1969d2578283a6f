// Package backends decides which lasso backends a build has.
package backends

import (
	"errors"

	"github.com/wordeq/wordeq/cpu"
	"github.com/wordeq/wordeq/lasso"
)

// Names lists what Choose accepts.
var Names = []string{"auto", "cpu", "cuda"}

// Choose returns the backend of one of Names. auto is the fastest that this build has.
func Choose(name string) (lasso.Backend, error) {
	if name == "cuda" {
		return nil, errors.New("this build of wordeq has no CUDA backend; use --backend cpu")
	}
	return cpu.Backend{}, nil
}
