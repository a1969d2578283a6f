package wordeq

import (
	"cmp"
	"context"
	"errors"
	"slices"

	"github.com/wordeq/wordeq/internal/backends"
	"github.com/wordeq/wordeq/internal/coding"
	"github.com/wordeq/wordeq/internal/stream"
	"github.com/wordeq/wordeq/matrix"
	"github.com/wordeq/wordeq/model"
	"github.com/wordeq/wordeq/vectors"
)

// Encoder is a basis on a backend, ready for one vector or batch after another. It does not check
// that they belong to the basis. It is safe for concurrent use.
type Encoder struct {
	options Options
	encoder *coding.Encoder
}

// NewEncoder loads the basis of a model, to solve with the Params and Backend of o. Here a nil
// Backend means a GPU wherever there is one. The caller must Close it.
func NewEncoder(b *model.Model, o Options) (*Encoder, error) {
	o.Basis = b
	o, err := o.complete()
	if err != nil {
		return nil, err
	}
	backend, release, err := backends.Start(o.Backend, nil, o.Notice)
	if err != nil {
		return nil, err
	}
	defer release()
	o.Backend = backend
	encoder, err := coding.NewEncoder(context.Background(), b, backend, o.problem())
	if err != nil {
		return nil, err
	}
	return &Encoder{o, encoder}, nil
}

// Close frees the backend's copy of the basis.
func (e *Encoder) Close() error { return e.encoder.Close() }

// Encode returns a model of raw vectors, a row a word. [matrix.FromGonum] gives the rows of a mat.Matrix.
func (e *Encoder) Encode(ctx context.Context, words []string, raw matrix.Dense) (*model.Model, error) {
	if err := e.encoder.CheckWidth(raw.Cols); err != nil {
		return nil, err
	}
	source := vectors.InMemory(vectors.Chunk{Words: words, Vectors: raw})
	j := &job{Options: e.options, encoder: e.encoder, words: stream.New(source), seconds: Seconds{}}
	m, _, err := j.collect(ctx)
	return m, err
}

// Equation encodes a raw vector. Its word matters only for the atoms that it may not use.
func (e *Encoder) Equation(ctx context.Context, word string, vector []float32) (model.Equation, error) {
	if err := e.encoder.CheckWidth(len(vector)); err != nil {
		return model.Equation{}, err
	}
	m, err := e.encoder.SolvePart(ctx, e.encoder.NewPart(stream.BatchOf(word, vector)))
	if err != nil {
		return model.Equation{}, err
	}
	return m.EquationAt(0), nil
}

// Path is Equation at each α in turn, in the place of any budget of terms. Each solve starts from
// the last, so falling values are fastest.
func (e *Encoder) Path(ctx context.Context, word string, vector []float32, alphas []float64) ([]model.Equation, error) {
	part, path := e.encoder.NewPart(stream.BatchOf(word, vector)), make([]model.Equation, len(alphas))
	for i, alpha := range alphas {
		encoder, err := e.encoder.At(alpha)
		if err = cmp.Or(e.encoder.CheckWidth(len(vector)), err); err != nil {
			return nil, err
		}
		m, err := encoder.SolvePart(ctx, part)
		if err != nil {
			return nil, err
		}
		path[i] = m.EquationAt(0)
	}
	return path, nil
}

// Sum solves a weighted sum of rows of the encoder's model, such as Paris − France + Italy, without
// those words' atoms and with terms of either sign. It returns a model whose one word is name, and
// the sum at unit length.
func (e *Encoder) Sum(ctx context.Context, name string, rows []int, weights []float32) (*model.Model, []float32, error) {
	if len(weights) != len(rows) || slices.ContainsFunc(rows, func(row int) bool { return row < 0 || row >= len(e.options.Basis.Words) }) {
		return nil, nil, errors.New("a sum takes rows of the model, and a weight for each")
	}
	return e.encoder.Sum(ctx, name, rows, weights)
}
