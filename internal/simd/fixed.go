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

// Gram sets dst[4i+j] to the dot product of the quantized rows index[i] and four[j].
func Gram(dst []float32, rows Rows[int16], four *[4]int32, index []int32) {
	active.gram(dst[:4*len(index)], rows.Data, rows.Stride, four, index)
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
