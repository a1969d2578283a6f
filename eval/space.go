// Package eval measures what word vectors are good for: analogies, similarity, classifying
// texts, word intrusion and guessing. Words are matched whatever their letter case, as gensim does it.
package eval

import (
	"fmt"
	"slices"
	"strconv"
	"sync"
	"sync/atomic"

	"github.com/wordeq/wordeq/features"
	"github.com/wordeq/wordeq/internal/basis"
	"github.com/wordeq/wordeq/internal/linear"
	"github.com/wordeq/wordeq/internal/simd"
	"github.com/wordeq/wordeq/internal/spelling"
	"github.com/wordeq/wordeq/matrix"
	"github.com/wordeq/wordeq/model"
)

// A list shorter than this cannot show its order, and keeps it.
const fewestToReorder = 1000

// Space is words with a vector each, the most frequent first: words that come in another order are
// put in that of [basis.Rank]. It shares the memory of what it is made from, and is safe for concurrent use.
type Space struct {
	words  []string
	labels []string // one a column
	axes   int
	rows   []int32 // each word's row in the source
	source func(row int) (columns []int32, values []float32)
	// first finds the most frequent word of each folded spelling.
	first func() map[string]int32
}

func newSpace(words, labels []string, axes int, source func(int) ([]int32, []float32)) *Space {
	s := &Space{words: words, labels: labels, axes: axes, rows: simd.Sequence(len(words)), source: source}
	if len(words) < fewestToReorder {
		return s.Restrict(len(words))
	}
	if order := basis.Rank(words); !slices.IsSorted(order) {
		s.words, s.rows = make([]string, len(words)), order
		for i, row := range order {
			s.words[i] = words[row]
		}
	}
	return s.Restrict(len(words))
}

// Restrict returns the space of the n most frequent words, or of all if there are fewer.
func (s *Space) Restrict(n int) *Space {
	r := *s
	r.words = s.words[:min(n, len(s.words))]
	r.first = sync.OnceValue(func() map[string]int32 {
		order := simd.Sequence(len(r.words))
		if len(r.rows) < fewestToReorder {
			if ranked := basis.Rank(r.words); ranked != nil {
				order = ranked
			}
		}
		first := make(map[string]int32, len(order))
		for _, i := range slices.Backward(order) {
			first[spelling.Fold(r.words[i])] = i
		}
		return first
	})
	return &r
}

// Table returns the space as a [features.Plain] table, which turns texts into vectors.
func (s *Space) Table() *features.Table { return features.Plain(s.words, s.labels, s.axes, s.row) }

// Reordered reports whether the words did not come in order of frequency.
func (s *Space) Reordered() bool { return !slices.IsSorted(s.rows) }

// row returns the nonzeros of a word, by rising column. A dense row has them all.
func (s *Space) row(i int) (columns []int32, values []float32) { return s.source(int(s.rows[i])) }

// Dense returns the space of vectors with a row for each word. Its columns are named #0, #1 and so on.
func Dense(words []string, vectors matrix.Dense) *Space {
	all := simd.Sequence(vectors.Cols)
	return newSpace(words, numbered(vectors.Cols), 0, func(row int) ([]int32, []float32) { return all, vectors.Row(row) })
}

func numbered(columns int) []string {
	labels := make([]string, columns)
	for j := range labels {
		labels[j] = "#" + strconv.Itoa(j)
	}
	return labels
}

// Sparse returns the space of a model's codes.
func Sparse(m *model.Model) *Space { return newSpace(m.Words, m.Labels, m.Meta.Axes, m.Codes.Row) }

// Rebuilt returns the space of the vectors that a model's codes rebuild, each on first use.
func Rebuilt(m *model.Model) (*Space, error) {
	if m.Kind() == model.Forest {
		return nil, fmt.Errorf("%w, so it has no rebuilt space", model.ErrNoAtoms)
	}
	all, vectors := simd.Sequence(m.Atoms.Cols), make([]atomic.Pointer[[]float32], len(m.Words))
	return newSpace(m.Words, numbered(len(all)), 0, func(row int) ([]int32, []float32) {
		if vectors[row].Load() == nil {
			vector := make([]float32, len(all))
			columns, weights := m.Codes.Row(row)
			m.Rebuild(vector, columns, weights)
			vectors[row].Store(&vector)
		}
		return all, *vectors[row].Load()
	}), nil
}

// Centred is Dense for raw vectors, which it prepares in place as the encoder does: it subtracts
// the mean of the top most frequent, and scales each to unit length. A zero vector stays zero.
// notice is told of any outliers, which are no part of the mean.
func Centred(words []string, vectors matrix.Dense, top int, notice func(string)) (*Space, error) {
	s := Dense(words, vectors)
	rows := make([][]float32, len(words))
	for i := range rows {
		_, rows[i] = s.row(i)
	}
	return s, basis.Centre(rows, s.words[:min(top, len(words))], notice)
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
	return linear.At(columns, values, column)
}

// find returns the rows of words, unless the space lacks one.
func (s *Space) find(words ...string) (rows []int32, ok bool) {
	rows = make([]int32, len(words))
	for i, word := range words {
		rows[i], ok = s.first()[spelling.Fold(word)]
		if !ok {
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
