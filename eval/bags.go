package eval

import (
	"context"
	"fmt"
	"slices"

	"github.com/wordeq/wordeq/internal/parallel"
	"github.com/wordeq/wordeq/matrix"
)

const chunkTexts = 256

// bags has a row for each text, with the weight of each word of the space in it.
type bags struct {
	matrix.Sparse
	covered        int // texts with a known word
	known, unknown int // tokens
}

// bag weighs a word by its share of the text's known words or, if sum is set, by its count.
func (s *Space) bag(ctx context.Context, name string, texts []string, sum bool) (all bags, err error) {
	parts := make([]bags, (len(texts)+chunkTexts-1)/chunkTexts)
	parallel.Chunks(len(texts), chunkTexts, func(from, to int) {
		part := &parts[from/chunkTexts]
		var rows []int32
		for i := from; i < to && ctx.Err() == nil; i++ {
			var unknown int
			rows, unknown = s.tokens(rows[:0], texts[i])
			part.known, part.unknown, part.covered = part.known+len(rows), part.unknown+unknown, part.covered+min(len(rows), 1)
			weight := float32(1)
			if !sum {
				weight /= float32(max(len(rows), 1))
			}
			slices.Sort(rows)
			for k, row := range rows {
				if k == 0 || row != rows[k-1] {
					part.Add(row, 0)
				}
				part.Data[len(part.Data)-1] += weight
			}
			part.EndRow()
		}
	})
	values := 0
	for _, part := range parts {
		values += len(part.Data)
	}
	all.Sparse = matrix.NewSparse(len(texts), len(s.words), values)
	for _, part := range parts {
		all.Append(part.Sparse)
		all.known, all.unknown, all.covered = all.known+part.known, all.unknown+part.unknown, all.covered+part.covered
	}
	err = ctx.Err()
	if err == nil && all.covered == 0 {
		err = fmt.Errorf("%s: none of its words is among the %d of the space", name, len(s.words))
	}
	return all, err
}

// pool adds the vector of a text to dst.
func (s *Space) pool(dst []float32, b matrix.Sparse, text int) {
	words, weights := b.Row(text)
	for k, word := range words {
		columns, values := s.row(int(word))
		addScaled(dst, weights[k], columns, values)
	}
}
