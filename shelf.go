package wordeq

import (
	"context"
	"errors"
	"io"

	"github.com/wordeq/wordeq/internal/npy"
	"github.com/wordeq/wordeq/internal/scratch"
	"github.com/wordeq/wordeq/matrix"
	"github.com/wordeq/wordeq/vectors"
)

// shelf is a source kept in a temporary file, so that its top words can be found anywhere in it
// without holding its vectors in memory. Then it is read again, as a source.
type shelf struct {
	file        *scratch.File
	values      *io.SectionReader
	words       []string
	width, done int
}

// shelve moves all that is left of the queue to a shelf, which becomes its source.
func (q *queue) shelve(ctx context.Context, progress func(share float64)) (*shelf, error) {
	file, err := scratch.New("")
	if err != nil {
		return nil, err
	}
	s := &shelf{file: file, width: q.Width()}
	for q.shelf = s; err == nil; {
		var chunk vectors.Chunk
		if chunk, err = q.Next(ctx); err == nil {
			s.words = append(s.words, chunk.Words...)
			_, err = file.Write(npy.Bytes(chunk.Vectors.Data))
			progress(chunk.Share)
		}
	}
	if !errors.Is(err, io.EOF) {
		return nil, err
	}
	*q = queue{source: s, shelf: s}
	s.values, err = file.Content()
	return s, err
}

// find returns the first vector of each of these words that the queue has, and takes nothing from it.
func (q *queue) find(ctx context.Context, names []string) (map[string][]float32, error) {
	found, wanted := map[string][]float32{}, map[string]bool{}
	for _, name := range names {
		wanted[name] = true
	}
	words, rows := q.peek()
	for i, word := range words {
		if wanted[word] && found[word] == nil {
			found[word] = rows[i]
		}
	}
	var err error
	if len(found) < len(wanted) && q.shelf == nil && !q.ended {
		_, err = q.shelve(ctx, func(float64) {})
	}
	for i := 0; err == nil && q.shelf != nil && i < len(q.shelf.words); i++ {
		if word := q.shelf.words[i]; wanted[word] && found[word] == nil {
			found[word], err = q.shelf.row(i)
		}
	}
	return found, err
}

func (s *shelf) rows(from, to int) (matrix.Dense, error) {
	m := matrix.NewDense(to-from, s.width)
	_, err := s.values.ReadAt(npy.Bytes(m.Data), 4*int64(from)*int64(s.width))
	return m, err
}

func (s *shelf) row(i int) ([]float32, error) {
	m, err := s.rows(i, i+1)
	return m.Data, err
}

func (s *shelf) Width() int { return s.width }

func (s *shelf) Next(context.Context) (vectors.Chunk, error) {
	from, to := s.done, min(s.done+vectors.ChunkRows(s.width), len(s.words))
	if s.done = to; from == to {
		return vectors.Chunk{}, io.EOF
	}
	m, err := s.rows(from, to)
	return vectors.Chunk{Words: s.words[from:to], Vectors: m, Share: float64(to) / float64(len(s.words))}, err
}
