// Package stream handles rows on their way in: it cuts a source into batches, reads ahead to the
// top words, spills to disk, and filters by a list of words. It moves no vector that it need not.
package stream

import (
	"context"
	"errors"
	"fmt"
	"io"
	"math"
	"math/rand/v2"
	"slices"

	"github.com/wordeq/wordeq/internal/observe"
	"github.com/wordeq/wordeq/vectors"
)

// Queue is a source that can be read ahead, and taken in batches of any size.
type Queue struct {
	// Watcher, if not nil, sees every row that is taken.
	Watcher Watcher

	source  vectors.Source
	facts   vectors.Facts
	waiting []run
	rows    int     // in waiting
	taken   int     // rows
	share   float64 // of the input, behind the rows taken
	ended   bool
	spill   *Spill // if one was needed
}

// Watcher can stop a queue for what it sees there.
type Watcher interface {
	See(vectors.Chunk) error
	// End follows the last row.
	End() error
}

// New returns a queue of a source, or the source itself if it is one. The caller must Close it.
func New(source vectors.Source) *Queue {
	if q, ok := source.(*Queue); ok {
		return q
	}
	return &Queue{source: source, facts: vectors.FactsOf(source)}
}

// Close frees the spill, if there is one. It leaves the source open.
func (q *Queue) Close() {
	if q.spill != nil {
		_ = q.spill.file.Close()
	}
}

// Width returns how many numbers each vector has.
func (q *Queue) Width() int { return q.source.Width() }

// Facts returns those of the source.
func (q *Queue) Facts() vectors.Facts {
	facts := q.facts
	facts.Recycle = nil // a chunk from Next may be only a part of the source's
	return facts
}

// Next takes a chunk's worth of the rows that lie together.
func (q *Queue) Next(ctx context.Context) (vectors.Chunk, error) {
	batch, err := q.takeRun(ctx)
	if err != nil {
		return vectors.Chunk{}, err
	}
	return batch.runs[0].Chunk, nil
}

// takeRun returns a batch of one run.
func (q *Queue) takeRun(ctx context.Context) (Batch, error) {
	if err := q.fill(ctx, 1, nil); err != nil {
		return Batch{}, err
	}
	if q.rows == 0 {
		return Batch{}, q.end()
	}
	return q.Take(ctx, min(vectors.ChunkRows(q.Width()), len(q.waiting[0].Words)))
}

// fill reads until n rows wait, or the source ends. progress may be nil.
func (q *Queue) fill(ctx context.Context, n int, progress func(share float64)) error {
	for q.rows < n && !q.ended {
		chunk, err := q.source.Next(ctx)
		if errors.Is(err, io.EOF) {
			q.ended = true
			break
		} else if err != nil {
			return err
		}
		if m := chunk.Vectors; m.Rows != len(chunk.Words) || m.Cols != q.Width() || m.Cols == 0 || m.Check() != nil {
			return fmt.Errorf("%d words come with a %d × %d matrix of %d values", len(chunk.Words), m.Rows, m.Cols, len(m.Data))
		}
		if len(chunk.Words) > 0 {
			q.waiting = append(q.waiting, newRun(chunk, q.facts.Recycle))
			q.rows += len(chunk.Words)
		}
		observe.Optional(progress)(max(chunk.Share, float64(q.rows)/float64(n)))
	}
	return nil
}

// Peek reads until at least n rows wait, or the source ends, and returns all that wait. Their vectors
// are good until they are taken. progress may be nil.
func (q *Queue) Peek(ctx context.Context, n int, progress func(share float64)) (words []string, rows [][]float32, err error) {
	err = q.fill(ctx, n, progress)
	for _, r := range q.waiting {
		words, rows = append(words, r.Words...), slices.AppendSeq(rows, slices.Chunk(r.Vectors.Data, r.Vectors.Cols))
	}
	return words, rows, err
}

// Take removes the next n rows or what is left, and returns io.EOF if nothing is.
func (q *Queue) Take(ctx context.Context, n int) (Batch, error) {
	if err := q.fill(ctx, n, nil); err != nil {
		return Batch{}, err
	}
	if q.rows == 0 {
		return Batch{}, q.end()
	}
	batch := Batch{Rows: min(n, q.rows), First: q.taken}
	for left := batch.Rows; left > 0; {
		first := &q.waiting[0]
		count := min(left, len(first.Words))
		q.share += (first.Share - q.share) * float64(count) / float64(len(first.Words))
		r := first.cut(count)
		r.Share = q.share
		if len(first.Words) == 0 {
			*first = run{}
			q.waiting = q.waiting[1:]
		}
		if q.Watcher != nil {
			if err := q.Watcher.See(r.Chunk); err != nil {
				return Batch{}, err
			}
		}
		batch.runs = append(batch.runs, r)
		left -= count
	}
	q.rows -= batch.Rows
	q.taken += batch.Rows
	batch.Share = q.share
	return batch, nil
}

// Each takes all the rows, and lends them to see a few at a time, until it returns an error.
func (q *Queue) Each(ctx context.Context, see func(vectors.Chunk) error) error {
	for {
		batch, err := q.takeRun(ctx)
		if err == nil {
			err = see(batch.runs[0].Chunk)
		}
		if errors.Is(err, io.EOF) {
			return nil
		} else if err != nil {
			return err
		}
		batch.Release()
	}
}

// Visit is Each for one row at a time. Either stops without an error if see returns io.EOF.
func (q *Queue) Visit(ctx context.Context, see func(word string, vector []float32) error) error {
	return q.Each(ctx, func(chunk vectors.Chunk) (err error) {
		for i := 0; i < len(chunk.Words) && err == nil; i++ {
			err = see(chunk.Words[i], chunk.Vectors.Row(i))
		}
		return err
	})
}

func (q *Queue) end() error {
	if watcher := q.Watcher; watcher != nil {
		q.Watcher = nil
		if err := watcher.End(); err != nil {
			return err
		}
	}
	return io.EOF
}

// Hold reads all the rows into memory for good, so that the queue can be cloned.
func (q *Queue) Hold(ctx context.Context, progress func(share float64)) error {
	q.facts.Recycle = nil
	q.keepWaiting()
	return q.fill(ctx, math.MaxInt, progress)
}

// keepWaiting saves the rows that wait from being recycled.
func (q *Queue) keepWaiting() {
	for i := range q.waiting {
		q.waiting[i].lease = nil
	}
}

// Clone returns another queue of the rows that Hold has read.
func (q *Queue) Clone() *Queue {
	return &Queue{source: q.source, facts: q.facts, waiting: slices.Clone(q.waiting), rows: q.rows, ended: true}
}

// Sample returns n of some words, or of the held ones if words is nil, drawn with a fixed seed.
// With an n of 0 it returns words.
func (q *Queue) Sample(words []string, n int) []string {
	if n == 0 {
		return words
	}
	words = slices.Clone(words)
	if words == nil {
		words = Batch{runs: q.waiting, Rows: q.rows}.Words()
	}
	shuffle(words)
	return words[:min(n, len(words))]
}

func shuffle[T any](list []T) {
	rand.New(rand.NewPCG(1, 1)).Shuffle(len(list), func(i, j int) { list[i], list[j] = list[j], list[i] })
}

// Estimate returns about how many rows are to come. A long pipe that does not say counts as endless.
func (q *Queue) Estimate(ctx context.Context) (int, error) {
	const sample = 30_000 // enough that a decompressor's reading ahead does not mislead
	if q.facts.Rows > 0 {
		return q.facts.Rows, nil
	}
	if err := q.fill(ctx, sample, nil); err != nil || q.ended {
		return q.rows, err
	}
	if share := q.waiting[len(q.waiting)-1].Share; share > 0 {
		return int(float64(q.rows) / share), nil
	}
	return math.MaxInt32, nil
}
