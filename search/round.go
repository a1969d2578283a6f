package search

import "math"

// RoundStep returns the least of 1, 2 or 5 times a power of ten that reaches x, which is positive.
func RoundStep(x float64) float64 {
	power := math.Pow10(int(math.Floor(math.Log10(x))))
	for _, digit := range []float64{1, 2, 5} {
		if digit*power >= x {
			return digit * power
		}
	}
	return 10 * power
}
