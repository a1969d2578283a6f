package textfile

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"unsafe"
)

// Blocks cuts a text of any length between its lines, and gives each a line feed.
type Blocks struct {
	Line      int  // the number of the next block's first line
	Separator rune // unless it is 0, no block ends within a cell in quotes

	reader   io.Reader
	rest     []byte // read, but not yet given
	err      error  // that ended the reading
	endsInCR bool   // lines end in CR alone
}

// NewBlocks decodes r as [Decode] does.
func NewBlocks(r io.Reader) *Blocks { return &Blocks{Line: 1, reader: Decode(r)} }

// Ended reports whether the last block has been read.
func (b *Blocks) Ended() bool { return errors.Is(b.err, io.EOF) }

// Damage returns the error that ended the text early, if one did.
func (b *Blocks) Damage() error {
	if b.Ended() {
		return nil
	}
	return b.err
}

// Peek fills buffer, and returns the whole lines in it. After the last it returns io.EOF.
// The size of the buffer is the limit for a line, and must be the same on every call.
func (b *Blocks) Peek(buffer []byte) (lines []byte, err error) {
	n := copy(buffer, b.rest)
	for more := 0; n < len(buffer) && b.err == nil; n += more {
		more, b.err = b.reader.Read(buffer[n:])
	}
	b.rest = buffer[:n]
	if b.endsInCR = b.endsInCR || b.Line == 1 && !bytes.Contains(b.rest, []byte("\n")); b.endsInCR {
		copy(b.rest, bytes.ReplaceAll(b.rest, []byte("\r"), []byte("\n")))
	}
	if lines = b.rest; !b.Ended() {
		lines = lines[:bytes.LastIndexByte(lines, '\n')+1]
	}
	switch {
	case len(lines) > 0:
		return lines, nil
	case b.err == nil:
		return nil, fmt.Errorf("the line is longer than the limit of %d bytes", len(buffer))
	}
	return nil, b.err
}

// Next is Peek, but moves on. The buffer is then the caller's alone.
func (b *Blocks) Next(buffer []byte) (lines []byte, err error) {
	lines, err = b.Peek(buffer)
	if b.Separator != 0 && b.err == nil && bytes.Contains(lines, []byte(`"`)) {
		lines = lines[:NewSplitter(b.Separator).wholeRecords(asString(lines))]
	}
	b.rest, b.Line = bytes.Clone(b.rest[len(lines):]), b.Line+bytes.Count(lines, []byte("\n"))
	return lines, err
}

// SkipTo leaves out what Peek has read before a line.
func (b *Blocks) SkipTo(line int) {
	for ; b.Line < line; b.Line++ {
		_, b.rest, _ = bytes.Cut(b.rest, []byte("\n"))
	}
}

// asString spares the copy of a block, which must not change while the string is in use.
func asString(block []byte) string { return unsafe.String(unsafe.SliceData(block), len(block)) }
