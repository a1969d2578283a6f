package vectors

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"

	"github.com/wordeq/wordeq/internal/npy"
	"github.com/wordeq/wordeq/internal/unpack"
	"github.com/wordeq/wordeq/matrix"
)

// Array streams the rows of a .npy or .safetensors matrix as float32, with no names and no
// test of their values. A one-dimensional .npy is one row.
type Array struct {
	file       *unpack.File
	info       Info
	header     npy.Header
	valueSize  int
	rows, done int
	byColumn   *io.SectionReader // the values of a Fortran-order file
}

func isArray(head []byte) bool {
	return bytes.HasPrefix(head, []byte(npy.Magic)) || unpack.IsSafetensors(head)
}

// OpenArray reads a file's header. The caller must Close it.
func OpenArray(ctx context.Context, path string) (*Array, error) {
	file, err := openInput(ctx, path, Options{})
	if err != nil {
		return nil, err
	}
	var a *Array
	if head := file.Head(); isArray(head) {
		a, _, _, err = file.openArray(ctx)
	} else {
		err = cmp.Or(foreignFormat(head), ErrNotArray)
	}
	if err != nil {
		_ = file.Close()
		return nil, fmt.Errorf("%s: %w", file.Name, err)
	}
	return a, nil
}

func newArray(file *unpack.File, wish tensorWish) (a *Array, err error) {
	a = &Array{file: file, info: Info{Format: "NumPy"}}
	if unpack.IsSafetensors(file.Head()) {
		a.info.Format = "safetensors"
		a.info.Tensor, a.header, err = seekTensor(file, wish)
	} else {
		a.header, err = npy.ReadHeader(file)
	}
	if err != nil {
		return nil, err
	}
	if a.info.Type, a.valueSize, err = a.header.Element(); err != nil {
		return nil, err
	}
	switch shape := a.header.Shape; len(shape) {
	case 1:
		a.rows, a.info.Width, a.header.Fortran = 1, shape[0], false
	case 2:
		a.rows, a.info.Width = shape[0], shape[1]
	default:
		return nil, fmt.Errorf("the array has %d dimensions, not the 2 of a matrix", len(shape))
	}
	if err := checkShape(a.Shape()); err != nil || !a.header.Fortran {
		return a, err
	}
	if a.byColumn, err = file.Section(a.offset(a.header.Len())); err == nil && a.byColumn.Size() < a.offset(a.header.Len()) {
		err = fmt.Errorf("%w: found %d columns, expected %d", npy.ErrCutOff, a.byColumn.Size()/a.offset(a.rows), a.info.Width)
	}
	return a, err
}

func (a *Array) offset(values int) int64 { return int64(values) * int64(a.valueSize) }

// Shape returns the size of the whole matrix.
func (a *Array) Shape() (rows, cols int) { return a.rows, a.info.Width }

// Read returns up to n more rows, and io.EOF after the last.
func (a *Array) Read(n int) (matrix.Dense, error) {
	m, err := a.read(n)
	if err != nil && !errors.Is(err, io.EOF) {
		return matrix.Dense{}, fmt.Errorf("%s: %w", a.file.Name, err)
	}
	return m, err
}

// read returns the whole rows that it got, even with an error.
func (a *Array) read(n int) (matrix.Dense, error) {
	first, width := a.done, a.info.Width
	if n = min(n, a.rows-first); n == 0 {
		return matrix.Dense{}, io.EOF
	}
	a.done += n
	if a.header.Fortran {
		return a.gather(first, n)
	}
	values, err := npy.ReadValues[float32](a.file, a.header, n*width)
	if n = len(values) / width; err != nil {
		err = fmt.Errorf("%w: found %d rows, expected %d", err, first+n, a.rows)
	} else if a.done == a.rows {
		err = a.file.Verify()
	}
	return matrix.Dense{Rows: n, Cols: width, Data: values[:n*width]}, err
}

// gather takes n rows from each column of a Fortran-order file.
func (a *Array) gather(first, n int) (matrix.Dense, error) {
	m := matrix.NewDense(n, a.info.Width)
	for k := range m.Cols {
		column, err := npy.ReadValues[float32](io.NewSectionReader(a.byColumn, a.offset(k*a.header.Shape[0]+first), a.offset(n)), a.header, n)
		if err != nil {
			return matrix.Dense{}, err
		}
		for i, x := range column {
			m.Data[i*m.Cols+k] = x
		}
	}
	return m, nil
}

// Close closes the file.
func (a *Array) Close() error { return a.file.Close() }

// ReadArray reads a whole matrix.
func ReadArray(ctx context.Context, path string) (matrix.Dense, error) {
	a, err := OpenArray(ctx, path)
	if err != nil {
		return matrix.Dense{}, err
	}
	defer func() { _ = a.Close() }()
	return a.Read(a.rows)
}
