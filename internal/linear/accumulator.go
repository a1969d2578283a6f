package linear

import (
	"math/bits"

	"github.com/wordeq/wordeq/matrix"
)

// Accumulator adds up a sparse vector. A bit for each column gives the nonzeros in order, with no
// sort, and a bit for each 64 of those bits passes over the empty stretches of a large vocabulary.
type Accumulator struct {
	values       []float32
	used, blocks []uint64
}

// NewAccumulator returns a vector of zeros.
func NewAccumulator(width int) *Accumulator {
	return &Accumulator{make([]float32, width), make([]uint64, width>>6+1), make([]uint64, width>>12+1)}
}

// Add adds to one column.
func (a *Accumulator) Add(column int32, value float32) {
	a.values[column] += value
	a.used[column>>6] |= 1 << (column & 63)
	a.blocks[column>>12] |= 1 << (column >> 6 & 63)
}

// AddScaled adds a multiple of a sparse vector.
func (a *Accumulator) AddScaled(scale float32, columns []int32, values []float32) {
	local := *a // so that its slices stay in registers
	for k, value := range values[:len(columns)] {
		local.Add(columns[k], scale*value)
	}
}

// EndRow moves the sum to a new row of dst, and leaves zeros.
func (a *Accumulator) EndRow(dst *matrix.Sparse) {
	for i, blocks := range a.blocks {
		for ; blocks != 0; blocks &= blocks - 1 {
			block := i<<6 | bits.TrailingZeros64(blocks)
			for used := a.used[block]; used != 0; used &= used - 1 {
				column := block<<6 | bits.TrailingZeros64(used)
				if value := a.values[column]; value != 0 {
					dst.Add(int32(column), value)
					a.values[column] = 0
				}
			}
			a.used[block] = 0
		}
	}
	clear(a.blocks)
	dst.EndRow()
}
