package simd

import (
	"math"

	"github.com/wordeq/wordeq/internal/parallel"
)

const (
	// fixedLength is the length of a quantized unit vector. With rounding it stays under 2¹⁵,
	// so by Cauchy–Schwarz no partial sum of a dot product overflows 32 bits.
	fixedLength = 32000
	// One is a cosine of 1 in the output of Cosines.
	One = fixedLength * fixedLength >> 15
	// GramOne is a cosine of 1 in the output of Gram.
	GramOne = fixedLength * fixedLength
)

// Quantize writes v/length in fixed point. dst is padded, and v is no longer than length.
func Quantize(dst []int16, v []float32, length float64) {
	switch {
	case length >= 1/magnification:
		active.quantize(dst[:Pad(len(v))], v, float32(fixedLength/length))
	case length > 0:
		Quantize(dst, magnify(v), length*magnification)
	default:
		clear(dst[:len(v)])
	}
}

// A vector shorter than one over this is magnified, exactly, so that its scale cannot overflow.
const magnification = 0x1p100

func magnify(v []float32) []float32 {
	large := make([]float32, len(v))
	for i, x := range v {
		large[i] = x * magnification
	}
	return large
}

// QuantizeRows is Quantize for each row, on all cores.
func QuantizeRows(rows Rows[float32], length func(row int) float64) Rows[int16] {
	fixed := NewRows[int16](rows.Count, rows.Width)
	parallel.Chunks(rows.Count, 16*Lanes, func(from, to int) {
		for i := from; i < to; i++ {
			Quantize(fixed.Row(i), rows.Row(i), length(i))
		}
	})
	return fixed
}

// CosineError bounds the error of Cosines on vectors of this width, as a share of One.
// Rounding moves each vector by at most √width/2, and the result by half a unit; the other
// half covers the float32 scaling.
func CosineError(width int) float64 {
	moved := math.Sqrt(float64(width)) / 2 / fixedLength
	return 2*moved + moved*moved + 1.0/One
}

// GramTile is four rows of a Gram matrix, and the same values as four columns. It is an alias so
// that the generator can spell it out.
type GramTile = struct {
	Four                     [4]int32
	Scales                   [4]float32
	Across, Down             []float32 // may be parts of one matrix
	AcrossStride, DownStride int
}

// Gram takes the dot product of the quantized rows Four[j] and index[i], times Scales[j]·scales[i],
// to row j of Across and row i of Down. The length of index is a positive multiple of 4.
func Gram(t *GramTile, rows Rows[int16], index []int32, scales []float32) {
	_, _ = t.Across[3*t.AcrossStride+len(index)-1], t.Down[(len(index)-1)*t.DownStride+3] // the kernels check no bounds
	active.gram(t, rows.Data, rows.Stride, index, scales[:len(index)])
}

// FixedCosines sets dst[i] to the cosine of the quantized vector v with row index[i].
func FixedCosines(dst []float32, v []int16, rows Rows[int16], index []int32) {
	active.fixedDots(dst[:len(index)], v[:rows.Stride], rows.Data, index, 1.0/GramOne)
}

// WeightedAbsSum returns Σ |v[i]|·weights[i] exactly. v is padded and no weight is negative.
func WeightedAbsSum(v, weights []int16) int64 { return active.weightedAbsSum(v, weights[:len(v)]) }

// LowerWeights lowers each padded weight to One − |cosines[i]|, if that is less.
func LowerWeights(weights, cosines []int16) {
	active.lowerWeights(weights, cosines[:len(weights)], One)
}
