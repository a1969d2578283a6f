// Package linear multiplies whole matrices on all cores. No result depends on how many there are.
package linear

import (
	"context"

	"gonum.org/v1/gonum/blas/blas32"
	"gonum.org/v1/gonum/mat"

	"github.com/wordeq/wordeq/internal/parallel"
	"github.com/wordeq/wordeq/internal/simd"
	"github.com/wordeq/wordeq/matrix"
)

// Rows to a piece of parallel work.
const chunkRows = 64 * simd.TileRows

// AddDense adds a multiple of v to dst.
func AddDense(dst []float32, scale float32, v []float32) {
	blas32.Implementation().Saxpy(len(v), scale, v, 1, dst, 1)
}

// Scale multiplies v by a factor.
func Scale(v []float32, factor float32) {
	blas32.Implementation().Sscal(len(v), factor, v, 1)
}

// Stack copies one or more rows into a matrix.
func Stack(rows [][]float32) matrix.Dense {
	m := matrix.NewDense(len(rows), len(rows[0]))
	for i, row := range rows {
		copy(m.Row(i), row)
	}
	return m
}

// Times returns ab, for a small b.
func Times(a, b matrix.Dense) matrix.Dense {
	c, panels := matrix.NewDense(a.Rows, b.Cols), simd.Pack(columnsOf(b))
	parallel.Chunks(a.Rows, chunkRows, func(from, to int) {
		part := product(simd.PadRows(a.Slice(from, to).Data, a.Cols), panels, b.Cols)
		for i := range part.Count {
			copy(c.Row(from+i), part.Row(i))
		}
	})
	return c
}

// Cross returns aᵀb, for tall matrices with as many rows.
func Cross(a, b matrix.Dense) matrix.Dense {
	sums := make([]float64, a.Cols*b.Cols)
	_ = parallel.Ordered(context.Background(), parallel.Workers(), parallel.Starts(a.Rows, chunkRows), // no step can fail
		func(_ context.Context, from int) (simd.Rows[float32], error) {
			to := min(from+chunkRows, a.Rows)
			return product(columnsOf(a.Slice(from, to)), simd.Pack(columnsOf(b.Slice(from, to))), b.Cols), nil
		},
		func(part simd.Rows[float32]) error {
			for i := range part.Count {
				row := sums[i*b.Cols:][:b.Cols]
				for j, x := range part.Row(i)[:b.Cols] {
					row[j] += float64(x)
				}
			}
			return nil
		})
	c := matrix.NewDense(a.Cols, b.Cols)
	for i, sum := range sums {
		c.Data[i] = float32(sum)
	}
	return c
}

// Gram returns mᵀm, as gonum's factorisations take it.
func Gram(m matrix.Dense) *mat.SymDense {
	return mat.NewSymDense(m.Cols, simd.Widen(nil, Cross(m, m).Data)[:m.Cols*m.Cols])
}

func product(a simd.Rows[float32], b simd.Panels[float32], cols int) simd.Rows[float32] {
	c := simd.NewRows[float32](a.Count, cols)
	dst, rows := make([][]float32, a.Count), make([][]float32, a.Count)
	for i := range rows {
		dst[i], rows[i] = c.Row(i), a.Row(i)
	}
	simd.Product(dst, rows, b)
	return c
}

func columnsOf(m matrix.Dense) simd.Rows[float32] {
	columns := simd.NewRows[float32](m.Cols, m.Rows)
	for i := range m.Rows {
		for j, x := range m.Row(i) {
			columns.Data[j*columns.Stride+i] = x
		}
	}
	return columns
}
