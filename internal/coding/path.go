package coding

import (
	"context"
	"io"

	"github.com/wordeq/wordeq/internal/stream"
	"github.com/wordeq/wordeq/model"
)

// Path solves the same words again and again, each time starting from their last codes.
type Path struct {
	words *stream.Queue // nil once they are all in parts
	parts []*Part
}

// NewPath takes a queue that recycles no vectors, as after its Hold.
func NewPath(words *stream.Queue) *Path { return &Path{words: words} }

// Solve returns the model of the next encoder. All must come from one by [Encoder.At].
func (p *Path) Solve(ctx context.Context, e *Encoder, progress func(share float64)) (*model.Model, Tally, error) {
	if err := e.calibrate(ctx); err != nil {
		return nil, Tally{}, err
	}
	waiting := p.parts
	next := func(int) (part *Part, err error) {
		if len(waiting) == 0 {
			return nil, io.EOF
		}
		part, waiting = waiting[0], waiting[1:]
		return part, nil
	}
	if p.words != nil {
		take := e.Parts(ctx, p.words)
		next = func(rows int) (*Part, error) {
			part, err := take(rows)
			part.onPath = true
			return part, err
		}
	}
	p.words, p.parts = nil, nil
	var rows []model.Rows
	tally, err := Run(ctx, e.Job, next, func(part *Part) error {
		p.parts, rows = append(p.parts, part), append(rows, part.Encoded)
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
