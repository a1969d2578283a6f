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
	file     *unpack.File
	text     io.Reader
	layout   layout
	partial  []byte // the start of a line that the last block cut
	line     int    // the number of the next block's first line
	readErr  error
	endsInCR bool // lines end in CR alone
}

var blocks = sync.Pool{New: func() any { return new([maxLine]byte) }}

func openText(ctx context.Context, in *input) (f format, err error) {
	file := in.File
	t := &textFile{file: file, text: textfile.Decode(file), line: 1}
	first := t.fill(make([]byte, maxLine))
	if err := foreignFormat(first); err != nil {
		return f, err
	}
	if t.endsInCR = !bytes.Contains(first, []byte{'\n'}); t.endsInCR {
		replaceCR(first)
	}
	t.layout, err = detectLayout(string(t.wholeLines(first)), in.options)
	if len(t.wholeLines(first)) == 0 && t.readErr == nil {
		err = fmt.Errorf("no line of text ends within the limit of %d bytes", maxLine)
	}
	if err != nil {
		return f, cmp.Or(t.damage(), err)
	}
	t.line = t.layout.firstLine
	t.partial = bytes.SplitN(first, []byte{'\n'}, t.line)[t.line-1]

	f = format{Info: Info{Format: "word2vec text", Width: t.layout.width}, unit: "line", promised: t.layout.promised, next: t.next}
	f.remarks = t.layout.remarks
	switch table := t.layout.table; {
	case table != nil && table.Word < 0:
		return in.openTextMatrix(ctx, f)
	case table != nil:
		f.Format, f.table = "text table", true
	case f.promised == noHeader:
		f.Format = "GloVe text"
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
	if t.endsInCR {
		replaceCR(block[:n])
	}
	return block[:n]
}

func replaceCR(text []byte) { copy(text, bytes.ReplaceAll(text, []byte{'\r'}, []byte{'\n'})) }

// wholeLines drops the last line of a block, if the text goes on.
func (t *textFile) wholeLines(block []byte) []byte {
	if errors.Is(t.readErr, io.EOF) {
		return block
	}
	return block[:bytes.LastIndexByte(block, '\n')+1]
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
	end := len(t.wholeLines(text))
	if t.layout.table != nil && t.readErr == nil && bytes.Contains(text, []byte{'"'}) {
		end = textfile.NewSplitter(t.layout.table.separator).WholeRecords(string(text[:end]))
	}
	text, t.partial = text[:end], append(t.partial, text[end:]...)
	switch {
	case len(text) > 0:
		first, lines, share := t.line, bytes.Count(text, []byte{'\n'}), t.file.Share()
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
