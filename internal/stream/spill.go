package stream

import (
	"context"
	"errors"
	"io"

	"github.com/wordeq/wordeq/internal/files"
	"github.com/wordeq/wordeq/internal/mem"
	"github.com/wordeq/wordeq/internal/npy"
	"github.com/wordeq/wordeq/internal/observe"
	"github.com/wordeq/wordeq/matrix"
	"github.com/wordeq/wordeq/vectors"
)

// Spill is rows kept in a temporary file, where any of them can be found without holding their
// vectors in memory. It lasts until its queue is closed, and is safe for concurrent use.
type Spill struct {
	Words []string

	file   *files.Scratch
	values *io.SectionReader
	width  int
}

// Spill moves all that is left of the queue to disk, from where it then goes on. progress may be nil.
func (q *Queue) Spill(ctx context.Context, progress func(share float64)) (*Spill, error) {
	if q.spill != nil {
		return q.spill, nil
	}
	file, err := files.NewScratch("")
	if err != nil {
		return nil, err
	}
	s := &Spill{file: file, width: q.Width()}
	q.spill = s
	err = q.Each(ctx, func(chunk vectors.Chunk) error {
		observe.Optional(progress)(chunk.Share)
		s.Words = append(s.Words, chunk.Words...)
		_, err := file.Write(npy.Bytes(chunk.Vectors.Data))
		return err
	})
	if err != nil {
		return nil, err
	}
	*q = Queue{source: s.Source(), facts: q.facts, spill: s}
	q.facts.Rows, q.facts.Recycle = len(s.Words), mem.Put
	s.values, err = file.Content()
	return s, err
}

// Row returns the vector of Words[i].
func (s *Spill) Row(i int) ([]float32, error) {
	m := matrix.NewDense(1, s.width)
	return m.Data, s.read(m, i)
}

func (s *Spill) read(m matrix.Dense, first int) error {
	_, err := s.values.ReadAt(npy.Bytes(m.Data), 4*int64(first)*int64(s.width))
	return err
}

// Source returns the rows from the first on.
func (s *Spill) Source() vectors.Source { return Generate(s.Words, s.width, s.read) }

// Generate returns a source whose vectors are made a few at a time: fill sets every value of m, to
// the vectors of the words from first on.
func Generate(words []string, width int, fill func(m matrix.Dense, first int) error) vectors.Source {
	return &generated{words: words, width: width, fill: fill}
}

type generated struct {
	words       []string
	width, done int
	fill        func(m matrix.Dense, first int) error
}

func (g *generated) Width() int { return g.width }

func (g *generated) Facts() vectors.Facts {
	return vectors.Facts{Rows: len(g.words), Recycle: mem.Put}
}

func (g *generated) Next(ctx context.Context) (vectors.Chunk, error) {
	from, to := g.done, min(g.done+vectors.ChunkRows(g.width), len(g.words))
	if from == to {
		return vectors.Chunk{}, io.EOF
	}
	g.done = to
	m := mem.Get(to-from, g.width)
	if err := errors.Join(ctx.Err(), g.fill(m, from)); err != nil {
		return vectors.Chunk{}, err
	}
	return vectors.Chunk{Words: g.words[from:to:to], Vectors: m, Share: float64(to) / float64(len(g.words))}, nil
}
