package wordeq

import (
	"context"
	"fmt"
	"math"

	"github.com/wordeq/wordeq/internal/simd"
	"github.com/wordeq/wordeq/vectors"
)

const (
	mostWitnesses = 3000
	// Rounding an embedding to 8 bits moves a squared error by a tenth of this.
	mostErrorChange = 0.02
)

// witnesses is [kinship] for learned atoms, which no word can reproduce. Instead, the model's own
// codes must fit their words as well as they did.
type witnesses struct {
	vectors.Source
	encoder *Encoder
	rows    map[string]int // in the model, of the words that have yet to come
}

func newWitnesses(source vectors.Source, e *Encoder) *witnesses {
	w, words := &witnesses{source, e, map[string]int{}}, e.options.Basis.Words
	for row := min(len(words), mostWitnesses) - 1; row >= 0 && !e.numbered; row-- {
		w.rows[words[row]] = row // a repeated name's first row stays
	}
	return w
}

func (w *witnesses) Next(ctx context.Context) (vectors.Chunk, error) {
	chunk, err := w.Source.Next(ctx)
	m, residual := w.encoder.options.Basis, make([]float32, w.encoder.padded.Stride)
	for i, word := range chunk.Words {
		row, known := w.rows[word]
		if delete(w.rows, word); !known || simd.Norm(chunk.Vectors.Row(i)) == 0 {
			continue
		}
		_, signal := w.encoder.space.Split(chunk.Vectors.Slice(i, i+1))
		for k, y := range signal.Data {
			residual[k] = y * m.Scale[row]
		}
		columns, weights := m.Codes.Row(row)
		simd.Subtract(residual, residual, w.encoder.padded, columns, weights)
		if now := simd.Dot(residual, residual) / float64(m.Scale[row]*m.Scale[row]); math.Abs(now-float64(m.Error[row])) > mostErrorChange {
			return chunk, fmt.Errorf("the basis is from another embedding, or a rotated or rescaled copy: its code for %q has a squared error of %.2f, not %.2f; %s",
				word, now, m.Error[row], trustAdvice)
		}
	}
	return chunk, err
}
