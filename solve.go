package wordeq

import (
	"context"
	"time"

	"github.com/wordeq/wordeq/lasso"
	"github.com/wordeq/wordeq/matrix"
)

// Signals is a matrix that is read a few rows at a time, as [vectors.Array] is.
type Signals interface {
	Shape() (rows, cols int)
	// Read returns up to n more rows, and io.EOF after the last.
	Read(n int) (matrix.Dense, error)
}

// Solve minimises ‖y − xB‖² + α‖x‖₁ for each signal y, with nothing normalised, clamped or
// rescaled. For signals that are already in memory, use a [lasso.Coder].
func Solve(ctx context.Context, atoms matrix.Dense, signals Signals, o Options) (matrix.Sparse, Report, error) {
	start, codes := time.Now(), matrix.Sparse{Cols: atoms.Rows}
	o, err := o.complete()
	if err != nil {
		return codes, Report{}, err
	}
	coder, err := o.load(atoms)
	if err != nil {
		return codes, Report{}, err
	}
	defer func() { _ = coder.Close() }()
	t := tally{coder: coder, options: o}

	total, _ := signals.Shape()
	read := 0
	err = coder.Stream(ctx, o.Params, func(rows int) (lasso.Batch, error) {
		part, err := signals.Read(rows)
		read += part.Rows
		return lasso.Batch{Signals: part, First: read - part.Rows}, err
	}, func(batch lasso.Batch, result lasso.Result) error {
		t.add(batch, result)
		codes.Append(result.Codes)
		o.Progress("solve", float64(t.words)/float64(total))
		return nil
	})
	if err != nil {
		return matrix.Sparse{}, Report{}, err
	}
	seconds := Seconds{}
	seconds.Since("solve", start)
	return codes, t.finish(seconds), nil
}
