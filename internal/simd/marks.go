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

// Outside sets m to the positions in among at which v is under low or over high, and counts them.
func (m Marks) Outside(among Marks, v []int16, low, high int16) int {
	return active.outside(m, among[:len(m)], v[:len(m)*Block], low, high)
}

// Append adds the marked positions to dst, in order.
func (m Marks) Append(dst []int32) []int32 {
	// Most words are empty, and a branch on each would often be mispredicted.
	for first := 0; first < len(m); first += 64 {
		words := m[first:min(first+64, len(m))]
		var occupied uint64
		for _, word := range words {
			occupied = occupied>>1 | -uint64(word)&(1<<63)
		}
		for occupied >>= 64 - len(words); occupied != 0; occupied &= occupied - 1 {
			i := bits.TrailingZeros64(occupied)
			for word := words[i]; word != 0; word &= word - 1 {
				dst = append(dst, int32((first+i)*Block+bits.TrailingZeros32(word)))
			}
		}
	}
	return dst
}
