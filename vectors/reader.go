// Package vectors reads and writes embedding files: the text of word2vec, fastText and GloVe,
// tables, the binary files of word2vec and fastText, .npy, .safetensors and PyTorch matrices, and the folders
// of Hugging Face models. A file is known by its content. It may be compressed or in an archive,
// and the path "-" is standard input.
package vectors

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"

	"github.com/wordeq/wordeq/internal/mem"
	"github.com/wordeq/wordeq/internal/parallel"
	"github.com/wordeq/wordeq/internal/unpack"
)

// Options adjust reading. The zero value reads everything, silently.
type Options struct {
	Limit  int    // stop after this many words; 0 means all
	Words  string // a file that names the rows of a bare matrix; "" takes a folder's tokens, or numbers them from 0
	Tensor string // which matrix of a checkpoint; "" means the table of input tokens, an autoencoder's features, or the only one that fits
	// Output makes a decoder's folder, with no Tensor, mean its output table with the last norm folded
	// in. A row's dot product with a direction is then what that direction adds to the token's logit.
	Output bool
	// Width is what the caller needs, if it knows. A bare matrix that has it only when turned is turned.
	Width int
	// Transpose turns a matrix in any case, and names the vectors by their columns' numbers.
	Transpose bool
	// Columns settle a table, of vectors or of Words, that allows two readings. Each is a role
	// and a column's header or number from 1, such as "word=2".
	Columns []string
	Notice  func(string) // told of rows skipped and other oddities, from Next, at the end

	EveryRow bool      // keep a row whose word is repeated or missing
	Content  io.Reader // if not nil, it is read in place of the file, whose path then only names it
	Names    *Names    // if not nil, they take the place of Words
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
	if options.Names != nil {
		options.Words = cmp.Or(options.Names.Source, "the list")
	}
	ctx, stop := context.WithCancel(ctx)
	file, err := openInput(ctx, path, options)
	if err != nil {
		stop()
		return nil, err
	}
	f, err := detect(ctx, file)
	if err = cmp.Or(ctx.Err(), err); err != nil {
		stop()
		_ = file.Close()
		return nil, file.Named(err)
	}
	f.exact = f.exact || options.EveryRow
	r := &Reader{file: file.File, format: f, options: options, chunks: make(chan Chunk, 2), stop: stop}
	go func() {
		defer close(r.chunks)
		r.err = parallel.Ordered(ctx, parallel.Workers(), r.format.next,
			func(_ context.Context, p piece) (examined, error) { return examine(p(), r.format), nil },
			func(p examined) error { return r.deliver(ctx, p) })
	}()
	return r, nil
}

// Info describes the file.
func (r *Reader) Info() Info { return r.format.Info }

// Width returns how many numbers each vector has.
func (r *Reader) Width() int { return r.format.Width }

// Facts describes the rows.
func (r *Reader) Facts() Facts {
	facts := Facts{Rows: max(r.format.promised, 0), Numbered: r.format.numbered, Norm: r.format.norm, Recycle: mem.Put}
	if r.options.Limit > 0 {
		facts.Rows = min(facts.Rows, r.options.Limit)
	}
	if subwords := r.format.subwords; subwords != nil {
		facts.Focus = func(wanted func(string) bool) { subwords.wanted.Store(&wanted) }
		facts.Compose = func(word string) ([]float32, error) {
			vector, err := subwords.compose(word)
			return vector, r.file.Named(err)
		}
	}
	return facts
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
		return Chunk{}, r.file.Named(r.err)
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
func (r *Reader) deliver(ctx context.Context, p examined) error {
	kept := r.tally.sift(p, r.options.Limit, r.Facts().Rows)
	err := p.err
	if r.options.Limit > 0 && r.tally.kept == r.options.Limit {
		err = errLimit
	}
	if r.options.Limit > 0 {
		p.Share = max(p.Share, float64(r.tally.kept)/float64(r.options.Limit))
	}
	if kept > 0 {
		select {
		case r.chunks <- Chunk{p.Words[:kept], mem.Cut(p.Vectors, kept), p.Share}:
		case <-ctx.Done():
		}
	}
	return err
}
