package matrix

import (
	"slices"

	"gonum.org/v1/gonum/blas/blas32"
	"gonum.org/v1/gonum/mat"
)

// FromGonum returns a float32 copy of any matrix. The other way needs no call, since a Dense and a
// Sparse are each a [mat.Matrix].
func FromGonum(from mat.Matrix) Dense {
	m := NewDense(from.Dims())
	row := make([]float64, m.Cols)
	for i := range m.Rows {
		for k, x := range mat.Row(row, i, from) {
			m.Data[i*m.Cols+k] = float32(x)
		}
	}
	return m
}

// General returns the matrix as gonum's float32 BLAS takes it, sharing its memory.
func (m Dense) General() blas32.General {
	return blas32.General{Rows: m.Rows, Cols: m.Cols, Stride: m.Cols, Data: m.Data}
}

// Dims returns the numbers of rows and columns.
func (m Dense) Dims() (rows, cols int) { return m.Rows, m.Cols }

// At returns one value.
func (m Dense) At(i, j int) float64 { return float64(m.Row(i)[j]) }

// T returns the transpose, without a copy.
func (m Dense) T() mat.Matrix { return mat.Transpose{Matrix: m} }

// Dims returns the numbers of rows and columns.
func (m Sparse) Dims() (rows, cols int) { return m.Rows(), m.Cols }

// At returns one value.
func (m Sparse) At(i, j int) float64 {
	if j < 0 || j >= m.Cols {
		panic(mat.ErrColAccess)
	}
	columns, values := m.Row(i)
	if k, found := slices.BinarySearch(columns, int32(j)); found {
		return float64(values[k])
	}
	return 0
}

// T returns the transpose, without a copy.
func (m Sparse) T() mat.Matrix { return mat.Transpose{Matrix: m} }
