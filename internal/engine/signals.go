package engine

import (
	"context"

	"github.com/wordeq/wordeq/lasso"
	"github.com/wordeq/wordeq/matrix"
)

// Signals is a matrix that is read a few rows at a time.
type Signals interface {
	Shape() (rows, cols int)
	// Read returns up to n more rows, and io.EOF after the last.
	Read(n int) (matrix.Dense, error)
}

// Codes solves signals as they are.
func (j Job) Codes(ctx context.Context, signals Signals, progress func(share float64)) (codes matrix.Sparse, t Tally, err error) {
	var parts []matrix.Sparse
	total, _ := signals.Shape()
	taken := 0
	t, err = Run(ctx, j, func(rows int) (*plainPart, error) {
		m, err := signals.Read(rows)
		part := &plainPart{batch: lasso.Batch{Signals: m, First: taken}}
		taken += m.Rows
		return part, err
	}, func(part *plainPart) error {
		parts, codes.Cols = append(parts, part.codes), part.codes.Cols
		progress(float64(part.batch.First+part.Rows()) / float64(total))
		return nil
	})
	codes.Append(parts...)
	return codes, t, err
}

type plainPart struct {
	batch lasso.Batch
	codes matrix.Sparse
}

func (p *plainPart) Rows() int                        { return p.batch.Signals.Rows }
func (p *plainPart) Prepare(matrix.Dense) lasso.Batch { return p.batch }

func (p *plainPart) Finish(_ lasso.Batch, _ lasso.Params, result *lasso.Result) {
	p.codes = result.Codes
}

// Lookahead is signals whose first few can be seen before they are read.
type Lookahead struct {
	Signals
	head matrix.Dense
}

// Head returns the first few signals. It may be called once, before any Read.
func (l *Lookahead) Head() (m matrix.Dense, err error) {
	const few = 16
	if rows, _ := l.Shape(); rows > 0 {
		l.head, err = l.Signals.Read(few)
	}
	return l.head, err
}

// Read returns the head first, whatever its size.
func (l *Lookahead) Read(n int) (matrix.Dense, error) {
	if head := l.head; head.Rows > 0 {
		l.head = matrix.Dense{}
		return head, nil
	}
	return l.Signals.Read(n)
}
