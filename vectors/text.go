package vectors

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"sync"

	"github.com/wordeq/wordeq/internal/textfile"
	"github.com/wordeq/wordeq/internal/unpack"
)

// textFile cuts text into blocks of whole lines.
type textFile struct {
	file    *unpack.File
	text    io.Reader
	layout  layout
	partial []byte // the start of a line that the last block cut
	line    int    // the number of the next block's first line
	readErr error
}

var blocks = sync.Pool{New: func() any { return new([maxLine]byte) }}

func openText(ctx context.Context, in *input) (f format, err error) {
	file := in.File
	t := &textFile{file: file, text: textfile.Decode(file), line: 1}
	first := t.fill(make([]byte, maxLine))
	t.layout, err = detectLayout(first, errors.Is(t.readErr, io.EOF), in.options)
	if err != nil {
		return f, cmp.Or(t.damage(), err)
	}
	t.partial, t.line = first[t.layout.start:], t.layout.firstLine

	f = format{Info: Info{Format: "word2vec text", Width: t.layout.width}, unit: "line", promised: t.layout.promised, next: t.next}
	f.remarks = t.layout.remarks
	switch table := t.layout.table; {
	case table != nil && table.word == noColumn:
		return in.openTextMatrix(ctx, f)
	case table != nil:
		f.Format, f.table = "text table", true
	case f.promised == noHeader:
		f.Format, f.quotable = "GloVe text", true
	}
	return f, nil
}

// fill returns the cut line and what follows it, a full block unless the text ends.
func (t *textFile) fill(block []byte) []byte {
	n := copy(block, t.partial)
	for more := 0; n < len(block) && t.readErr == nil; n += more {
		more, t.readErr = t.text.Read(block[n:])
	}
	t.partial = t.partial[:0]
	return block[:n]
}

// damage returns the error that ended the text early, if one did.
func (t *textFile) damage() error {
	if t.readErr == nil || errors.Is(t.readErr, io.EOF) {
		return nil
	}
	return fmt.Errorf("line %d%s: %w", t.line, t.layout.promise(), t.readErr)
}

func (t *textFile) next() (piece, error) {
	block := blocks.Get().(*[maxLine]byte)
	text := t.fill(block[:])
	if !errors.Is(t.readErr, io.EOF) {
		end := bytes.LastIndexByte(text, t.layout.newline) + 1
		if table := t.layout.table; table != nil {
			end = table.lastRecordEnd(text[:end], t.layout.newline)
		}
		text, t.partial = text[:end], append(t.partial, text[end:]...)
	}
	switch {
	case len(text) > 0:
		first, lines, share := t.line, bytes.Count(text, []byte{t.layout.newline}), t.file.Share()
		t.line += lines
		return func() parsed {
			defer blocks.Put(block)
			p := t.layout.parse(text, first, lines+1)
			p.Share = share
			return p
		}, nil
	case t.readErr == nil:
		return nil, fmt.Errorf("line %d is longer than the limit of %d bytes", t.line, maxLine)
	}
	return nil, cmp.Or(t.damage(), io.EOF)
}
