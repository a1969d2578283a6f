package coding

import (
	"context"

	"github.com/wordeq/wordeq/internal/mem"
	"github.com/wordeq/wordeq/internal/parallel"
	"github.com/wordeq/wordeq/lasso"
	"github.com/wordeq/wordeq/matrix"
)

// A card's lanes wait while their batches are prepared, so more workers than lanes help. This
// bounds the memory of their batches on a machine with many cores.
const mostWorkersALane = 2

// Job is a problem on loaded atoms.
type Job struct {
	Coder     *lasso.Coder
	Width     int // of the buffer that a Piece needs; 0 if it needs none
	Params    lasso.Params
	Uncounted int // the first atoms, whose terms a Tally leaves out
}

// Piece is some rows of a job. Several pieces run at once.
type Piece interface {
	Rows() int
	// Prepare returns the batch to solve. It may put the signals in buffer, which has their shape.
	Prepare(buffer matrix.Dense) (lasso.Batch, error)
	// Finish takes the solution, and may change it before it is counted. It must not keep the buffer.
	Finish(batch lasso.Batch, p lasso.Params, result *lasso.Result)
}

// Solve does one part, on this goroutine if it is no larger than the backend's batches.
func (j Job) Solve(ctx context.Context, part Piece) (Tally, error) {
	buffer := mem.Get(part.Rows(), j.Width)
	defer mem.Put(buffer)
	batch, err := part.Prepare(buffer)
	if err != nil {
		return Tally{}, err
	}
	result, err := j.Coder.Solve(ctx, batch, j.Params)
	if err != nil {
		return Tally{}, err
	}
	part.Finish(batch, j.Params.WithDefaults(), &result)
	return j.count(batch, result), nil
}

// Run solves part after part, enough at once to keep the backend busy, and emits them in order.
// next returns about the rows that it is asked for, and io.EOF after the last.
func Run[P Piece](ctx context.Context, j Job, next func(rows int) (P, error), emit func(P) error) (Tally, error) {
	type solved struct {
		part  P
		tally Tally
	}
	var total Tally
	batching := j.Coder.Batching()
	workers := min(max(batching.InFlight, parallel.Workers()), mostWorkersALane*batching.InFlight)
	err := parallel.Ordered(ctx, workers,
		func() (P, error) { return next(batching.Rows) },
		func(ctx context.Context, part P) (solved, error) {
			tally, err := j.Solve(ctx, part)
			return solved{part, tally}, err
		},
		func(s solved) error {
			total.add(s.tally)
			return emit(s.part)
		})
	return total, err
}
