package textfile

import (
	"context"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/wordeq/wordeq/internal/unpack"
)

// Stream holds this much of a text at a time, and finds the columns in the first of it.
var blockSize int64 = 16 << 20

// Stream is [Read], [Parse] and [Table.Each] for a table of any length. Find sees the first rows,
// and returns the function that takes every row. Recode gives each block of the text its final form.
func Stream(ctx context.Context, path string, f Format, choices []string, recode func(string) string, find func(*Table) (func(Row) error, error)) error {
	file, err := unpack.Open(ctx, path)
	if err != nil {
		return err
	}
	defer func() { _ = file.Close() }()
	if err := stream(&blocks{reader: Decode(file), recode: recode}, f, choices, find); err != nil {
		return fmt.Errorf("%s: %w", file.Name, err)
	}
	return nil
}

func stream(b *blocks, f Format, choices []string, find func(*Table) (func(Row) error, error)) error {
	text, err := b.next()
	if err == nil {
		err = checkText(text)
	}
	if err != nil {
		return err
	}
	var take func(Row) error
	t, err := Parse(text, f, choices, func(t *Table) (_ *Table, err error) {
		t.Partial = !b.ended
		take, err = find(t)
		return t, err
	})
	if err != nil {
		return err
	}
	if b.ended {
		return t.Each(take)
	}
	// The first block may end within a record, so it is split again now that the separator is known.
	for line, splitter := 1, NewSplitter(t.Separator); text != ""; {
		end := len(text)
		if !b.ended {
			end = splitter.WholeRecords(text)
		}
		t.addRows(text[:end], line)
		t.Rows = slices.DeleteFunc(t.Rows, func(r Row) bool { return r.Line <= t.Header.Line || r.Text == t.Header.Text })
		if len(t.Rows) > 0 {
			if err := t.Each(take); err != nil {
				return err
			}
		}
		line += strings.Count(text[:end], "\n")
		more, err := b.next()
		if err != nil {
			return fmt.Errorf("after line %d: %w", line-1, err)
		}
		text = text[end:] + more
	}
	return nil
}

// blocks cuts a text between its lines.
type blocks struct {
	reader  io.Reader
	recode  func(string) string
	partial string // the start of a line that the last block cut
	ended   bool
}

// next returns "" after the last block.
func (b *blocks) next() (string, error) {
	var block strings.Builder
	block.Grow(len(b.partial) + int(blockSize))
	block.WriteString(b.partial)
	_, err := io.CopyN(&block, b.reader, blockSize)
	if b.ended = errors.Is(err, io.EOF); err != nil && !b.ended {
		return "", err
	}
	text, end := withLineFeeds(block.String()), block.Len()
	if !b.ended {
		end = strings.LastIndexByte(text, '\n') + 1
	}
	if end == 0 && !b.ended {
		return "", fmt.Errorf("a line is longer than the limit of %d bytes", blockSize)
	}
	b.partial = text[end:]
	return b.recode(text[:end]), nil
}
