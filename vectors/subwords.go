package vectors

import (
	"encoding/binary"
	"io"
	"math"
	"sync"
	"unicode/utf8"

	"github.com/wordeq/wordeq/matrix"
)

const (
	// A word has this many subwords a character at most. fastText's default is 6.
	maxSubword    = 64
	endOfSentence = "</s>"
)

// subwordModel makes fastText's vectors: the mean of a word's own row and those of its subwords.
// The rows stay on disk, since a published model has 5 GB of them.
type subwordModel struct {
	words             []string
	width             int
	buckets           uint32
	shortest, longest int
	wholeEnd          bool // the end of a sentence has no subwords, as from version 12 on
	rows              *io.SectionReader
}

func (m *subwordModel) hasSubwords() bool { return m.buckets > 0 && m.longest >= max(m.shortest, 1) }

// subwords appends the row of each run of characters in <word>.
func (m *subwordModel) subwords(rows []int, word string) []int {
	if word == endOfSentence && m.wholeEnd || !m.hasSubwords() {
		return rows
	}
	word = "<" + word + ">"
	for start := range len(word) {
		if !utf8.RuneStart(word[start]) {
			continue
		}
		// FNV-1a, but with each byte widened as a signed one, so hash/fnv will not do.
		hash, length := uint32(2166136261), 0
		for end := start + 1; end <= len(word) && length < m.longest; end++ {
			hash = (hash ^ uint32(int8(word[end-1]))) * 16777619
			if end < len(word) && !utf8.RuneStart(word[end]) {
				continue
			}
			length++
			if bracket := length == 1 && (start == 0 || end == len(word)); length >= m.shortest && !bracket {
				rows = append(rows, len(m.words)+int(hash%m.buckets))
			}
		}
	}
	return rows
}

// mean sets a zero vector to the mean of some rows. It adds in fastText's order and precision.
func (m *subwordModel) mean(vector []float32, rows []int, buffer []byte) error {
	for _, row := range rows {
		if _, err := m.rows.ReadAt(buffer, int64(row)*int64(len(buffer))); err != nil {
			return err
		}
		for k := range vector {
			vector[k] += math.Float32frombits(binary.LittleEndian.Uint32(buffer[4*k:]))
		}
	}
	scale := float32(1 / float64(len(rows)))
	for k := range vector {
		vector[k] *= scale
	}
	return nil
}

func (m *subwordModel) pieces() func() (piece, error) {
	done := 0
	return func() (piece, error) {
		first, last := done, min(done+ChunkRows(m.width), len(m.words))
		if done = last; first == last {
			return nil, io.EOF
		}
		return func() parsed {
			chunk := Chunk{append([]string(nil), m.words[first:last]...), matrix.NewDense(last-first, m.width), float64(last) / float64(len(m.words))}
			var rows []int
			buffer := make([]byte, 4*m.width)
			for i, word := range chunk.Words {
				rows = m.subwords(append(rows[:0], first+i), word)
				if err := m.mean(chunk.Vectors.Row(i), rows, buffer); err != nil {
					return parsed{err: err}
				}
			}
			return finite(chunk, "word", first+1)
		}, nil
	}
}

func (m *subwordModel) composer() func(word string) ([]float32, error) {
	rowOf := sync.OnceValue(func() map[string]int {
		rowOf := make(map[string]int, len(m.words))
		for row, word := range m.words {
			rowOf[word] = row
		}
		return rowOf
	})
	return func(word string) ([]float32, error) {
		var rows []int
		if own, known := rowOf()[word]; known {
			rows = append(rows, own)
		}
		if rows = m.subwords(rows, word); len(rows) == 0 {
			return nil, nil
		}
		vector := make([]float32, m.width)
		if err := m.mean(vector, rows, make([]byte, 4*m.width)); err != nil {
			return nil, err
		}
		return vector, checkFinite(word, vector)
	}
}
