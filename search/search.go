// Package search looks into a model: words and sums of words, their neighbours, and dimensions.
//
// Each search is one pass over the codes. That takes milliseconds for half a million words, and
// spares a command the building of an index that it would use once.
package search

import (
	"slices"
	"strings"
	"sync"

	"github.com/wordeq/wordeq"
	"github.com/wordeq/wordeq/cpu"
	"github.com/wordeq/wordeq/internal/parallel"
	"github.com/wordeq/wordeq/internal/simd"
	"github.com/wordeq/wordeq/internal/top"
	"github.com/wordeq/wordeq/model"
)

// Space is a model in which words can be compared. It is safe for concurrent use.
type Space struct {
	*model.Model
	space       model.Space
	lengths     func() []float32 // of each code; only for a space that is not rebuilt
	wordColumns func() map[string]int
	encoder     func() (*wordeq.Encoder, error) // for sums
}

// New compares words by the vectors that their codes rebuild, where two near atoms count as near.
// A forest has no atoms, so there it is [NewSparse].
func New(m *model.Model) *Space {
	s := NewSparse(m)
	if !m.IsForest() {
		s.space = model.Rebuilt
	}
	return s
}

// NewSparse compares words by their codes, so that only the terms that they share count.
func NewSparse(m *model.Model) *Space {
	s := &Space{Model: m, space: model.Sparse}
	s.lengths = sync.OnceValue(func() []float32 {
		return s.eachRow(func(_ []int32, weights []float32) float32 { return float32(simd.Norm(weights)) })
	})
	s.wordColumns = sync.OnceValue(func() map[string]int {
		columns := make(map[string]int, len(m.Labels))
		for j := len(m.Labels) - 1; j >= m.Meta.Axes; j-- { // so that the first of a name wins
			columns[m.Labels[j]] = j
		}
		return columns
	})
	s.encoder = sync.OnceValues(func() (*wordeq.Encoder, error) {
		o := wordeq.SolvedAs(m)
		o.Backend = cpu.Backend{} // which holds nothing that would need closing
		return wordeq.NewEncoder(m, o)
	})
	return s
}

// Column returns the column of a term, or -1. A word and an axis may have the same label.
func (s *Space) Column(t model.Term) int {
	if t.Axis {
		return slices.Index(s.Labels[:s.Meta.Axes], t.Label)
	}
	if column, found := s.wordColumns()[t.Label]; found {
		return column
	}
	return -1
}

// Complete returns up to n words of a list that start with a prefix, whatever its case: the prefix
// itself if it is there, then the others in the list's order. One that starts in another case counts
// as four times as far down, so "hurrica" gives hurricane before Hurricane, but "fra" still France.
func Complete(list []string, prefix string, n int) (words []string) {
	const otherCase = 4
	type match struct {
		word  string
		place int
	}
	var matches []match
	if slices.Contains(list, prefix) {
		matches = append(matches, match{prefix, 0})
	}
	for i, end := 0, len(list); i < end; i++ {
		word := list[i]
		if len(word) < len(prefix) || !strings.EqualFold(word[:len(prefix)], prefix) || word == prefix {
			continue
		}
		place := i + 1
		if !strings.HasPrefix(word, prefix) {
			place *= otherCase
		}
		matches = append(matches, match{word, place})
		if len(matches) == n { // no word past that can beat these
			end = min(end, otherCase*(i+1))
		}
	}
	slices.SortStableFunc(matches, func(a, b match) int { return a.place - b.place })
	for _, m := range matches[:min(n, len(matches))] {
		words = append(words, m.word)
	}
	return words
}

// eachRow returns a number for each word's code.
func (s *Space) eachRow(measure func(columns []int32, weights []float32) float32) []float32 {
	const rowsAtOnce = 4096
	values := make([]float32, len(s.Words))
	parallel.Chunks(len(values), rowsAtOnce, func(from, to int) {
		start, columns, weights := s.Codes.Offset(from), s.Codes.Indices, s.Codes.Data
		for i, end := range s.Codes.Ends[from:to] { // faster than Codes.Row
			values[from+i], start = measure(columns[start:end], weights[start:end]), end
		}
	})
	return values
}

// highest returns the rows of the n highest positive values of sign·values. Ties go to the earlier row.
func highest(values []float32, sign float32, n int) []int {
	if n < 1 {
		return nil
	}
	best := top.List[int]{N: n}
	for row, value := range values {
		best.Add(float64(sign*value), func() int { return row })
	}
	return slices.DeleteFunc(best.Items(), func(row int) bool { return sign*values[row] <= 0 })
}
