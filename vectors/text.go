package vectors

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"sync"

	"github.com/wordeq/wordeq/internal/textfile"
	"github.com/wordeq/wordeq/internal/unpack"
)

var lineBuffers = sync.Pool{New: func() any { return new([maxLine]byte) }}

func openText(ctx context.Context, in *input) (f format, err error) {
	blocks, head := textfile.NewBlocks(in.File), make([]byte, maxLine)
	first, err := blocks.Peek(head)
	if errors.Is(err, io.EOF) {
		err = errNoVectors
	}
	if err = cmp.Or(foreignFormat(head), err); err != nil {
		return f, err
	}
	l, err := detectLayout(string(first), in.options)
	if err != nil {
		return f, cmp.Or(blocks.Damage(), err)
	}
	blocks.SkipTo(l.firstLine)
	f = format{Info: Info{Format: "word2vec text", Width: l.width}, unit: "line", promised: l.promised, remarks: l.remarks}
	f.next = func() (piece, error) { return l.nextPiece(blocks, in.File) }
	switch {
	case l.table != nil:
		f.Format, f.table, blocks.Separator = "text table", true, l.table.separator
		if l.table.Word < 0 {
			f.Format = "text matrix"
			return in.asMatrix(ctx, f)
		}
	case f.promised == noHeader:
		f.Format = "GloVe text"
	}
	return f, nil
}

func (l layout) nextPiece(blocks *textfile.Blocks, file *unpack.File) (piece, error) {
	buffer, first := lineBuffers.Get().(*[maxLine]byte), blocks.Line
	text, err := blocks.Next(buffer[:])
	switch {
	case errors.Is(err, io.EOF):
		return nil, err
	case err != nil && l.promised > 0:
		return nil, fmt.Errorf("line %d of the header's %d words: %w", first, l.promised, err)
	case err != nil:
		return nil, fmt.Errorf("line %d: %w", first, err)
	}
	lines, share := blocks.Line-first+1, file.Share()
	return func() parsed {
		defer lineBuffers.Put(buffer)
		p := l.parse(text, first, lines)
		p.Share = share
		return p
	}, nil
}
