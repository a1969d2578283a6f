package explain

import (
	"context"
	"fmt"
	"strconv"

	"github.com/wordeq/wordeq/internal/stream"
	"github.com/wordeq/wordeq/matrix"
	"github.com/wordeq/wordeq/vectors"
)

// ErrLongColumns is the error of [Transpose] for a matrix with too many rows.
var ErrLongColumns = fmt.Errorf("a column has over %d numbers, which is the limit for a vector", vectors.MaxWidth)

// Transpose reads a whole matrix into memory, and returns its columns as vectors, named by their
// numbers. A limit above 0 keeps only so many.
func Transpose(ctx context.Context, source vectors.Source, limit int) (vectors.Source, error) {
	queue := stream.New(source)
	if err := queue.Fill(ctx, vectors.MaxWidth+1, nil); err != nil {
		return nil, err
	}
	_, rows := queue.Peek()
	if len(rows) > vectors.MaxWidth {
		return nil, ErrLongColumns
	}
	var names []string
	for j := 0; j < source.Width() && (j < limit || limit <= 0); j++ {
		names = append(names, strconv.Itoa(j))
	}
	return stream.Generate(names, len(rows), func(dst matrix.Dense, first int) error {
		for i, row := range rows {
			for j, x := range row[first:][:dst.Rows] {
				dst.Row(j)[i] = x
			}
		}
		return nil
	}), nil
}
