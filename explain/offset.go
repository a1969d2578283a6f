package explain

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/wordeq/wordeq/internal/basis"
	"github.com/wordeq/wordeq/internal/coding"
	"github.com/wordeq/wordeq/internal/linear"
	"github.com/wordeq/wordeq/internal/observe"
	"github.com/wordeq/wordeq/internal/simd"
	"github.com/wordeq/wordeq/internal/stream"
	"github.com/wordeq/wordeq/model"
)

const (
	// Fewer rows may well be alike on purpose, as one direction is at several strengths.
	fewestToJudge = 16
	// The first rows are judged, so that a refusal comes before any work.
	mostToJudge = 4096
	// The mean cosine of two rows is the share of each that their offset makes up. It is under 0.01
	// for GPT-2's neurons, and about 0.2 for MiniLM's sentences on one topic.
	mostAlike = 0.4
)

var (
	// ErrOffset is the error for rows that have much in common. See Options.Centre and KeepOffset.
	ErrOffset = errors.New("the rows share an offset, so their equations would all look alike")
	// ErrOneRow is the error for Options.Centre on rows that are all the same, as a single one is.
	ErrOneRow = errors.New("nothing is left once the mean is taken off")
)

// checkOffset measures the mean cosine of two rows, as the basis sees them.
func checkOffset(ctx context.Context, queue *stream.Queue, b *model.Model) error {
	_, rows, err := queue.Peek(ctx, mostToJudge, nil)
	if err != nil {
		return err
	}
	space, sum, n := coding.NewSpace(b), make([]float32, queue.Width()), 0.0
	for _, raw := range rows[:min(len(rows), mostToJudge)] {
		if v := space.Split(raw); v.Length > 0 {
			n++
			linear.AddDense(sum, 1, v.Signal)
		}
	}
	if cosine := (simd.Dot(sum, sum) - n) / (n * (n - 1)); n >= fewestToJudge && cosine > mostAlike {
		return fmt.Errorf("%w (any two have a cosine of about %.2f)", ErrOffset, cosine)
	}
	return nil
}

// mean returns that of all the rows, but for zero ones and outliers, as a vocabulary's is.
func (o Options) mean(ctx context.Context, queue *stream.Queue) ([]float32, error) {
	spill, err := queue.Spill(ctx, observe.Stage(o.Progress, "read"))
	if err != nil {
		return nil, err
	}
	varied := false
	var first []float32
	mean, err := basis.RobustMean(o.Notice, func(see func(name string, raw []float32)) error {
		return stream.New(spill.Source()).Visit(ctx, func(name string, raw []float32) error {
			if first == nil && simd.Norm(raw) > 0 {
				first = slices.Clone(raw)
			}
			varied = varied || simd.Norm(raw) > 0 && !slices.Equal(raw, first)
			see(name, raw)
			return nil
		})
	})
	switch {
	case err != nil:
		return nil, err
	case len(spill.Words) == 1:
		return nil, fmt.Errorf("there is one row, and %w", ErrOneRow)
	case !varied:
		return nil, fmt.Errorf("the rows are all the same, or zero, and %w", ErrOneRow)
	}
	return mean.Vector, nil
}
