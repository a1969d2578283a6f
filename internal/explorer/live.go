package explorer

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/wordeq/wordeq"
	"github.com/wordeq/wordeq/cpu"
	"github.com/wordeq/wordeq/explain"
	"github.com/wordeq/wordeq/internal/coding"
	"github.com/wordeq/wordeq/internal/stream"
	"github.com/wordeq/wordeq/model"
	"github.com/wordeq/wordeq/vectors"
)

// Live has the raw vectors of a model's words. They wait in a temporary file, since they are
// ten times the size of the model and a request needs only one or two.
type Live struct {
	model   *model.Model
	encoder *wordeq.Encoder // nil for an explained model, which has a budget of terms and no α
	queue   *stream.Queue   // owns the spill
	spill   *stream.Spill
	places  []int // of each row in the spill; -1 for a word with no vector
}

// NewLive reads the vectors that a model was made from. The caller must Close it.
func NewLive(ctx context.Context, m *model.Model, source vectors.Source, progress func(share float64)) (*Live, error) {
	if m.IsForest() {
		return nil, errors.New("a forest is made from a corpus, so it has no vectors")
	}
	if err := coding.NewSpace(m).CheckWidth(source.Width()); err != nil {
		return nil, err
	}
	l := &Live{model: m, queue: stream.New(stream.NewFilter(stream.New(source), m.Words, nil, nil))}
	if err := l.load(ctx, progress); err != nil {
		l.queue.Close()
		return nil, err
	}
	return l, nil
}

func (l *Live) load(ctx context.Context, progress func(share float64)) (err error) {
	l.spill, err = l.queue.Spill(ctx, progress)
	if errors.Is(err, stream.ErrNoneListed) {
		return errors.New("the vectors have none of the model's words")
	} else if err != nil {
		return err
	}
	l.places = places(l.model.Words, l.spill.Words)
	if err := l.check(); err != nil || l.model.IsExplained() {
		return err
	}
	o := wordeq.SolvedAs(l.model)
	o.Terms = 0 // which would leave α nothing to do
	o.Backend = cpu.Backend{}
	l.encoder, err = wordeq.NewEncoder(l.model, o)
	return err
}

// places finds each word in a list, or gives -1. The second of a name goes to the second there.
func places(words, list []string) []int {
	found := make(map[string][]int, len(list))
	for i, word := range list {
		found[word] = append(found[word], i)
	}
	places := slices.Repeat([]int{-1}, len(words))
	for i, word := range words {
		if left := found[word]; len(left) > 0 {
			places[i], found[word] = left[0], left[1:]
		}
	}
	return places
}

// check refuses vectors of another embedding, which would give sound-looking nonsense.
func (l *Live) check() error {
	const samples = 100
	space := coding.NewSpace(l.model)
	for row, tried := 0, 0; row < len(l.places) && tried < samples; row++ {
		if columns, _ := l.model.Codes.Row(row); len(columns) == 0 || l.places[row] < 0 {
			continue
		}
		raw, err := l.vector(row)
		if err != nil {
			return err
		}
		if err := space.CheckRow(row, raw); err != nil {
			return fmt.Errorf("the model was not made from these vectors: %w", err)
		}
		tried++
	}
	return nil
}

// Close frees the file and the solver.
func (l *Live) Close() error {
	l.queue.Close()
	if l.encoder == nil {
		return nil
	}
	return l.encoder.Close()
}

// vector returns nil for a word of the model that the source lacked.
func (l *Live) vector(row int) ([]float32, error) {
	if l.places[row] < 0 {
		return nil, nil
	}
	return l.spill.Row(l.places[row])
}

// compare splits the cosine of two rows' raw vectors. It returns nil if either has none.
func (l *Live) compare(a, b int) (*explain.Comparison, error) {
	var sides [2]explain.Side
	for i, row := range []int{a, b} {
		raw, err := l.vector(row)
		if raw == nil || err != nil {
			return nil, err
		}
		if sides[i], err = explain.NewSide(l.model, row, raw); err != nil {
			return nil, err
		}
	}
	return new(explain.Split(l.model, sides[0], sides[1])), nil
}
