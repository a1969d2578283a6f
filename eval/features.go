package eval

import (
	"context"
	"fmt"
	"slices"

	"github.com/wordeq/wordeq/internal/parallel"
	"github.com/wordeq/wordeq/internal/simd"
	"github.com/wordeq/wordeq/matrix"
)

const chunkTexts = 256

// bags has a row for each text, with the weight of each word of the space in it.
type bags struct {
	matrix.Sparse
	covered        int // texts with a known word
	known, unknown int // tokens
}

// bag weighs a word by its share of the text's known words or, if sum is set, by its count.
func (s *Space) bag(ctx context.Context, name string, texts []string, sum bool) (all bags, err error) {
	parts := make([]bags, (len(texts)+chunkTexts-1)/chunkTexts)
	parallel.Chunks(len(texts), chunkTexts, func(from, to int) {
		part := &parts[from/chunkTexts]
		var rows []int32
		for i := from; i < to && ctx.Err() == nil; i++ {
			var unknown int
			rows, unknown = s.tokens(rows[:0], texts[i])
			part.known, part.unknown, part.covered = part.known+len(rows), part.unknown+unknown, part.covered+min(len(rows), 1)
			weight := float32(1)
			if !sum {
				weight /= float32(max(len(rows), 1))
			}
			slices.Sort(rows)
			for k, row := range rows {
				if k == 0 || row != rows[k-1] {
					part.Add(row, 0)
				}
				part.Data[len(part.Data)-1] += weight
			}
			part.EndRow()
		}
	})
	values := 0
	for _, part := range parts {
		values += len(part.Data)
	}
	all.Sparse = matrix.NewSparse(len(texts), len(s.words), values)
	for _, part := range parts {
		all.Append(part.Sparse)
		all.known, all.unknown, all.covered = all.known+part.known, all.unknown+part.unknown, all.covered+part.covered
	}
	if err = ctx.Err(); err == nil && all.covered == 0 {
		err = fmt.Errorf("%s: none of its words is among the %d of the space", name, len(s.words))
	}
	return all, err
}

// pool sets dst to the vector of a text.
func (s *Space) pool(dst []float32, b matrix.Sparse, text int) {
	clear(dst)
	words, weights := b.Row(text)
	for k, word := range words {
		columns, values := s.row(int(word))
		addScaled(dst, weights[k], columns, values)
	}
}

func addScaled(dst []float32, scale float32, columns []int32, values []float32) {
	for k, column := range columns {
		dst[column] += scale * values[k]
	}
}

// features is a matrix X with a row for each text and a column for each of the space. All
// vectors as long as its rows are padded.
type features interface {
	times(dst, weights []float32)             // X·weights
	transposedTimes(dst, residuals []float32) // Xᵀ·residuals
}

// features pools dense vectors once. Pooled codes would be far from sparse, so X stays the
// product of the bags and the codes.
func (s *Space) features(b matrix.Sparse) features {
	codes, places := matrix.Sparse{Cols: len(s.labels)}, make([]int32, len(s.words))
	b.Indices = slices.Clone(b.Indices)
	for k, word := range b.Indices { // only the words in use get a row
		if places[word] == 0 {
			codes.AppendRow(s.row(int(word)))
			places[word] = int32(codes.Rows())
		}
		b.Indices[k] = places[word] - 1
	}
	if b.Cols = codes.Rows(); len(codes.Data) < codes.Rows()*codes.Cols/4 {
		return factored{b, codes}
	}
	vectors := simd.NewRows[float32](codes.Rows(), codes.Cols)
	for i := range codes.Rows() {
		columns, values := codes.Row(i)
		addScaled(vectors.Row(i), 1, columns, values)
	}
	x := pooled{simd.NewRows[float32](b.Rows(), codes.Cols), simd.Sequence(b.Rows())}
	parallel.Chunks(b.Rows(), chunkTexts, func(from, to int) {
		for i := from; i < to; i++ {
			words, weights := b.Row(i)
			combine(x.rows.Row(i), vectors, words, weights)
		}
	})
	return x
}

type pooled struct {
	rows simd.Rows[float32]
	all  []int32
}

func (x pooled) times(dst, weights []float32) { simd.Dots(dst, weights, x.rows, x.all) }

func (x pooled) transposedTimes(dst, residuals []float32) {
	const cached = 32 // the kernel passes over its rows several times
	clear(dst)
	for rows := range slices.Chunk(x.all, cached) {
		simd.Subtract(dst, dst, x.rows, rows, residuals[rows[0]:])
	}
	negate(dst)
}

type factored struct{ bags, codes matrix.Sparse }

func (x factored) times(dst, weights []float32) {
	byWord := make([]float32, x.bags.Cols)
	multiply(byWord, x.codes, weights)
	multiply(dst, x.bags, byWord)
}

func (x factored) transposedTimes(dst, residuals []float32) {
	byWord := make([]float32, x.bags.Cols)
	multiplyTransposed(byWord, x.bags, residuals)
	multiplyTransposed(dst, x.codes, byWord)
}

func multiply(dst []float32, m matrix.Sparse, v []float32) {
	for i := range m.Rows() {
		columns, values := m.Row(i)
		var sum float32
		for k, column := range columns {
			sum += values[k] * v[column]
		}
		dst[i] = sum
	}
}

func multiplyTransposed(dst []float32, m matrix.Sparse, v []float32) {
	clear(dst)
	for i, scale := range v {
		if scale != 0 {
			columns, values := m.Row(i)
			addScaled(dst, scale, columns, values)
		}
	}
}
