package explorer

import (
	"context"
	"errors"
	"fmt"

	"github.com/wordeq/wordeq/explain"
	"github.com/wordeq/wordeq/internal/coding"
	"github.com/wordeq/wordeq/internal/stream"
	"github.com/wordeq/wordeq/model"
	"github.com/wordeq/wordeq/search"
	"github.com/wordeq/wordeq/vectors"
)

// Live has the raw vectors of a model's words. They are kept in a temporary file, since they are
// ten times the size of the model and a request needs only one or two.
type Live struct {
	model  *model.Model
	queue  *stream.Queue // owns the spill
	spill  *stream.Spill
	places []int // of each row in the spill; -1 for a word with no vector
}

// NewLive reads the vectors that a model was made from. The caller must Close it.
func NewLive(ctx context.Context, m *model.Model, source vectors.Source, progress func(share float64)) (*Live, error) {
	l := &Live{model: m, queue: stream.New(source)}
	if _, err := coding.SpaceFor(m, l.queue.Facts().Rows, l.queue.Width()); err != nil {
		return nil, err
	}
	if m.Kind() != model.Explained && !m.Meta.Numbered && !l.queue.Facts().Numbered { // rows are matched by name, so the other words need not be stored
		l.queue = stream.New(stream.NewFilter(l.queue, m.Words, nil, nil))
	}
	var err error
	if l.spill, err = l.queue.Spill(ctx, progress); errors.Is(err, stream.ErrNoneListed) {
		err = fmt.Errorf("%w: they have none of its words", explain.ErrOtherVectors)
	} else if err == nil {
		l.places, err = coding.Places(ctx, m, l.queue)
	}
	if err != nil {
		return nil, errors.Join(err, l.Close())
	}
	return l, nil
}

// Close removes the file.
func (l *Live) Close() error {
	l.queue.Close()
	return nil
}

// has reports whether a query is one word whose raw vector is at hand. l may be nil.
func (l *Live) has(q search.Query) bool { return l != nil && !q.IsSum() && l.places[q.Rows[0]] >= 0 }

func (l *Live) vector(row int) ([]float32, error) { return l.spill.Row(l.places[row]) }

// compare splits the cosine of two rows' raw vectors.
func (l *Live) compare(a, b int) (*explain.Comparison, error) {
	var sides [2]explain.Side
	for i, row := range []int{a, b} {
		raw, err := l.vector(row)
		if err != nil {
			return nil, err
		}
		if sides[i], err = explain.NewSide(l.model, row, raw); err != nil {
			return nil, err
		}
	}
	return new(explain.Split(l.model, sides[0], sides[1])), nil
}
