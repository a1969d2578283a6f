package wordeq_test

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"testing"

	"github.com/wordeq/wordeq"
	"github.com/wordeq/wordeq/vectors"
)

// Each job is cancelled from within each of its stages, so that no timing decides where.
func TestACancelledJobStopsAndLeavesNothing(t *testing.T) {
	words, folder := pick(sampleWords(t, 3000), span(0, 3000)), t.TempDir()
	type job func(context.Context, vectors.Source, wordeq.Options) (result bool, err error)
	for name, c := range map[string]struct {
		stages []string
		run    job
	}{
		"Encode": {[]string{"read", "basis", "solve"}, func(ctx context.Context, source vectors.Source, o wordeq.Options) (bool, error) {
			o.Paper = true
			m, _, err := wordeq.Encode(ctx, source, o)
			return m != nil, err
		}},
		"EncodeFile": {[]string{"read", "solve"}, func(ctx context.Context, source vectors.Source, o wordeq.Options) (bool, error) {
			_, err := wordeq.EncodeFile(ctx, source, filepath.Join(folder, "m.npz"), o)
			files, _ := os.ReadDir(folder)
			return len(files) > 0, err
		}},
		"Sweep": {[]string{"read", "solve"}, func(ctx context.Context, source vectors.Source, o wordeq.Options) (bool, error) {
			points, err := wordeq.Sweep(ctx, source, wordeq.Plan{Alphas: []float64{0.5, 0.3}, Methods: []wordeq.Method{{Options: o}}, Progress: o.Progress})
			return points != nil, err
		}},
		"Learn": {[]string{"read", "learn", "solve"}, func(ctx context.Context, source vectors.Source, o wordeq.Options) (bool, error) {
			m, _, err := wordeq.Learner{Rounds: 2}.Encode(ctx, source, o)
			return m != nil, err
		}},
	} {
		for _, stage := range c.stages {
			ctx, cancel := context.WithCancel(t.Context())
			result, err := c.run(ctx, vectors.InMemory(words), wordeq.Options{Size: 50, Progress: func(now string, _ float64) {
				if now == stage {
					cancel()
				}
			}})
			cancel()
			if result || !errors.Is(err, context.Canceled) {
				t.Errorf("%s, cancelled in %s: got a result (%t) and the error %v", name, stage, result, err)
			}
		}
	}
}
