package wordeq

import (
	"context"

	"github.com/wordeq/wordeq/forest"
	"github.com/wordeq/wordeq/internal/backends"
)

type (
	// ForestOptions shape a forest. Start from [forest.DefaultCounting] and [forest.DefaultSettings].
	ForestOptions = forest.Job
	// ForestReport sums up a forest.
	ForestReport = forest.Report
)

// Forest trains on a corpus or its saved counts, and writes the model to path. A nil Backend means
// the CPU. Package forest has the steps, for a model that stays in memory.
func Forest(ctx context.Context, corpus, path string, o ForestOptions) (ForestReport, error) {
	if o.Settings.Method == forest.Batch {
		o.Backend = backends.ForForest(o.Backend, o.Notice)
	}
	return o.Run(ctx, corpus, path)
}
