package linear

import (
	"slices"

	"github.com/wordeq/wordeq/internal/parallel"
	"github.com/wordeq/wordeq/internal/simd"
	"github.com/wordeq/wordeq/matrix"
)

// A sparse product visits the dense rows at random. It takes so many of their columns at a
// time, which for 64,000 rows is 16 MB and stays in the L3 cache.
const stripCols = 64

// SparseTimes returns ab.
func SparseTimes(a matrix.Sparse, b matrix.Dense) matrix.Dense {
	c, strip := matrix.NewDense(a.Rows(), b.Cols), simd.NewRows[float32](b.Rows, min(stripCols, b.Cols))
	for first := 0; first < b.Cols; first += stripCols {
		width := min(stripCols, b.Cols-first)
		for i := range b.Rows {
			copy(strip.Row(i), b.Row(i)[first:][:width])
		}
		parallel.Chunks(a.Rows(), BandRows, func(from, to int) {
			zero, negated := make([]float32, strip.Stride), make([]float32, simd.RoundUp(width, simd.Lanes))
			for i := from; i < to; i++ {
				columns, values := a.Row(i)
				simd.Subtract(negated, zero, strip, columns, values)
				for j, x := range negated[:width] {
					c.Row(i)[first+j] = -x
				}
			}
		})
	}
	return c
}

// Transpose returns mᵀ.
func Transpose(m matrix.Sparse) matrix.Sparse {
	next := make([]int64, m.Cols+1) // where each row's next value goes, and at last its end
	for _, column := range m.Indices {
		next[column+1]++
	}
	for j := range m.Cols {
		next[j+1] += next[j]
	}
	t := matrix.Sparse{Cols: m.Rows(), Ends: next[:m.Cols], Indices: make([]int32, len(m.Data)), Data: make([]float32, len(m.Data))}
	for i := range m.Rows() {
		columns, values := m.Row(i)
		for k, j := range columns {
			t.Indices[next[j]], t.Data[next[j]] = int32(i), values[k]
			next[j]++
		}
	}
	return t
}

// Expand returns m with its zeros written out.
func Expand(m matrix.Sparse) matrix.Dense {
	dense := matrix.NewDense(m.Rows(), m.Cols)
	for i := range dense.Rows {
		columns, values := m.Row(i)
		AddScaled(dense.Row(i), 1, columns, values)
	}
	return dense
}

// AddScaled adds a multiple of a sparse vector to dst.
func AddScaled(dst []float32, scale float32, columns []int32, values []float32) {
	values = values[:len(columns)]
	for k, column := range columns {
		dst[column] += scale * values[k]
	}
}

// At returns one value of a sparse vector whose columns rise.
func At(columns []int32, values []float32, column int32) float32 {
	if k, found := slices.BinarySearch(columns, column); found {
		return values[k]
	}
	return 0
}

// Compress returns m without its zeros.
func Compress(m matrix.Dense) matrix.Sparse {
	values := 0
	for _, x := range m.Data {
		if x != 0 {
			values++
		}
	}
	sparse := matrix.NewSparse(m.Rows, m.Cols, values)
	for i := range m.Rows {
		for j, x := range m.Row(i) {
			if x != 0 {
				sparse.Add(int32(j), x)
			}
		}
		sparse.EndRow()
	}
	return sparse
}

// BandRows is how many rows Bands gives to a piece of parallel work.
const BandRows = 64

// Bands makes a matrix from its bands of rows [from, to), which it builds in parallel.
func Bands(rows, cols int, build func(from, to int) matrix.Sparse) matrix.Sparse {
	all := matrix.Sparse{Cols: cols}
	all.Append(parallel.Map(rows, BandRows, build)...)
	return all
}
