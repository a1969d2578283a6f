package main

import (
	"fmt"

	"github.com/wordeq/wordeq"
	"github.com/wordeq/wordeq/internal/backends"
)

var jobRemedies = []remedy{
	onError(wordeq.ErrForeignBasis, "build a basis from these vectors, or pass --trust-basis if the spaces are aligned"),
	onError(wordeq.ErrNoneListed, "--only takes a word a line"),
	onError(wordeq.ErrNoFrequencies, "a line of --frequencies is a word and its count"),
	onError(wordeq.ErrNoOrder, "--frequencies gives a better basis"),
	onError(wordeq.ErrUnnamedRows, "--words names them"),
	onError(wordeq.ErrUnconverged, "a larger --alpha or --tol is easier"),
	onError(backends.ErrCPUBuild, "run make cuda in its source folder to build one for GPUs"),
	onError(backends.ErrNoGPU, "use --backend cpu, or the CPU build from go install ./cmd/wordeq"),
	onType(func(e wordeq.EmptyCodesError) string {
		if e.Better > 0 {
			return fmt.Sprintf("try --alpha %.2g", e.Better)
		}
		return ""
	}),
}
