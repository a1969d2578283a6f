package simd

// gonum's float64 loops take two values at a time. That is as fast only for vectors shorter than this.
const fewDoubles = 32

// DoubleDot returns the dot product of two vectors of float64.
func DoubleDot(a, b []float64) float64 {
	if len(a) < fewDoubles {
		return doubleDotGo(a, b[:len(a)])
	}
	return active.doubleDot(a, b[:len(a)])
}

// AddScaled adds scale·v to dst.
func AddScaled(dst []float64, scale float64, v []float64) {
	if len(v) < fewDoubles {
		addScaledGo(dst[:len(v)], scale, v)
		return
	}
	active.addScaled(dst[:len(v)], scale, v)
}
