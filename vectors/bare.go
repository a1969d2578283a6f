package vectors

import (
	"cmp"
	"context"
	"errors"
	"io"
	"strconv"
)

// openBare gives the rows of a matrix their names.
func openBare(ctx context.Context, in *input) (f format, err error) {
	a, names, notices, err := in.openArray(ctx)
	if err != nil {
		return f, err
	}
	return format{Info: a.info, unit: "row", promised: a.rows, bare: true, numbered: names == nil, remarks: notices, exact: true, next: func() (piece, error) {
		first := a.done
		m, err := a.read(ChunkRows(a.info.Width))
		if errors.Is(err, io.EOF) {
			return nil, err
		}
		return func() parsed {
			chunk := Chunk{make([]string, m.Rows), m, float64(first+m.Rows) / float64(a.rows)}
			for i := range chunk.Words {
				if chunk.Words[i] = strconv.Itoa(first + i); names != nil {
					chunk.Words[i] = names[first+i]
				}
			}
			p := finite(chunk, "row", first)
			p.err = cmp.Or(p.err, err)
			return p
		}, nil
	}}, nil
}
