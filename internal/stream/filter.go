package stream

import (
	"context"
	"errors"
	"fmt"
	"io"

	"github.com/wordeq/wordeq/internal/observe"
	"github.com/wordeq/wordeq/internal/spelling"
	"github.com/wordeq/wordeq/matrix"
	"github.com/wordeq/wordeq/vectors"
)

// ErrNoneListed is the error for a list of which the source has no word.
var ErrNoneListed = errors.New("none of the listed words is in the vectors")

// Filter is a source of the listed words of a queue, in the queue's order. Those that it lacks come
// last if they can be composed, as a fastText model's can, and otherwise go in a notice.
type Filter struct {
	// Absent is the listed words that could not be had, once the source has ended.
	Absent []string

	queue  *Queue
	notice func(string)

	found    map[string]bool // has a key for each listed word
	pending  []string        // the list, to go through once the queue has ended
	composed int
}

// NewFilter takes a list of words. needed tells which others the queue's Watcher must see. It and
// notice may be nil.
func NewFilter(q *Queue, words []string, needed func(word string) bool, notice func(string)) *Filter {
	f := &Filter{queue: q, notice: observe.Optional(notice), found: map[string]bool{}}
	listed := map[string]bool{} // unlike found, it never changes, so any goroutine may read it
	for _, word := range words {
		if !listed[word] {
			listed[word], f.found[word] = true, false
			f.pending = append(f.pending, word)
		}
	}
	if q.facts.Focus != nil {
		q.facts.Focus(func(word string) bool { return listed[word] || needed != nil && needed(word) })
	}
	return f
}

// Width returns how many numbers each vector has.
func (f *Filter) Width() int { return f.queue.Width() }

// Facts describes the rows that pass.
func (f *Filter) Facts() vectors.Facts {
	return vectors.Facts{Rows: len(f.found), Numbered: f.queue.facts.Numbered}
}

// Next returns copies of the next listed rows, and io.EOF after the last.
func (f *Filter) Next(ctx context.Context) (vectors.Chunk, error) {
	kept := vectors.Chunk{Vectors: matrix.Dense{Cols: f.Width()}, Share: 1}
	for len(kept.Words) == 0 {
		batch, err := f.queue.takeRun(ctx)
		if errors.Is(err, io.EOF) {
			return f.compose(kept)
		} else if err != nil {
			return vectors.Chunk{}, err
		}
		chunk := batch.runs[0].Chunk
		for i, word := range chunk.Words {
			if _, listed := f.found[word]; listed {
				f.found[word], kept.Share = true, chunk.Share
				kept.Words = append(kept.Words, word)
				kept.Vectors.Append(chunk.Vectors.Row(i))
			}
		}
		batch.Release()
	}
	return kept, nil
}

// compose fills an empty chunk with the next words that the queue lacked.
func (f *Filter) compose(kept vectors.Chunk) (_ vectors.Chunk, err error) {
	for ; len(f.pending) > 0 && len(kept.Words) < vectors.ChunkRows(f.Width()); f.pending = f.pending[1:] {
		word := f.pending[0]
		if f.found[word] {
			continue
		}
		var vector []float32
		if compose := f.queue.facts.Compose; compose != nil {
			if vector, err = compose(word); err != nil {
				return vectors.Chunk{}, err
			}
		}
		if vector == nil {
			f.Absent = append(f.Absent, word)
			continue
		}
		f.composed++
		kept.Words = append(kept.Words, word)
		kept.Vectors.Append(vector)
	}
	if len(kept.Words) == 0 {
		return kept, f.finish()
	}
	return kept, nil
}

// finish gives the notices, and returns io.EOF unless no word was found.
func (f *Filter) finish() error {
	if len(f.Absent) == len(f.found) {
		return fmt.Errorf("%w: %s", ErrNoneListed, spelling.Few(f.Absent, "%.40q"))
	}
	if f.composed > 0 {
		f.notice(fmt.Sprintf("%d of the %d listed words were composed from their subwords", f.composed, len(f.found)))
	}
	if len(f.Absent) > 0 {
		f.notice(fmt.Sprintf("%d of the %d listed words are not in the vectors: %s", len(f.Absent), len(f.found), spelling.Few(f.Absent, "%.40q")))
	}
	return io.EOF
}
