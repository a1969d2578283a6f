package vectors

import (
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"math"
	"strings"
	"unicode/utf8"

	"github.com/wordeq/wordeq/internal/mem"
	"github.com/wordeq/wordeq/internal/npy"
	"github.com/wordeq/wordeq/internal/unpack"
	"github.com/wordeq/wordeq/matrix"
)

// So many bytes past a vector show whether a word follows it.
const lookahead = 64

var errCutOff = errors.New("the file is cut off")

// word2vecFile reads the binary format: a text header, then for each word its bytes, a space,
// its float32 values and, from some programs, LF. Only the search for the words is serial.
type word2vecFile struct {
	blocks             *blockReader
	partial            []byte // the records that the last block cut
	promised, width, n int
	ended              bool
}

// record is where a word lies in a block. A space and its vector follow.
type record struct{ start, end int }

func binaryHeader(head []byte) (words, width int, rest []byte, ok bool) {
	line, rest, _ := bytes.Cut(head, []byte{'\n'})
	words, width, ok = countsOf(split(string(line)))
	return words, width, rest, ok
}

// isWord2vecBinary looks at how lines end, since the words of a text file may hold any bytes.
func isWord2vecBinary(head []byte) bool {
	_, _, rest, ok := binaryHeader(head)
	binary := 0
	for line := range bytes.Lines(rest) {
		fields := bytes.TrimRight(line, " \t\r\n")
		if last := fields[bytes.LastIndexAny(fields, " \t")+1:]; hasControl(last) || !utf8.Valid(last) {
			binary += len(line)
		}
	}
	return ok && 2*binary > len(rest)
}

func openWord2vecBinary(file *unpack.File) (format, error) {
	w, head := &word2vecFile{}, file.Head()
	var rest []byte
	w.promised, w.width, rest, _ = binaryHeader(head)
	if err := checkShape(w.promised, w.width); err != nil {
		return format{}, err
	}
	_, _ = file.Discard(len(head) - len(rest)) // they are in the buffer
	w.blocks = newBlockReader(file, len("\n")+maxWord+len(" ")+4*w.width+lookahead)
	info := Info{Format: "word2vec binary", Width: w.width, Type: "float32"}
	return format{Info: info, unit: "record", promised: w.promised, next: w.next}, nil
}

func (w *word2vecFile) next() (piece, error) {
	if w.ended {
		return nil, io.EOF
	}
	b := w.blocks.next(w.partial)
	records, used, err := w.findRecords(b.content, b.err != nil)
	first := w.n + 1
	w.n += len(records)
	w.partial = append(w.partial[:0], b.content[used:]...)
	if err == nil && b.err != nil {
		err = w.lastError(b.err)
	}
	w.ended = err != nil || b.err != nil
	return func() parsed {
		p := finite(w.unpack(b, records), "record", first)
		if p.err == nil && err != nil {
			p.err = fmt.Errorf("record %d of the header's %d: %w", first+len(records), w.promised, err)
		}
		return p
	}, nil
}

// lastError says what is wrong with the end of the file, if anything is.
func (w *word2vecFile) lastError(readErr error) error {
	word, values, hasSpace := bytes.Cut(bytes.TrimPrefix(w.partial, []byte("\n")), []byte(" "))
	switch {
	case !errors.Is(readErr, io.EOF) && !errors.Is(readErr, io.ErrUnexpectedEOF):
		return readErr
	case hasSpace:
		return fmt.Errorf("%w: found %d numbers after %.40q, expected %d", errCutOff, len(values)/4, word, w.width)
	case len(bytes.Trim(word, "\r\n")) > 0 || w.n < w.promised || errors.Is(readErr, io.ErrUnexpectedEOF):
		return errCutOff
	}
	return nil
}

// findRecords returns the whole records at the start of content, and how many bytes they take.
func (w *word2vecFile) findRecords(content []byte, last bool) (records []record, used int, err error) {
	size := len(" ") + 4*w.width
	records = make([]record, 0, len(content)/size)
	for used < len(content) {
		start := used
		if content[start] == '\n' {
			start++
		}
		rest := content[start:]
		space := bytes.IndexByte(rest, ' ')
		if space > maxWord || space < 0 && len(rest) > maxWord {
			return records, used, errLongWord
		}
		if space < 0 || len(rest) < space+size {
			break
		}
		if lastSpace := lastSpaceOfText(rest[:min(len(rest), maxWord+1)], space); !last && len(rest) < lastSpace+size+lookahead {
			break
		} else if lastSpace > space {
			space = w.likeliestEnd(rest, space, lastSpace)
		}
		records = append(records, record{start, start + space})
		used = start + space + size
	}
	return records, used, nil
}

// lastSpaceOfText returns the last space in the run of text that starts at a space. After one
// word in a hundred, the vector's first bytes happen to be such text.
func lastSpaceOfText(content []byte, space int) int {
	for at := space; at < len(content); {
		r, size := utf8.DecodeRune(content[at:])
		if r < ' ' && r != '\t' || r == utf8.RuneError && size == 1 {
			break
		}
		if r == ' ' {
			space = at
		}
		at += size
	}
	return space
}

// likeliestEnd chooses the space that ends a word, for gensim writes keys such as "new york" as
// they are. Text read as numbers, and numbers read out of step, are mostly of absurd sizes.
func (w *word2vecFile) likeliestEnd(content []byte, firstSpace, lastSpace int) int {
	const smallest, largest = 1e-15, 1e6
	best, fewest := firstSpace, math.MaxInt
	for space := firstSpace; space <= lastSpace && fewest > 0; space++ {
		end := space + 1 + 4*w.width
		if content[space] != ' ' || end > len(content) {
			continue
		}
		oddities := 0
		for at := space + 1; at < end && oddities < fewest; at += 4 {
			x := math.Abs(float64(math.Float32frombits(binary.LittleEndian.Uint32(content[at:]))))
			if x != 0 && !(x > smallest && x < largest) {
				oddities++
			}
		}
		next, _, whole := bytes.Cut(bytes.TrimPrefix(content[end:min(end+lookahead, len(content))], []byte("\n")), []byte(" "))
		if hasControl(next) || whole && !utf8.Valid(next) {
			oddities++
		}
		if oddities < fewest {
			best, fewest = space, oddities
		}
	}
	return best
}

// unpack takes the words out of a block, and closes the gaps that they leave between its vectors.
func (w *word2vecFile) unpack(b block, records []record) Chunk {
	var joined strings.Builder // one allocation for all the words
	size := 0
	for _, r := range records {
		size += r.end - r.start
	}
	joined.Grow(size)
	chunk := Chunk{make([]string, len(records)), mem.Cut(matrix.Dense{Cols: w.width, Data: b.buffer.Data}, len(records)), b.share}
	for i, r := range records {
		from := joined.Len()
		joined.Write(b.content[r.start:r.end])
		chunk.Words[i] = joined.String()[from:]
		copy(npy.Bytes(chunk.Vectors.Row(i)), b.content[r.end+1:])
	}
	npy.FromLittleEndian(chunk.Vectors.Data)
	return chunk
}
