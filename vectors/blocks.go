package vectors

import (
	"io"

	"github.com/wordeq/wordeq/internal/mem"
	"github.com/wordeq/wordeq/internal/npy"
	"github.com/wordeq/wordeq/internal/parallel"
	"github.com/wordeq/wordeq/internal/unpack"
	"github.com/wordeq/wordeq/matrix"
)

// A block's buffer, in float32 values: about what the L2 cache holds, and four times the longest record.
const blockValues = 1 << 17

// block is a part of a file.
type block struct {
	buffer  matrix.Dense // from package pool
	content []byte       // within buffer
	share   float64
	err     error // what ended the file after this block, io.EOF if nothing is wrong
}

// blockReader cuts the rest of a file into blocks. A plain file's are read ahead on all cores.
type blockReader struct {
	file     *unpack.File
	plain    *io.SectionReader // nil unless the file can be read anywhere
	headroom int               // bytes kept free at the start of a buffer
	offset   int64
	ahead    []chan block
}

func newBlockReader(file *unpack.File, headroom int) *blockReader {
	return &blockReader{file: file, plain: file.Rest(), headroom: headroom}
}

// next returns a block that starts with a copy of partial, which must fit the headroom.
func (r *blockReader) next(partial []byte) (b block) {
	if r.plain == nil {
		b = r.read(r.file)
		b.share = r.file.Share()
	} else {
		r.readAhead()
		b = <-r.ahead[0]
		r.ahead = r.ahead[1:]
	}
	b.content = npy.Bytes(b.buffer.Data)[r.headroom-len(partial) : r.headroom+len(b.content)]
	copy(b.content, partial)
	return b
}

func (r *blockReader) readAhead() {
	size := int64(4*blockValues - r.headroom)
	for len(r.ahead) < parallel.Workers() {
		done, from := make(chan block, 1), r.offset
		r.ahead = append(r.ahead, done)
		r.offset += size
		go func() {
			b := r.read(io.NewSectionReader(r.plain, from, size))
			b.share = min(float64(from+size)/float64(r.plain.Size()), 1)
			done <- b
		}()
	}
}

func (r *blockReader) read(from io.Reader) block {
	b := block{buffer: mem.Get(1, blockValues)}
	b.content = npy.Bytes(b.buffer.Data)[r.headroom:]
	n := 0
	// Unlike io.ReadFull, this keeps the end of the file apart from a decompressor's io.ErrUnexpectedEOF.
	for more := 0; n < len(b.content) && b.err == nil; n += more {
		more, b.err = from.Read(b.content[n:])
	}
	b.content = b.content[:n]
	return b
}
