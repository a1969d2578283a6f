// Package backends decides which lasso backends a build has, and which one a job should run on.
package backends

import (
	"errors"

	"github.com/wordeq/wordeq/cpu"
	"github.com/wordeq/wordeq/internal/parallel"
	"github.com/wordeq/wordeq/internal/simd"
	"github.com/wordeq/wordeq/lasso"
)

// The reasons that there is no CUDA backend.
var (
	ErrCPUBuild = errors.New("this build of wordeq is for the CPU alone")
	ErrNoGPU    = errors.New("found no GPU")
)

// Named returns the backend of that name, and nil for auto, which Start resolves once the job is
// known. With devices, auto insists on those GPUs.
func Named(name string, devices []int) (lasso.Backend, error) {
	switch {
	case name == "cpu":
		return cpu.Backend{}, nil
	case name == "cuda" || len(devices) > 0:
		return cuda(devices)
	}
	return nil, nil
}

// Start returns the backend for a job at once, while any card starts in the background. If chosen is
// nil, that is the first GPU if there is one, it has room and the job repays it, and else the CPU.
// A nil size stands for a large job. release frees a card that no atoms were loaded on.
func Start(chosen lasso.Backend, size func() (Job, error), notice func(string)) (backend lasso.Backend, release func(), err error) {
	if chosen == nil && hasCUDA && size != nil {
		job, err := size()
		if err != nil {
			return nil, nil, err
		}
		if !job.repaysCard(parallel.Workers(), simd.Level()) {
			notice("running on the CPU: the job is too small to repay starting a GPU")
			chosen = cpu.Backend{}
		}
	}
	backend, release = start(chosen, notice)
	return backend, release, nil
}

// ForForest returns the backend for a forest. Its small dictionary trains faster on the CPU than on
// a card, so that is the default.
func ForForest(chosen lasso.Backend, notice func(string)) lasso.Backend {
	if chosen != nil {
		return chosen
	}
	if hasCUDA && notice != nil {
		notice("running on the CPU, where a forest trains faster than on a GPU")
	}
	return cpu.Backend{}
}
