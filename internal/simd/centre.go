package simd

import "math"

// A float32 sum of squares between these has lost nothing to overflow or underflow.
const leastSquare, mostSquare = 1e-25, 1e35

// Centre sets dst to raw − mean at unit length, or to zeros if they are equal, and returns
// ‖raw − mean‖. That is NaN or infinite if a value is. The slices need no padding, and dst may be raw.
func Centre(dst, raw, mean []float32) (length float64) {
	dst, mean = dst[:len(raw)], mean[:len(raw)]
	if squared := active.squaredDistance(raw, mean); squared > leastSquare && squared < mostSquare {
		length = math.Sqrt(float64(squared))
		active.scaleDifference(dst, raw, mean, float32(1/length))
		return length
	}
	for i, x := range raw {
		difference := float64(x) - float64(mean[i])
		length += difference * difference
	}
	if length = math.Sqrt(length); length == 0 {
		clear(dst)
		return 0
	}
	for i, x := range raw {
		dst[i] = float32((float64(x) - float64(mean[i])) / length)
	}
	return length
}

// Distance returns ‖a − b‖, in float32's precision and range.
func Distance(a, b []float32) float64 {
	return math.Sqrt(float64(active.squaredDistance(a, b[:len(a)])))
}

// Finite reports whether v holds no NaN and no infinity. Only those differ from themselves by other than 0.
func Finite(v []float32) bool { return active.squaredDistance(v, v) == 0 }
