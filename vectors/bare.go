package vectors

import (
	"context"
	"errors"
	"fmt"
	"io"

	"github.com/wordeq/wordeq/internal/mem"
	"github.com/wordeq/wordeq/internal/npy"
	"github.com/wordeq/wordeq/internal/parallel"
)

// openArray reads the names, which may tell one tensor from the others, and then the header.
func (in *input) openArray(ctx context.Context) (format, error) {
	if err := in.readWords(ctx); err != nil {
		return format{}, err
	}
	a, err := newArray(in.File, in.tensorWish)
	if err == nil && in.output != nil {
		err = in.output.apply(a)
	}
	if err != nil {
		return format{}, err
	}
	return in.nameRows(a)
}

// nameRows matches a matrix with its names, if it has any, and cuts off its padding.
func (in *input) nameRows(a *Array) (format, error) {
	v := in.vocabulary
	if v == nil {
		return a.format(nil), nil
	}
	names, notices, ok := v.fit(a.rows)
	switch {
	case ok:
	case in.inFolder && in.options.Words == "" && in.options.Tensor != "": // the folder's tokens need not name a matrix that the user chose
		return a.format(nil), nil
	case v.padded && len(v.names) < a.rows:
		names, notices = v.names, nil
	default:
		return format{}, v.miscount(a.rows, a.info.Width)
	}
	fromOne := v.countsFromOne(a.rows)
	a.rows = len(names)
	a.notices = append(a.notices, notices...)
	f := a.format(names)
	if fromOne {
		f.ifPadded = fmt.Errorf("the ids of %s go from 1 to %d, and the first row is zero; if it is padding, as in Keras, "+
			"remove %.40q, which has no row, and otherwise number the names from 0", v.path, a.rows, names[a.rows-1])
	}
	return f, nil
}

// asMatrix copies the numbers of any file to a temporary one, and drops its words. Rows must be counted
// before they can be matched with names, and must all be there before they can be turned.
func (in *input) asMatrix(ctx context.Context, source format) (format, error) {
	if err := in.readWords(ctx); err != nil {
		return format{}, err
	}
	values, err := in.Scratch()
	if err != nil {
		return format{}, err
	}
	limit, rows := in.options.Limit, 0
	mayTurn := in.options.Transpose || in.options.Width > 0 && in.options.Width != source.Width
	err = parallel.Ordered(ctx, parallel.Workers(), source.next,
		func(_ context.Context, p piece) (parsed, error) { return p(), nil },
		func(p parsed) error {
			defer mem.Put(p.Vectors)
			rows += p.Vectors.Rows
			npy.FromLittleEndian(p.Vectors.Data) // which is its own inverse
			if _, err := values.Write(npy.Bytes(p.Vectors.Data)); err != nil {
				return err
			}
			if in.vocabulary == nil && limit > 0 && !mayTurn && rows >= limit || in.options.Transpose && rows > MaxWidth {
				return io.EOF
			}
			return p.err
		})
	if err != nil && !errors.Is(err, io.EOF) {
		return format{}, err
	}
	a := &Array{file: in.File, info: Info{Format: source.Format}, header: npy.Header{Type: npy.Float32}, valueSize: 4}
	if err = a.arrange(axesOf([]int{rows, source.Width}, nil), in.tensorWish); err == nil {
		a.values, err = values.Content()
	}
	if err != nil {
		return format{}, err
	}
	f, err := in.nameRows(a)
	f.remarks = append(f.remarks, source.remarks...)
	return f, err
}
