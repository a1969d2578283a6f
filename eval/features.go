package eval

import (
	"slices"

	"github.com/wordeq/wordeq/internal/parallel"
	"github.com/wordeq/wordeq/internal/simd"
	"github.com/wordeq/wordeq/matrix"
)

// linear is a matrix, dense or sparse. Vectors as long as its rows are padded.
type linear interface {
	dots(dst, v []float32, rows []int32)                     // dst[k] = rows[k]·v
	subtract(dst []float32, rows []int32, weights []float32) // dst −= Σ weights[k]·rows[k]
}

// features is the vectors of texts: a row of texts each, times codes unless that is nil.
type features struct {
	texts linear
	codes linear
	words []int32 // the rows of codes
}

// inward turns weights on the columns of the space into weights on those of texts.
func (x features) inward(weights []float32) []float32 {
	if x.codes == nil {
		return weights
	}
	byWord := make([]float32, len(x.words))
	x.codes.dots(byWord, weights, x.words)
	return byWord
}

// outward is the transpose of inward. It may return v.
func (x features) outward(v []float32, width int) []float32 {
	if x.codes == nil {
		return v
	}
	byColumn := make([]float32, width)
	x.codes.subtract(byColumn, x.words, v)
	negate(byColumn)
	return byColumn
}

// features pools dense vectors once. Pooled codes would be far from sparse, so they stay the
// product of the bags and the codes.
func (s *Space) features(b matrix.Sparse) features {
	var used []int // only these words get a row
	places, values, width := make([]int32, len(s.words)), 0, len(s.labels)
	b.Indices = slices.Clone(b.Indices)
	for k, word := range b.Indices {
		if places[word] == 0 {
			columns, _ := s.row(int(word))
			used, values, places[word] = append(used, int(word)), values+len(columns), int32(len(used)+1)
		}
		b.Indices[k] = places[word] - 1
	}
	b.Cols = len(used)
	if values < len(used)*width/4 {
		codes := matrix.NewSparse(len(used), width, values)
		for _, word := range used {
			codes.AppendRow(s.row(word))
		}
		return features{&sparseRows{b}, &sparseRows{codes}, simd.Sequence(len(used))}
	}
	vectors := simd.NewRows[float32](len(used), width)
	for i, word := range used {
		columns, values := s.row(word)
		addScaled(vectors.Row(i), 1, columns, values)
	}
	pooled := simd.NewRows[float32](b.Rows(), width)
	parallel.Chunks(b.Rows(), chunkTexts, func(from, to int) {
		for i := from; i < to; i++ {
			words, weights := b.Row(i)
			simd.Combine(pooled.Row(i), vectors.Data, words, weights)
		}
	})
	return features{texts: denseRows(pooled)}
}

type denseRows simd.Rows[float32]

func (m denseRows) dots(dst, v []float32, rows []int32) {
	simd.Dots(dst, v, simd.Rows[float32](m), rows)
}

func (m denseRows) subtract(dst []float32, rows []int32, weights []float32) {
	simd.Subtract(dst, dst, simd.Rows[float32](m), rows, weights)
}

type sparseRows struct{ matrix.Sparse }

// row is Row without its copy of the matrix, which costs as much as a short row's sum.
func (m *sparseRows) row(i int32) ([]int32, []float32) {
	var start int64
	if i > 0 {
		start = m.Ends[i-1]
	}
	return m.Indices[start:m.Ends[i]], m.Data[start:m.Ends[i]]
}

func (m *sparseRows) dots(dst, v []float32, rows []int32) {
	for i, row := range rows {
		columns, values := m.row(row)
		var even, odd float32 // two sums, so that neither waits for the last addition
		k := 1
		for values = values[:len(columns)]; k < len(columns); k += 2 {
			even, odd = even+values[k-1]*v[columns[k-1]], odd+values[k]*v[columns[k]]
		}
		if k == len(columns) {
			even += values[k-1] * v[columns[k-1]]
		}
		dst[i] = even + odd
	}
}

func (m *sparseRows) subtract(dst []float32, rows []int32, weights []float32) {
	for i, row := range rows {
		columns, values := m.row(row)
		addScaled(dst, -weights[i], columns, values)
	}
}

func addScaled(dst []float32, scale float32, columns []int32, values []float32) {
	values = values[:len(columns)]
	for k, column := range columns {
		dst[column] += scale * values[k]
	}
}
