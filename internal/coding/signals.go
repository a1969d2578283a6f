package coding

import (
	"context"

	"github.com/wordeq/wordeq/lasso"
	"github.com/wordeq/wordeq/matrix"
	"github.com/wordeq/wordeq/vectors"
)

// Signals is a matrix that is read a few rows at a time.
type Signals interface {
	Shape() (rows, cols int)
	// Read returns up to n more rows, and io.EOF after the last.
	Read(n int) (matrix.Dense, error)
}

// Input is signals on their way into a job. The first few can be seen beforehand.
type Input struct {
	Signals

	head matrix.Dense
}

// Head returns the first few signals. It may be called once, before the job.
func (in *Input) Head() (m matrix.Dense, err error) {
	const few = 16
	if rows, _ := in.Shape(); rows > 0 {
		in.head, err = in.Read(few)
	}
	return in.head, err
}

// next returns the head first, whatever its size.
func (in *Input) next(n int) (p *plainPart, err error) {
	p = &plainPart{}
	// An Array may leave the values to fill, so that the workers read in parallel, into buffers that are
	// used again. A type that only embeds one may have a Read of its own.
	switch array, isArray := in.Signals.(*vectors.Array); {
	case in.head.Rows > 0:
		p.signals, in.head = in.head, matrix.Dense{}
	case isArray:
		p.signals, p.fill, err = array.Claim(n)
	default:
		p.signals, err = in.Read(n)
	}
	return p, err
}

// Codes solves signals as they are.
func (j Job) Codes(ctx context.Context, in *Input, progress func(share float64)) (codes matrix.Sparse, t Tally, err error) {
	var parts []matrix.Sparse
	var total, taken int
	total, j.Width = in.Shape()
	t, err = Run(ctx, j, func(rows int) (*plainPart, error) {
		part, err := in.next(rows)
		part.first = taken
		taken += part.Rows()
		return part, err
	}, func(part *plainPart) error {
		parts, codes.Cols = append(parts, part.codes), part.codes.Cols
		progress(float64(part.first+part.Rows()) / float64(total))
		return nil
	})
	codes.Append(parts...)
	return codes, t, err
}

type plainPart struct {
	first   int
	signals matrix.Dense // only their shape, if fill is to read them
	fill    func(dst matrix.Dense) error
	codes   matrix.Sparse
}

func (p *plainPart) Rows() int { return p.signals.Rows }

func (p *plainPart) Prepare(buffer matrix.Dense) (lasso.Batch, error) {
	if p.fill == nil {
		return lasso.Batch{Signals: p.signals, First: p.first}, nil
	}
	return lasso.Batch{Signals: buffer, First: p.first}, p.fill(buffer)
}

func (p *plainPart) Finish(_ lasso.Batch, _ lasso.Params, result *lasso.Result) {
	p.codes = result.Codes
}
