package simd

import (
	"math"
	"math/bits"
)

// Marks is a set of positions in a padded vector, a bit each.
type Marks []uint32

// NewMarks returns an empty set for a vector of n values.
func NewMarks(n int) Marks { return make(Marks, Pad(n)/Block) }

// Fill marks the first n positions and no others.
func (m Marks) Fill(n int) {
	whole := n / Block
	for i := range m[:whole] {
		m[i] = math.MaxUint32
	}
	clear(m[whole:])
	if n%Block != 0 {
		m[whole] = 1<<(n%Block) - 1
	}
}

// Add marks position i.
func (m Marks) Add(i int32) { m[uint32(i)/Block] |= 1 << (uint32(i) % Block) }

// Has reports whether position i is marked.
func (m Marks) Has(i int32) bool { return m[uint32(i)/Block]>>(uint32(i)%Block)&1 != 0 }

// Remove unmarks position i.
func (m Marks) Remove(i int32) { m[uint32(i)/Block] &^= 1 << (uint32(i) % Block) }

// A scan takes a group of so many words of Marks at a time.
const groupWords = 64

// Hits is the positions that a scan found.
type Hits struct {
	marks Marks
	// A bit for each word of marks that is not empty. Most are, and a branch on each would often be mispredicted.
	occupied []uint64
}

// NewHits returns room for the hits in a vector of n values.
func NewHits(n int) Hits {
	marks := NewMarks(n)
	return Hits{marks, make([]uint64, (len(marks)+groupWords-1)/groupWords)}
}

// Scan finds the positions in among at which v is under low or over high, and counts them.
func (h *Hits) Scan(among Marks, v []int16, low, high int16) (count int) {
	for g := range h.occupied {
		from, to := g*groupWords, min((g+1)*groupWords, len(h.marks))
		found, occupied := active.outside(h.marks[from:to], among[from:to], v[from*Block:to*Block], low, high)
		count += found
		h.occupied[g] = occupied >> (groupWords - (to - from))
	}
	return count
}

// All yields the positions, in order.
func (h *Hits) All(yield func(int32) bool) {
	for g, occupied := range h.occupied {
		for ; occupied != 0; occupied &= occupied - 1 {
			i := g*groupWords + bits.TrailingZeros64(occupied)
			for word := h.marks[i]; word != 0; word &= word - 1 {
				if !yield(int32(i*Block + bits.TrailingZeros32(word))) {
					return
				}
			}
		}
	}
}

// Append adds the positions to dst.
func (h *Hits) Append(dst []int32) []int32 {
	for i := range h.All {
		dst = append(dst, i)
	}
	return dst
}
