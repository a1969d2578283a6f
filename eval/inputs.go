package eval

import (
	"cmp"
	"slices"

	"github.com/wordeq/wordeq/features"
	"github.com/wordeq/wordeq/internal/linear"
	"github.com/wordeq/wordeq/internal/mem"
	"github.com/wordeq/wordeq/internal/parallel"
	"github.com/wordeq/wordeq/internal/simd"
	"github.com/wordeq/wordeq/matrix"
)

// operator is a matrix, dense or sparse. Vectors as long as its rows are padded.
type operator interface {
	dots(dst, v []float32, rows []int32)                     // dst[k] = rows[k]·v
	subtract(dst []float32, rows []int32, weights []float32) // dst −= Σ weights[k]·rows[k]
}

// inputs is the vectors of texts: a row of texts each, times codes unless that is nil.
type inputs struct {
	texts operator
	codes operator
	words []int32 // the rows of codes
}

// zeros returns a row from the pool, since a fit needs hundreds of them.
func zeros(n int) matrix.Dense {
	v := mem.Get(1, n)
	clear(v.Data)
	return v
}

// inward turns weights on the columns of the space into weights on those of texts, in a row from the pool.
func (x inputs) inward(weights []float32) matrix.Dense {
	if x.codes == nil {
		same := mem.Get(1, len(weights))
		copy(same.Data, weights)
		return same
	}
	byWord := mem.Get(1, len(x.words))
	x.codes.dots(byWord.Data, weights, x.words)
	return byWord
}

// outward is the transpose of inward. It takes v from the caller.
func (x inputs) outward(v matrix.Dense, width int) matrix.Dense {
	if x.codes == nil {
		return v
	}
	defer mem.Put(v)
	byColumn := zeros(width)
	linear.Scale(v.Data, -1)
	x.codes.subtract(byColumn.Data, x.words, v.Data)
	return byColumn
}

// arrange puts nearby sparse texts in order of length, so that the processor foresees where each ends.
func (x inputs) arrange(texts []int32) {
	const nearby = 1024
	if bags, ok := x.texts.(*sparseRows); ok {
		for some := range slices.Chunk(texts, nearby) {
			slices.SortFunc(some, func(i, j int32) int { return cmp.Or(cmp.Compare(bags.length(i), bags.length(j)), cmp.Compare(i, j)) })
		}
	}
}

// newInputs pools dense vectors once. Pooled codes would be far from sparse, so they stay the
// product of the bags and the codes.
func newInputs(t *features.Table, b matrix.Sparse) inputs {
	var used []int // only these words get a row
	lengths, values, width := make([]int32, len(t.Words)), 0, len(t.Labels)
	seen := make([]bool, len(t.Words))
	for _, word := range b.Indices {
		if !seen[word] {
			columns, _ := t.Row(int(word))
			seen[word], lengths[word] = true, int32(len(columns))
			used, values = append(used, int(word)), values+len(columns)
		}
	}
	slices.SortFunc(used, func(v, w int) int { return cmp.Or(cmp.Compare(lengths[v], lengths[w]), cmp.Compare(v, w)) }) // as in arrange
	places := make([]int32, len(t.Words))
	for place, word := range used {
		places[word] = int32(place)
	}
	b.Indices, b.Cols = slices.Clone(b.Indices), len(used)
	for k, word := range b.Indices {
		b.Indices[k] = places[word]
	}
	if values < len(used)*width/4 {
		codes := matrix.NewSparse(len(used), width, values)
		for _, word := range used {
			codes.AppendRow(t.Row(word))
		}
		return inputs{&sparseRows{b}, &sparseRows{codes}, simd.Sequence(len(used))}
	}
	vectors := simd.NewRows[float32](len(used), width)
	for i, word := range used {
		columns, values := t.Row(word)
		linear.AddScaled(vectors.Row(i), 1, columns, values)
	}
	const chunkTexts = 256
	pooled := simd.NewRows[float32](b.Rows(), width)
	parallel.Chunks(b.Rows(), chunkTexts, func(from, to int) {
		for i := from; i < to; i++ {
			words, weights := b.Row(i)
			simd.Combine(pooled.Row(i), vectors.Data, words, weights)
		}
	})
	return inputs{texts: denseRows(pooled)}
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

func (m *sparseRows) length(i int32) int {
	columns, _ := m.row(i)
	return len(columns)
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
		linear.AddScaled(dst, -weights[i], columns, values)
	}
}
