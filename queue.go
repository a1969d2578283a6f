package wordeq

import (
	"context"
	"errors"
	"fmt"
	"io"

	"github.com/wordeq/wordeq/matrix"
	"github.com/wordeq/wordeq/vectors"
)

// queue recuts a source into runs of any length, and can read ahead.
type queue struct {
	source  vectors.Source
	waiting []vectors.Chunk
	rows    int     // in waiting
	share   float64 // of the input, behind the rows taken
	ended   bool
	shelf   *shelf // if one was needed
}

func (q *queue) close() {
	if q.shelf != nil {
		_ = q.shelf.file.Close()
	}
}

func (q *queue) Width() int { return q.source.Width() }

// Next makes the queue a source, of what waits and then of the rest.
func (q *queue) Next(ctx context.Context) (vectors.Chunk, error) {
	if err := q.fill(ctx, 1, func(float64) {}); err != nil {
		return vectors.Chunk{}, err
	} else if q.rows == 0 {
		return vectors.Chunk{}, io.EOF
	}
	chunk := q.waiting[0]
	q.waiting[0], q.waiting, q.rows = vectors.Chunk{}, q.waiting[1:], q.rows-len(chunk.Words)
	return chunk, nil
}

// fill reads until n rows wait, or the source ends.
func (q *queue) fill(ctx context.Context, n int, progress func(share float64)) error {
	for q.rows < n && !q.ended {
		chunk, err := q.source.Next(ctx)
		if q.ended = errors.Is(err, io.EOF); q.ended {
			break
		} else if err != nil {
			return err
		}
		if m := chunk.Vectors; m.Rows != len(chunk.Words) || m.Cols != q.source.Width() || m.Cols == 0 || m.Check() != nil {
			return fmt.Errorf("%d words come with a %d × %d matrix of %d values", len(chunk.Words), m.Rows, m.Cols, len(m.Data))
		}
		q.waiting, q.rows = append(q.waiting, chunk), q.rows+len(chunk.Words)
		progress(max(chunk.Share, float64(q.rows)/float64(n)))
	}
	return nil
}

// peek returns the waiting words and their vectors, which it does not copy.
func (q *queue) peek() (words []string, rows [][]float32) {
	for _, chunk := range q.waiting {
		words = append(words, chunk.Words...)
		for i := range chunk.Words {
			rows = append(rows, chunk.Vectors.Row(i))
		}
	}
	return words, rows
}

// take removes the next n rows or what is left, and returns io.EOF if nothing is.
func (q *queue) take(ctx context.Context, n int) (vectors.Chunk, error) {
	if err := q.fill(ctx, n, func(float64) {}); err != nil {
		return vectors.Chunk{}, err
	}
	if n = min(n, q.rows); n == 0 {
		return vectors.Chunk{}, io.EOF
	}
	width := q.source.Width()
	run := vectors.Chunk{Vectors: matrix.Dense{Cols: width, Data: make([]float32, 0, n*width)}}
	for q.rows -= n; len(run.Words) < n; {
		first := &q.waiting[0]
		count := min(n-len(run.Words), len(first.Words))
		run.Words = append(run.Words, first.Words[:count]...)
		run.Vectors.Append(first.Vectors.Slice(0, count).Data)
		q.share += (first.Share - q.share) * float64(count) / float64(max(len(first.Words), 1))
		if first.Words, first.Vectors = first.Words[count:], first.Vectors.Slice(count, first.Vectors.Rows); len(first.Words) == 0 {
			*first, q.waiting = vectors.Chunk{}, q.waiting[1:]
		}
	}
	run.Share = q.share
	return run, nil
}
