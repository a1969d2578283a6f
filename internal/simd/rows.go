package simd

import "math"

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
type Element interface{ float32 | int16 }

// Rows is a row-major matrix whose rows are padded for the kernels.
type Rows[T Element] struct {
	Count, Width, Stride int
	Data                 []T
}

// NewRows returns a matrix of zeros.
func NewRows[T Element](count, width int) Rows[T] {
	return Rows[T]{count, width, Pad(width), make([]T, count*Pad(width))}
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
func (r Rows[T]) Row(i int) []T { return r.Data[i*r.Stride:][:r.Stride:r.Stride] }

// Sequence returns 0, 1, …, n−1: the index that names the first n rows.
func Sequence(n int) []int32 {
	index := make([]int32, n)
	for i := range index {
		index[i] = int32(i)
	}
	return index
}

// Dots sets dst[i] to the dot product of the padded vector v with row index[i].
func Dots(dst, v []float32, rows Rows[float32], index []int32) {
	active.dots(dst[:len(index)], v[:rows.Stride], rows.Data, index)
}

// Subtract sets dst to from − Σ weights[i]·(row index[i]), on the first len(dst)
// columns: a multiple of Lanes. dst may be from.
func Subtract(dst, from []float32, rows Rows[float32], index []int32, weights []float32) {
	active.subtract(dst, from[:len(dst)], rows.Data, rows.Stride, index, weights[:len(index)])
}

// Dot returns the dot product of two vectors, summed in float64 so that it cannot overflow.
func Dot(a, b []float32) float64 {
	whole := len(a) / Lanes * Lanes
	sum := active.wideDot(a[:whole], b[:whole])
	for i := whole; i < len(a); i++ {
		sum += float64(a[i]) * float64(b[i])
	}
	return sum
}

// Norm returns the Euclidean length of v.
func Norm(v []float32) float64 { return math.Sqrt(Dot(v, v)) }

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
