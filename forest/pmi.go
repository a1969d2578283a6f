package forest

import (
	"math"

	"gonum.org/v1/gonum/floats"

	"github.com/wordeq/wordeq/internal/linear"
	"github.com/wordeq/wordeq/matrix"
)

// defaultSmoothing keeps rare contexts from having the highest PMI with everything. The paper's is 1.
const defaultSmoothing = 0.75

// pmi returns max(ln P(c|w)/P(c), 0) for each word w, a row, and context c, a column.
// P(c) is in proportion to the context's count raised to the power smoothing.
func pmi(pairs matrix.Sparse, smoothing float64) matrix.Sparse {
	totals, rarities := make([]float64, pairs.Rows()), make([]float64, pairs.Rows())
	for w := range totals {
		_, counts := pairs.Row(w)
		for _, count := range counts {
			totals[w] += float64(count)
		}
		rarities[w] = math.Pow(totals[w], smoothing) // pairs is symmetric
	}
	sum := floats.Sum(rarities)
	for c, weight := range rarities {
		rarities[c] = sum / weight
	}
	return linear.Bands(pairs.Rows(), pairs.Cols, func(from, to int) matrix.Sparse {
		band := matrix.NewSparse(to-from, pairs.Cols, int(pairs.Offset(to)-pairs.Offset(from)))
		for w := from; w < to; w++ {
			contexts, counts := pairs.Row(w)
			for k, c := range contexts {
				if ratio := float64(counts[k]) * rarities[c] / totals[w]; ratio > 1 {
					band.Add(c, float32(math.Log(ratio)))
				}
			}
			band.EndRow()
		}
		return band
	})
}
