package textfile

import (
	"context"
	"errors"
	"fmt"
	"io"
	"slices"

	"github.com/wordeq/wordeq/internal/spelling"
	"github.com/wordeq/wordeq/internal/unpack"
)

// Stream holds this much of a text at a time, and finds the columns in the first of it.
var blockSize = 16 << 20

// Stream is [Read], [Parse] and [Table.Each] for a table of any length, which it reads as [spelling.AsUTF8] does.
// Find sees the first rows, and returns the function that takes every row.
func Stream(ctx context.Context, path string, f Format, choices []string, find func(*Table) (func(Row) error, error)) error {
	return unpack.Read(ctx, path, func(file *unpack.File) error {
		blocks, buffer := NewBlocks(file), make([]byte, blockSize)
		lines, err := blocks.Peek(buffer)
		text := spelling.AsUTF8(asString(lines))
		if err == nil || errors.Is(err, io.EOF) {
			err = checkText(text)
		}
		if err != nil {
			return err
		}
		var take func(Row) error
		t, err := Parse(text, f, choices, func(t *Table) (_ *Table, err error) {
			t.Partial = !blocks.Ended()
			take, err = find(t)
			return t, err
		})
		switch {
		case err != nil:
			return err
		case !t.Partial:
			return t.Each(take)
		}
		return t.eachOf(blocks, buffer, take)
	})
}

// eachOf starts again from the first block, which is in buffer, and may have ended within a record.
func (t *Table) eachOf(blocks *Blocks, buffer []byte, take func(Row) error) error {
	for blocks.Separator = t.Separator; ; buffer = make([]byte, blockSize) {
		line := blocks.Line
		lines, err := blocks.Next(buffer)
		if errors.Is(err, io.EOF) {
			return nil
		} else if err != nil {
			return fmt.Errorf("line %d: %w", line, err)
		}
		t.addRows(spelling.AsUTF8(asString(lines)), line)
		t.Rows = slices.DeleteFunc(t.Rows, func(r Row) bool { return r.Line <= t.Header.Line || r.Text == t.Header.Text })
		if err := t.Each(take); err != nil && len(t.Rows) > 0 {
			return err
		}
	}
}
