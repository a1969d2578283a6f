package simd

// For vectors shorter than this, a call of a kernel costs more than it saves.
const fewDoubles = 16

// DoubleDot returns the dot product of two vectors of float64.
func DoubleDot(a, b []float64) float64 {
	if len(a) < fewDoubles {
		sum := 0.0
		for i, x := range b[:len(a)] {
			sum += a[i] * x
		}
		return sum
	}
	return active.doubleDot(a, b[:len(a)])
}

// AddScaled adds scale·v to dst.
func AddScaled(dst []float64, scale float64, v []float64) {
	if len(v) < fewDoubles {
		dst = dst[:len(v)]
		for i, x := range v {
			dst[i] += scale * x
		}
		return
	}
	active.addScaled(dst[:len(v)], scale, v)
}
