package vectors

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"slices"
	"strconv"

	"github.com/wordeq/wordeq/internal/textfile"
	"github.com/wordeq/wordeq/internal/unpack"
)

// openBare gives the rows of a matrix their names.
func openBare(ctx context.Context, file *unpack.File, o Options) (f format, err error) {
	var names []string
	wish := tensorWish{name: o.Tensor, advice: "choose one with --tensor NAME"}
	if o.Words != "" {
		if names, err = textfile.Read(ctx, o.Words, parseNames); err != nil {
			return f, fmt.Errorf("--words: %w", err)
		}
		wish.fits = func(rows int) bool { return len(fitNames(names, rows)) == rows }
		wish.advice = fmt.Sprintf("no single one has the %d rows of --words, so %s", len(names), wish.advice)
	}
	a, err := newArray(file, wish)
	if err != nil {
		return f, err
	}
	if o.Words != "" {
		// A language model may pad its table with rows that no token has.
		if o.Limit == len(names) {
			a.rows = min(a.rows, o.Limit)
		}
		if names = fitNames(names, a.rows); len(names) != a.rows {
			return f, miscount(names, a, o.Words)
		}
	}
	return format{Info: a.info, unit: "row", promised: a.rows, bare: true, exact: true, next: func() (piece, error) {
		first := a.done
		m, err := a.read(ChunkRows(a.info.Width))
		if errors.Is(err, io.EOF) {
			return nil, err
		}
		return func() parsed {
			chunk := Chunk{make([]string, m.Rows), m, float64(first+m.Rows) / float64(a.rows)}
			for i := range chunk.Words {
				if chunk.Words[i] = strconv.Itoa(first + i); o.Words != "" {
					chunk.Words[i] = names[first+i]
				}
			}
			p := finite(chunk, "row", first)
			p.err = cmp.Or(p.err, err)
			return p
		}, nil
	}}, nil
}

// fitNames drops blank lines, unless the rows need them as names.
func fitNames(names []string, rows int) []string {
	if len(names) == rows || !slices.Contains(names, "") {
		return names
	}
	return slices.DeleteFunc(slices.Clone(names), func(name string) bool { return name == "" })
}

func miscount(names []string, a *Array, path string) error {
	text := fmt.Sprintf("the matrix has %d rows, but %s has %d names", a.rows, path, len(names))
	switch extra := len(names) - a.rows; {
	case len(names) == a.info.Width:
		text += ", as many as the columns; a vector must be a row"
	case extra > 0 && extra <= 3:
		text += fmt.Sprintf("; if %.40q is a heading, remove it", names[0])
	case extra < 0:
		text += fmt.Sprintf("; if the last rows are padding, add --limit %d", len(names))
	}
	return errors.New(text)
}
