package vectors

import (
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"io"
	"strings"
	"unicode/utf8"

	"github.com/wordeq/wordeq/internal/npy"
	"github.com/wordeq/wordeq/internal/unpack"
	"github.com/wordeq/wordeq/matrix"
)

// word2vecFile reads the binary format: a text header, then for each word its bytes, a space,
// its float32 values and, from some programs, LF.
type word2vecFile struct {
	file               *unpack.File
	promised, width, n int
}

func binaryHeader(head []byte) (words, width int, rest []byte, ok bool) {
	line, rest, _ := bytes.Cut(head, []byte{'\n'})
	words, width, ok = sampledLine{fields: split(line)}.header()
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
	w, head := &word2vecFile{file: file}, file.Head()
	var rest []byte
	w.promised, w.width, rest, _ = binaryHeader(head)
	_, _ = file.Discard(len(head) - len(rest)) // they are in the buffer
	info := Info{Format: "word2vec binary", Width: w.width, Type: "float32"}
	return format{Info: info, unit: "record", promised: w.promised, next: w.next}, checkShape(w.promised, w.width)
}

func (w *word2vecFile) next() (piece, error) {
	var words []string
	var err error
	first, m := w.n+1, matrix.NewDense(ChunkRows(w.width), w.width)
	for i := range m.Rows {
		var word string
		if word, err = w.read(npy.Bytes(m.Row(i))); err != nil {
			break
		}
		words, w.n = append(words, word), w.n+1
	}
	if errors.Is(err, io.EOF) {
		if len(words) == 0 {
			return nil, io.EOF
		}
		err = nil
	}
	share := w.file.Share()
	return func() parsed {
		npy.FromLittleEndian(m.Data)
		p := finite(Chunk{words, m.Slice(0, len(words)), share}, "record", first)
		if p.err == nil && err != nil {
			p.err = fmt.Errorf("record %d of the header's %d: %w", first+len(words), w.promised, err)
		}
		return p
	}, nil
}

func (w *word2vecFile) read(values []byte) (word string, err error) {
	word, err = readWord(w.file.Reader, ' ')
	word = strings.TrimPrefix(word, "\n")
	if errors.Is(err, io.EOF) && (strings.Trim(word, "\r\n") != "" || w.n < w.promised) {
		return "", errCutOff
	} else if err != nil {
		return "", err
	}
	n, err := io.ReadFull(w.file, values)
	if errors.Is(err, io.EOF) || errors.Is(err, io.ErrUnexpectedEOF) {
		err = fmt.Errorf("%w: found %d numbers after %.40q, expected %d", errCutOff, n/4, word, w.width)
	}
	return word, err
}

var errCutOff = errors.New("the file is cut off")

// readWord reads up to a delimiter, which it drops.
func readWord(r *bufio.Reader, delimiter byte) (string, error) {
	var word []byte
	for len(word) <= MaxWord+1 { // a word of word2vec may follow an LF
		part, err := r.ReadSlice(delimiter)
		if word = append(word, part...); err == nil {
			return string(word[:len(word)-1]), nil
		} else if !errors.Is(err, bufio.ErrBufferFull) {
			return string(word), err
		}
	}
	return "", errLongWord
}
