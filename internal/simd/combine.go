package simd

// Combine sets dst to Σ weights[i]·(row index[i]) of an unpadded matrix as wide as dst.
func Combine(dst, rows []float32, index []int32, weights []float32) {
	var room [32]float32
	negated := room[:0]
	for _, w := range weights[:len(index)] {
		negated = append(negated, -w)
	}
	clear(dst)
	width := len(dst)
	whole := width / Lanes * Lanes
	active.subtract(dst[:whole], dst[:whole], rows, width, index, negated)
	for i, j := range index {
		for k, x := range rows[int(j)*width:][whole:width] {
			dst[whole+k] += weights[i] * x
		}
	}
}
