package coding

import (
	"context"
	"errors"
	"io"

	"github.com/wordeq/wordeq/internal/stream"
	"github.com/wordeq/wordeq/model"
)

// Path solves the same words again and again, each time starting from their last codes.
type Path []*Part

// NewPath takes all the words of a queue that recycles no vectors, as after its Hold.
func (e *Encoder) NewPath(ctx context.Context, words *stream.Queue) (p Path, err error) {
	for next := e.Parts(ctx, words); ; {
		part, err := next(e.Coder.Batching().Rows)
		if errors.Is(err, io.EOF) {
			return p, nil
		} else if err != nil {
			return nil, err
		}
		p, part.onPath = append(p, part), true
	}
}

// Solve returns the model of the next encoder. All must come from one by [Encoder.At].
func (p Path) Solve(ctx context.Context, e *Encoder, progress func(share float64)) (*model.Model, Tally, error) {
	if err := e.calibrate(ctx); err != nil {
		return nil, Tally{}, err
	}
	next := func(int) (part *Part, err error) {
		if len(p) == 0 {
			return nil, io.EOF
		}
		part, p = p[0], p[1:]
		return part, nil
	}
	var rows []model.Rows
	tally, err := Run(ctx, e.Job, next, func(part *Part) error {
		rows = append(rows, part.Encoded)
		progress(part.Share)
		return nil
	})
	return e.NewModel(rows...), tally, err
}

// RescaledError returns the mean squared distance from a word's unit vector to what its stored code rebuilds.
func RescaledError(m *model.Model) float64 {
	sum := 0.0
	for i, scale := range m.Scale {
		if m.Codes.Offset(i) == m.Codes.Offset(i+1) {
			sum += float64(m.Error[i])
			continue
		}
		// The unit vector and the unscaled code, 1/scale long, span a triangle whose third side is known.
		length := 1 / float64(scale)
		sum += 2 - (1+length*length-float64(m.Error[i]))/length
	}
	return sum / float64(len(m.Words))
}
