// Package vectors reads embedding files: the text format of word2vec, fastText and GloVe,
// plain or gzipped.
package vectors

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"

	"github.com/wordeq/wordeq/internal/parallel"
	"github.com/wordeq/wordeq/internal/textfile"
	"github.com/wordeq/wordeq/matrix"
)

const (
	// MaxWidth is the most numbers that a vector may have.
	MaxWidth = 16_384
	// MaxLine is the most bytes that a line may have. Text is parsed in blocks of this size.
	MaxLine = 1 << 20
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
	Notice func(string) // told of rows skipped and other oddities, from Next, at the end
}

// Reader streams a file, parsing ahead on all cores. Of a repeated word it keeps the first row.
type Reader struct {
	path    string
	file    *textfile.File
	layout  layout
	options Options
	chunks  chan Chunk
	stop    context.CancelFunc

	// The reading goroutine owns these until it closes chunks.
	partial []byte // the start of a line that the last block cut
	line    int    // the number of the next block's first line
	readErr error
	seen    map[string]struct{}
	tally   tally
	err     error
}

// Open starts to read a file. The caller must Close it.
func Open(path string, options Options) (*Reader, error) {
	file, err := textfile.Open(path)
	if err != nil {
		return nil, err
	}
	r := &Reader{path: path, file: file, options: options, chunks: make(chan Chunk, 2), line: 1, seen: map[string]struct{}{}}
	first := r.fill()
	if r.layout, err = detectLayout(first, errors.Is(r.readErr, io.EOF)); err != nil {
		_ = file.Close()
		return nil, fmt.Errorf("%s: %w", path, cmp.Or(r.damage(), err))
	}
	r.partial, r.line = first[r.layout.start:], r.layout.firstLine

	ctx, stop := context.WithCancel(context.Background())
	r.stop = stop
	go func() {
		defer close(r.chunks)
		r.err = parallel.Ordered(ctx, parallel.Workers(), r.nextBlock,
			func(_ context.Context, b block) (parsed, error) { return r.layout.parse(b), nil },
			func(p parsed) error { return r.deliver(ctx, p) })
	}()
	return r, nil
}

// Width returns how many numbers each vector has.
func (r *Reader) Width() int { return r.layout.width }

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
		return Chunk{}, fmt.Errorf("%s: %w", r.path, r.err)
	case len(r.seen) == 0:
		return Chunk{}, fmt.Errorf("%s: no row has both a word and %d numbers", r.path, r.Width())
	}
	if notice := r.options.Notice; notice != nil {
		r.options.Notice = nil
		for _, text := range r.tally.notices(r.layout, whole) {
			notice(r.path + ": " + text)
		}
	}
	return Chunk{}, io.EOF
}

// Close stops the reading.
func (r *Reader) Close() error {
	r.stop()
	return r.file.Close()
}

// block is a run of whole lines.
type block struct {
	text      []byte
	firstLine int
	share     float64
}

// fill returns the cut line and what follows it, MaxLine bytes in all unless the text ends.
func (r *Reader) fill() []byte {
	text := make([]byte, MaxLine)
	n := copy(text, r.partial)
	// io.ReadFull would give the file's end the same error as a cut-off gzip stream.
	for more := 0; n < len(text) && r.readErr == nil; n += more {
		more, r.readErr = r.file.Read(text[n:])
	}
	r.partial = nil
	return text[:n]
}

// damage returns the error that ended the text early, if one did.
func (r *Reader) damage() error {
	if r.readErr == nil || errors.Is(r.readErr, io.EOF) {
		return nil
	}
	return fmt.Errorf("the file is cut off or damaged at line %d%s: %w", r.line, r.layout.promise(), r.readErr)
}

func (r *Reader) nextBlock() (block, error) {
	text := r.fill()
	if !errors.Is(r.readErr, io.EOF) {
		end := bytes.LastIndexByte(text, r.layout.newline) + 1
		text, r.partial = text[:end], text[end:]
	}
	switch {
	case len(text) > 0:
		b := block{text, r.line, r.file.Share()}
		r.line += bytes.Count(text, []byte{r.layout.newline})
		return b, nil
	case r.readErr == nil:
		return block{}, fmt.Errorf("line %d is longer than the limit of %d bytes", r.line, MaxLine)
	case r.damage() != nil:
		return block{}, r.damage()
	}
	return block{}, io.EOF
}

var errLimit = errors.New("enough words")

// deliver passes on a block's new words, up to the limit.
func (r *Reader) deliver(ctx context.Context, p parsed) error {
	kept, err := 0, p.err
	for i, word := range p.Words {
		if !r.tally.count(word, p.lines[i], r.seen) {
			continue
		}
		if kept != i {
			p.Words[kept] = word
			copy(p.Vectors.Row(kept), p.Vectors.Row(i))
		}
		kept++
		if len(r.seen) == r.options.Limit {
			err = errLimit
			break
		}
	}
	if r.options.Limit > 0 {
		p.Share = max(p.Share, float64(len(r.seen))/float64(r.options.Limit))
	}
	if kept > 0 {
		select {
		case r.chunks <- Chunk{p.Words[:kept], p.Vectors.Slice(0, kept), p.Share}:
		case <-ctx.Done():
		}
	}
	return err
}
