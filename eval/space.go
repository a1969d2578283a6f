// Package eval measures what word vectors are good for: analogies, similarity, classifying
// texts, and word intrusion. Words are matched whatever their letter case, as gensim does it.
package eval

import (
	"errors"
	"slices"
	"strconv"
	"strings"
	"sync"
	"unicode/utf8"

	"golang.org/x/text/encoding/charmap"

	"github.com/wordeq/wordeq/internal/simd"
	"github.com/wordeq/wordeq/matrix"
	"github.com/wordeq/wordeq/model"
)

// Space is words with a vector each, the most frequent first. It shares the memory of what it
// is made from, never changes it, and is safe for concurrent use.
type Space struct {
	words  []string
	labels []string // one a column
	axes   int
	// row returns the nonzeros of a word, by rising column. A dense row has them all.
	row func(i int) (columns []int32, values []float32)
	// first finds the first word of each folded spelling.
	first func() map[string]int32
}

func newSpace(words, labels []string, axes int, row func(int) ([]int32, []float32)) *Space {
	return &Space{words, labels, axes, row, sync.OnceValue(func() map[string]int32 {
		first := make(map[string]int32, len(words))
		for i, word := range slices.Backward(words) {
			first[fold(word)] = int32(i)
		}
		return first
	})}
}

// Dense returns the space of vectors with a row for each word. Its columns are named #0, #1 and so on.
func Dense(words []string, vectors matrix.Dense) *Space {
	all, labels := simd.Sequence(vectors.Cols), make([]string, vectors.Cols)
	for j := range labels {
		labels[j] = "#" + strconv.Itoa(j)
	}
	return newSpace(words, labels, 0, func(i int) ([]int32, []float32) { return all, vectors.Row(i) })
}

// Sparse returns the space of a model's codes.
func Sparse(m *model.Model) *Space { return newSpace(m.Words, m.Labels, m.Meta.Axes, m.Codes.Row) }

// Rebuilt returns the space of the vectors that a model's codes rebuild.
func Rebuilt(m *model.Model) (*Space, error) {
	if m.IsForest() {
		return nil, errors.New("a forest has no atoms, so it has no rebuilt space")
	}
	atoms := simd.PadRows(m.Atoms.Data, m.Atoms.Cols)
	vectors, sum := matrix.NewDense(len(m.Words), atoms.Width), make([]float32, atoms.Stride)
	for i := range m.Words {
		columns, weights := m.Codes.Row(i)
		combine(sum, atoms, columns, weights)
		copy(vectors.Row(i), sum)
	}
	return Dense(m.Words, vectors), nil
}

// combine sets a padded vector to Σ weights[i]·(row index[i]).
func combine(dst []float32, rows simd.Rows[float32], index []int32, weights []float32) {
	clear(dst)
	simd.Subtract(dst, dst, rows, index, weights)
	negate(dst)
}

func negate(v []float32) {
	for k := range v {
		v[k] = -v[k]
	}
}

// Centre prepares raw vectors in place as the encoder does: it subtracts the mean of the first
// top, and scales each to unit length. A zero vector stays zero, and is no part of the mean.
func Centre(vectors matrix.Dense, top int) {
	sum, count := make([]float64, vectors.Cols), 0.0
	for i := range min(top, vectors.Rows) {
		if simd.Norm(vectors.Row(i)) > 0 {
			count++
			for k, x := range vectors.Row(i) {
				sum[k] += float64(x)
			}
		}
	}
	for i := range vectors.Rows {
		if v := vectors.Row(i); simd.Norm(v) > 0 {
			for k := range v {
				v[k] -= float32(sum[k] / max(count, 1))
			}
			simd.Normalize(v)
		}
	}
}

// Restrict returns the space of the first n words, or of all if there are fewer.
func (s *Space) Restrict(n int) *Space {
	return newSpace(s.words[:min(n, len(s.words))], s.labels, s.axes, s.row)
}

// frequent returns the rows of the n most frequent words.
func (s *Space) frequent(n int) []int32 { return simd.Sequence(min(n, len(s.words))) }

// expand writes a row into a vector of zeros.
func (s *Space) expand(vector []float32, row int) {
	columns, values := s.row(row)
	for k, column := range columns {
		vector[column] = values[k]
	}
}

func (s *Space) mean() []float32 {
	sum, mean := make([]float64, len(s.labels)), make([]float32, len(s.labels))
	for row := range s.words {
		columns, values := s.row(row)
		for k, column := range columns {
			sum[column] += float64(values[k])
		}
	}
	for k := range mean {
		mean[k] = float32(sum[k] / float64(len(s.words)))
	}
	return mean
}

func (s *Space) at(row int, column int32) float32 {
	columns, values := s.row(row)
	if k, ok := slices.BinarySearch(columns, column); ok {
		return values[k]
	}
	return 0
}

// find returns the rows of words, unless the space lacks one.
func (s *Space) find(words ...string) (rows []int32, ok bool) {
	rows = make([]int32, len(words))
	for i, word := range words {
		if rows[i], ok = s.first()[fold(word)]; !ok {
			return nil, false
		}
	}
	return rows, true
}

// cosine is 0 where a vector is zero.
func (s *Space) cosine(i, j int32) (dot float64) {
	aColumns, a := s.row(int(i))
	bColumns, b := s.row(int(j))
	for p, q := 0, 0; p < len(a) && q < len(b); {
		switch {
		case aColumns[p] < bColumns[q]:
			p++
		case aColumns[p] > bColumns[q]:
			q++
		default:
			dot, p, q = dot+float64(a[p])*float64(b[q]), p+1, q+1
		}
	}
	return dot * inverseLength(a) * inverseLength(b)
}

func inverseLength(v []float32) float64 {
	if length := simd.Norm(v); length > 0 {
		return 1 / length
	}
	return 0
}

func fold(word string) string { return strings.ToUpper(asUTF8(word)) }

// asUTF8 reads other bytes as Windows-1252, which holds the Latin-1 of TREC and of older word lists.
func asUTF8(text string) string {
	if !utf8.ValidString(text) {
		text, _ = charmap.Windows1252.NewDecoder().String(text) // it takes every byte
	}
	return text
}
