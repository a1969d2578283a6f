package linear

import (
	"math/bits"

	"github.com/wordeq/wordeq/matrix"
)

// Accumulator adds up a sparse vector. A bit for each column gives the nonzeros in order, with no
// sort, and a bit for each 64 of those bits passes over the empty stretches of a large vocabulary.
type Accumulator[T float32 | float64] struct {
	values       []T
	used, blocks []uint64
}

// NewAccumulator returns a vector of zeros.
func NewAccumulator[T float32 | float64](width int) *Accumulator[T] {
	return &Accumulator[T]{make([]T, width), make([]uint64, width>>6+1), make([]uint64, width>>12+1)}
}

// Add adds to one column.
func (a *Accumulator[T]) Add(column int32, value T) {
	a.values[column] += value
	a.used[column>>6] |= 1 << (column & 63)
	a.blocks[column>>12] |= 1 << (column >> 6 & 63)
}

// AddScaled adds a multiple of a sparse vector.
func (a *Accumulator[T]) AddScaled(scale T, columns []int32, values []float32) {
	for k, column := range columns {
		a.Add(column, scale*T(values[k]))
	}
}

// EndRow moves the sum to a new row of dst, and leaves zeros.
func (a *Accumulator[T]) EndRow(dst *matrix.Sparse) {
	for i, blocks := range a.blocks {
		for ; blocks != 0; blocks &= blocks - 1 {
			block := i<<6 | bits.TrailingZeros64(blocks)
			for used := a.used[block]; used != 0; used &= used - 1 {
				column := block<<6 | bits.TrailingZeros64(used)
				if value := a.values[column]; value != 0 {
					dst.Add(int32(column), float32(value))
					a.values[column] = 0
				}
			}
			a.used[block] = 0
		}
	}
	clear(a.blocks)
	dst.EndRow()
}
