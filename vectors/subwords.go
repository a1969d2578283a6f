package vectors

import (
	"io"
	"slices"
	"sync/atomic"
	"unicode/utf8"

	"github.com/wordeq/wordeq/internal/linear"
	"github.com/wordeq/wordeq/internal/npy"
	"github.com/wordeq/wordeq/internal/spelling"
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
	fastTextSettings
	version int32 // 0 for a file with no magic
	words   []string
	rows    *io.SectionReader // one for each word, then one for each bucket of subwords

	done   int
	wanted atomic.Pointer[func(word string) bool] // nil means all
	rowOf  map[string]int32                       // made when first needed
}

func (m *subwordModel) hasSubwords() bool { return m.Buckets > 0 && m.Longest >= max(m.Shortest, 1) }

// subwords appends the row of each run of characters in <word>. From version 12 on, the end of a sentence has none.
func (m *subwordModel) subwords(rows []int, word string) []int {
	if word == endOfSentence && m.version >= 12 || !m.hasSubwords() {
		return rows
	}
	word = "<" + word + ">"
	for start := range len(word) {
		if !utf8.RuneStart(word[start]) {
			continue
		}
		// FNV-1a, but with each byte widened as a signed one, so hash/fnv will not do.
		hash, length := uint32(2166136261), int32(0)
		for end := start + 1; end <= len(word) && length < m.Longest; end++ {
			hash = (hash ^ uint32(int8(word[end-1]))) * 16777619
			if end < len(word) && !utf8.RuneStart(word[end]) {
				continue
			}
			length++
			if bracket := length == 1 && (start == 0 || end == len(word)); length >= m.Shortest && !bracket {
				rows = append(rows, len(m.words)+int(hash%uint32(m.Buckets)))
			}
		}
	}
	return rows
}

// mean sets a zero vector to the mean of some rows. It adds in fastText's order and precision.
func (m *subwordModel) mean(vector []float32, rows []int, buffer []float32) error {
	for _, row := range rows {
		if _, err := m.rows.ReadAt(npy.Bytes(buffer), 4*int64(row)*int64(m.Width)); err != nil {
			return err
		}
		npy.FromLittleEndian(buffer)
		linear.AddDense(vector, 1, buffer)
	}
	linear.Scale(vector, float32(1/float64(len(rows))))
	return nil
}

func (m *subwordModel) next() (piece, error) {
	first, last := m.done, min(m.done+ChunkRows(int(m.Width)), len(m.words))
	m.done = last
	if first == last {
		return nil, io.EOF
	}
	return func() parsed {
		chunk := Chunk{slices.Clone(m.words[first:last]), matrix.NewDense(last-first, int(m.Width)), float64(last) / float64(len(m.words))}
		var rows []int
		buffer, wanted := make([]float32, m.Width), m.wanted.Load()
		for i, word := range chunk.Words {
			if wanted != nil && !(*wanted)(word) {
				continue
			}
			rows = m.subwords(append(rows[:0], first+i), word)
			if err := m.mean(chunk.Vectors.Row(i), rows, buffer); err != nil {
				return parsed{err: err}
			}
		}
		return finite(chunk, "word", first+1)
	}, nil
}

// compose returns nil for a word that has neither a row nor subwords.
func (m *subwordModel) compose(word string) ([]float32, error) {
	if m.rowOf == nil {
		m.rowOf = spelling.Places(m.words)
	}
	var rows []int
	if own, known := m.rowOf[word]; known {
		rows = append(rows, int(own))
	}
	rows = m.subwords(rows, word)
	if len(rows) == 0 {
		return nil, nil
	}
	vector := make([]float32, m.Width)
	if err := m.mean(vector, rows, make([]float32, m.Width)); err != nil {
		return nil, err
	}
	return vector, checkFinite(word, vector)
}
