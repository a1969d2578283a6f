package simd

// Eliminate subtracts step·v from c, and inverse·v² from diagonal. Their length is a multiple of Lanes.
func Eliminate(c, diagonal, v []float32, step, inverse float32) {
	active.eliminate(c[:len(v)], diagonal[:len(v)], v, step, inverse)
}

// Gains sets dst to c²/diagonal, and returns the largest. A gain is 0 unless its diagonal is over
// least, and under nonNegative unless c is positive. The length is a multiple of Lanes.
func Gains(dst, c, diagonal []float32, least float32, nonNegative bool) (most float32) {
	flip := float32(-1)
	if nonNegative {
		flip = 0
	}
	return active.gains(dst, c[:len(dst)], diagonal[:len(dst)], least, flip)
}

// SubtractFour takes weights[4i+j]·(row i) from row j of dst, for j under 4. Both matrices have one
// stride, a multiple of Lanes.
func SubtractFour(dst, rows Rows[float32], weights []float32) {
	active.subtractFour(dst.Data[:4*rows.Stride], rows.Data[:len(weights)/4*rows.Stride], weights, rows.Stride)
}
