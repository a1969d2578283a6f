package simd

import (
	"math"
	"slices"

	"github.com/wordeq/wordeq/internal/parallel"
)

const (
	// Lanes is the float32 count of the widest register.
	Lanes = 16
	// Block is its int16 count. Vectors are padded with zeros to a multiple of it.
	Block = 32
)

// Pad rounds n up to a multiple of Block.
func Pad(n int) int { return RoundUp(n, Block) }

// RoundUp rounds n up to a multiple of unit.
func RoundUp(n, unit int) int { return (n + unit - 1) / unit * unit }

// Element is a type that the kernels multiply.
type Element interface{ float32 | int16 | uint32 }

// Rows is a row-major matrix. Its rows are padded for the kernels, unless it is a [View].
type Rows[T Element] struct {
	Count, Width, Stride int
	Data                 []T
}

// NewRows returns a matrix of zeros.
func NewRows[T Element](count, width int) Rows[T] {
	return Rows[T]{count, width, Pad(width), make([]T, count*Pad(width))}
}

// View shares a row-major matrix as it is. It suits all that take Rows[float32].
func View(data []float32, width int) Rows[float32] {
	return Rows[float32]{len(data) / width, width, width, data}
}

// PadRows copies a row-major matrix.
func PadRows(data []float32, width int) Rows[float32] {
	rows := NewRows[float32](len(data)/width, width)
	for i := range rows.Count {
		copy(rows.Row(i), data[i*width:][:width])
	}
	return rows
}

// Row returns row i with its padding.
func (r *Rows[T]) Row(i int) []T { return r.Data[i*r.Stride:][:r.Stride:r.Stride] }

// Sequence returns 0, 1, …, n−1: the index that names the first n rows.
func Sequence(n int) []int32 {
	index := make([]int32, n)
	for i := range index {
		index[i] = int32(i)
	}
	return index
}

// Dots sets dst[i] to the dot product of row index[i] with v, which is padded as the rows are.
func Dots(dst, v []float32, rows Rows[float32], index []int32) {
	for i := 0; i < len(index); i += 4 {
		end := min(i+4, len(index))
		for _, j := range index[end:min(end+4, len(index))] {
			Prefetch(rows.Row(int(j)))
		}
		active.dots(dst[i:end], v[:rows.Stride], rows.Data, index[i:end])
	}
}

// Prefetch starts to load a row into the cache. The processor cannot foresee a row that an index
// picks, though it does foresee the rest of a long one.
func Prefetch(row []float32) {
	const mostValues = 512
	active.prefetch(row[:min(len(row), mostValues)])
}

// WideDots is like Dots, but in float64. v is padded with zeros even for a View.
func WideDots(dst, v []float64, rows Rows[float32], index []int32) {
	active.wideDots(dst[:len(index)], v[:Pad(rows.Stride)], rows.Data, rows.Stride, index)
}

// Widen returns a padded copy of v in float64, in the memory of dst if that has room.
func Widen(dst []float64, v []float32) []float64 {
	dst = slices.Grow(dst[:0], Pad(len(v)))[:Pad(len(v))]
	clear(dst[len(v):])
	active.widen(dst, v)
	return dst
}

// Subtract sets dst to from − Σ weights[i]·(row index[i]), on the first len(dst)
// columns. dst may be from.
func Subtract(dst, from []float32, rows Rows[float32], index []int32, weights []float32) {
	active.subtract(dst, from[:len(dst)], rows.Data, rows.Stride, index, weights[:len(index)])
}

// Dot returns the dot product of two vectors, summed in float64 so that it cannot overflow.
func Dot(a, b []float32) float64 {
	return active.wideDot(a, b[:len(a)])
}

// Norm returns the Euclidean length of v.
func Norm(v []float32) float64 { return math.Sqrt(Dot(v, v)) }

// Norms returns the length of each row, on all cores.
func Norms(rows Rows[float32]) []float64 {
	const chunkValues = 1 << 18 // enough to pay for waking a core
	lengths := make([]float64, rows.Count)
	parallel.Chunks(rows.Count, 1+chunkValues/rows.Stride, func(from, to int) {
		for i := from; i < to; i++ {
			lengths[i] = Norm(rows.Row(i))
		}
	})
	return lengths
}

// Normalize scales v to unit length, unless it is zero, and returns its former length.
func Normalize(v []float32) float64 {
	length := Norm(v)
	if length > 0 {
		scale := 1 / length
		for i, x := range v {
			v[i] = float32(float64(x) * scale)
		}
	}
	return length
}
