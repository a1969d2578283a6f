package wordeq

import (
	"context"
	"errors"
	"io"

	"github.com/wordeq/wordeq/internal/simd"
	"github.com/wordeq/wordeq/matrix"
	"github.com/wordeq/wordeq/model"
	"github.com/wordeq/wordeq/vectors"
)

// Space is a way to see a model's words as vectors.
type Space = model.Space

// The spaces of a model: its codes, and the unit vectors that they rebuild.
const (
	Sparse  = model.Sparse
	Rebuilt = model.Rebuilt
)

// Vectors returns a model's words as a source, which makes their vectors a few at a time.
// A forest has no Rebuilt space, and that source gives only an error.
func Vectors(m *model.Model, space Space) vectors.Source {
	if space == Rebuilt && m.IsForest() {
		return &modelSource{width: len(m.Labels), err: errors.New("a forest has no atoms, so it has no rebuilt space; leave out --space")}
	}
	if space == Rebuilt {
		atoms := simd.PadRows(m.Atoms.Data, m.Atoms.Cols)
		zero, sum := make([]float32, atoms.Stride), make([]float32, atoms.Stride)
		return &modelSource{model: m, width: m.Atoms.Cols, expand: func(vector []float32, columns []int32, weights []float32) {
			simd.Subtract(sum, zero, atoms, columns, weights)
			for k := range vector {
				vector[k] -= sum[k]
			}
		}}
	}
	return &modelSource{model: m, width: len(m.Labels), expand: func(vector []float32, columns []int32, weights []float32) {
		for k, column := range columns {
			vector[column] = weights[k]
		}
	}}
}

type modelSource struct {
	model       *model.Model
	width, done int
	expand      func(vector []float32, columns []int32, weights []float32) // vector starts as zeros
	err         error
}

func (s *modelSource) Width() int { return s.width }

func (s *modelSource) Next(context.Context) (vectors.Chunk, error) {
	if s.err != nil {
		return vectors.Chunk{}, s.err
	}
	words := s.model.Words
	from, to := s.done, min(s.done+vectors.ChunkRows(s.width), len(words))
	if s.done = to; from == to {
		return vectors.Chunk{}, io.EOF
	}
	chunk := vectors.Chunk{Words: words[from:to], Vectors: matrix.NewDense(to-from, s.width), Share: float64(to) / float64(len(words))}
	for i := range chunk.Words {
		columns, weights := s.model.Codes.Row(from + i)
		s.expand(chunk.Vectors.Row(i), columns, weights)
	}
	return chunk, nil
}
