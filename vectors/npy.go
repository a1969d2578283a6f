package vectors

import (
	"errors"
	"fmt"
	"io"
	"os"

	"github.com/wordeq/wordeq/internal/npy"
	"github.com/wordeq/wordeq/matrix"
)

// Array streams the rows of a .npy matrix as float32. A one-dimensional array is one row.
type Array struct {
	file       *os.File
	header     npy.Header
	rows, cols int
	done       int
	byColumn   []float32 // all of a Fortran-order file, whose rows cannot be streamed
}

// OpenArray reads a file's header. The caller must Close it.
func OpenArray(path string) (*Array, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	a := &Array{file: file}
	if err := a.begin(); err != nil {
		_ = file.Close()
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	return a, nil
}

func (a *Array) begin() (err error) {
	if a.header, err = npy.ReadHeader(a.file); err != nil {
		return err
	}
	switch shape := a.header.Shape; len(shape) {
	case 1:
		a.rows, a.cols = 1, shape[0]
	case 2:
		a.rows, a.cols = shape[0], shape[1]
	default:
		return fmt.Errorf("the array has %d dimensions, not the 2 of a matrix", len(shape))
	}
	switch {
	case a.rows == 0 || a.cols == 0:
		return errors.New("the array is empty")
	case a.cols > MaxWidth:
		return fmt.Errorf("the array is %d × %d, and rows are limited to %d numbers; a vector must be a row", a.rows, a.cols, MaxWidth)
	case a.header.Fortran:
		a.byColumn, err = npy.ReadValues[float32](a.file, a.header, a.header.Len())
	}
	return err
}

// Shape returns the size of the whole matrix.
func (a *Array) Shape() (rows, cols int) { return a.rows, a.cols }

// Read returns up to n more rows, and io.EOF after the last.
func (a *Array) Read(n int) (matrix.Dense, error) {
	first := a.done
	if n = min(n, a.rows-first); n == 0 {
		return matrix.Dense{}, io.EOF
	}
	a.done += n
	if a.header.Fortran {
		m := matrix.NewDense(n, a.cols)
		for k := range a.cols {
			for i, x := range a.byColumn[k*a.rows+first:][:n] {
				m.Data[i*a.cols+k] = x
			}
		}
		return m, nil
	}
	values, err := npy.ReadValues[float32](a.file, a.header, n*a.cols)
	if err != nil {
		return matrix.Dense{}, fmt.Errorf("%s: reading %d × %d values: %w", a.file.Name(), a.rows, a.cols, err)
	}
	return matrix.Dense{Rows: n, Cols: a.cols, Data: values}, nil
}

// Close closes the file.
func (a *Array) Close() error { return a.file.Close() }

// ReadArray reads a whole .npy matrix.
func ReadArray(path string) (matrix.Dense, error) {
	a, err := OpenArray(path)
	if err != nil {
		return matrix.Dense{}, err
	}
	defer func() { _ = a.Close() }()
	return a.Read(a.rows)
}
