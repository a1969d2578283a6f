// Package backends decides which lasso backends a build has, and which one a job should run on.
package backends

import (
	"errors"
	"fmt"
	"math"
	"sync"

	"github.com/wordeq/wordeq/cpu"
	"github.com/wordeq/wordeq/internal/parallel"
	"github.com/wordeq/wordeq/internal/simd"
	"github.com/wordeq/wordeq/lasso"
	"github.com/wordeq/wordeq/matrix"
)

// Names lists what Named takes.
var Names = []string{"auto", "cpu", "cuda"}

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

// Job is the size of some solving.
type Job struct {
	Rows, Atoms, Width int
	Params             lasso.Params // α is for signals and atoms of unit length
	Reloads            int          // how often the atoms change
}

// The figures are from an H100 beside 16 Xeon cores.
const (
	// What a whole command takes longer with a card, in seconds, and what new atoms add.
	cardStart, cardReload = 0.8, 0.1
	// A core's seconds for a row and one value of the atoms, at usualAlpha.
	secondsAValue, usualAlpha = 50e-12, 0.35
	// The time grows with this power of 1/α.
	alphaPower = 1.6
	// The dense form takes about so many times as long, and a budget as long for every so many terms.
	denseFactor, termsAPass = 100, 5
)

// Scaled returns the job with the α that it would have if these atoms and signals were of unit length.
func (j Job) Scaled(atoms, signals matrix.Dense) Job {
	for _, m := range []matrix.Dense{atoms, signals} {
		const sample = 64
		if rows := min(m.Rows, sample); rows > 0 && m.Check() == nil {
			j.Params.Alpha /= simd.Norm(m.Slice(0, rows).Data) / math.Sqrt(float64(rows))
		}
	}
	return j
}

// repaysCard guesses whether the CPU would take longer than a card takes to start.
func (j Job) repaysCard(cores int) bool {
	effort := math.Pow(max(usualAlpha/j.Params.Alpha, 1), alphaPower)
	switch {
	case j.Params.Terms > 0:
		effort = max(float64(j.Params.Terms)/termsAPass, 1)
	case j.Params.Form == lasso.Dense:
		effort *= denseFactor
	}
	seconds := secondsAValue * effort * float64(j.Rows) * float64(j.Atoms) * float64(j.Width) / float64(cores)
	return seconds > cardStart+cardReload*float64(j.Reloads)
}

// Start returns the backend for a job at once, while any card starts in the background. If chosen is
// nil, that is the first GPU if there is one and the job repays it, and else the CPU. A nil size
// stands for a large job. release frees a card that no atoms were loaded on.
func Start(chosen lasso.Backend, size func() (Job, error), notice func(string)) (backend lasso.Backend, release func(), err error) {
	if chosen != nil {
		backend, release = start(chosen)
		return backend, release, nil
	}
	if !hasCUDA {
		return cpu.Backend{}, func() {}, nil
	}
	if size != nil {
		job, err := size()
		if err != nil {
			return nil, nil, err
		}
		if !job.repaysCard(parallel.Workers()) {
			notice("running on the CPU: the job is too small to repay starting a GPU")
			return cpu.Backend{}, func() {}, nil
		}
	}
	card, check, release := startFirstCard()
	return pending{sync.OnceValue(func() lasso.Backend {
		if err := check(); err != nil {
			notice(fmt.Sprint("running on the CPU: ", err))
			return cpu.Backend{}
		}
		return card
	})}, release, nil
}

// pending is a backend that is known only once a card has started, or failed to.
type pending struct{ wait func() lasso.Backend }

func (p pending) Name() string                                  { return p.wait().Name() }
func (p pending) Load(atoms matrix.Dense) (lasso.Solver, error) { return p.wait().Load(atoms) }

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
