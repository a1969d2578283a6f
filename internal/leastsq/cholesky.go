package leastsq

import (
	"math"
	"slices"

	"github.com/wordeq/wordeq/internal/simd"
)

// Cholesky is the lower factor L of a Gram matrix LLᵀ, a slice a row. Unlike gonum's, it can
// lose a row as well as gain one, each in O(n²).
type Cholesky [][]float64

// Forward overwrites v with L⁻¹v.
func (l Cholesky) Forward(v []float64) {
	for i, row := range l {
		v[i] = (v[i] - simd.DoubleDot(row[:i], v[:i])) / row[i]
	}
}

// Backward overwrites v with L⁻ᵀv.
func (l Cholesky) Backward(v []float64) {
	for i, row := range slices.Backward(l) {
		v[i] /= row[i]
		simd.AddScaled(v[:i], -v[i], row[:i])
	}
}

// Solve overwrites v with (LLᵀ)⁻¹v.
func (l Cholesky) Solve(v []float64) {
	l.Forward(v)
	l.Backward(v)
}

// With adds an atom of this squared length, given its products with the others, unless they leave
// no more than a share of it. Either way it overwrites the products with L⁻¹ times them.
func (l Cholesky) With(products []float64, squared, share float64) (_ Cholesky, added bool) {
	l.Forward(products)
	if left := squared - simd.DoubleDot(products, products); left > share*squared {
		return append(l, append(products, math.Sqrt(left))), true
	}
	return l, false
}

// Without removes atom k. Each later row is then one too long, which a rotation mends. Unless it is
// nil, a result of Forward turns with them, and is the smaller factor's but for its last value.
func (l Cholesky) Without(k int, forward []float64) Cholesky {
	l = slices.Delete(l, k, k+1)
	for i := k; i < len(l); i++ {
		inverse := 1 / math.Sqrt(l[i][i]*l[i][i]+l[i][i+1]*l[i][i+1])
		cos, sin := l[i][i]*inverse, l[i][i+1]*inverse
		rotate := func(pair *[2]float64) { pair[0], pair[1] = cos*pair[0]+sin*pair[1], cos*pair[1]-sin*pair[0] }
		for _, row := range l[i:] {
			rotate((*[2]float64)(row[i:]))
		}
		if forward != nil {
			rotate((*[2]float64)(forward[i:]))
		}
		l[i] = l[i][:i+1]
	}
	return l
}
