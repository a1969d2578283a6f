package explorer

import (
	"context"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"math"

	"github.com/wordeq/wordeq"
	"github.com/wordeq/wordeq/explain"
	"github.com/wordeq/wordeq/internal/npy"
	"github.com/wordeq/wordeq/internal/scratch"
	"github.com/wordeq/wordeq/internal/simd"
	"github.com/wordeq/wordeq/lasso"
	"github.com/wordeq/wordeq/model"
	"github.com/wordeq/wordeq/vectors"
)

// Live solves the words of a model again. Their vectors wait in a temporary file, since they are
// ten times the size of the model and each request needs one.
type Live struct {
	encoder *wordeq.Encoder
	file    *scratch.File
	vectors io.ReaderAt
	places  map[string]int64 // in the file; -1 for a word of the model with no vector
	width   int
	words   []string
}

// NewLive reads the vectors that a model was made from. The caller must Close it.
func NewLive(ctx context.Context, m *model.Model, source vectors.Source, progress func(share float64)) (l *Live, err error) {
	switch {
	case m.IsForest():
		return nil, errors.New("a forest is made from a corpus, so --vectors has no use with it")
	case source.Width() != m.Atoms.Cols:
		return nil, fmt.Errorf("the vectors have %d numbers but the model was built for %d", source.Width(), m.Atoms.Cols)
	}
	l = &Live{words: m.Words, width: source.Width(), places: make(map[string]int64, len(m.Words))}
	if l.file, err = scratch.New(""); err != nil {
		return nil, err
	}
	if err = l.read(ctx, m, source, progress); err == nil {
		err = l.check(m)
	}
	if err == nil {
		l.encoder, err = wordeq.NewEncoder(m, encoderOptions(m))
	}
	if err != nil {
		return nil, errors.Join(err, l.file.Close())
	}
	return l, nil
}

// encoderOptions are those of the model, except for --terms, which would leave α nothing to do.
func encoderOptions(m *model.Model) wordeq.Options {
	p := lasso.Params{Tolerance: m.Meta.Tolerance, Refit: m.Meta.Refit}
	if m.Meta.NonNegative {
		p.Penalty = lasso.NonNegative
	}
	return wordeq.Options{Params: p}
}

// Close frees the file and the solver.
func (l *Live) Close() error { return errors.Join(l.encoder.Close(), l.file.Close()) }

func (l *Live) read(ctx context.Context, m *model.Model, source vectors.Source, progress func(float64)) (err error) {
	for _, word := range m.Words {
		l.places[word] = -1
	}
	for kept := 0; kept < len(l.places); {
		chunk, err := source.Next(ctx)
		if errors.Is(err, io.EOF) {
			break
		} else if err != nil {
			return err
		}
		for i, word := range chunk.Words {
			if l.places[word] < 0 {
				l.places[word], kept = int64(kept)*4*int64(l.width), kept+1
				if _, err := l.file.Write(npy.Bytes(chunk.Vectors.Row(i))); err != nil {
					return err
				}
			}
		}
		progress(chunk.Share)
	}
	l.vectors, err = l.file.Content()
	return err
}

// vector returns nil for a word of the model that the source lacked.
func (l *Live) vector(row int) ([]float32, error) {
	word := l.words[row]
	if l.places[word] < 0 {
		return nil, nil
	}
	v := make([]float32, l.width)
	return v, binary.Read(io.NewSectionReader(l.vectors, l.places[word], 4*int64(l.width)), binary.LittleEndian, v)
}

// check refuses vectors of another embedding, which would give sound-looking nonsense: a word's
// code must leave the error that the model recorded.
func (l *Live) check(m *model.Model) error {
	const samples, slack = 100, 0.02
	var tried, wrong int
	for row := 0; row < len(m.Words) && tried < samples; row++ {
		v, err := l.vector(row)
		if err != nil {
			return err
		}
		columns, weights := m.Codes.Row(row)
		if v == nil || len(columns) == 0 {
			continue
		}
		for i := range v {
			v[i] -= m.Mean[i]
		}
		simd.Normalize(v)
		for k, column := range columns {
			for i, x := range m.Atoms.Row(int(column)) {
				v[i] -= weights[k] / m.Scale[row] * x
			}
		}
		if tried++; !(math.Abs(simd.Dot(v, v)-float64(m.Error[row])) <= slack) {
			wrong++
		}
	}
	switch {
	case tried == 0:
		return errors.New("the vectors have none of the model's words")
	case 2*wrong > tried:
		return fmt.Errorf("the model was not made from these vectors: %d of %d words tried do not fit their equations", wrong, tried)
	}
	return nil
}

func (l *Live) compare(a, b int) (*explain.Comparison, error) { return nil, nil }
