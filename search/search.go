// Package search looks into a model: words and sums of words, their neighbours, and dimensions.
//
// Each search is one pass over the codes. That takes milliseconds for half a million words, and
// spares a command the building of an index that it would use once.
package search

import (
	"slices"
	"sync"

	"github.com/wordeq/wordeq"
	"github.com/wordeq/wordeq/cpu"
	"github.com/wordeq/wordeq/internal/parallel"
	"github.com/wordeq/wordeq/internal/simd"
	"github.com/wordeq/wordeq/internal/spelling"
	"github.com/wordeq/wordeq/internal/top"
	"github.com/wordeq/wordeq/model"
)

// Space is a model in which words can be compared. It is safe for concurrent use.
type Space struct {
	*model.Model
	space       model.Space
	rowOf       map[string]int32 // only in a Catalog
	speller     func() spelling.Speller
	lengths     func() []float32        // of each code; only for a space that is not rebuilt
	wordColumns func() map[string]int32 // from the first column after the axes
	encoder     func() (*wordeq.Encoder, error)
}

// New compares words by the vectors that their codes rebuild, where two near atoms count as near.
// A forest has no atoms, so there it is [NewSparse].
func New(m *model.Model) *Space {
	s := NewSparse(m)
	if m.Kind() != model.Forest {
		s.space = model.Rebuilt
	}
	return s
}

// NewSparse compares words by their codes, so that only the terms that they share count.
func NewSparse(m *model.Model) *Space {
	s := &Space{Model: m, space: model.Sparse}
	s.speller = sync.OnceValue(func() spelling.Speller { return spelling.NewSpeller(m.Words) })
	s.lengths = sync.OnceValue(func() []float32 {
		return s.eachRow(func(_ []int32, weights []float32) float32 { return float32(simd.Norm(weights)) })
	})
	s.wordColumns = sync.OnceValue(func() map[string]int32 { return spelling.Places(m.Labels[m.Meta.Axes:]) })
	s.encoder = sync.OnceValues(func() (*wordeq.Encoder, error) {
		o := wordeq.SolvedAs(m)
		o.Backend = cpu.Backend{}
		return wordeq.NewEncoder(m, o)
	})
	return s
}

// Encoder returns one that solves new vectors as the model's rows were solved. It runs on the CPU,
// and needs no Close.
func (s *Space) Encoder() (*wordeq.Encoder, error) { return s.encoder() }

// Column returns the column of a term, or -1. A word and an axis may have the same label.
func (s *Space) Column(t model.Term) int {
	if t.Axis {
		return slices.Index(s.Labels[:s.Meta.Axes], t.Label)
	}
	if column, found := s.wordColumns()[t.Label]; found {
		return s.Meta.Axes + int(column)
	}
	return -1
}

// Index is [model.Model.Index], but in a Catalog it does not scan the words.
func (s *Space) Index(word string) int {
	if row, found := s.rowOf[word]; found {
		return int(row)
	}
	if s.rowOf == nil || s.Kind() == model.Explained || spelling.Unescape(word) != word { // it may be a row's number, or escaped
		return s.Model.Index(word)
	}
	return -1
}

const rowsAtOnce = 4096 // for one core

// eachRow returns a number for each word's code.
func (s *Space) eachRow(measure func(columns []int32, weights []float32) float32) []float32 {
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
