// Package vectors reads and writes embedding files: the text of word2vec, fastText and GloVe,
// the binary files of word2vec and fastText, and .npy and .safetensors matrices. A file is known
// by its content. It may be compressed or in an archive, and the path "-" is standard input.
package vectors

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"

	"github.com/wordeq/wordeq/internal/parallel"
	"github.com/wordeq/wordeq/internal/unpack"
	"github.com/wordeq/wordeq/matrix"
)

// Chunk is a run of words with their vectors.
type Chunk struct {
	Words   []string
	Vectors matrix.Dense
	Share   float64 // how much of the input lies behind, from 0 to 1; 0 if that is unknown
}

// Options adjust reading. The zero value reads everything, silently.
type Options struct {
	Limit  int          // stop after this many words; 0 means all
	Words  string       // a file that names the rows of a bare matrix; "" numbers them from 0
	Tensor string       // which matrix of a .safetensors; "" means the only one that fits
	Notice func(string) // told of rows skipped and other oddities, from Next, at the end
}

// Reader streams a file, parsing ahead on all cores. Of a repeated word it keeps the first row,
// and it skips a row with no word, except in a bare matrix or a fastText model.
type Reader struct {
	file    *unpack.File
	format  format
	options Options
	chunks  chan Chunk
	stop    context.CancelFunc

	// The reading goroutine owns these until it closes chunks.
	tally tally
	err   error
}

// Open starts to read a file, until ctx ends. The caller must Close it.
func Open(ctx context.Context, path string, options Options) (*Reader, error) {
	ctx, stop := context.WithCancel(ctx)
	file, err := openInput(ctx, path, options)
	if err != nil {
		stop()
		return nil, err
	}
	r := &Reader{file: file.File, options: options, chunks: make(chan Chunk, 2), stop: stop}
	r.format, err = detect(ctx, file)
	if err = cmp.Or(ctx.Err(), err); err != nil {
		close(r.chunks)
		_ = r.Close()
		return nil, fmt.Errorf("%s: %w", file.Name, err)
	}
	if !r.format.exact {
		r.tally.seen = map[string]struct{}{}
	}
	go func() {
		defer close(r.chunks)
		r.err = parallel.Ordered(ctx, parallel.Workers(), r.format.next,
			func(_ context.Context, p piece) (parsed, error) { return p(), nil },
			func(p parsed) error { return r.deliver(ctx, p) })
	}()
	return r, nil
}

// Info describes the file.
func (r *Reader) Info() Info { return r.format.Info }

// Width returns how many numbers each vector has.
func (r *Reader) Width() int { return r.format.Width }

// Numbered reports whether the words are only row numbers.
func (r *Reader) Numbered() bool { return r.format.numbered }

// Compose returns the vector that a fastText model gives any word, or nil if there is none.
func (r *Reader) Compose(word string) ([]float32, error) {
	if r.format.subwords == nil {
		return nil, nil
	}
	vector, err := r.format.subwords.compose(word)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", r.file.Name, err)
	}
	return vector, nil
}

// Focus lets the reader leave the vectors of unwanted words zero from now on. A fastText model
// does, since each of its vectors costs dozens of reads. wanted is called from several goroutines.
func (r *Reader) Focus(wanted func(word string) bool) {
	if r.format.subwords != nil {
		r.format.subwords.wanted.Store(&wanted)
	}
}

// Next returns the next words, and io.EOF after the last.
func (r *Reader) Next(ctx context.Context) (Chunk, error) {
	select {
	case <-ctx.Done():
		return Chunk{}, ctx.Err()
	case chunk, open := <-r.chunks:
		if open {
			return chunk, nil
		}
	}
	whole := r.err == nil
	switch {
	case !whole && !errors.Is(r.err, errLimit):
		return Chunk{}, fmt.Errorf("%s: %w", r.file.Name, r.err)
	case r.tally.kept == 0:
		return Chunk{}, fmt.Errorf("%s: no row has both a word and %d numbers", r.file.Name, r.Width())
	}
	if notice := r.options.Notice; notice != nil {
		r.options.Notice = nil
		for _, text := range r.tally.notices(r.format, whole) {
			notice(r.file.Name + ": " + text)
		}
	}
	return Chunk{}, io.EOF
}

// Close stops the reading.
func (r *Reader) Close() error {
	r.stop()
	for range r.chunks { //nolint:revive // a decompressor must not be closed in the middle of a read
	}
	return r.file.Close()
}

var errLimit = errors.New("enough words")

// deliver passes on a piece's new words, up to the limit.
func (r *Reader) deliver(ctx context.Context, p parsed) error {
	kept, err := 0, p.err
	for i, word := range p.Words {
		if len(word) > MaxWord {
			err = fmt.Errorf("%s %d: %w", r.format.unit, p.places[i], errLongWord)
			break
		}
		if !r.tally.count(word, p.places[i]) {
			continue
		}
		if kept != i {
			p.Words[kept] = word
			copy(p.Vectors.Row(kept), p.Vectors.Row(i))
		}
		kept++
		if r.tally.kept == r.options.Limit {
			err = errLimit
			break
		}
	}
	if r.options.Limit > 0 {
		p.Share = max(p.Share, float64(r.tally.kept)/float64(r.options.Limit))
	}
	if kept > 0 {
		select {
		case r.chunks <- Chunk{p.Words[:kept], p.Vectors.Slice(0, kept), p.Share}:
		case <-ctx.Done():
		}
	}
	return err
}
