// Package matrix has the two float32 matrices that wordeq's packages pass around.
// In both, a row is a vector.
package matrix

import (
	"errors"
	"fmt"
	"slices"
)

// Dense is a row-major matrix.
type Dense struct {
	Rows, Cols int
	Data       []float32 // Rows × Cols
}

// NewDense returns a matrix of zeros.
func NewDense(rows, cols int) Dense { return Dense{rows, cols, make([]float32, rows*cols)} }

// Row returns row i, sharing its memory.
func (m Dense) Row(i int) []float32 { return m.Data[i*m.Cols:][:m.Cols:m.Cols] }

// Slice returns the rows in [from, to), sharing their memory.
func (m Dense) Slice(from, to int) Dense {
	return Dense{to - from, m.Cols, m.Data[from*m.Cols : to*m.Cols : to*m.Cols]}
}

// Append adds copies of whole rows, given one after another.
func (m *Dense) Append(rows []float32) {
	m.Data = append(m.Data, rows...)
	m.Rows += len(rows) / m.Cols
}

// Check returns an error unless the fields describe a matrix.
func (m Dense) Check() error {
	if m.Rows < 0 || m.Cols < 0 || len(m.Data) != m.Rows*m.Cols {
		return fmt.Errorf("a %d × %d matrix holds %d values", m.Rows, m.Cols, len(m.Data))
	}
	return nil
}

// Sparse is a matrix in compressed sparse row form. Its zero value has no rows.
type Sparse struct {
	Cols    int
	Ends    []int64 // one a row: where it ends in Indices and Data
	Indices []int32 // columns, rising within a row
	Data    []float32
}

// NewSparse returns a matrix with no rows, and room for so many rows and values.
func NewSparse(rows, cols, values int) Sparse {
	return Sparse{cols, make([]int64, 0, rows), make([]int32, 0, values), make([]float32, 0, values)}
}

// Offset returns where row i starts in Indices and Data. i may be Rows().
func (m Sparse) Offset(i int) int64 {
	if i == 0 {
		return 0
	}
	return m.Ends[i-1]
}

// Slice returns the rows in [from, to), sharing the memory of their values.
func (m Sparse) Slice(from, to int) Sparse {
	start, end := m.Offset(from), m.Offset(to)
	part := Sparse{m.Cols, slices.Clone(m.Ends[from:to]), m.Indices[start:end:end], m.Data[start:end:end]}
	for i := range part.Ends {
		part.Ends[i] -= start
	}
	return part
}

// Rows returns the number of rows.
func (m Sparse) Rows() int { return len(m.Ends) }

// Row returns the columns and values of row i, sharing their memory.
func (m Sparse) Row(i int) (columns []int32, values []float32) {
	start := m.Offset(i)
	return m.Indices[start:m.Ends[i]], m.Data[start:m.Ends[i]]
}

// AppendRow adds a copy of one row.
func (m *Sparse) AppendRow(columns []int32, values []float32) {
	m.Indices, m.Data = append(m.Indices, columns...), append(m.Data, values...)
	m.EndRow()
}

// Add puts a value in the row being built.
func (m *Sparse) Add(column int32, value float32) {
	m.Indices, m.Data = append(m.Indices, column), append(m.Data, value)
}

// EndRow makes a row of the values added since the last.
func (m *Sparse) EndRow() { m.Ends = append(m.Ends, int64(len(m.Data))) }

// Append adds a copy of the rows of others, growing once for them all.
func (m *Sparse) Append(others ...Sparse) {
	rows, values := 0, 0
	for _, other := range others {
		rows += other.Rows()
		values += len(other.Data)
	}
	m.Ends, m.Indices, m.Data = slices.Grow(m.Ends, rows), slices.Grow(m.Indices, values), slices.Grow(m.Data, values)
	for _, other := range others {
		start := m.Offset(m.Rows())
		for _, end := range other.Ends {
			m.Ends = append(m.Ends, start+end)
		}
		m.Indices, m.Data = append(m.Indices, other.Indices...), append(m.Data, other.Data...)
	}
}

// Check returns an error unless the fields describe a matrix.
func (m Sparse) Check() error {
	ends := append([]int64{0}, m.Ends...)
	if len(m.Indices) != len(m.Data) || !slices.IsSorted(ends) || ends[m.Rows()] != int64(len(m.Data)) {
		return errors.New("the row offsets do not match the values")
	}
	for i := range m.Rows() {
		columns, _ := m.Row(i)
		last := int32(-1)
		for _, column := range columns {
			if column <= last || int(column) >= m.Cols {
				return fmt.Errorf("row %d has column %d out of order or outside the %d columns", i, column, m.Cols)
			}
			last = column
		}
	}
	return nil
}
