// Package mem makes large buffers cheap. It reuses the buffers that vectors pass through. Allocating and clearing new ones costs
// more than all else that happens to a vector on its way to a fast solver.
package mem

import (
	"math/bits"
	"sync"

	"github.com/wordeq/wordeq/matrix"
)

// bySize[k] holds buffers of 2ᵏ values.
var bySize [bits.UintSize]sync.Pool

// Get returns a matrix that holds any values.
func Get(rows, cols int) matrix.Dense {
	k := bits.Len(uint(max(rows*cols, 1) - 1))
	buffer, _ := bySize[k].Get().(*[]float32)
	if buffer == nil {
		buffer = new(make([]float32, 1<<k))
	}
	return matrix.Dense{Rows: rows, Cols: cols, Data: (*buffer)[:rows*cols]}
}

// Put takes back a matrix from Get, which nobody may use any more.
func Put(m matrix.Dense) {
	if size := uint(cap(m.Data)); bits.OnesCount(size) == 1 {
		bySize[bits.TrailingZeros(size)].Put(&m.Data)
	}
}

// Cut returns the first rows of a matrix, in a form that Put still takes whole.
func Cut(m matrix.Dense, rows int) matrix.Dense {
	return matrix.Dense{Rows: rows, Cols: m.Cols, Data: m.Data[:rows*m.Cols]}
}
