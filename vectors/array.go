package vectors

import (
	"bytes"
	"cmp"
	"context"
	"fmt"
	"io"
	"strconv"

	"github.com/wordeq/wordeq/internal/mem"
	"github.com/wordeq/wordeq/internal/npy"
	"github.com/wordeq/wordeq/internal/parallel"
	"github.com/wordeq/wordeq/internal/unpack"
	"github.com/wordeq/wordeq/matrix"
)

// Array streams the rows of a .npy, or of a matrix in a checkpoint, as float32, with no names and no
// test of their values. A one-dimensional array is one row.
type Array struct {
	file       *unpack.File
	info       Info
	header     npy.Header
	valueSize  int
	rows, done int
	values     *io.SectionReader // nil if they can only be read in order
	notices    []string

	rowStep, colStep int        // in values
	layers           axis       // a row is the sum of so many
	norm             LastNorm   // applied to each row that is read
	tokens           *tokenRows // nil unless the matrix is model2vec's
	gain             []float32
}

func isArray(head []byte) bool {
	return bytes.HasPrefix(head, []byte(npy.Magic)) || isCheckpoint(head)
}

// OpenArray reads a file's header. The caller must Close it.
func OpenArray(ctx context.Context, path string) (*Array, error) { return NewArray(ctx, path, nil) }

// NewArray is like OpenArray, but takes content as [Options.Content] does.
func NewArray(ctx context.Context, path string, content io.Reader) (*Array, error) {
	file, err := openInput(ctx, path, Options{Content: content})
	if err != nil {
		return nil, err
	}
	var f format
	if head := file.Head(); isArray(head) {
		f, err = file.openArray(ctx)
	} else {
		err = cmp.Or(foreignFormat(head), ErrNotArray)
	}
	if err != nil {
		_ = file.Close()
		return nil, file.Named(err)
	}
	return f.array, nil
}

func newArray(file *unpack.File, wish tensorWish) (a *Array, err error) {
	a = &Array{file: file, info: Info{Format: "NumPy"}}
	var axes []axis
	if isCheckpoint(file.Head()) {
		axes, err = a.seekTensor(wish)
	} else if a.header, err = npy.ReadHeader(file); err == nil {
		axes, a.info.Tensor = npyAxes(a.header), wish.member
	}
	if err != nil {
		return nil, err
	}
	a.info.Type, a.valueSize, err = a.header.Element()
	if err != nil {
		return nil, err
	}
	if err := a.arrange(axes, wish); err != nil {
		return nil, err
	}
	if err = a.findValues(); err == nil && a.tokens != nil {
		a.rows, err = a.tokens.count(a.rows)
	}
	return a, err
}

// findValues prepares to read anywhere in the file, if it allows that or the rows are not in order.
func (a *Array) findValues() (err error) {
	size := a.offset(int(extent(axis{a.rows, a.rowStep}, axis{a.info.Width, a.colStep}, a.layers)))
	switch {
	case a.values != nil:
	case a.adjacent() && a.layers.size == 1: // the file holds the rows one after another
		if rest := a.file.Rest(); rest != nil && rest.Size() >= size {
			a.values = rest
		}
		return nil
	default:
		a.values, err = a.file.Section(size)
	}
	if err == nil && a.values.Size() < size {
		err = fmt.Errorf("%w: found %d values, expected %d", npy.ErrCutOff, a.values.Size()/a.offset(1), size/a.offset(1))
	}
	return err
}

func (a *Array) offset(values int) int64 { return int64(values) * int64(a.valueSize) }

// Notices says which matrix was taken and how, and which rows of a model's table are padding or have no token.
func (a *Array) Notices() []string { return a.notices }

// Shape returns the size of the whole matrix.
func (a *Array) Shape() (rows, cols int) { return a.rows, a.info.Width }

// Read returns up to n more rows, and io.EOF after the last.
func (a *Array) Read(n int) (m matrix.Dense, err error) {
	first, n := a.advance(n)
	if n == 0 {
		return m, io.EOF
	}
	if a.values == nil {
		m, err = a.readInOrder(first, n)
	} else {
		m = matrix.NewDense(n, a.info.Width)
		mem.PreferHugePages(m.Data)
		err = cmp.Or(parallel.Map(n, ChunkRows(m.Cols), func(from, to int) error { return a.readAt(m.Slice(from, to), first+from) })...)
	}
	if err != nil {
		return matrix.Dense{}, a.file.Named(err)
	}
	return m, nil
}

// Claim is like Read, but where the file can be read anywhere, m has only its shape, and fill puts its
// values in dst. The fills of several calls may run at once. Otherwise fill is nil.
func (a *Array) Claim(n int) (m matrix.Dense, fill func(dst matrix.Dense) error, err error) {
	if a.values == nil || a.done == a.rows {
		m, err = a.Read(n)
		return m, nil, err
	}
	first, rows := a.advance(n)
	return matrix.Dense{Rows: rows, Cols: a.info.Width}, func(dst matrix.Dense) error { return a.file.Named(a.readAt(dst, first)) }, nil
}

// advance claims up to n more rows.
func (a *Array) advance(n int) (first, count int) {
	first, count = a.done, min(n, a.rows-a.done)
	a.done += count
	return first, count
}

// readInOrder returns the whole rows that it got, even with an error.
func (a *Array) readInOrder(first, n int) (matrix.Dense, error) {
	width := a.info.Width
	values, err := npy.ReadValues[float32](a.file, a.header, n*width)
	n = len(values) / width
	if err != nil {
		err = fmt.Errorf("%w: found %d rows, expected %d", err, first+n, a.rows)
	} else if first+n == a.rows {
		err = a.file.Verify()
	}
	m := matrix.Dense{Rows: n, Cols: width, Data: values[:n*width]}
	a.foldNorm(m)
	return m, err
}

// format gives the rows their names, or their numbers if names is nil.
func (a *Array) format(names []string) format {
	next := func() (piece, error) {
		first, n := a.advance(ChunkRows(a.info.Width))
		if n == 0 {
			return nil, io.EOF
		}
		var m matrix.Dense
		var err error
		if a.values == nil {
			m, err = a.readInOrder(first, n)
		}
		return func() parsed {
			if a.values != nil {
				m = mem.Get(n, a.info.Width)
				if err := a.readAt(m, first); err != nil {
					return parsed{err: err}
				}
			}
			p := finite(Chunk{rowNames(names, first, m.Rows), m, float64(first+m.Rows) / float64(a.rows)}, "row", first)
			p.err = cmp.Or(p.err, err)
			return p
		}, nil
	}
	return format{Info: a.info, unit: "row", promised: a.rows, remarks: a.notices, norm: a.norm, bare: true, numbered: names == nil, exact: true, next: next, array: a}
}

func rowNames(names []string, first, n int) []string {
	if names != nil {
		return names[first : first+n : first+n]
	}
	numbers := make([]string, n)
	for i := range numbers {
		numbers[i] = strconv.Itoa(first + i)
	}
	return numbers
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
