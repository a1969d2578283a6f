package explorer

import (
	"cmp"
	"context"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"math"
	"net/url"
	"slices"

	"github.com/wordeq/wordeq"
	"github.com/wordeq/wordeq/internal/npy"
	"github.com/wordeq/wordeq/internal/scratch"
	"github.com/wordeq/wordeq/internal/simd"
	"github.com/wordeq/wordeq/lasso"
	"github.com/wordeq/wordeq/model"
	"github.com/wordeq/wordeq/search"
	"github.com/wordeq/wordeq/vectors"
)

// The slider's range. Under it a solve is slow, and over it hardly a word has a term.
const (
	leastAlpha, mostAlpha = 0.05, 1.0
	pathPoints            = 20
)

// Live solves the words of a model again. Their vectors wait in a temporary file, since they are
// ten times the size of the model and each request needs one.
type Live struct {
	encoder *wordeq.Encoder
	file    *scratch.File
	vectors io.ReaderAt
	places  map[string]int64 // in the file; -1 for a word of the model with no vector
	width   int
}

// NewLive reads the vectors that a model was made from. The caller must Close it.
func NewLive(ctx context.Context, m *model.Model, source vectors.Source, progress func(share float64)) (l *Live, err error) {
	switch {
	case m.IsForest():
		return nil, errors.New("a forest is made from a corpus, so --vectors has no use with it")
	case source.Width() != m.Atoms.Cols:
		return nil, fmt.Errorf("the vectors have %d numbers but the model was built for %d", source.Width(), m.Atoms.Cols)
	}
	l = &Live{width: source.Width(), places: make(map[string]int64, len(m.Words))}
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
func (l *Live) vector(word string) ([]float32, error) {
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
		v, err := l.vector(m.Words[row])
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

// path is a word's equation at each of many α.
type path struct {
	Steps []pathStep `json:"steps"`
	Plot  pathPlot   `json:"-"`
}

type pathStep struct {
	Alpha float64 `json:"alpha"`
	search.Answer
}

// solveAgain adds a word's path to its view, and returns the word at the α that the query asks for.
func (x *explorer) solveAgain(ctx context.Context, q search.Query, query url.Values, v *wordView) (search.Query, error) {
	own := cmp.Or(x.Meta.Alpha, wordeq.DefaultAlpha) // --terms leaves none
	least, most := min(leastAlpha, own), max(mostAlpha, own)
	vector, err := x.Live.vector(q.Word)
	if v.NoVector = vector == nil; v.NoVector || err != nil {
		return q, err
	}
	alpha, err := number(query, "alpha", own, least, most)
	if err != nil {
		return q, err
	}
	alphas := []float64{alpha}
	for i := range pathPoints {
		alphas = append(alphas, math.Round(1e6*(least+(most-least)*float64(i)/(pathPoints-1)))/1e6)
	}
	slices.Sort(alphas)
	alphas = slices.Compact(alphas)
	slices.Reverse(alphas)
	equations, err := x.Live.encoder.Path(ctx, q.Word, vector, alphas)
	if err != nil {
		return q, err
	}
	v.Path = &path{}
	for i, e := range equations {
		step := x.With(q, e)
		v.Path.Steps = append(v.Path.Steps, pathStep{alphas[i], x.Answer(step, 0)})
		if alphas[i] == alpha && query.Has("alpha") {
			q, v.Alpha = step, alpha
		}
	}
	v.Path.Plot = newPathPlot(v.Path.Steps, alpha)
	return q, nil
}
