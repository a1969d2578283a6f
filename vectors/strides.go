package vectors

import (
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/wordeq/wordeq/internal/linear"
	"github.com/wordeq/wordeq/internal/npy"
	"github.com/wordeq/wordeq/matrix"
)

// axis is a dimension of a stored array, with the number of values from one index to the next.
type axis struct{ size, step int }

// axesOf takes nil steps for a row-major array.
func axesOf(shape, steps []int) []axis {
	axes, step := make([]axis, len(shape)), 1
	for k, size := range slices.Backward(shape) {
		if steps != nil {
			step = steps[k]
		}
		axes[k] = axis{size, step}
		step *= size
	}
	return axes
}

func npyAxes(h npy.Header) []axis {
	if !h.Fortran {
		return axesOf(h.Shape, nil)
	}
	shape := slices.Clone(h.Shape)
	slices.Reverse(shape)
	axes := axesOf(shape, nil)
	slices.Reverse(axes)
	return axes
}

// extent returns how many values an array spans, as a float, which a false header cannot overflow.
func extent(axes ...axis) float64 {
	span := 1.0
	for _, x := range axes {
		span += float64(x.size-1) * float64(x.step)
	}
	return span
}

// arrange decides which axis of an array is its rows, and says so where the user did not.
func (a *Array) arrange(axes []axis, wish tensorWish) error {
	name, want := a.info.Tensor, wish.options.Width
	features := isFeatures(name)
	guessed := features && wish.options.Tensor == ""
	var notes []string
	if guessed {
		notes = append(notes, fmt.Sprintf("took %.80s, the autoencoder's decoder", name))
	}
	a.layers = axis{1, 0}
	switch {
	case len(axes) == 1:
		axes = []axis{{1, 1}, axes[0]}
	case len(axes) == 3 && features: // a cross-layer transcoder, whose feature writes to each later layer
		if axes[0].size > axes[1].size {
			axes[0], axes[1] = axes[1], axes[0]
		}
		a.layers, axes = axes[0], axes[1:]
		notes = append(notes, fmt.Sprintf("a feature is the sum of its %d layers", a.layers.size))
	case len(axes) != 2:
		return fmt.Errorf("the array has %d dimensions, not the 2 of a matrix", len(axes))
	}
	rows, cols := axes[0], axes[1]
	namesFit := wish.options.Words != "" && wish.vocabulary.fits(rows.size) // then the count of rows is a coincidence
	turn := rows.size == want && cols.size != want && !namesFit
	if guessed && (want == 0 || rows.size == cols.size) {
		// Features outnumber dimensions. If they are as many, a linear layer has them in its columns.
		turn = cols.size > rows.size || cols.size == rows.size && strings.HasSuffix(name, ".weight")
	}
	if wish.options.Transpose && rows.size > MaxWidth {
		return ErrLongColumns
	}
	if turn && !wish.options.Transpose {
		notes = append(notes, fmt.Sprintf("the matrix is %d × %d, so its columns are the vectors", rows.size, cols.size))
	}
	if a.info.Turned = turn || wish.options.Transpose; a.info.Turned {
		rows, cols = cols, rows
	}
	if notes != nil {
		a.notices = append(a.notices, strings.Join(notes, "; "))
	}
	// The step of an axis of one index means nothing.
	if cols.size == 1 {
		cols.step = 1
	}
	if rows.size == 1 {
		rows.step = 1
	}
	if rows.step != 1 && cols.step != 1 {
		return errors.New("the tensor is a view that skips both rows and columns; save its .contiguous()")
	}
	a.rows, a.rowStep, a.info.Width, a.colStep = rows.size, rows.step, cols.size, cols.step
	return checkShape(a.Shape())
}

// adjacent reports whether each row of a layer starts where the one before it ends.
func (a *Array) adjacent() bool { return a.colStep == 1 && (a.rowStep == a.info.Width || a.rows == 1) }

// readAt fills m with the rows from first on. It is safe for concurrent use.
func (a *Array) readAt(m matrix.Dense, first int) error {
	if a.tokens != nil {
		return a.tokens.read(a, m, first)
	}
	err := a.readLayer(m, first*a.rowStep)
	var addend matrix.Dense
	if a.layers.size > 1 {
		addend = matrix.NewDense(m.Rows, m.Cols)
	}
	for layer := 1; layer < a.layers.size && err == nil; layer++ {
		err = a.readLayer(addend, first*a.rowStep+layer*a.layers.step)
		linear.AddDense(m.Data, 1, addend.Data)
	}
	a.foldNorm(m)
	return err
}

// readLayer fills m with the rows whose first value is at start.
func (a *Array) readLayer(m matrix.Dense, start int) (err error) {
	fill := func(dst []float32, from int) {
		if err == nil {
			_, err = npy.Fill(dst, io.NewSectionReader(a.values, a.offset(start+from), a.offset(len(dst))), a.header)
		}
	}
	switch {
	case a.adjacent():
		fill(m.Data, 0)
	case a.colStep == 1:
		for i := range m.Rows {
			fill(m.Row(i), i*a.rowStep)
		}
	default:
		column := make([]float32, m.Rows)
		for k := range m.Cols {
			fill(column, k*a.colStep)
			for i, x := range column {
				m.Data[i*m.Cols+k] = x
			}
		}
	}
	return err
}
